"""`top_k` gives the first results of a stable sort."""

import numpy as np
import pytest
from hypothesis import strategies as st

from .ordering import (
    DECOMPOSED,
    HUGE_DECOMPOSED,
    Sample,
    blank,
    by,
    check_bits,
    lengths,
    near,
    samples,
    take,
)
from .support import DEFAULT, ODD, SMALL, TINY, check, i16

TOP_K = """
func.func @main({{%x*: memref<?x!key>}}, {{%top*: memref<?x!key>}}, %order: memref<?xindex>) {
  cccl.top_k $by ins({{%x*}} : {{memref<?x!key>}})
      outs({{%top*}}, %order : {{memref<?x!key>}}, memref<?xindex>)
    load (%i: index, {{%v*: !key}}) { cccl.yield {{%v*}}, %i : {{!key}}, index }
    $operator
  return
}"""


def check_top(program, order, keys, ks):
    everything = order.argsort(keys)
    for k in ks:
        outputs = blank([*keys, everything], k)
        program(*keys, *outputs)
        expected = [*take(keys, everything[:k]), everything[:k]]
        check_bits(outputs, expected, f"n={everything.size} k={k}")


def up_to(n):
    return st.sampled_from([n // 2, n, 0, min(n, 1), min(n, 10)]) | st.integers(0, n)


@pytest.mark.parametrize(
    ("order", "tiling"),
    [
        (by("i8 signed"), TINY),
        (by("f32 float descending"), SMALL),
        (by("i1 unsigned descending", "i64 unsigned"), ODD),
        (DECOMPOSED, SMALL),
        (HUGE_DECOMPOSED, SMALL),
    ],
    ids=str,
)
def test_order(build, for_all, device, order, tiling):
    program = build(order.expand(TOP_K), tiling)
    check_top(program, order, order.draw(Sample(0, "extreme"), 601), [0, 30, 300, 601])

    @for_all(st.tuples(lengths(device, on_gpu=5000), samples, st.data()))
    def agrees_with_numpy(case):
        n, sample, data = case
        check_top(program, order, order.draw(sample, n // 2), [data.draw(up_to(n // 2))])


def test_earliest_ties_win_with_default_tiles(build, device):
    order = by("i32 unsigned descending")
    program = build(order.expand(TOP_K), DEFAULT)
    cases = [(300, "constant", [0, 1, 299, 300]), (19_001, "few", [5000])]
    if device == "cuda":
        spreads = ("uniform", "constant", "low entropy", "sorted", "reversed")
        cases += [(1_000_003, spread, [1, 100, 70_001, 1_000_003]) for spread in spreads]
    for n, spread, ks in cases:
        check_top(program, order, order.draw(Sample(n, spread), n), ks)


def test_count_may_leave_fewer_than_k(build, for_all, device):
    program = build("""
    func.func @main(%x: tensor<?xi16>, %old: tensor<?xi16>, %k: index, %count: tensor<i64>)
        -> tensor<?xi16> {
      %least = cccl.top_k by [signed] k(%k) ins(%x : tensor<?xi16>) outs(%old : tensor<?xi16>)
          count(%count : tensor<i64>)
      return %least : tensor<?xi16>
    }""")

    @for_all(st.tuples(lengths(device), samples, st.data()))
    def agrees_with_numpy(case):
        n, sample, data = case
        k, count = data.draw(up_to(n)), data.draw(near(n))
        x, old = sample.values(i16, 2 * n)[::-2], sample.bits(i16, k)
        least = np.sort(x[: max(count, 0)])[:k]
        check(program(x, old, k, count), np.append(least, old[least.size :]))


def test_positions_of_the_largest_in_a_matrix(build, draw):
    program = build("""
    func.func @main(%x: tensor<?x?xf16>, %rows: memref<10xindex>, %columns: memref<10xindex>) {
      cccl.top_k by [float descending] ins(%x : tensor<?x?xf16>)
          outs(%rows, %columns : memref<10xindex>, memref<10xindex>)
        load (%i: index, %j: index, %v: f16) { cccl.yield %v, %i, %j : f16, index, index }
        store (%rank: index, %v: f16, %i: index, %j: index) { cccl.write %i, %j : index, index }
      return
    }""")
    for shape in [(2, 5), (1, 300), (37, 19)]:
        x, rows, columns = draw(np.float16, shape).T, np.full(10, -1), np.full(10, -1)
        program(x, rows, columns)
        largest = np.argsort(-x, axis=None, kind="stable")[:10]
        check((rows, columns), np.unravel_index(largest, x.shape), f"shape={x.shape}")
