import numpy as np
import pytest

from .monoids import AFFINE, MATRIX, SUM
from .support import (
    DEFAULT,
    ODD,
    SIZES,
    SMALL,
    check,
    every_tiling,
    f32,
    f64,
    i8,
    i32,
    i64,
    running_total,
    small_and_default,
)

SCAN = """
$monoid
func.func @main(%x: memref<?x!item>, %init: $init_type, %out: memref<?x!item>) {
  cccl.scan $clauses ins(%x : memref<?x!item>) outs(%out : memref<?x!item>) $combine
  return
}"""


def reference(monoid, x, init, old, flags):
    if "reverse" in flags:
        return reference(monoid, x[::-1], init, old[::-1], flags.replace("reverse", ""))[::-1]
    if init is None:
        results = np.append(old[:1] if len(x) else np.zeros(1, x.dtype), monoid.prefixes(x))
    else:
        results = monoid.prefixes(x, init)
    return results[:-1] if "exclusive" in flags else results[1:]


def check_scan(build, draw, monoid, tiling, flags="", init_type=None, in_place=False):
    clauses = flags + (f" init(%init : {init_type})" if init_type else "")
    program = build(SCAN, tiling, **monoid.names, clauses=clauses, init_type=init_type or "!item")
    init = monoid.draw(draw)
    for n in tiling.sizes:
        x = monoid.draw(draw, n)
        out = x if in_place else monoid.draw(draw, n)
        expected = reference(monoid, x, init if init_type else None, out, flags)
        program(x, init, out)
        check(out, expected, f"n={n}")


@every_tiling
def test_inclusive_sum(build, draw, tiling):
    check_scan(build, draw, SUM, tiling)


@every_tiling
@pytest.mark.parametrize("flags", ["exclusive", "reverse"])
def test_order_of_operands(build, draw, flags, tiling):
    check_scan(build, draw, AFFINE, tiling, flags, "!item")


@pytest.mark.parametrize("init_type", [None, "!item", "memref<!item>"])
@pytest.mark.parametrize("flags", ["", "exclusive", "reverse", "exclusive reverse"])
def test_every_form(build, draw, flags, init_type):
    check_scan(build, draw, AFFINE, SMALL, flags, init_type)


@pytest.mark.parametrize("tiling", [ODD, DEFAULT], ids=str)
def test_wide_accumulator(build, draw, tiling):
    check_scan(build, draw, MATRIX, tiling, init_type="!item")


@small_and_default
@pytest.mark.parametrize("flags", ["exclusive", "reverse"])
def test_in_place(build, draw, flags, tiling):
    check_scan(build, draw, SUM, tiling, flags, in_place=True)


def test_exclusive_tensor_without_init_keeps_the_first_element(build, draw):
    program = build("""
    func.func @main(%x: tensor<?xi32>, %out: tensor<?xi32>) -> tensor<?xi32> {
      %result = cccl.scan exclusive ins(%x : tensor<?xi32>) outs(%out : tensor<?xi32>)
        operator<arith.addi i32>
      return %result : tensor<?xi32>
    }""")
    for n in SIZES:
        x, old = draw(i32, n), draw(i32, n)
        check(program(x, old), np.append(old[:1], running_total(x)[:-1]), f"n={n}")


@small_and_default
def test_variadic_segmented_sum(build, draw, rng, tiling):
    ir = """
    func.func @main(%heads: tensor<?xi1>, %x: tensor<?xf64>) -> (tensor<?xi1>, tensor<?xf64>) {
      %result:2 = cccl.scan ins(%heads, %x : tensor<?xi1>, tensor<?xf64>)
          outs(%heads, %x : tensor<?xi1>, tensor<?xf64>)
        operator (%p: i1, %a: f64, %q: i1, %b: f64) {
          %any = arith.ori %p, %q : i1
          %ab = arith.addf %a, %b : f64
          %sum = arith.select %q, %b, %ab : f64
          cccl.yield %any, %sum : i1, f64
        }
      return %result#0, %result#1 : tensor<?xi1>, tensor<?xf64>
    }"""
    program = build(ir, tiling)
    for n in tiling.sizes:
        heads, x = rng.random(n) * n < 4, draw(f64, n)
        sums = np.concatenate([part.cumsum() for part in np.split(x, heads.nonzero()[0])])
        check(program(heads, x), (heads.cumsum() > 0, sums), f"n={n}")


