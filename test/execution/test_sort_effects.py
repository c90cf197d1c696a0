"""The ops that order or bin items load and store once, and apply operators to real items only."""

import numpy as np
import pytest

from .support import SIZES, check, i32

# Items are 1000 to 1099. Any other value that reaches an operator is a stray.
TALLIED = """
!array = memref<?xi32>
func.func private @note(%strays: memref<i32>, %v: i32) {
  %base = arith.constant 1000 : i32
  %range = arith.constant 100 : i32
  %offset = arith.subi %v, %base : i32
  %stray = arith.cmpi uge, %offset, %range : i32
  scf.if %stray {
    %one = arith.constant 1 : i32
    memref.atomic_rmw addi %one, %strays[] : (i32, memref<i32>) -> i32
  }
  return
}
func.func @main(%x: !array, %table: !array, %out: !array,
                %loads: !array, %stores: !array, %strays: memref<i32>) {
  %one = arith.constant 1 : i32
  cccl.$op ins(%x : !array) outs(%out : !array)
    load (%i: index, %v: i32) {
      memref.atomic_rmw addi %one, %loads[%i] : (i32, !array) -> i32
      $item
    }
    $operator
    store (%i: index, $result) {
      memref.atomic_rmw addi %one, %stores[%i] : (i32, !array) -> i32
      $write
    }
  return
}"""
COMPARATOR = """
operator (%a: i32, %b: i32) {
  func.call @note(%strays, %a) : (memref<i32>, i32) -> ()
  func.call @note(%strays, %b) : (memref<i32>, i32) -> ()
  %less = arith.cmpi slt, %a, %b : i32
  cccl.yield %less : i1
}"""
DECOMPOSER = """
operator (%a: i32) {
  func.call @note(%strays, %a) : (memref<i32>, i32) -> ()
  %short = arith.trunci %a : i32 to i16
  cccl.yield %short : i16
}"""
MAXIMUM = """
operator (%a: i32, %b: i32) {
  func.call @note(%strays, %a) : (memref<i32>, i32) -> ()
  func.call @note(%strays, %b) : (memref<i32>, i32) -> ()
  %max = arith.maxsi %a, %b : i32
  cccl.yield %max : i32
}"""
STORES_INDEX = {
    "result": "%r: index",
    "write": "%narrow = arith.index_cast %r : index to i32 cccl.write %narrow : i32",
}
WITH_40_BYTES = {
    "item": "cccl.yield %v, %i, %i, %i, %i, %i : i32, index, index, index, index, index",
    "result": "%r: i32, %p0: index, %p1: index, %p2: index, %p3: index, %p4: index",
}


@pytest.fixture
def tallied(build):
    """Compiles an op into a function that checks its output, and what its regions saw."""

    def compile_op(op, operator="", **names):
        plain = {"item": "cccl.yield %v : i32", "result": "%r: i32", "write": "cccl.write %r : i32"}
        program = build(TALLIED, op=op, operator=operator, **(plain | names))

        def run(x, expected, table=(), loaded=True, stored=True):
            out, strays = np.zeros(len(expected), i32), np.array(0, i32)
            loads, stores = np.zeros(x.size + 1, i32), np.zeros(out.size + 1, i32)
            program(x, np.array(table, i32), out, loads, stores, strays)
            once = [np.append(np.ones_like(a) * b, 0) for a, b in [(x, loaded), (out, stored)]]
            check((out, loads, stores, strays), (expected, *once, 0), f"n={x.size}")

        return run

    return compile_op


@pytest.fixture
def inputs(rng):
    return [rng.integers(1000, 1100, n, i32) for n in SIZES]


@pytest.mark.parametrize(
    ("op", "operator", "names"),
    [
        ("sort by [signed]", DECOMPOSER, {}),
        ("sort by [signed]", DECOMPOSER, WITH_40_BYTES),
        ("sort", COMPARATOR, {}),
        ("sort along [0]", COMPARATOR, WITH_40_BYTES),
    ],
    ids=["radix", "radix-by-position", "merge", "along-by-position"],
)
def test_sort(tallied, inputs, op, operator, names):
    run = tallied(op, operator, **names)
    for x in inputs:
        run(x, np.sort(x))


def test_sort_loads_nothing_outside_its_segments(tallied, inputs):
    run = tallied("sort segments(%table : !array)", COMPARATOR)
    for x in inputs:
        offsets = (x.size * np.array([0.1, 0.11, 0.11, 0.15, 0.3, 0.9])).astype(int)
        before, *segments, after = np.split(x, offsets)
        expected = np.concatenate([0 * before, *map(np.sort, segments), 0 * after])
        run(x, expected, offsets, loaded=expected > 0, stored=expected > 0)


def test_top_k(tallied, inputs):
    run = tallied("top_k by [signed]", DECOMPOSER)
    for x in inputs:
        run(x, np.sort(x)[: x.size // 3])


def test_merge(tallied, inputs):
    run = tallied("merge with(%table : !array)", COMPARATOR)
    for x, table in zip(inputs, inputs[3:] + inputs[:3], strict=True):
        run(np.sort(x), np.sort(np.append(x, table)), np.sort(table))


def test_search(tallied, inputs):
    run = tallied("search within(%table : !array)", COMPARATOR, **STORES_INDEX)
    for x, table in zip(inputs, inputs[3:] + inputs[:3], strict=True):
        run(x, np.searchsorted(np.sort(table), x), np.sort(table))


def test_histogram(tallied, inputs):
    run = tallied("histogram edges(%table : !array)", **STORES_INDEX)
    for x in inputs:
        for edges in (np.arange(1010, 1200, 7), np.arange(20_000)):
            run(x, np.histogram(x, edges)[0], edges)


def test_reduce_by_index_stores_only_bins_with_items(tallied, inputs):
    item = "%bin = arith.divui %i, %three : index cccl.yield %bin, %v : index, i32"
    run = tallied("reduce_by_index", MAXIMUM, item=f"%three = arith.constant 3 : index {item}")
    for x in inputs:
        for bins in (600, 20_000):
            expected = np.zeros(bins, i32)
            np.maximum.at(expected, np.arange(x.size) // 3, x)
            run(x, expected, stored=expected > 0)
