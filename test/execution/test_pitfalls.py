"""Kinds of input that GPU libraries are apt to get wrong."""

import numpy as np
import pytest

from .support import (
    DEFAULT,
    NONEMPTY,
    TINY,
    check,
    f16,
    f32,
    i16,
    i32,
    i64,
    small_and_default,
)

inf, nan = np.inf, np.nan


def test_extreme_values_and_nan_in_argmax_and_min(build):
    program = build("""
    func.func @main(%x: tensor<?xf32>) -> (tensor<index>, tensor<f32>) {
      %index = tensor.empty() : tensor<index>
      %float = tensor.empty() : tensor<f32>
      %argmax = cccl.reduce ins(%x : tensor<?xf32>) outs(%index : tensor<index>)
        load (%i: index, %v: f32) { cccl.yield %v, %i : f32, index }
        operator (%a: f32, %i: index, %b: f32, %j: index) {
          %at_least = arith.cmpf oge, %a, %b : f32
          %is_nan = arith.cmpf uno, %a, %a : f32
          %keep = arith.ori %at_least, %is_nan : i1
          %v = arith.select %keep, %a, %b : f32
          %k = arith.select %keep, %i, %j : index
          cccl.yield %v, %k : f32, index
        }
        store (%v: f32, %k: index) { cccl.write %k : index }
      %min = cccl.reduce ins(%x : tensor<?xf32>) outs(%float : tensor<f32>)
        operator<arith.minimumf f32>
      return %argmax, %min : tensor<index>, tensor<f32>
    }""")
    for values in ([-inf], [inf, inf], [nan, inf], [inf, nan], [1, 3, 3, 2]):
        for repeats in (1, 700):
            x = np.repeat(np.array(values, f32), repeats)
            check(program(x), (x.argmax(), x.min()), f"{values} x {repeats}")


def test_sum_of_negative_zeros_is_negative_zero(build):
    program = build("""
    func.func @main(%x: memref<?xf32>, %sum: memref<f32>) {
      cccl.reduce ins(%x : memref<?xf32>) outs(%sum : memref<f32>) operator<arith.addf f32>
      cccl.scan ins(%x : memref<?xf32>) outs(%x : memref<?xf32>) operator<arith.addf f32>
      return
    }""")
    for n in NONEMPTY:
        x, result = np.full(n, -0.0, f32), np.array(1, f32)
        program(x, result)
        assert np.signbit(np.append(x, result)).all(), f"n={n}"


@pytest.mark.parametrize(("flags", "expected"), [("", [1, 4, 17]), ("reverse", [9, 4, 1])])
def test_linear_recurrence(build, flags, expected):
    ir = """
    func.func @main(%f: tensor<?xf32>, %x: tensor<?xf32>) -> tensor<?xf32> {
      %result:2 = cccl.scan $flags ins(%f, %x : tensor<?xf32>, tensor<?xf32>)
          outs(%f, %x : tensor<?xf32>, tensor<?xf32>)
        operator (%fl: f32, %xl: f32, %fr: f32, %xr: f32) {
          %factor = arith.mulf %fl, %fr : f32
          %scaled = arith.mulf %fr, %xl : f32
          %value = arith.addf %scaled, %xr : f32
          cccl.yield %factor, %value : f32, f32
        }
      return %result#1 : tensor<?xf32>
    }"""
    program = build(ir, flags=flags)
    check(program(np.array([2, 3, 4], f32), np.ones(3, f32)), expected)
    # The same three steps, with tiles of identities between them.
    f, x = np.ones(1401, f32), np.zeros(1401, f32)
    f[::700], x[::700] = [2, 3, 4], 1
    check(program(f, x)[::700], expected)


@pytest.mark.parametrize("tiling", [TINY, DEFAULT], ids=str)
def test_no_carry_is_lost_between_tiles_or_kept_between_scans(build, tiling):
    ir = """
    !z = complex<f64>
    !row = memref<?x!z, strided<[1], offset: ?>>
    func.func @main(%x: memref<?x?x!z>, %rows: index, %n: index) {
      %zero = arith.constant 0 : index
      %one = arith.constant 1 : index
      scf.for %i = %zero to %rows step %one {
        %row = memref.subview %x[%i, 0] [1, %n] [1, 1] : memref<?x?x!z> to !row
        cccl.scan ins(%row : !row) outs(%row : !row) operator<complex.add !z>
      }
      return
    }"""
    program = build(ir, tiling)
    for n in (8, 500, 5000):
        x = np.outer([1, 1, 1j, -2], np.ones(n))
        expected = x.cumsum(axis=1)
        program(x, *x.shape)
        check(x, expected, f"n={n}")


