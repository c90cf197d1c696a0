"""Operators and iterators that LTO-IR, CUDA C++ or a host library defines."""

import json
from pathlib import Path

import numpy as np
import pytest

from .monoids import AFFINE
from .support import NONEMPTY, SIZES, check, f32, f64, i8, i32, i64, small_and_default

SOURCE = Path(__file__).with_name("externs.cu").read_text()


@pytest.fixture
def link(ltoir, device):
    return ltoir(SOURCE).link(device)


SUBTRACT = """
cccl.extern pure @subtract(f32, f32) -> f32 $source
func.func @main(%x: tensor<?xf32>, %y: tensor<?xf32>) -> tensor<?xf32> {
  %op = cccl.operator @subtract : !cccl.operator<(f32, f32) -> f32>
  %result = cccl.transform ins(%x, %y : tensor<?xf32>, tensor<?xf32>) outs(%x : tensor<?xf32>)
      using(%op : !cccl.operator<(f32, f32) -> f32>)
  return %result : tensor<?xf32>
}"""


@pytest.mark.parametrize("form", ["file", "bytes", "twice", "cu", "source"])
def test_forms_of_definition(build, draw, ltoir, form):
    code = ltoir(SOURCE)
    for_cuda = {
        "file": [code.ltoir],
        "bytes": [code.ltoir.read_bytes()],
        "twice": [code.ltoir, code.ltoir.read_bytes()],
        "cu": [code.cu],
        "source": [],
    }
    source = f"source {json.dumps(SOURCE)}" if form == "source" else ""
    # Each device takes from one list what it can run.
    program = build(SUBTRACT, link=[*for_cuda[form], code.host], source=source)
    for n in SIZES:
        x, y = draw(f32, n), draw(f32, n)
        check(program(x, y), x - y, f"n={n}")


def test_one_symbol_defined_differently_in_two_programs(build, draw, ltoir, device, link):
    other = 'extern "C" __device__ void subtract(float *a, float *b, float *r) { *r = *b - *a; }'
    first = build(SUBTRACT, link=link, source="")
    second = build(SUBTRACT, link=ltoir(other).link(device), source="")
    x, y = draw(f32, 300), draw(f32, 300)
    check((first(x, y), second(x, y)), (x - y, y - x))


@small_and_default
def test_structs_in_scan_and_reduce(build, draw, link, tiling):
    ir = """
    !item = !cccl.struct<"scale": i32, "shift": i32>
    !binary = !cccl.operator<(!item, !item) -> !item>
    cccl.extern pure @compose(!item, !item) -> !item
    func.func @main(%x: memref<?x!item>, %init: !item, %last: memref<!item>) {
      %op = cccl.operator @compose : !binary
      cccl.reduce init(%init : !item) ins(%x : memref<?x!item>) outs(%last : memref<!item>)
          using(%op : !binary)
      cccl.scan exclusive init(%init : !item) ins(%x : memref<?x!item>) outs(%x : memref<?x!item>)
          using(%op : !binary)
      return
    }"""
    program = build(ir, tiling, link)
    for n in (*SIZES, 20_000):
        x, init, last = AFFINE.draw(draw, n), AFFINE.draw(draw), AFFINE.draw(draw)
        expected = AFFINE.prefixes(x, init)
        program(x, init, last)
        check((x, last), (expected[:-1], expected[-1]), f"n={n}")


def test_opaque_elements(build, draw, link):
    ir = """
    !blob = !cccl.opaque<size = 8, align = 4>
    !binary = !cccl.operator<(!blob, !blob) -> !blob>
    cccl.extern @compose(!blob, !blob) -> !blob
    func.func @main(%x: memref<?x!blob>) {
      %op = cccl.operator @compose : !binary
      cccl.scan ins(%x : memref<?x!blob>) outs(%x : memref<?x!blob>) using(%op : !binary)
      return
    }"""
    program = build(ir, link=link)
    for n in NONEMPTY:
        x = AFFINE.draw(draw, n)
        expected = AFFINE.prefixes(x)
        program(x.view("V8"))
        check(x, expected, f"n={n}")


def test_state_is_a_c_struct_of_scalars_and_pointers(build, draw, rng, link):
    ir = """
    cccl.extern @look_up state(i8, tensor<?xf32>, f32, f64) (i64) -> f64
    func.func @main(%x: memref<?xi64>, %skip: i8, %table: tensor<?xf32>, %scale: f32, %shift: f64,
                    %out: memref<?xf64>) {
      %op = cccl.operator @look_up
          state(%skip, %table, %scale, %shift : i8, tensor<?xf32>, f32, f64)
          : !cccl.operator<(i64) -> f64>
      cccl.transform ins(%x : memref<?xi64>) outs(%out : memref<?xf64>)
          using(%op : !cccl.operator<(i64) -> f64>)
      return
    }"""
    program = build(ir, link=link)
    for skip, n in enumerate(SIZES):
        x, table, out = rng.integers(50, size=n), draw(f32, 70)[3:], draw(f64, n)
        program(x, skip, table, float(n), 0.25, out)
        check(out, table[x + skip] * n + 0.25, f"n={n}")


