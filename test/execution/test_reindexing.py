"""Iterators that reach their base at another index, and writes that skip or scatter."""

import itertools
from collections import Counter

import numpy as np
import pytest

from cccl_mlir import ExecutionError

from .support import SIZES, check, i32, running_total, total

TYPES = """
!array = tensor<?xi32>
!in = !cccl.input_iterator<i32>
!out = !cccl.output_iterator<i32 into tensor<?xi32>>
"""
READ = (
    TYPES
    + """
func.func @main(%x: !array, %k: index, %out: memref<?xi32>) {
  %items = cccl.${kind}_iterator %x, %k : (!array, index) -> !in
  cccl.scan ins(%items : !in) outs(%out : memref<?xi32>) operator<arith.addi i32>
  return
}"""
)
WRITE = (
    TYPES
    + """
func.func @main(%x: !array, %k: index, %items: !array) -> !array {
  %to = cccl.${kind}_iterator %x, %k : (!array, index) -> !out
  %r = cccl.scan ins(%items : !array) outs(%to : !out) operator<arith.addi i32>
  return %r : !array
}"""
)
VIEWS = {
    "offset": lambda x, k: x[k:],
    "strided": lambda x, k: x[::k],
    "reverse": lambda x, k: x[:k][::-1],
}


def views(kind, draw):
    for n in SIZES:
        for k in (1, 3, n + 1) if kind == "strided" else (0, n // 3, n):
            yield draw(i32, n), k


@pytest.mark.parametrize("kind", VIEWS)
def test_read(build, draw, kind):
    program = build(READ, kind=kind)
    for x, k in views(kind, draw):
        view = VIEWS[kind](x, k)
        for length in (view.size, view.size // 2):
            out = draw(i32, length)
            program(x, k, out)
            check(out, running_total(view[:length]), f"n={x.size} k={k}")


@pytest.mark.parametrize("kind", VIEWS)
def test_write_keeps_the_rest(build, draw, kind):
    program = build(WRITE, kind=kind)
    for x, k in views(kind, draw):
        expected = x.copy()
        view = VIEWS[kind](expected, k)
        items = draw(i32, view.size)
        view[:] = running_total(items)
        check(program(x, k, items), expected, f"n={x.size} k={k}")


@pytest.mark.parametrize(
    ("kind", "k", "message"),
    [
        ("offset", -1, "offset -1 is negative"),
        ("offset", 11, "offset 11 is more than the base's length of 10"),
        ("offset", 7, "has length 3, but the domain has 4"),
        ("strided", 0, "stride 0 is not positive"),
        ("strided", 4, "has length 3, but the domain has 4"),
        ("reverse", 11, "length 11 is more than the base's length of 10"),
        ("reverse", 3, "has length 3, but the domain has 4"),
    ],
)
def test_out_of_range(build, kind, k, message):
    for ir in (READ, WRITE):
        with pytest.raises(ExecutionError, match=message):
            build(ir, kind=kind)(np.ones(10, i32), k, np.ones(4, i32))


def test_nested_iterators_give_the_domain(build, draw):
    program = build(
        TYPES
        + """
    func.func @main(%x: !array, %k: index, %step: index) -> tensor<i32> {
      %zero = arith.constant 0 : i32
      %tail = cccl.offset_iterator %x, %k : (!array, index) -> !in
      %some = cccl.strided_iterator %tail, %step : (!in, index) -> !in
      %empty = tensor.empty() : tensor<i32>
      %r = cccl.reduce init(%zero : i32) ins(%some : !in) outs(%empty : tensor<i32>)
        operator<arith.addi i32>
      return %r : tensor<i32>
    }"""
    )
    for n in SIZES:
        x = draw(i32, n)
        check(program(x, n // 4, 3), total(x[n // 4 :: 3]), f"n={n}")


def test_reversing_a_tensor_onto_itself(build, draw):
    program = build(
        TYPES
        + """
    func.func @main(%x: !array, %n: index) -> !array {
      %sums = cccl.scan ins(%x : !array) outs(%x : !array) operator<arith.addi i32>
      %backwards = cccl.reverse_iterator %sums, %n : (!array, index) -> !in
      %r = cccl.transform ins(%backwards : !in) outs(%sums : !array)
      return %r : !array
    }"""
    )
    for n in SIZES:
        x = draw(i32, n)
        check(program(x, n), running_total(x)[::-1], f"n={n}")


def test_gather_and_scatter(build, draw, rng):
    program = build(
        TYPES
        + """
    func.func @main(%x: !array, %from: tensor<?xi16>, %to: tensor<?xindex>) -> !array {
      %gather = cccl.permutation_iterator %x, %from : (!array, tensor<?xi16>) -> !in
      %scatter = cccl.permutation_iterator %x, %to : (!array, tensor<?xindex>) -> !out
      %r = cccl.scan ins(%gather : !in) outs(%scatter : !out) operator<arith.addi i32>
      return %r : !array
    }"""
    )
    for n in SIZES:
        x = draw(i32, n + 9)
        sources, targets = rng.integers(x.size, size=n, dtype=np.int16), rng.permutation(x.size)[:n]
        expected = x.copy()
        expected[targets] = running_total(x[sources])
        check(program(x, sources, targets), expected, f"n={n}")
    with pytest.raises(ExecutionError, match=f"output 0 has length 5, but the domain has {n}"):
        program(x, sources, targets[:5])


def test_masked_write_runs_the_iterator_only_where_it_writes(build, draw):
    program = build("""
    !one = !cccl.output_iterator<i32>
    !two = !cccl.output_iterator<i32, i32>
    func.func @main(%x: memref<?xi32>, %kept: memref<?xi32>, %calls: memref<i32>) {
      %zero = arith.constant 0 : i32
      %one = arith.constant 1 : i32
      %count = cccl.lambda (%v: i32) {
        memref.atomic_rmw addi %one, %calls[] : (i32, memref<i32>) -> i32
        cccl.yield %v : i32
      }
      %counted = cccl.transform_iterator %kept, %count
          : (memref<?xi32>, !cccl.operator<(i32) -> i32>) -> !one
      %nowhere = cccl.discard_iterator : !one
      %both = cccl.zip_iterator %nowhere, %counted : (!one, !one) -> !two
      cccl.scan exclusive init(%zero : i32) ins(%x : memref<?xi32>) outs(%both : !two)
        load (%i: index, %v: i32) {
          %odd = arith.andi %v, %one : i32
          cccl.yield %odd : i32
        }
        operator<arith.addi i32>
        store (%i: index, %rank: i32) {
          %v = memref.load %x[%i] : memref<?xi32>
          %odd = arith.trunci %v : i32 to i1
          %j = arith.index_cast %rank : i32 to index
          cccl.write %rank[%j] if %odd, %v[%j] if %odd : i32, i32
        }
      return
    }""")
    for n in SIZES:
        x, calls = draw(i32, n), np.array(0, i32)
        odd = x[x % 2 == 1]
        kept = draw(i32, odd.size)
        program(x, kept, calls)
        check((kept, calls), (odd, odd.size), f"n={n}")


@pytest.fixture
def shuffle(build):
    program = build("""
    func.func @main(%n: index, %seed: i64, %out: memref<?xindex>) {
      %order = cccl.shuffle_iterator %n, %seed
      cccl.transform ins(%order : !cccl.input_iterator<index>) outs(%out : memref<?xindex>)
      return
    }""")

    def first_items(n, seed, length=None):
        out = np.full(n if length is None else length, -1)
        program(n, seed, out)
        return out

    return first_items


def test_shuffle_is_a_permutation_that_the_seed_chooses(shuffle):
    for n in (*SIZES, 63, 64, 65):
        order = shuffle(n, 7)
        check(np.sort(order), np.arange(n), f"n={n}")
        check(shuffle(n, 7), order)
        assert n < 63 or (shuffle(n, 8) == order).sum() < 10


def test_shuffle_of_a_huge_range(shuffle):
    n = 2**63 - 1
    first = shuffle(n, -1, length=1000)
    assert first.min() >= 0
    assert np.unique(first).size == 1000
    assert 0.45 < (first / n).mean() < 0.55


@pytest.mark.devices("host")
def test_shuffle_makes_all_orders_equally_often(shuffle):
    seen = Counter(tuple(shuffle(4, seed)) for seed in range(24_000))
    counts = np.array([seen[order] for order in itertools.permutations(range(4))])
    # The 99.9th percentile of chi-squared with 23 degrees of freedom.
    assert ((counts - 1000) ** 2 / 1000).sum() < 49.7
