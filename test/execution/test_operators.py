"""Operators written in IR: as values, with state, and with control flow."""

import math

import numpy as np
import pytest

from .monoids import AFFINE
from .support import NONEMPTY, SIZES, check, f32, i32, i64, running_total, total

UNARY = "!unary = !cccl.operator<(i32) -> i32>"

# Each defines %op, which takes v to v * %factor + %table[v mod 8].
LOOK_UP = """
  %seven = arith.constant 7 : i32
  %low = arith.andi %v, %seven : i32
  %j = arith.index_cast %low : i32 to index
  %entry = tensor.extract %table[%j] : tensor<?xi32>
  %scaled = arith.muli %v, %factor : i32
  %sum = arith.addi %scaled, %entry : i32
"""
FUNCTIONS = f"""
func.func private @look_up(%factor: i32, %table: tensor<?xi32>, %v: i32) -> i32 {{
  {LOOK_UP}
  return %sum : i32
}}
func.func private @make(%factor: i32, %table: tensor<?xi32>) -> !unary {{
  %op = cccl.operator @look_up state(%factor, %table : i32, tensor<?xi32>) : !unary
  return %op : !unary
}}
func.func private @forward(%op: !unary, %v: i32) -> i32 {{
  %result = cccl.apply %op(%v) : !unary
  return %result : i32
}}"""
MAKE = "func.call @make(%factor, %table) : (i32, tensor<?xi32>) -> !unary"
DEFINITIONS = {
    "function": "%op = cccl.operator @look_up state(%factor, %table : i32, tensor<?xi32>) : !unary",
    "lambda": f"%op = cccl.lambda (%v: i32) {{ {LOOK_UP} cccl.yield %sum : i32 }}",
    "returned": f"%op = {MAKE}",
    "bound-to-another": f"""
        %inner = {MAKE}
        %op = cccl.operator @forward state(%inner : !unary) : !unary""",
    "captured-by-another": f"""
        %inner = {MAKE}
        %op = cccl.lambda (%v: i32) {{
          %result = func.call @forward(%inner, %v) : (!unary, i32) -> i32
          cccl.yield %result : i32
        }}""",
}


@pytest.mark.parametrize("kind", DEFINITIONS)
def test_operator_with_state(build, draw, kind):
    ir = """
    $unary
    $functions
    func.func private @map(%op: !unary, %x: tensor<?xi32>) -> tensor<?xi32> {
      %result = cccl.transform ins(%x : tensor<?xi32>) outs(%x : tensor<?xi32>) using(%op : !unary)
      return %result : tensor<?xi32>
    }
    func.func @main(%x: tensor<?xi32>, %factor: i32, %table: tensor<?xi32>) -> tensor<?xi32> {
      $definition
      %result = call @map(%op, %x) : (!unary, tensor<?xi32>) -> tensor<?xi32>
      return %result : tensor<?xi32>
    }"""
    program = build(ir, unary=UNARY, functions=FUNCTIONS, definition=DEFINITIONS[kind])
    for n in SIZES:
        x, table = draw(i32, n), draw(i32, 16 + n)[::-2]
        check(program(x, n, table), x * n + table[x % 8], f"n={n}")


def test_one_operator_in_every_region_and_on_the_host(build, draw):
    ir = """
    $unary
    func.func @main(%x: tensor<?xi32>, %factor: i32) -> (tensor<?xi32>, i32) {
      %op = cccl.lambda (%v: i32) {
        %scaled = arith.muli %v, %factor : i32
        cccl.yield %scaled : i32
      }
      %result = cccl.transform ins(%x : tensor<?xi32>) outs(%x : tensor<?xi32>)
        load (%i: index, %v: i32) {
          %scaled = cccl.apply %op(%v) : !unary
          cccl.yield %scaled : i32
        }
        using(%op : !unary)
        store (%i: index, %v: i32) {
          %scaled = cccl.apply %op(%v) : !unary
          cccl.write %scaled : i32
        }
      %square = cccl.apply %op(%factor) : !unary
      return %result, %square : tensor<?xi32>, i32
    }"""
    x = draw(i32, 600)
    check(build(ir, unary=UNARY)(x, 3), (27 * x, 9))


def test_public_function_as_the_operator_of_a_scan_and_a_reduce(build, draw):
    ir = """
    $monoid
    !binary = !cccl.operator<(!item, !item) -> !item>
    func.func @main(%x: memref<?x!item>, %last: memref<!item>) {
      %op = cccl.operator @combine : !binary
      cccl.reduce ins(%x : memref<?x!item>) outs(%last : memref<!item>) using(%op : !binary)
      cccl.scan ins(%x : memref<?x!item>) outs(%x : memref<?x!item>) using(%op : !binary)
      return
    }"""
    program = build(ir, monoid=AFFINE.ir.replace("private ", ""))
    for n in NONEMPTY:
        x, last = AFFINE.draw(draw, n), AFFINE.draw(draw)
        expected = AFFINE.prefixes(x)
        program(x, last)
        check((x, last), (expected, expected[-1]), f"n={n}")


def test_operator_writes_its_state(build, draw):
    program = build("""
    func.func private @put(%out: memref<?xf32, #any>, %last: index, %i: index, %v: f32) {
      %j = arith.subi %last, %i : index
      memref.store %v, %out[%j] : memref<?xf32, #any>
      return
    }
    func.func @main(%x: memref<?xf32>, %out: memref<?xf32, #any>, %last: index) {
      %op = cccl.operator @put state(%out, %last : memref<?xf32, #any>, index)
          : !cccl.operator<(index, f32) -> ()>
      cccl.for_each ins(%x : memref<?xf32>) using(%op : !cccl.operator<(index, f32) -> ()>)
      return
    }""")
    for n in SIZES:
        x, out = draw(f32, n), draw(f32, 2 * n)[::2]
        program(x, out, n - 1)
        check(out, x[::-1], f"n={n}")