@small_and_default
def test_padding_never_reaches_the_operator(build, rng, tiling):
    # Items are 1000 to 1006, and their table is addition modulo 7. Anything else is noted.
    ir = """
    func.func private @add(%table: tensor<7x7xindex>, %strays: memref<i32>, %a: index, %b: index)
        -> index {
      %base = arith.constant 1000 : index
      %seven = arith.constant 7 : index
      %i = arith.subi %a, %base : index
      %j = arith.subi %b, %base : index
      %larger = arith.maxui %i, %j : index
      %stray = arith.cmpi uge, %larger, %seven : index
      %sum = scf.if %stray -> index {
        %one = arith.constant 1 : i32
        memref.atomic_rmw addi %one, %strays[] : (i32, memref<i32>) -> i32
        scf.yield %base : index
      } else {
        %entry = tensor.extract %table[%i, %j] : tensor<7x7xindex>
        scf.yield %entry : index
      }
      return %sum : index
    }
    !binary = !cccl.operator<(index, index) -> index>
    !array = tensor<?xindex>
    func.func @main(%x: !array, %table: tensor<7x7xindex>, %strays: memref<i32>)
        -> (!array, !array, tensor<index>, tensor<index>) {
      %op = cccl.operator @add state(%table, %strays : tensor<7x7xindex>, memref<i32>) : !binary
      %cell = tensor.empty() : tensor<index>
      %a = cccl.scan ins(%x : !array) outs(%x : !array) using(%op : !binary)
      %b = cccl.scan exclusive reverse ins(%x : !array) outs(%x : !array) using(%op : !binary)
      %c = cccl.reduce ins(%x : !array) outs(%cell : tensor<index>) using(%op : !binary)
      %d = cccl.reduce commutative ins(%x : !array) outs(%cell : tensor<index>) using(%op : !binary)
      return %a, %b, %c, %d : !array, !array, tensor<index>, tensor<index>
    }"""
    program = build(ir, tiling)
    table, strays = np.add.outer(range(7), range(7)) % 7 + 1000, np.array(0, i32)
    for n in (*NONEMPTY, 9001):
        x = rng.integers(7, size=n)
        sums = x.cumsum(), np.append((x.sum() - x.cumsum())[:-1], x[-1]), x.sum(), x.sum()
        check(program(x + 1000, table, strays), tuple(s % 7 + 1000 for s in sums), f"n={n}")
        assert strays == 0, f"n={n}"


@pytest.mark.parametrize(
    ("x", "types", "widen", "narrow", "expected"),
    [
        (np.ones(256, bool), ("i1", "i64", "i32"), "extui", "trunci", 256),
        (np.array([1, 2, 3], i32), ("i32", "i64", "f32"), "extsi", "sitofp", 6),
        (np.array([6e4, 6e4, -6e4], f16), ("f16", "f32", "f16"), "extf", "truncf", 6e4),
    ],
    ids=["i1", "i32", "f16"],
)
def test_accumulator_is_wider_than_the_input(build, x, types, widen, narrow, expected):
    ir = """
    func.func @main(%x: tensor<?x$In>) -> tensor<$Out> {
      %empty = tensor.empty() : tensor<$Out>
      %result = cccl.reduce ins(%x : tensor<?x$In>) outs(%empty : tensor<$Out>)
        load (%i: index, %v: $In) {
          %wide = arith.$widen %v : $In to $Sum
          cccl.yield %wide : $Sum
        }
        operator<$add $Sum>
        store (%sum: $Sum) {
          %narrow = arith.$narrow %sum : $Sum to $Out
          cccl.write %narrow : $Out
        }
      return %result : tensor<$Out>
    }"""
    names = dict(zip(("In", "Sum", "Out"), types, strict=True))
    program = build(ir, **names, widen=widen, narrow=narrow, add=f"arith.add{types[1][0]}")
    check(program(x), expected)


def test_one_value_yielded_twice(build):
    program = build("""
    func.func @main(%x: tensor<?xi32>) -> (tensor<i32>, tensor<i32>) {
      %empty = tensor.empty() : tensor<i32>
      %sums:2 = cccl.reduce ins(%x, %x : tensor<?xi32>, tensor<?xi32>)
          outs(%empty, %empty : tensor<i32>, tensor<i32>)
        operator (%a0: i32, %a1: i32, %b0: i32, %b1: i32) {
          %sum = arith.addi %a0, %b0 : i32
          cccl.yield %sum, %sum : i32, i32
        }
      return %sums#0, %sums#1 : tensor<i32>, tensor<i32>
    }""")
    for n in NONEMPTY:
        check(program(np.arange(n, dtype=i32)), (sum(range(n)), sum(range(n))), f"n={n}")


def test_operator_sees_the_present_value_of_a_global(build):
    program = build("""
    memref.global "private" @setting : memref<i32> = dense<0>
    func.func private @read() -> i32 {
      %setting = memref.get_global @setting : memref<i32>
      %value = memref.load %setting[] : memref<i32>
      return %value : i32
    }
    func.func @main(%value: i32, %out: memref<?xi32>) {
      %op = cccl.operator @read : !cccl.operator<() -> i32>
      %setting = memref.get_global @setting : memref<i32>
      memref.store %value, %setting[] : memref<i32>
      cccl.transform outs(%out : memref<?xi32>) using(%op : !cccl.operator<() -> i32>)
      return
    }""")
    out = np.zeros(300, i32)
    for value in (4, 8):
        program(value, out)
        check(out, np.full(300, value))


