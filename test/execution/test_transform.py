import numpy as np
import pytest

from .support import (
    SIZES,
    check,
    every_tiling,
    f16,
    f32,
    f64,
    i8,
    i16,
    i32,
    small_and_default,
)

SHAPES = [(0, 3), (3, 0), (1, 1), (1, 300), (300, 1), (37, 29), (8, 128)]


@every_tiling
def test_axpy(build, draw, tiling):
    ir = """
    func.func @main(%a: f32, %x: tensor<?xf32>, %y: tensor<?xf32>) -> tensor<?xf32> {
      %result = cccl.transform ins(%x, %y : tensor<?xf32>, tensor<?xf32>) outs(%y : tensor<?xf32>)
        operator (%u: f32, %v: f32) {
          %au = arith.mulf %a, %u : f32
          %sum = arith.addf %au, %v : f32
          cccl.yield %sum : f32
        }
      return %result : tensor<?xf32>
    }"""
    program = build(ir, tiling)
    for n in tiling.sizes:
        x, y = draw(f32, n), draw(f32, n)
        check(program(2.5, x, y), 2.5 * x + y, f"n={n}")


def test_no_inputs(build):
    program = build("""
    func.func @main(%value: i16, %filled: memref<?xi16>, %iota: memref<?xindex>) {
      cccl.transform outs(%filled : memref<?xi16>) operator () { cccl.yield %value : i16 }
      cccl.transform outs(%iota : memref<?xindex>) load (%i: index) { cccl.yield %i : index }
      return
    }""")
    for n in SIZES:
        filled, iota = np.zeros(n, i16), np.full(n, -1)
        program(-7, filled, iota)
        check((filled, iota), (np.full(n, -7), np.arange(n)), f"n={n}")


def test_no_outputs(build, draw):
    program = build("""
    func.func @main(%x: memref<?xi64>, %sum: memref<i64>) {
      cccl.transform ins(%x : memref<?xi64>)
        operator (%v: i64) {
          memref.atomic_rmw addi %v, %sum[] : (i64, memref<i64>) -> i64
          cccl.yield
        }
      return
    }""")
    for n in SIZES:
        x, result = draw(np.int64, n), np.array(0)
        program(x, result)
        check(result, x.sum(), f"n={n}")


@small_and_default
def test_many_arrays_of_mixed_sizes(build, draw, tiling):
    ir = """
    func.func @main(%a: memref<?xi8>, %b: memref<?xf16>, %c: memref<?xi32>, %d: memref<?xf64>,
                    %p: memref<?xf64>, %q: memref<?xi1>, %r: memref<?xi16>) {
      cccl.transform ins(%a, %b, %c, %d : memref<?xi8>, memref<?xf16>, memref<?xi32>, memref<?xf64>)
          outs(%p, %q, %r : memref<?xf64>, memref<?xi1>, memref<?xi16>)
        load (%i: index, %byte: i8, %half: f16, %int: i32, %double: f64) {
          %long = arith.extsi %byte : i8 to i32
          %wide = arith.extf %half : f16 to f64
          cccl.yield %long, %int, %wide, %double : i32, i32, f64, f64
        }
        operator (%m: i32, %n: i32, %u: f64, %v: f64) {
          %product = arith.muli %m, %n : i32
          %difference = arith.subf %u, %v : f64
          cccl.yield %product, %difference : i32, f64
        }
        store (%i: index, %product: i32, %difference: f64) {
          %odd = arith.trunci %product : i32 to i1
          %short = arith.trunci %product : i32 to i16
          cccl.write %difference, %odd, %short : f64, i1, i16
        }
      return
    }"""
    program = build(ir, tiling)
    for n in tiling.sizes:
        a, b, c, d = (draw(dtype, n) for dtype in (i8, f16, i32, f64))
        outputs = draw(f64, n), draw(bool, n), draw(i16, n)
        program(a, b, c, d, *outputs)
        check(outputs, (b - d, a * c % 2, (a * c).astype(i16)), f"n={n}")


@small_and_default
def test_swap_in_place(build, draw, tiling):
    ir = """
    func.func @main(%x: memref<?xi16>, %y: memref<?xi16>) {
      cccl.transform ins(%x, %y : memref<?xi16>, memref<?xi16>)
          outs(%y, %x : memref<?xi16>, memref<?xi16>)
      return
    }"""
    program = build(ir, tiling)
    for n in tiling.sizes:
        x, y = draw(i16, n), draw(i16, n)
        expected = y.copy(), x.copy()
        program(x, y)
        check((x, y), expected, f"n={n}")


@pytest.mark.parametrize(
    ("dims", "shapes"),
    [
        ("", [()]),
        ("1000x", [(1000,)]),
        ("?x?x", SHAPES),
        ("3x?x5x", [(3, 0, 5), (3, 41, 5)]),
        ("?x?x?x?x", [(2, 3, 5, 17), (1, 1, 1, 1), (9, 1, 33, 1)]),
    ],
    ids=["0-d", "static", "2-d", "3-d", "4-d"],
)
def test_ranks(build, draw, dims, shapes):
    ir = """
    !array = tensor<${dims}i32>
    func.func @main(%x: !array, %y: !array) -> !array {
      %result = cccl.transform ins(%x, %y : !array, !array) outs(%x : !array)
        operator<arith.subi i32>
      return %result : !array
    }"""
    program = build(ir, dims=dims)
    for shape in shapes:
        x, y = draw(i32, shape), draw(i32, shape)
        for view in (y, y.copy("F")):
            check(program(x, view), np.subtract(x, y), f"{shape} {view.strides}")


