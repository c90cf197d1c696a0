"""`search` finds lower and upper bounds as `numpy.searchsorted` does."""

import numpy as np
import pytest
from hypothesis import strategies as st

from .ordering import (
    DECOMPOSED,
    HUGE_COMPARED,
    MAGNITUDE,
    SIGNED,
    Sample,
    by,
    lengths,
    near,
    samples,
    with_extremes,
)
from .support import DEFAULT, ODD, SMALL, TINY, check, i8, i32

BOUNDS = """
func.func @main({{%x*: memref<?x!key>}}, {{%table*: memref<?x!key>}},
                %lower: memref<?xindex>, %upper: memref<?xi32>) {
  cccl.search $by ins({{%x*}} : {{memref<?x!key>}}) within({{%table*}} : {{memref<?x!key>}})
      outs(%lower : memref<?xindex>) $operator
  cccl.search upper $by ins({{%x*}} : {{memref<?x!key>}}) within({{%table*}} : {{memref<?x!key>}})
      outs(%upper : memref<?xi32>) $operator
  return
}"""


def check_bounds(program, order, sample, n, entries):
    x, table = order.draw_two(sample, n, entries)
    table = order.sort(table)
    ranks = order.ranks(list(map(np.concatenate, zip(x, table, strict=True))))
    bounds = np.full(n, -1), np.full(n, -1, i32)
    program(*x, *table, *bounds)
    expected = tuple(np.searchsorted(ranks[n:], ranks[:n], side) for side in ("left", "right"))
    check(bounds, expected, f"{n} in {entries} {sample}")


@pytest.mark.parametrize(
    ("order", "tiling"),
    [
        (by("i64 unsigned"), SMALL),
        (by("f32 float"), TINY),
        (by("f16 total descending"), ODD),
        (by("i1 unsigned", "complex<f64> float descending"), SMALL),
        (MAGNITUDE, SMALL),
        (DECOMPOSED, SMALL),
        (HUGE_COMPARED, SMALL),
    ],
    ids=str,
)
def test_order(build, for_all, device, order, tiling):
    program, sizes = build(order.expand(BOUNDS), tiling), lengths(device, on_gpu=10_000)

    @for_all(st.tuples(sizes, sizes, samples), with_extremes(601, 800))
    def agrees_with_numpy(case):
        n, entries, sample = case
        check_bounds(program, order, sample, n // 2, entries)


def test_default_tiles(build, device):
    program = build(SIGNED.expand(BOUNDS), DEFAULT)
    cases = [(0, 5), (5, 0), (1, 1), (9001, 3), (300, 100_000)]
    if device == "cuda":
        cases += [(2_000_003, 1000), (300_000, 2**20)]
    for n, entries in cases:
        check_bounds(program, SIGNED, Sample(n, "low entropy"), n, entries)


def test_matrix_in_a_counted_table_with_results_truncated(build, for_all, device):
    program = build("""
    func.func @main(%x: tensor<?x?xi32>, %table: tensor<?xi32>, %entries: tensor<i64>,
                    %out: tensor<?x?xi8>) -> tensor<?x?xi8> {
      %found = cccl.search by [signed] ins(%x : tensor<?x?xi32>) outs(%out : tensor<?x?xi8>)
          within(%table : tensor<?xi32>) table_count(%entries : tensor<i64>)
      return %found : tensor<?x?xi8>
    }""")

    @for_all(st.tuples(st.integers(0, 30), st.integers(0, 30), lengths(device), samples, st.data()))
    def agrees_with_numpy(case):
        rows, columns, entries, sample, data = case
        (x,), (table,) = SIGNED.draw_two(sample, rows * columns, entries)
        x, table, count = x.reshape(rows, columns).T, table[::-1], data.draw(near(entries))
        used = table[: max(count, 0)]
        used.sort()
        check(program(x, table, count, np.ones(x.shape, i8)), used.searchsorted(x).astype(i8))


def test_counted_items_in_a_computed_table_beyond_32_bits(build, rng):
    program = build("""
    func.func @main(%x: memref<?xindex>, %count: memref<i32>, %entries: index,
                    %out: memref<?xindex>) {
      %three = arith.constant 3 : index
      cccl.search upper by [signed] ins(%x : memref<?xindex>) count(%count : memref<i32>)
          table_length(%entries) outs(%out : memref<?xindex>)
        table (%j: index) {
          %third = arith.divui %j, %three : index
          cccl.yield %third : index
        }
      return
    }""")
    for entries in (0, 1000, 2**32 + 1, 2**63 - 1):
        x, out = rng.integers(-5, entries // 2 + 5, 400), np.full(400, -1)
        program(x, np.array(300, i32), entries, out)
        expected = [min(max(3 * v + 3, 0), entries) for v in x[:300].tolist()]
        check(out, expected + [-1] * 100, f"entries={entries}")
