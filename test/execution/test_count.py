"""The `count` clause, which limits an algorithm to the first items."""

import numpy as np
import pytest

from .monoids import AFFINE
from .support import DTYPES, SIZES, check, i32, running_total, total

LENGTH = 1600
COUNTS = (-(2**31), -1, *SIZES, LENGTH, LENGTH + 1, 2**31 - 1)


def clamp(count):
    return min(max(count, 0), LENGTH)


@pytest.mark.parametrize("element", ["i32", "i64", "index"])
def test_transform(build, draw, element):
    ir = """
    func.func @main(%x: tensor<?xi32>, %out: tensor<?xi32>, %count: tensor<$T>) -> tensor<?xi32> {
      %result = cccl.transform ins(%x : tensor<?xi32>) outs(%out : tensor<?xi32>)
          count(%count : tensor<$T>)
      return %result : tensor<?xi32>
    }"""
    program = build(ir, T=element)
    x, old = draw(i32, LENGTH), draw(i32, LENGTH)
    limits = np.iinfo(DTYPES[element])
    for count in (*COUNTS, limits.min, limits.max, limits.max // 2 + 2):
        n = clamp(count)
        result = program(x, old, np.array(count, DTYPES[element]))
        check(result, np.append(x[:n], old[n:]), f"count={count}")


def test_for_each(build):
    program = build("""
    func.func @main(%visits: memref<?xi32>, %length: index, %count: memref<i64>) {
      %one = arith.constant 1 : i32
      cccl.for_each shape(%length) count(%count : memref<i64>)
        operator (%i: index) {
          memref.atomic_rmw addi %one, %visits[%i] : (i32, memref<?xi32>) -> i32
          cccl.yield
        }
      return
    }""")
    for count in COUNTS:
        visits = np.zeros(LENGTH + 1, i32)
        program(visits, LENGTH, np.array(count))
        check(visits, np.arange(LENGTH + 1) < clamp(count), f"count={count}")


def test_reduce(build, draw):
    ir = """
    $monoid
    func.func @main(%x: tensor<?x!item>, %old: tensor<!item>, %count: tensor<i64>)
        -> (tensor<!item>, tensor<!item>) {
      %without = cccl.reduce ins(%x : tensor<?x!item>) outs(%old : tensor<!item>)
          count(%count : tensor<i64>) $combine
      %with = cccl.reduce init(%old : tensor<!item>) ins(%x : tensor<?x!item>)
          outs(%old : tensor<!item>) count(%count : tensor<i64>) $combine
      return %without, %with : tensor<!item>, tensor<!item>
    }"""
    program = build(ir, **AFFINE.names)
    x, old = AFFINE.draw(draw, LENGTH), AFFINE.draw(draw)
    without_init, with_init = np.append(old, AFFINE.prefixes(x)), AFFINE.prefixes(x, old)
    for count in COUNTS:
        n = clamp(count)
        check(program(x, old, np.array(count)), (without_init[n], with_init[n]), f"count={count}")


@pytest.mark.parametrize(("flags", "step"), [("", 1), ("reverse", -1)])
def test_scan(build, draw, flags, step):
    ir = """
    func.func @main(%x: tensor<?xi32>, %out: tensor<?xi32>, %count: tensor<i32>) -> tensor<?xi32> {
      %result = cccl.scan $flags ins(%x : tensor<?xi32>) outs(%out : tensor<?xi32>)
          count(%count : tensor<i32>) operator<arith.addi i32>
      return %result : tensor<?xi32>
    }"""
    program = build(ir, flags=flags)
    x, old = draw(i32, LENGTH), draw(i32, LENGTH)
    for count in COUNTS:
        n = clamp(count)
        expected = np.append(running_total(x[:n][::step])[::step], old[n:])
        check(program(x, old, np.array(count, i32)), expected, f"count={count}")


def test_count_from_an_earlier_algorithm(build, draw):
    program = build("""
    func.func @main(%x: tensor<?xi32>, %parts: tensor<?xi32>) -> tensor<i32> {
      %zero = arith.constant 0 : i32
      %empty = tensor.empty() : tensor<i32>
      %count = cccl.reduce init(%zero : i32) ins(%parts : tensor<?xi32>) outs(%empty : tensor<i32>)
        operator<arith.addi i32>
      %sum = cccl.reduce init(%zero : i32) ins(%x : tensor<?xi32>) outs(%count : tensor<i32>)
          count(%count : tensor<i32>) operator<arith.addi i32>
      return %sum : tensor<i32>
    }""")
    x = draw(i32, LENGTH)
    for n in SIZES:
        check(program(x, np.ones(n, i32)), total(x[:n]), f"n={n}")
