"""Sorts whose regions reach memory, or compute, in ways that the operands do not show."""

import numpy as np
import pytest

from .support import DEFAULT, check, i8, i32, small_and_default

WINDOWS = {
    "offset": ("%three", lambda n: slice(3, 3 + n)),
    "strided": ("%three", lambda n: slice(0, 3 * n, 3)),
    "reverse": ("%n", lambda n: slice(n - 1, None, -1)),
}


@pytest.mark.parametrize("kind", WINDOWS)
def test_one_pass_in_place_through_an_iterator(build, draw, kind):
    operand, window = WINDOWS[kind]
    program = build(
        """
    !in = !cccl.input_iterator<i8>
    !out = !cccl.output_iterator<i8>
    func.func @main(%x: memref<?xi8>, %n: index) {
      %three = arith.constant 3 : index
      %items = cccl.$iterator %x, $operand : (memref<?xi8>, index) -> !in
      %places = cccl.$iterator %x, $operand : (memref<?xi8>, index) -> !out
      cccl.sort by [signed] shape(%n) ins(%items : !in) outs(%places : !out)
      return
    }""",
        DEFAULT,
        iterator=f"{kind}_iterator",
        operand=operand,
    )
    n = 200_000
    x = draw(i8, 3 * n)
    expected = x.copy()
    expected[window(n)] = np.sort(x[window(n)])
    program(x, n)
    check(x, expected)


def test_store_sees_what_its_output_held(build, draw):
    program = build("""
    !array = memref<?xi32>
    func.func @main(%x: !array, %out: !array, %old: !array) {
      cccl.sort by [signed] ins(%x : !array) outs(%out, %old : !array, !array)
        store (%i: index, %v: i32) {
          %held = memref.load %out[%i] : !array
          cccl.write %v, %held : i32, i32
        }
      return
    }""")
    x, out = draw(i32, (2, 700))
    held, old = out.copy(), np.zeros_like(out)
    program(x, out, old)
    check((out, old), (np.sort(x), held))


@small_and_default
def test_comparator_that_divides_by_its_keys(build, rng, tiling):
    program = build(
        """
    func.func @main(%x: memref<?xi32>) {
      cccl.sort ins(%x : memref<?xi32>) outs(%x : memref<?xi32>)
        operator (%a: i32, %b: i32) {
          %hundred = arith.constant 100 : i32
          %m = arith.remui %hundred, %a : i32
          %n = arith.remui %hundred, %b : i32
          %less = arith.cmpi ult, %m, %n : i32
          cccl.yield %less : i1
        }
      return
    }""",
        tiling,
    )
    for n in (3, 601, 5000):
        x = rng.integers(1, 100, n).astype(i32)
        expected = x[np.argsort(100 % x, kind="stable")]
        program(x)
        check(x, expected)
