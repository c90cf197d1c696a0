import numpy as np
import pytest

from .support import (
    DTYPES,
    FLOATS,
    INTEGERS,
    SIZES,
    check,
    f32,
    f64,
    i16,
    i32,
    i64,
    running_total,
    total,
)


@pytest.mark.parametrize("element", [*INTEGERS, "index", *FLOATS])
def test_counting_and_constant(build, element):
    ir = """
    !in = !cccl.input_iterator<$T>
    func.func @main(%start: $T, %counted: memref<?x$T>, %filled: memref<?x$T>) {
      %numbers = cccl.counting_iterator %start : $T
      %copies = cccl.constant_iterator %start : $T
      cccl.transform ins(%numbers, %copies : !in, !in)
          outs(%counted, %filled : memref<?x$T>, memref<?x$T>)
      return
    }"""
    program, dtype = build(ir, T=element), DTYPES[element]
    # Integers wrap, and narrow floats round the index before they add it.
    start = dtype(-2.5 if element in FLOATS else np.iinfo(dtype).max - 100)
    for n in (0, 5, 2500):
        counted, filled = np.zeros(n, dtype), np.zeros(n, dtype)
        program(start, counted, filled)
        check((counted, filled), (start + np.arange(n).astype(dtype), np.full(n, start)), f"n={n}")


def test_nested_inputs(build, draw):
    program = build("""
    !in = !cccl.input_iterator<i32>
    !pairs = !cccl.input_iterator<i32, i32>
    !triples = !cccl.input_iterator<i32, i32, i32>
    func.func private @products(%pairs: !pairs, %bias: tensor<i32>) -> !in {
      %triples = cccl.zip_iterator %pairs, %bias : (!pairs, tensor<i32>) -> !triples
      %op = cccl.lambda (%a: i32, %b: i32, %c: i32) {
        %ab = arith.muli %a, %b : i32
        %result = arith.subi %ab, %c : i32
        cccl.yield %result : i32
      }
      %products = cccl.transform_iterator %triples, %op
          : (!triples, !cccl.operator<(i32, i32, i32) -> i32>) -> !in
      return %products : !in
    }
    func.func @main(%x: tensor<?xi32>, %start: i32, %bias: tensor<i32>)
        -> (tensor<?xi32>, tensor<i32>) {
      %numbers = cccl.counting_iterator %start : i32
      %pairs = cccl.zip_iterator %x, %numbers : (tensor<?xi32>, !in) -> !pairs
      %products = call @products(%pairs, %bias) : (!pairs, tensor<i32>) -> !in
      %all = cccl.scan ins(%products : !in) outs(%x : tensor<?xi32>) operator<arith.addi i32>
      %zero = arith.constant 0 : i32
      %sum = cccl.reduce init(%zero : i32) ins(%products : !in) outs(%bias : tensor<i32>)
        operator<arith.addi i32>
      return %all, %sum : tensor<?xi32>, tensor<i32>
    }""")
    for n in SIZES:
        x, bias = draw(i32, n), draw(i32)
        products = x * np.arange(-3, n - 3, dtype=i32) - bias
        check(program(x, -3, bias), (running_total(products), total(products)), f"n={n}")


# Writes v as (float(v), (short(v), -v)) to %floats, %shorts and %ints.
NESTED_OUTPUT = """
  %negate = cccl.lambda (%v: i32) {
    %zero = arith.constant 0 : i32
    %negated = arith.subi %zero, %v : i32
    cccl.yield %negated : i32
  }
  %fan_out = cccl.lambda (%v: i32) {
    %float = arith.sitofp %v : i32 to f64
    %short = arith.trunci %v : i32 to i16
    cccl.yield %float, %short, %v : f64, i16, i32
  }
  %negated = cccl.transform_iterator %ints, %negate
      : (!ints, !cccl.operator<(i32) -> i32>) -> !negated
  %inner = cccl.zip_iterator %shorts, %negated : (!shorts, !negated) -> !inner
  %outer = cccl.zip_iterator %floats, %inner : (!floats, !inner) -> !outer
  %out = cccl.transform_iterator %outer, %fan_out
      : (!outer, !cccl.operator<(i32) -> (f64, i16, i32)>) -> !out
"""
ON_MEMREFS = """
!floats = memref<${dims}f64>
!shorts = memref<${dims}i16>
!ints = memref<${dims}i32>
!negated = !cccl.output_iterator<i32>
!inner = !cccl.output_iterator<i16, i32>
!outer = !cccl.output_iterator<f64, i16, i32>
!out = !cccl.output_iterator<i32>
func.func @main(%x: memref<?xi32>, %floats: !floats, %shorts: !shorts, %ints: !ints) {
  $iterators
  cccl.$algorithm ins(%x : memref<?xi32>) outs(%out : !out) $operator
  return
}"""
ON_TENSORS = """
!floats = tensor<${dims}f64>
!shorts = tensor<${dims}i16>
!ints = tensor<${dims}i32>
!negated = !cccl.output_iterator<i32 into !ints>
!inner = !cccl.output_iterator<i16, i32 into !shorts, !ints>
!outer = !cccl.output_iterator<f64, i16, i32 into !floats, !shorts, !ints>
!out = !cccl.output_iterator<i32 into !floats, !shorts, !ints>
func.func @main(%x: tensor<?xi32>, %floats: !floats, %shorts: !shorts, %ints: !ints)
    -> (!floats, !shorts, !ints) {
  $iterators
  %results:3 = cccl.$algorithm ins(%x : tensor<?xi32>) outs(%out : !out) $operator
  return %results#0, %results#1, %results#2 : !floats, !shorts, !ints
}"""


