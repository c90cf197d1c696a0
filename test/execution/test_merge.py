"""`merge` is a stable sort of its items followed by its table."""

import numpy as np
import pytest
from hypothesis import strategies as st

from .ordering import (
    DECOMPOSED,
    HUGE_COMPARED,
    MAGNITUDE,
    SIGNED,
    Sample,
    blank,
    by,
    check_bits,
    lengths,
    near,
    samples,
    take,
    with_extremes,
)
from .support import DEFAULT, ODD, SMALL, TINY, check, i32

MERGE = """
func.func @main({{%a*: memref<?x!key>}}, %a_tags: memref<?xi32>,
                {{%b*: memref<?x!key>}}, %b_tags: memref<?xi32>,
                {{%out*: memref<?x!key>}}, %tags: memref<?xi32>) {
  cccl.merge $by ins({{%a*}}, %a_tags : {{memref<?x!key>}}, memref<?xi32>)
      with({{%b*}}, %b_tags : {{memref<?x!key>}}, memref<?xi32>)
      outs({{%out*}}, %tags : {{memref<?x!key>}}, memref<?xi32>)
    $operator
  return
}"""


def check_merge(program, order, sample, m, n):
    a, b = map(order.sort, order.draw_two(sample, m, n))
    keys, tags = list(map(np.concatenate, zip(a, b, strict=True))), np.arange(m + n, dtype=i32)
    outputs = blank([*keys, tags])
    program(*a, tags[:m], *b, tags[m:], *outputs)
    check_bits(outputs, take([*keys, tags], order.argsort(keys)), f"{m} and {n} {sample}")


@pytest.mark.parametrize(
    ("order", "tiling"),
    [
        (by("f32 float"), SMALL),
        (by("i8 unsigned descending", "complex<f32> float"), ODD),
        (MAGNITUDE, TINY),
        (DECOMPOSED, SMALL),
        (HUGE_COMPARED, SMALL),
    ],
    ids=str,
)
def test_order(build, for_all, device, order, tiling):
    program, sizes = build(order.expand(MERGE), tiling), lengths(device, on_gpu=10_000)

    @for_all(st.tuples(sizes, sizes, samples), with_extremes(601, 800))
    def agrees_with_numpy(case):
        m, n, sample = case
        check_merge(program, order, sample, m // 2, n // 2)


def test_default_tiles(build, device):
    program = build(SIGNED.expand(MERGE), DEFAULT)
    cases = [(0, 0, "few"), (0, 50, "few"), (50, 0, "few"), (9001, 10_000, "low entropy")]
    if device == "cuda":
        cases += [(700_001, 500_000, s) for s in ("uniform", "constant", "sorted", "reversed")]
        cases += [(3, 2**20, "uniform"), (2**20, 3, "few")]
    for m, n, spread in cases:
        check_merge(program, SIGNED, Sample(m, spread), m, n)


def test_counts_of_strided_tensors(build, for_all, device):
    program = build("""
    !array = tensor<?xi32>
    func.func @main(%a: !array, %b: !array, %old: !array, %m: tensor<i64>, %n: tensor<i64>)
        -> !array {
      %merged = cccl.merge by [signed] ins(%a : !array) count(%m : tensor<i64>)
          with(%b : !array) table_count(%n : tensor<i64>) outs(%old : !array)
      return %merged : !array
    }""")

    @for_all(st.tuples(lengths(device), lengths(device), samples, st.data()))
    def agrees_with_numpy(case):
        m, n, sample, data = case
        a, b, old = sample.values(i32, 2 * m)[::2], sample.values(i32, n)[::-1], np.arange(m + n)
        counts = data.draw(near(m)), data.draw(near(n))
        # What lies past a count need not be in order.
        used = [x[: max(count, 0)] for x, count in zip((a, b), counts, strict=True)]
        for x in used:
            x.sort()
        merged = np.sort(np.concatenate(used))
        check(program(a, b, old.astype(i32), *counts), np.append(merged, old[merged.size :]))


def test_computed_sequences(build):
    program = build("""
    func.func @main(%m: index, %n: index, %out: memref<?xindex>) {
      %three = arith.constant 3 : index
      cccl.merge by [unsigned] shape(%m) table_length(%n) outs(%out : memref<?xindex>)
        load (%i: index) {
          %triple = arith.muli %i, %three : index
          cccl.yield %triple : index
        }
        table (%j: index) {
          %square = arith.muli %j, %j : index
          cccl.yield %square : index
        }
      return
    }""")
    for m, n in [(0, 0), (1, 0), (0, 1), (1000, 70), (5, 600)]:
        out = np.full(m + n, -1)
        program(m, n, out)
        check(out, np.sort(np.append(3 * np.arange(m), np.arange(n) ** 2)), f"{m} and {n}")


def test_unsorted_inputs_stay_in_bounds(build, for_all, device):
    program = build(SIGNED.expand(MERGE))

    @for_all(st.tuples(lengths(device), lengths(device), samples))
    def gives_only_its_own_items(case):
        m, n, sample = case
        keys, tags = SIGNED.draw(sample, m + n)[0], np.arange(m + n, dtype=i32)
        out, moved = np.full((2, m + n + 600), -1, i32)
        program(keys[:m], tags[:m], keys[m:], tags[m:], out[300:-300], moved[300:-300])
        check(np.isin(moved, tags), np.repeat([False, True, False], [300, m + n, 300]))
        check(out, np.append(keys, -1)[moved])