def test_operator_reads_the_length_of_its_state(build, draw):
    program = build("""
    func.func @main(%table: tensor<?xi32>, %out: memref<?xi32>) {
      cccl.transform outs(%out : memref<?xi32>)
        load (%i: index) {
          %zero = arith.constant 0 : index
          %length = tensor.dim %table, %zero : tensor<?xi32>
          %j = arith.remui %i, %length : index
          %entry = tensor.extract %table[%j] : tensor<?xi32>
          cccl.yield %entry : i32
        }
      return
    }""")
    for length in (1, 7, 1000):
        table, out = draw(i32, length), draw(i32, 600)
        program(table, out)
        check(out, np.resize(table, 600), f"length={length}")


GCD = {
    "while": """
        %end:2 = scf.while (%p = %a, %q = %b) : (i64, i64) -> (i64, i64) {
          %more = arith.cmpi ne, %q, %zero : i64
          scf.condition(%more) %p, %q : i64, i64
        } do {
        ^bb0(%p: i64, %q: i64):
          %r = arith.remui %p, %q : i64
          scf.yield %q, %r : i64, i64
        }
        return %end#0 : i64""",
    "blocks": """
        cf.br ^test(%a, %b : i64, i64)
      ^test(%p: i64, %q: i64):
        %done = arith.cmpi eq, %q, %zero : i64
        cf.cond_br %done, ^done, ^step
      ^step:
        %r = arith.remui %p, %q : i64
        cf.br ^test(%q, %r : i64, i64)
      ^done:
        return %p : i64""",
    "two-returns": """
        cf.switch %b : i64, [default: ^test(%a, %b : i64, i64), 0: ^early]
      ^early:
        return %a : i64
      ^test(%p: i64, %q: i64):
        %r = arith.remui %p, %q : i64
        %done = arith.cmpi eq, %r, %zero : i64
        cf.cond_br %done, ^done, ^test(%q, %r : i64, i64)
      ^done:
        return %q : i64""",
}


@pytest.mark.parametrize("kind", GCD)
def test_operator_whose_threads_diverge(build, rng, kind):
    ir = """
    func.func private @gcd(%a: i64, %b: i64) -> i64 {
      %zero = arith.constant 0 : i64
      $body
    }
    !binary = !cccl.operator<(i64, i64) -> i64>
    func.func @main(%x: tensor<?xi64>) -> (tensor<?xi64>, tensor<i64>) {
      %op = cccl.operator @gcd : !binary
      %empty = tensor.empty() : tensor<i64>
      %all = cccl.scan ins(%x : tensor<?xi64>) outs(%x : tensor<?xi64>) using(%op : !binary)
      %last = cccl.reduce ins(%x : tensor<?xi64>) outs(%empty : tensor<i64>) using(%op : !binary)
      return %all, %last : tensor<?xi64>, tensor<i64>
    }"""
    program = build(ir, body=GCD[kind])
    for n in NONEMPTY:
        x = rng.integers(1000, size=n) << np.linspace(40, 0, n).astype(i64)
        check(program(x), (np.gcd.accumulate(x), math.gcd(*x)), f"n={n}")


def test_memref_algorithms_nested_in_a_region(build, draw):
    program = build("""
    !row = memref<?xi32, strided<[1], offset: ?>>
    func.func @main(%x: memref<?x?xi32>, %columns: index, %sums: memref<?xi32>) {
      %zero = arith.constant 0 : i32
      cccl.transform outs(%sums : memref<?xi32>)
        load (%i: index) {
          %row = memref.subview %x[%i, 0] [1, %columns] [1, 1] : memref<?x?xi32> to !row
          %cell = memref.alloca() : memref<i32>
          cccl.reduce init(%zero : i32) ins(%row : !row) outs(%cell : memref<i32>)
            operator<arith.addi i32>
          cccl.scan ins(%row : !row) outs(%row : !row) operator<arith.addi i32>
          %sum = memref.load %cell[] : memref<i32>
          cccl.yield %sum : i32
        }
      return
    }""")
    for rows, columns in [(0, 3), (3, 0), (300, 7)]:
        x, sums = draw(i32, (rows, columns)), draw(i32, rows)
        expected = x.cumsum(axis=1, dtype=i32), x.sum(axis=1, dtype=i32)
        program(x, columns, sums)
        check((x, sums), expected, f"{rows}x{columns}")


def test_one_function_with_two_states(build, draw):
    program = build("""
    func.func private @add_modulo(%modulus: i32, %a: i32, %b: i32) -> i32 {
      %sum = arith.addi %a, %b : i32
      %result = arith.remui %sum, %modulus : i32
      return %result : i32
    }
    !binary = !cccl.operator<(i32, i32) -> i32>
    func.func @main(%x: tensor<?xi32>, %p: i32, %q: i32) -> (tensor<?xi32>, tensor<i32>) {
      %first = cccl.operator @add_modulo state(%p : i32) : !binary
      %second = cccl.operator @add_modulo state(%q : i32) : !binary
      %empty = tensor.empty() : tensor<i32>
      %all = cccl.scan ins(%x : tensor<?xi32>) outs(%x : tensor<?xi32>) using(%first : !binary)
      %last = cccl.reduce ins(%x : tensor<?xi32>) outs(%empty : tensor<i32>)
          using(%second : !binary)
      return %all, %last : tensor<?xi32>, tensor<i32>
    }""")
    x = draw(i32, 1500) % 11
    for p, q in [(11, 13), (101, 97)]:
        check(program(x, p, q), (running_total(x) % p, total(x) % q))
