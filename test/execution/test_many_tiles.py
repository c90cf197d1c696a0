"""Each algorithm over many of CUB's tiles, which no option shrinks, cut short by a count."""

from dataclasses import dataclass

import numpy as np
import pytest

from .support import DEFAULT, check, f32, i8, i32, i64

CAPACITY = 150_001
# Nothing, less than a tile, whole tiles of 3840, 4352, 4608 or 7680 items, and all.
COUNTS = (0, 1, 777, 4352, 4608, 7680, 7681, 8 * 4352, 46_080, 99_999, CAPACITY)
UNTOUCHED = -77

PROGRAM = """
!array = memref<?xi32>
func.func @main(%k: !array, %v: !array, %n: memref<i64>, %a: !array, %b: !array, %c: !array,
                %m: memref<i64>) {
  %zero = arith.constant 0 : i32
  %seven = arith.constant 7 : i32
  %limit = arith.constant 5000 : i32
  %low = arith.constant 3 : index
  %high = arith.constant 9 : index
  cccl.$op count(%n : memref<i64>) $regions
  return
}"""

K, KV = "ins(%k : !array)", "ins(%k, %v : !array, !array)"
A, AB = "outs(%a : !array)", "outs(%a, %b : !array, !array)"
COUNTED = "out_count(%m : memref<i64>)"
ADD = "operator<arith.addi i32>"
# A division may not be run on padding. The divisor is one for every real item.
GUARDED_ADD = """operator (%x: i32, %y: i32) {
  %one = arith.minui %y, %seven : i32
  %same = arith.divui %one, %one : i32
  %scaled = arith.muli %y, %same : i32
  %sum = arith.addi %x, %scaled : i32
  cccl.yield %sum : i32
}"""
BY_REMAINDER = """operator (%x: i32, %y: i32) {
  %p = arith.remui %x, %seven : i32
  %q = arith.remui %y, %seven : i32
  %less = arith.cmpi ult, %p, %q : i32
  cccl.yield %less : i1
}"""


def predicates(*bounds):
    names = [f"%p{i}" for i in range(len(bounds))]
    tests = [f"{p} = arith.cmpi slt, %x, %{b} : i32" for p, b in zip(names, bounds, strict=True)]
    types = ", ".join(["i1"] * len(bounds))
    return f"operator (%x: i32) {{ {' '.join(tests)} cccl.yield {', '.join(names)} : {types} }}"


def heads(k):
    return np.flatnonzero(np.diff(k, prepend=-1))


def run_lengths(k):
    return np.diff(heads(k), append=len(k))


def run_sums(k, v):
    return np.add.reduceat(v, heads(k)) if len(k) else v


def run_prefixes(k, v):
    return v.cumsum() - np.repeat((v.cumsum() - v)[heads(k)], run_lengths(k))


def in_order(order, *arrays):
    return [array[np.argsort(order, kind="stable")] for array in arrays]


@dataclass(frozen=True)
class Case:
    op: str
    regions: str
    expect: object


CASES = {
    "transform": Case(f"transform {KV} {A}", ADD, lambda k, v: [k + v]),
    "scan": Case(f"scan {K} {A}", ADD, lambda k, v: [k.cumsum()]),
    "scan-guarded": Case(f"scan ins(%v : !array) {A}", GUARDED_ADD, lambda k, v: [v.cumsum()]),
    "scan-reverse": Case(
        f"scan reverse init(%seven : i32) {K} {A}", ADD, lambda k, v: [7 + k[::-1].cumsum()[::-1]]
    ),
    "scan-keys": Case(f"scan keys 1 {KV} {A}", GUARDED_ADD, lambda k, v: [run_prefixes(k, v)]),
    "scan-keys-exclusive": Case(
        f"scan exclusive keys 1 init(%seven : i32) {KV} {A}",
        ADD,
        lambda k, v: [7 + run_prefixes(k, v) - v],
    ),
    "reduce-keys": Case(
        f"reduce keys 1 {KV} {AB} {COUNTED}", ADD, lambda k, v: [k[heads(k)], run_sums(k, v)]
    ),
    "reduce-keys-guarded": Case(
        f"reduce keys 1 {KV} {AB} {COUNTED}",
        GUARDED_ADD,
        lambda k, v: [k[heads(k)], run_sums(k, v)],
    ),
    "run_length_encode": Case(
        f"run_length_encode {K} {AB} {COUNTED}", "", lambda k, v: [k[heads(k)], run_lengths(k)]
    ),
    "unique": Case(f"unique {K} {A} {COUNTED}", "", lambda k, v: [k[heads(k)]]),
    "unique-keys": Case(
        f"unique keys 1 {KV} {AB} {COUNTED}", "", lambda k, v: [k[heads(k)], v[heads(k)]]
    ),
    "select": Case(f"select {K} {A} {COUNTED}", predicates("limit"), lambda k, v: [k[k < 5000]]),
    "partition": Case(
        f"partition {K} {AB} {COUNTED}",
        predicates("limit"),
        lambda k, v: [k[k < 5000], k[k >= 5000]],
    ),
    "partition-three": Case(
        f"partition {K} outs(%a, %b, %c : !array, !array, !array) {COUNTED}",
        predicates("seven", "limit"),
        lambda k, v: [k[k < 7], k[(k >= 7) & (k < 5000)], k[k >= 5000]],
    ),
    "sort": Case(f"sort by [signed descending] {KV} {AB}", "", lambda k, v: in_order(-k, k, v)),
    "sort-bits": Case(
        f"sort by [unsigned] bits(%low, %high) {KV} {AB}",
        "",
        lambda k, v: in_order(k >> 3 & 63, k, v),
    ),
    "sort-two-keys": Case(
        f"sort by [signed, unsigned descending] {KV} {AB}",
        "",
        lambda k, v: in_order(k.astype(i64) * 1000 - v, k, v),
    ),
    "sort-comparator": Case(f"sort {KV} {AB}", BY_REMAINDER, lambda k, v: in_order(k % 7, k, v)),
}