def test_state_array_is_written_and_each_call_gets_a_fresh_state(build, draw, link):
    ir = """
    cccl.extern @record state(memref<?xi32>, i32) (index, i32)
    func.func @main(%x: memref<?xi32>, %bias: i32, %out: memref<?xi32>) {
      %op = cccl.operator @record state(%out, %bias : memref<?xi32>, i32)
          : !cccl.operator<(index, i32) -> ()>
      cccl.for_each ins(%x : memref<?xi32>) using(%op : !cccl.operator<(index, i32) -> ()>)
      return
    }"""
    program = build(ir, link=link)
    for n in SIZES:
        x, out = draw(i32, n), draw(i32, n)
        expected = out + x + 5
        program(x, 5, out)
        check(out, expected, f"n={n}")


def test_predicate_and_several_results(build, draw, link):
    ir = """
    cccl.extern pure @is_negative(i32) -> i1
    cccl.extern pure @split(i32, i1) -> (i8, f64, i1)
    func.func @main(%x: memref<?xi32>, %a: memref<?xi8>, %b: memref<?xf64>, %c: memref<?xi1>) {
      %split = cccl.operator @split : !cccl.operator<(i32, i1) -> (i8, f64, i1)>
      cccl.transform ins(%x : memref<?xi32>)
          outs(%a, %b, %c : memref<?xi8>, memref<?xf64>, memref<?xi1>)
        load (%i: index, %v: i32) {
          %negative = cccl.call_extern pure @is_negative(%v) : (i32) -> i1
          cccl.yield %v, %negative : i32, i1
        }
        using(%split : !cccl.operator<(i32, i1) -> (i8, f64, i1)>)
      return
    }"""
    x, outputs = draw(i32, 600), (draw(i8, 600), draw(f64, 600), draw(bool, 600))
    build(ir, link=link)(x, *outputs)
    check(outputs, (x.astype(i8), x / 2, x >= 0))


def test_external_iterators(build, draw, link):
    ir = """
    cccl.extern @advance state(tensor<?xi64>, i64) (i64)
    cccl.extern @read_element state(tensor<?xi64>, i64) () -> i64
    cccl.extern @advance_output state(memref<?xi64>, i64) (i64)
    cccl.extern @write_element state(memref<?xi64>, i64) (i64)
    func.func @main(%n: index, %x: tensor<?xi64>, %out: memref<?xi64>) {
      %two = arith.constant 2 : i64
      %three = arith.constant 3 : i64
      %from = cccl.external_iterator state(%x, %three : tensor<?xi64>, i64)
          advance @advance dereference @read_element : !cccl.input_iterator<i64>
      %to = cccl.external_iterator state(%out, %two : memref<?xi64>, i64)
          advance @advance_output dereference @write_element : !cccl.output_iterator<i64>
      cccl.scan ins(%from : !cccl.input_iterator<i64>) outs(%to : !cccl.output_iterator<i64>)
          shape(%n) operator<arith.addi i64>
      return
    }"""
    program = build(ir, link=link)
    for n in SIZES:
        x, out = draw(i64, 3 * n), draw(i64, 2 * n + 2)
        expected = out.copy()
        expected[: 2 * n : 2] = x[::3].cumsum()
        program(n, x, out)
        check(out, expected, f"n={n}")

        # A tensor has no layout, so any view of the same values will do.
        out[: 2 * n : 2] = 0
        program(n, x.repeat(2)[::2], out)
        check(out, expected, f"strided, n={n}")


def test_state_is_read_before_its_tensor_is_overwritten(build, draw, link):
    ir = """
    cccl.extern pure @advance state(tensor<?xi64>, i64) (i64)
    cccl.extern pure @read_element state(tensor<?xi64>, i64) () -> i64
    func.func @main(%x: tensor<?xi64> {bufferization.writable = true}) -> tensor<?xi64> {
      %zero = arith.constant 0 : i64
      %first = cccl.external_iterator state(%x, %zero : tensor<?xi64>, i64)
          advance @advance dereference @read_element : !cccl.input_iterator<i64>
      %result = cccl.transform ins(%x, %first : tensor<?xi64>, !cccl.input_iterator<i64>)
          outs(%x : tensor<?xi64>) operator<arith.subi i64>
      return %result : tensor<?xi64>
    }"""
    x = draw(i64, 1500)
    check(build(ir, link=link)(x.copy()), np.subtract(x, x[0]))