@pytest.mark.parametrize("ir", [ON_MEMREFS, ON_TENSORS], ids=["memrefs", "tensors"])
@pytest.mark.parametrize("algorithm", ["transform", "scan", "reduce"])
def test_nested_outputs(build, draw, algorithm, ir):
    program = build(
        ir,
        iterators=NESTED_OUTPUT,
        algorithm=algorithm,
        dims="" if algorithm == "reduce" else "?x",
        operator="" if algorithm == "transform" else "operator<arith.addi i32>",
    )
    reference = {"transform": np.copy, "scan": running_total, "reduce": total}[algorithm]
    for n in SIZES:
        x = draw(i32, n)
        v = reference(x)
        outputs = tuple(np.zeros(v.shape, dtype) for dtype in (f64, i16, i32))
        results = program(x, *outputs)
        check(results or outputs, (v, v.astype(i16), -v), f"n={n}")
        assert ir is ON_MEMREFS or not any(output.any() for output in outputs)


def test_zip_of_a_tensor_and_a_memref_beside_a_plain_output(build, draw):
    program = build("""
    !in = !cccl.input_iterator<i32, f32>
    !out = !cccl.output_iterator<i32, f32 into tensor<?xi32>>
    func.func @main(%x: tensor<?xi32>, %y: memref<?xf32, #any>, %z: tensor<?xi64>)
        -> (tensor<?xi32>, tensor<?xi64>) {
      %in = cccl.zip_iterator %x, %y : (tensor<?xi32>, memref<?xf32, #any>) -> !in
      %out = cccl.zip_iterator %x, %y : (tensor<?xi32>, memref<?xf32, #any>) -> !out
      %results:2 = cccl.transform ins(%z, %in : tensor<?xi64>, !in)
          outs(%out, %z : !out, tensor<?xi64>)
        operator (%long: i64, %int: i32, %float: f32) {
          %narrow = arith.trunci %long : i64 to i32
          %wide = arith.extsi %int : i32 to i64
          %negated = arith.negf %float : f32
          cccl.yield %narrow, %negated, %wide : i32, f32, i64
        }
      return %results#0, %results#1 : tensor<?xi32>, tensor<?xi64>
    }""")
    for n in SIZES:
        x, y, z = draw(i32, n), draw(f32, n)[::-1], draw(i64, n)
        expected = z.astype(i32), x.copy(), -y
        check((*program(x, y, z), y), expected, f"n={n}")


def test_iterator_gathers_from_the_tensor_that_is_written(build, draw, rng):
    program = build("""
    func.func @main(%x: tensor<?xi32> {bufferization.writable = true}, %from: tensor<?xindex>)
        -> tensor<?xi32> {
      %gather = cccl.lambda (%j: index) {
        %v = tensor.extract %x[%j] : tensor<?xi32>
        cccl.yield %v : i32
      }
      %in = cccl.transform_iterator %from, %gather
          : (tensor<?xindex>, !cccl.operator<(index) -> i32>) -> !cccl.input_iterator<i32>
      %result = cccl.scan ins(%in : !cccl.input_iterator<i32>) outs(%x : tensor<?xi32>)
        operator<arith.addi i32>
      return %result : tensor<?xi32>
    }""")
    for n in SIZES:
        x, order = draw(i32, n), rng.permutation(n)
        check(program(x.copy(), order), running_total(x[order]), f"n={n}")


def test_iterator_reads_a_tensor_as_it_was_and_a_memref_as_it_is(build, draw):
    program = build("""
    !pairs = !cccl.input_iterator<i32, i32>
    func.func @main(%x: tensor<?xi32> {bufferization.writable = true}, %y: memref<?xi32>)
        -> tensor<?xi32> {
      %pairs = cccl.zip_iterator %x, %y : (tensor<?xi32>, memref<?xi32>) -> !pairs
      %sums = cccl.scan ins(%x : tensor<?xi32>) outs(%x : tensor<?xi32>) operator<arith.addi i32>
      cccl.scan ins(%y : memref<?xi32>) outs(%y : memref<?xi32>) operator<arith.addi i32>
      cccl.transform ins(%pairs : !pairs) outs(%y : memref<?xi32>) operator<arith.subi i32>
      return %sums : tensor<?xi32>
    }""")
    x, y = draw(i32, 600), draw(i32, 600)
    expected = running_total(x), x - running_total(y)
    check((program(x, y), y), expected)


def test_iterator_with_effects_is_read_once_for_each_item(build):
    program = build("""
    !in = !cccl.input_iterator<index>
    func.func @main(%n: index, %reads: memref<?xi32>) {
      %zero = arith.constant 0 : index
      %one = arith.constant 1 : i32
      %indices = cccl.counting_iterator %zero : index
      %note = cccl.lambda (%i: index) {
        memref.atomic_rmw addi %one, %reads[%i] : (i32, memref<?xi32>) -> i32
        cccl.yield %i : index
      }
      %noted = cccl.transform_iterator %indices, %note
          : (!in, !cccl.operator<(index) -> index>) -> !in
      cccl.for_each ins(%noted : !in) shape(%n) operator (%i: index, %unused: index) { cccl.yield }
      return
    }""")
    for n in SIZES:
        reads = np.zeros(n + 1, i32)
        program(n, reads)
        check(reads, np.arange(n + 1) < n, f"n={n}")