def draw_runs(rng, n):
    """Keys in runs, some of them longer than a tile, and positive values."""
    lengths = rng.choice([1, 2, 9, 9000], n, p=[0.5, 0.3, 0.1998, 0.0002])
    keys = np.repeat(rng.integers(10_000, size=n, dtype=i32), lengths)[:n]
    return keys, rng.integers(1, 100, n, i32)


on_gpu = pytest.mark.devices("cuda")


@on_gpu
@pytest.mark.parametrize("name", CASES)
def test_any_count(build, rng, name):
    case = CASES[name]
    program = build(PROGRAM, DEFAULT, op=case.op, regions=case.regions)
    for count in COUNTS:
        k, v = draw_runs(rng, CAPACITY)
        outputs, results = np.full((3, CAPACITY), UNTOUCHED, i32), np.array(-1)
        program(k, v, np.array(count), *outputs, results)
        expected = case.expect(k[:count], v[:count])
        for output, values in zip(outputs, expected, strict=False):
            check(output[: len(values)], values, f"count={count}")
            assert COUNTED in case.op or (output[count:] == UNTOUCHED).all(), f"count={count}"
        assert COUNTED not in case.op or results == len(expected[0]), f"count={count}"


@on_gpu
@pytest.mark.parametrize("name", [name for name in CASES if name.startswith(("scan", "sort"))])
@pytest.mark.parametrize("swaps", [False, True])
def test_in_place(build, rng, cupy, name, swaps):
    case = CASES[name]
    program = build(PROGRAM, DEFAULT, op=case.op, regions=case.regions)
    k, v = draw_runs(rng, CAPACITY)
    inputs = cupy.asarray(k), cupy.asarray(v)
    outputs = inputs[::-1] if swaps else inputs
    program(*inputs, np.array(CAPACITY), *outputs, np.zeros(0, i32), np.array(-1))
    for output, values in zip(outputs, case.expect(k, v), strict=False):
        check(output.get(), values)


