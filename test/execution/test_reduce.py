import numpy as np
import pytest

from .monoids import AFFINE, FIELDWISE, MATRIX, SUM
from .support import (
    DTYPES,
    NONEMPTY,
    SIZES,
    check,
    every_tiling,
    f32,
    i8,
    i16,
    i32,
    i64,
    small_and_default,
    total,
)

REDUCE = """
$monoid
func.func @main(%x: tensor<?x!item>, %init: $init_type, %out: tensor<!item>) -> tensor<!item> {
  %result = cccl.reduce $clauses ins(%x : tensor<?x!item>) outs(%out : tensor<!item>) $combine
  return %result : tensor<!item>
}"""


def check_reduce(build, draw, monoid, tiling, init_type=None):
    clauses = f"init(%init : {init_type})" if init_type else ""
    program = build(REDUCE, tiling, **monoid.names, clauses=clauses, init_type=init_type or "!item")
    x = monoid.draw(draw, max(tiling.sizes))
    init, old = monoid.draw(draw), monoid.draw(draw)
    # The result for each length.
    expected = monoid.prefixes(x, init) if init_type else np.append(old, monoid.prefixes(x))
    for n in tiling.sizes:
        check(program(x[:n], init, old), expected[n], f"n={n}")


@every_tiling
@pytest.mark.parametrize("monoid", [SUM, AFFINE], ids=str)
def test_init_comes_first_and_once(build, draw, monoid, tiling):
    check_reduce(build, draw, monoid, tiling, "!item")


@small_and_default
@pytest.mark.parametrize("monoid", [SUM, MATRIX], ids=str)
def test_without_init(build, draw, monoid, tiling):
    check_reduce(build, draw, monoid, tiling)


@small_and_default
def test_init_in_an_array(build, draw, tiling):
    check_reduce(build, draw, AFFINE, tiling, "tensor<!item>")


def test_accumulates_into_its_init(build, draw):
    program = build("""
    func.func @main(%x: memref<?xi32>, %sum: memref<i32>) {
      cccl.reduce init(%sum : memref<i32>) ins(%x : memref<?xi32>) outs(%sum : memref<i32>)
        operator<arith.addi i32>
      return
    }""")
    x, result = draw(i32, sum(SIZES)), np.array(0, i32)
    for part in np.split(x, np.cumsum(SIZES)):
        program(part, result)
    check(result, total(x))