@small_and_default
def test_input_accumulator_and_output_types_differ(build, draw, tiling):
    ir = """
    func.func @main(%x: tensor<?xi8>, %out: tensor<?xf32>) -> tensor<?xf32> {
      %result = cccl.scan ins(%x : tensor<?xi8>) outs(%out : tensor<?xf32>)
        load (%i: index, %byte: i8) {
          %wide = arith.extsi %byte : i8 to i64
          cccl.yield %wide : i64
        }
        operator<arith.addi i64>
        store (%i: index, %sum: i64) {
          %float = arith.sitofp %sum : i64 to f32
          cccl.write %float : f32
        }
      return %result : tensor<?xf32>
    }"""
    program = build(ir, tiling)
    for n in tiling.sizes:
        x = draw(i8, n)
        check(program(x, np.zeros(n, f32)), x.cumsum(dtype=i64), f"n={n}")


def test_reverse_scan_sees_the_indices_of_the_arrays(build):
    program = build("""
    func.func @main(%sums: memref<?xindex>, %indices: memref<?xindex>) {
      cccl.scan reverse outs(%sums, %indices : memref<?xindex>, memref<?xindex>)
        load (%i: index) { cccl.yield %i : index }
        operator<arith.addi index>
        store (%i: index, %sum: index) { cccl.write %sum, %i : index, index }
      return
    }""")
    for n in SIZES:
        sums, indices = np.full(n, -1), np.full(n, -1)
        program(sums, indices)
        check((sums, indices), (np.arange(n)[::-1].cumsum()[::-1], np.arange(n)), f"n={n}")


def test_compaction_by_a_scattering_store(build, draw):
    program = build("""
    func.func @main(%x: tensor<?xi32>, %out: tensor<?xi32>) -> tensor<?xi32> {
      %zero = arith.constant 0 : index
      %result = cccl.scan exclusive init(%zero : index) ins(%x : tensor<?xi32>)
          outs(%out : tensor<?xi32>)
        load (%i: index, %v: i32) {
          %odd = arith.trunci %v : i32 to i1
          %count = arith.index_castui %odd : i1 to index
          cccl.yield %count : index
        }
        operator<arith.addi index>
        store (%i: index, %rank: index) {
          %v = tensor.extract %x[%i] : tensor<?xi32>
          %odd = arith.trunci %v : i32 to i1
          cccl.write %v[%rank] if %odd : i32
        }
      return %result : tensor<?xi32>
    }""")
    for n in SIZES:
        x = draw(i32, n)
        expected = np.append(x[x % 2 == 1], np.zeros(3, i32))
        check(program(x, np.zeros_like(expected)), expected, f"n={n}")


@pytest.mark.parametrize("flags", ["", "exclusive reverse"])
def test_two_dimensions_in_row_major_order(build, draw, flags):
    ir = """
    $monoid
    func.func @main(%x: tensor<?x?x!item>, %init: !item) -> tensor<?x?x!item> {
      %result = cccl.scan $flags init(%init : !item) ins(%x : tensor<?x?x!item>)
          outs(%x : tensor<?x?x!item>) $combine
      return %result : tensor<?x?x!item>
    }"""
    program = build(ir, **AFFINE.names, flags=flags)
    init = AFFINE.draw(draw)
    for shape in [(1, 1), (0, 3), (3, 0), (37, 29), (1, 700), (4, 128)]:
        x = AFFINE.draw(draw, shape)
        for view in (x, x.T, x[::-1, ::2]):
            expected = reference(AFFINE, view.ravel(), init, view.ravel(), flags)
            check(program(view, init), expected.reshape(view.shape), f"{view.shape} {view.strides}")