def test_indices_in_three_dimensions(build):
    program = build("""
    !array = memref<?x?x?xindex>
    func.func @main(%is: !array, %js: !array, %ks: !array) {
      cccl.transform outs(%is, %js, %ks : !array, !array, !array)
        load (%i: index, %j: index, %k: index) { cccl.yield %i, %j : index, index }
        store (%i: index, %j: index, %k: index, %a: index, %b: index) {
          cccl.write %a, %b, %k : index, index, index
        }
      return
    }""")
    for shape in [(1, 1, 1), (2, 0, 3), (7, 11, 13), (2, 2, 128), (400, 1, 1)]:
        outputs = [np.full(shape, -1) for _ in range(3)]
        program(*outputs)
        check(outputs, np.indices(shape), f"{shape}")


def test_maps_broadcast_and_transpose(build, draw):
    program = build("""
    func.func @main(%row: tensor<?xi32>, %column: tensor<?xi32>, %matrix: tensor<?x?xi32>,
                    %scalar: tensor<i32>, %out: tensor<?x?xi32>) -> tensor<?x?xi32> {
      %result = cccl.transform
          ins(%row, %column, %matrix, %scalar
              : tensor<?xi32>, tensor<?xi32>, tensor<?x?xi32>, tensor<i32>)
          outs(%out : tensor<?x?xi32>)
          maps [affine_map<(i, j) -> (j)>, affine_map<(i, j) -> (i)>,
                affine_map<(i, j) -> (j, i)>, affine_map<(i, j) -> ()>]
        operator (%r: i32, %c: i32, %m: i32, %s: i32) {
          %rc = arith.subi %r, %c : i32
          %ms = arith.muli %m, %s : i32
          %sum = arith.addi %rc, %ms : i32
          cccl.yield %sum : i32
        }
      return %result : tensor<?x?xi32>
    }""")
    for m, n in SHAPES:
        row, column, matrix, scalar = draw(i32, n), draw(i32, m), draw(i32, (n, m)), draw(i32)
        result = program(row, column, matrix, scalar, np.zeros((m, n), i32))
        check(result, row - column[:, None] + matrix.T * scalar, f"{m}x{n}")


def test_zero_d_input_is_broadcast(build, draw):
    program = build("""
    func.func @main(%x: memref<?xi32>, %y: memref<i32>) {
      cccl.transform ins(%y, %x : memref<i32>, memref<?xi32>) outs(%x : memref<?xi32>)
        operator<arith.subi i32>
      return
    }""")
    for n in SIZES:
        x, y = draw(i32, n), draw(i32)
        expected = y - x
        program(x, y)
        check(x, expected, f"n={n}")


def test_masks_and_scatter(build, draw, rng):
    program = build("""
    !array = tensor<?xi32>
    func.func @main(%x: !array, %to: tensor<?xindex>, %keep: tensor<?xi1>, %short: !array,
                    %long: !array) -> (!array, !array, !array) {
      %result:3 = cccl.transform ins(%x, %to, %keep : !array, tensor<?xindex>, tensor<?xi1>)
          outs(%short, %long, %long : !array, !array, !array)
        store (%i: index, %v: i32, %j: index, %mask: i1) {
          cccl.write %v if %mask, %v[%j], %v[%j] if %mask : i32, i32, i32
        }
      return %result#0, %result#1, %result#2 : !array, !array, !array
    }""")
    for n in SIZES:
        x, keep, short, long = draw(i32, n), draw(bool, n), draw(i32, n), draw(i32, 2 * n + 1)
        to = rng.permutation(len(long))[:n]
        scattered, both = long.copy(), long.copy()
        scattered[to], both[to[keep]] = x, x[keep]
        expected = np.where(keep, x, short), scattered, both
        check(program(x, to, keep, short, long), expected, f"n={n}")


def test_masked_out_index_is_never_used(build):
    program = build("""
    func.func @main(%to: memref<?xindex>, %out: memref<8xindex>) {
      %length = arith.constant 8 : index
      cccl.transform ins(%to : memref<?xindex>) outs(%out : memref<8xindex>)
        store (%i: index, %j: index) {
          %inside = arith.cmpi ult, %j, %length : index
          cccl.write %i[%j] if %inside : index
        }
      return
    }""")
    to, out = np.tile([2**50, -1, 8, 3, 5], 300), np.full(8, -1)
    program(to, out)
    check(out[[0, 1, 2, 4, 6, 7]], [-1] * 6)
    # Of the values that go to one index, any one is kept.
    check(to[out[[3, 5]]], [3, 5])


def test_scatter_in_two_dimensions(build, draw):
    program = build("""
    func.func @main(%x: memref<?x?xi16>, %out: memref<?x?xi16>) {
      cccl.transform ins(%x : memref<?x?xi16>) outs(%out : memref<?x?xi16>)
        store (%i: index, %j: index, %v: i16) { cccl.write %v[%j, %i] : i16 }
      return
    }""")
    for m, n in SHAPES:
        x, out = draw(i16, (m, n)), draw(i16, (n, m))
        program(x, out)
        check(out, x.T, f"{m}x{n}")