@on_gpu
def test_reductions_and_bins_with_any_count(build, rng):
    program = build(
        """
    !array = memref<?xi32>
    func.func @main(%x: !array, %n: memref<i64>, %sum: memref<i32>, %last: memref<i32>,
                    %bins: !array) {
      %zero = arith.constant 0 : i32
      %limit = arith.constant 10000 : i32
      cccl.reduce init(%limit : i32) count(%n : memref<i64>) ins(%x : !array)
          outs(%sum : memref<i32>) operator<arith.addi i32>
      cccl.reduce init(%limit : i32) count(%n : memref<i64>) ins(%x : !array)
          outs(%last : memref<i32>)
        operator (%a: i32, %b: i32) { cccl.yield %b : i32 }
      cccl.histogram range(%zero, %limit : i32, i32) count(%n : memref<i64>) ins(%x : !array)
          outs(%bins : !array)
      return
    }""",
        DEFAULT,
    )
    for count, num_bins in zip(COUNTS, [1, 250, 256, 257, 1000, 100_000] * 2, strict=False):
        x, _ = draw_runs(rng, CAPACITY)
        total, last, bins = np.zeros((), i32), np.zeros((), i32), np.zeros(num_bins, i32)
        program(x, np.array(count), total, last, bins)
        seen = x[:count].astype(i64)
        counts = np.bincount(seen * num_bins // 10_000, minlength=num_bins)
        expected = 10_000 + seen.sum(), seen[-1] if count else 10_000, counts
        check((total, last, bins), expected, f"count={count}")


@on_gpu
def test_disorder_stays_in_bounds(build, rng):
    program = build(
        """
    !array = memref<?xi32>
    func.func @main(%x: !array, %y: !array, %sorted: !array, %merged: !array) {
      %bit = arith.constant 64 : i32
      cccl.sort ins(%x : !array) outs(%sorted : !array)
        operator (%a: i32, %b: i32) {
          %mixed = arith.muli %a, %b : i32
          %coin = arith.andi %mixed, %bit : i32
          %less = arith.cmpi eq, %coin, %bit : i32
          cccl.yield %less : i1
        }
      cccl.merge by [signed] ins(%x : !array) with(%y : !array) outs(%merged : !array)
      return
    }""",
        DEFAULT,
    )
    x, y = rng.integers(1000, 2000, (2, CAPACITY), i32)
    shuffled, merged = np.zeros(CAPACITY, i32), np.zeros(2 * CAPACITY, i32)
    program(x, y, shuffled, merged)
    assert np.isin(shuffled, x).all()
    assert np.isin(merged, np.append(x, y)).all()


@on_gpu
def test_both_back_ends_in_one_function(build, rng):
    program = build(
        """
    !array = tensor<?xf32>
    func.func @main(%x: !array) -> tensor<f32> {
      %zero = arith.constant 0.0 : f32
      %none = tensor.empty() : tensor<i64>
      %one = tensor.empty() : tensor<f32>
      %kept:2 = cccl.select backend<cub> ins(%x : !array) outs(%x : !array)
          out_count(%none : tensor<i64>)
        operator (%v: f32) {
          %keep = arith.cmpf ogt, %v, %zero : f32
          cccl.yield %keep : i1
        }
      %sums = cccl.scan backend<native> count(%kept#1 : tensor<i64>) ins(%kept#0 : !array)
          outs(%kept#0 : !array) operator<arith.addf f32>
      %most = cccl.reduce count(%kept#1 : tensor<i64>) ins(%sums : !array)
          outs(%one : tensor<f32>) operator<arith.maximumf f32>
      return %most : tensor<f32>
    }""",
        DEFAULT,
    )
    x = rng.integers(-8, 9, CAPACITY).astype(f32)
    check(program(x), x[x > 0].sum())


@pytest.mark.huge
@on_gpu
def test_parts_runs_and_segments_beyond_31_bits(build, cupy):
    program = build(
        """
    !array = memref<?xi8>
    !count = memref<i64>
    func.func @main(%x: !array, %ends: memref<2xi64>, %a: !array, %b: !array, %c: !array,
                    %d: !array, %e: !array, %m: !count, %n: !count, %runs: !count,
                    %sum: memref<1xi64>) {
      %one = arith.constant 1 : i8
      %two = arith.constant 2 : i8
      cccl.partition ins(%x : !array) outs(%a, %b, %c : !array, !array, !array)
          out_count(%m, %n : !count, !count)
        operator (%v: i8) {
          %first = arith.cmpi eq, %v, %one : i8
          %second = arith.cmpi eq, %v, %two : i8
          cccl.yield %first, %second : i1, i1
        }
      cccl.unique keys 1 ins(%x, %x : !array, !array) outs(%d, %e : !array, !array)
          out_count(%runs : !count)
      cccl.reduce segments(%ends : memref<2xi64>) ins(%x : !array) outs(%sum : memref<1xi64>)
        load (%i: index, %v: i8) {
          %wide = arith.extsi %v : i8 to i64
          cccl.yield %wide : i64
        }
        operator<arith.addi i64>
      return
    }""",
        DEFAULT,
    )
    third = 2**30 + 1000
    x = cupy.empty(3 * third, i8)
    for part in range(3):
        x[part::3] = part + 1
    outputs = [cupy.zeros_like(x) for _ in range(5)]
    counts, total = [np.array(-1) for _ in range(3)], np.zeros(1, i64)
    program(x, np.array([3, x.size]), *outputs, *counts, total)
    check((*counts, total[0]), (third, third, x.size, 6 * third - 6))
    for part in range(3):
        assert int(outputs[part][:third].min()) == int(outputs[part][:third].max()) == part + 1
    assert all(bool((output == x).all()) for output in outputs[3:])


@on_gpu
def test_runs_that_cubs_offsets_cannot_hold(build, backend):
    program = build(
        """
    func.func @main(%n: index, %length: memref<1xi64>) {
      cccl.run_length_encode shape(%n) outs(%length : memref<1xi64>)
        load (%i: index) {
          %same = arith.constant 5 : i8
          cccl.yield %same : i8
        }
        store (%run: index, %v: i8, %size: index) {
          %first = arith.constant 0 : index
          %wide = arith.index_cast %size : index to i64
          cccl.write %wide[%first] : i64
        }
      return
    }""",
        DEFAULT,
    )
    length = np.zeros(1, i64)
    program(2**31 - 1, length)
    assert length[0] == 2**31 - 1
    if backend == "native":
        program(2**31, length)
        assert length[0] == 2**31
    else:
        with pytest.raises(
            RuntimeError, match=r":3:7: .*2147483648 items.*offsets hold 2147483647"
        ):
            program(2**31, length)