@pytest.mark.parametrize(
    ("op", "element", "reference"),
    [
        ("arith.andi", "i1", np.logical_and),
        ("arith.xori", "i1", np.logical_xor),
        ("arith.addi", "i8", np.add),
        ("arith.maxsi", "i16", np.maximum),
        ("arith.minsi", "i32", np.minimum),
        ("arith.xori", "i32", np.bitwise_xor),
        ("arith.addi", "index", np.add),
        ("arith.maximumf", "f16", np.maximum),
        ("arith.minnumf", "bf16", np.fmin),
        ("arith.addf", "f64", np.add),
        ("complex.add", "complex<f32>", np.add),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_single_op(build, draw, op, element, reference):
    ir = """
    func.func @main(%x: tensor<?x$T>) -> tensor<$T> {
      %empty = tensor.empty() : tensor<$T>
      %result = cccl.reduce ins(%x : tensor<?x$T>) outs(%empty : tensor<$T>) operator<$op $T>
      return %result : tensor<$T>
    }"""
    program = build(ir, T=element, op=op)
    for n in NONEMPTY:
        x = draw(DTYPES[element], n)
        check(program(x), reference.reduce(x, dtype=x.dtype), f"n={n}")


@small_and_default
def test_variadic_declared_commutative(build, draw, tiling):
    ir = """
    func.func @main(%x: memref<?xi8>, %y: memref<?xf32>, %low: memref<i8>, %sum: memref<f32>) {
      %top = arith.constant 100 : i8
      cccl.reduce commutative init(%top, %sum : i8, memref<f32>)
          ins(%x, %y : memref<?xi8>, memref<?xf32>) outs(%low, %sum : memref<i8>, memref<f32>)
        operator (%a: i8, %u: f32, %b: i8, %v: f32) {
          %less = arith.cmpi slt, %a, %b : i8
          %min = arith.select %less, %a, %b : i8
          %uv = arith.addf %u, %v : f32
          cccl.yield %min, %uv : i8, f32
        }
      return
    }"""
    program = build(ir, tiling)
    for n in tiling.sizes:
        x, y, low, result = draw(i8, n), draw(f32, n), np.array(0, i8), np.array(7, f32)
        program(x, y, low, result)
        check((low, result), (x.min(initial=100), 7 + y.sum()), f"n={n}")


@small_and_default
def test_a_struct_whose_fields_each_commute(build, draw, tiling):
    check_reduce(build, draw, FIELDWISE, tiling)


def test_commutative_ops_do_not_make_a_commutative_operator(build, draw):
    # Each result is an addi or a muli, but the second does not treat its operands alike.
    program = build("""
    func.func @main(%scales: tensor<?xi32>, %shifts: tensor<?xi32>) -> (tensor<i32>, tensor<i32>) {
      %empty = tensor.empty() : tensor<i32>
      %result:2 = cccl.reduce ins(%scales, %shifts : tensor<?xi32>, tensor<?xi32>)
          outs(%empty, %empty : tensor<i32>, tensor<i32>)
        operator (%scale1: i32, %shift1: i32, %scale2: i32, %shift2: i32) {
          %scale = arith.muli %scale1, %scale2 : i32
          %scaled = arith.muli %shift1, %scale2 : i32
          %shift = arith.addi %scaled, %shift2 : i32
          cccl.yield %scale, %shift : i32, i32
        }
      return %result#0, %result#1 : tensor<i32>, tensor<i32>
    }""")
    for n in NONEMPTY:
        x = AFFINE.draw(draw, n)
        check(program(x["scale"].copy(), x["shift"].copy()), AFFINE.prefixes(x)[-1].item())


def test_input_accumulator_and_output_types_differ(build, draw):
    program = build("""
    func.func @main(%x: tensor<?xi16>, %y: tensor<?xi32>) -> (tensor<f64>, tensor<i8>) {
      %zero = arith.constant 0 : i64
      %wide = tensor.empty() : tensor<f64>
      %narrow = tensor.empty() : tensor<i8>
      %dot:2 = cccl.reduce init(%zero : i64) ins(%x, %y : tensor<?xi16>, tensor<?xi32>)
          outs(%wide, %narrow : tensor<f64>, tensor<i8>)
        load (%i: index, %a: i16, %b: i32) {
          %a64 = arith.extsi %a : i16 to i64
          %b64 = arith.extsi %b : i32 to i64
          %product = arith.muli %a64, %b64 : i64
          cccl.yield %product : i64
        }
        operator<arith.addi i64>
        store (%sum: i64) {
          %float = arith.sitofp %sum : i64 to f64
          %byte = arith.trunci %sum : i64 to i8
          cccl.write %float, %byte : f64, i8
        }
      return %dot#0, %dot#1 : tensor<f64>, tensor<i8>
    }""")
    for n in SIZES:
        x, y = draw(i16, n), draw(i32, n)
        dot = x.astype(i64) @ y
        check(program(x, y), (float(dot), dot.astype(i8)), f"n={n}")


def test_masked_store(build):
    program = build("""
    func.func @main(%x: tensor<?xi32>, %out: tensor<i32>) -> tensor<i32> {
      %zero = arith.constant 0 : i32
      %result = cccl.reduce init(%zero : i32) ins(%x : tensor<?xi32>) outs(%out : tensor<i32>)
        operator<arith.addi i32>
        store (%sum: i32) {
          %positive = arith.cmpi sgt, %sum, %zero : i32
          cccl.write %sum if %positive : i32
        }
      return %result : tensor<i32>
    }""")
    check(program(np.full(700, 1, i32), np.array(9, i32)), 700)
    check(program(np.full(700, -1, i32), np.array(9, i32)), 9)


def test_no_inputs(build):
    program = build("""
    func.func @main(%n: index, %out: memref<index>) {
      %zero = arith.constant 0 : index
      cccl.reduce init(%zero : index) outs(%out : memref<index>) shape(%n, 3)
        load (%i: index, %j: index) {
          %product = arith.muli %i, %j : index
          cccl.yield %product : index
        }
        operator<arith.addi index>
      return
    }""")
    for n in SIZES:
        out = np.array(-1)
        program(n, out)
        check(out, 3 * sum(range(n)), f"n={n}")


@pytest.mark.parametrize(("indices", "order"), [("i, j, k", "C"), ("k, j, i", "F")])
def test_three_dimensions_in_row_major_order(build, draw, indices, order):
    ir = """
    $monoid
    func.func @main(%x: tensor<?x?x?x!item>, %init: tensor<!item>) -> tensor<!item> {
      %result = cccl.reduce init(%init : tensor<!item>) ins(%x : tensor<?x?x?x!item>)
          outs(%init : tensor<!item>) maps [affine_map<(i, j, k) -> ($indices)>] $combine
      return %result : tensor<!item>
    }"""
    program = build(ir, **AFFINE.names, indices=indices)
    init = AFFINE.draw(draw)
    for shape in [(1, 1, 1), (3, 0, 2), (2, 3, 4), (7, 11, 13), (300, 1, 2), (2, 4, 128)]:
        x = AFFINE.draw(draw, shape)
        for view in (x, x.transpose(1, 2, 0), x[::-1, :, ::2]):
            expected = AFFINE.prefixes(view.ravel(order), init)[-1]
            check(program(view, init), expected, f"{view.shape} {view.strides}")


def test_zero_dimensions(build):
    program = build("""
    func.func @main(%x: tensor<i32>, %init: i32) -> tensor<i32> {
      %result = cccl.reduce init(%init : i32) ins(%x : tensor<i32>) outs(%x : tensor<i32>)
        operator<arith.addi i32>
      return %result : tensor<i32>
    }""")
    check(program(np.array(3, i32), 4), 7)