def test_state_inside_an_iterator(build):
    program = build("""
    func.func private @twice(%source: tensor<?xi64>, %i: index) -> i64 {
      %v = tensor.extract %source[%i] : tensor<?xi64>
      %twice = arith.addi %v, %v : i64
      return %twice : i64
    }
    func.func @main(%source: tensor<?xi64>, %n: index) -> tensor<i64> {
      %zero = arith.constant 0 : index
      %indices = cccl.counting_iterator %zero : index
      %op = cccl.operator @twice state(%source : tensor<?xi64>) : !cccl.operator<(index) -> i64>
      %values = cccl.transform_iterator %indices, %op
          : (!cccl.input_iterator<index>, !cccl.operator<(index) -> i64>)
          -> !cccl.input_iterator<i64>
      %empty = tensor.empty() : tensor<i64>
      %sum = cccl.reduce ins(%values : !cccl.input_iterator<i64>) outs(%empty : tensor<i64>)
          shape(%n) operator<arith.addi i64>
      return %sum : tensor<i64>
    }""")
    check(program(np.arange(1000), 1000), 999_000)
    check(program(np.ones(2000, i64), 2000), 4000)


HISTOGRAM = """
func.func @main(%x: tensor<?xi16>, %low: i64, %width: i64, %counts: memref<${bins}xi32>) {
  %one = arith.constant 1 : i32
  %bins = arith.constant $bins : i64
  cccl.for_each ins(%x : tensor<?xi16>)
    operator (%i: index, %v: i16) {
      %wide = arith.extsi %v : i16 to i64
      %offset = arith.subi %wide, %low : i64
      %scaled = arith.muli %offset, %bins : i64
      %bin = arith.divui %scaled, %width : i64
      %j = arith.index_cast %bin : i64 to index
      memref.atomic_rmw addi %one, %counts[%j] : (i32, memref<${bins}xi32>) -> i32
      cccl.yield
    }
  return
}"""


def test_histograms_that_differ_only_in_size(build):
    everything = np.arange(-(2**15), 2**15).astype(i16)
    for x, width, bins, expected in [
        (np.array([-32768, 0, 32766], i16), 65535, 100, np.bincount([0, 50, 99])),
        (everything, 65536, 128, np.full(128, 512)),
        (everything, 65536, 65536, np.ones(65536)),
    ]:
        counts = np.zeros(bins, i32)
        build(HISTOGRAM, DEFAULT, bins=bins)(x, -32768, width, counts)
        check(counts, expected, f"bins={bins}")


def test_operator_that_is_not_associative_ends_and_stays_in_bounds(build, draw):
    program = build("""
    func.func @main(%x: memref<?xi32>, %out: memref<?xi32>) {
      cccl.scan ins(%x : memref<?xi32>) outs(%out : memref<?xi32>) operator<arith.subi i32>
      return
    }""")
    # However they are grouped, differences of even numbers are even.
    x, buffer = 2 * draw(i32, 1500), np.ones(1600, i32)
    program(x, buffer[50:-50])
    check(buffer % 2, np.repeat([1, 0, 1], [50, 1500, 50]))


def test_broadcast_dot_product_by_a_nested_reduce(build):
    program = build("""
    func.func @main(%x: tensor<?x2xi64>, %y: tensor<?x2xi64>, %out: tensor<?x?xi64>)
        -> tensor<?x?xi64> {
      %result = cccl.transform outs(%out : tensor<?x?xi64>)
        load (%i: index, %j: index) {
          %u = tensor.extract_slice %x[%i, 0] [1, 2] [1, 1] : tensor<?x2xi64> to tensor<2xi64>
          %v = tensor.extract_slice %y[%j, 0] [1, 2] [1, 1] : tensor<?x2xi64> to tensor<2xi64>
          %empty = tensor.empty() : tensor<i64>
          %reduced = cccl.reduce ins(%u, %v : tensor<2xi64>, tensor<2xi64>)
              outs(%empty : tensor<i64>)
            load (%k: index, %a: i64, %b: i64) {
              %ab = arith.muli %a, %b : i64
              cccl.yield %ab : i64
            }
            operator<arith.addi i64>
          %dot = tensor.extract %reduced[] : tensor<i64>
          cccl.yield %dot : i64
        }
      return %result : tensor<?x?xi64>
    }""")
    for m, n in [(3, 4), (40, 30)]:
        x, y = np.arange(2 * m).reshape(m, 2), np.arange(2 * n).reshape(n, 2)
        check(program(x, y, np.zeros((m, n), i64)), x @ y.T, f"{m}x{n}")
