"""What a radix sort leaves out: passes over constant digits, unused keys, and positions' bits."""

from dataclasses import dataclass

import numpy as np
import pytest

from .ordering import DECOMPOSED, Sample, by, check_bits
from .support import DEFAULT, SMALL, check, i32, i64, small_and_default

SORT = """
func.func @main(%x: memref<?xi32>, %v: memref<?xi32>, %y: memref<?xi32>, %w: memref<?xi32>) {
  cccl.sort by [unsigned] ins(%x, %v : memref<?xi32>, memref<?xi32>)
      outs(%y, %w : memref<?xi32>, memref<?xi32>)
  return
}"""

ORDER_ALONE = """
func.func @main({{%x*: memref<?x!key>}}, %order: memref<?xi64>) {
  cccl.sort $by ins({{%x*}} : {{memref<?x!key>}}) outs(%order : memref<?xi64>)
    load (%i: index, {{%v*: !key}}) {
      %position = arith.index_cast %i : index to i64
      cccl.yield {{%v*}}, %position : {{!key}}, i64
    }
    $operator
    store (%i: index, {{%key*: !key}}, %position: i64) { cccl.write %position : i64 }
  return
}"""

KEYS_AND_ORDER = """
func.func @main(%x: memref<?xi64>, %y: memref<?xi64>, %order: memref<?xindex>) {
  cccl.sort by [signed] ins(%x : memref<?xi64>) outs(%y, %order : memref<?xi64>, memref<?xindex>)
    load (%i: index, %key: i64) { cccl.yield %key, %i : i64, index }
  return
}"""


@dataclass(frozen=True)
class FewPositionBits:
    """More than 256 items then take the two rounds that otherwise start at 2^32."""

    tuning = SMALL.tuning | {"position_bits": 8}

    def __str__(self):
        return "8-bit-positions"


@small_and_default
@pytest.mark.parametrize("in_place", [False, True])
def test_any_digits_may_be_constant(build, draw, tiling, in_place):
    program = build(SORT, tiling)
    for varying in range(16):
        mask = sum(0xFF << 8 * byte for byte in range(4) if varying >> byte & 1)
        x = (draw(i32, 700).view(np.uint32) & np.uint32(mask) ^ np.uint32(0x5A3C9617)).view(i32)
        v = np.arange(x.size, dtype=i32)
        order = np.argsort(x.view(np.uint32), kind="stable")
        expected = x[order], v[order]
        y, w = (x, v) if in_place else (np.zeros_like(x), np.zeros_like(v))
        program(x, v, y, w)
        check((y, w), expected, f"mask {mask:08x}")


@pytest.mark.parametrize("position", [0, 300, 699])
def test_one_item_keeps_a_pass(build, position):
    x, v = np.full(700, 1 << 20, i32), np.arange(700, dtype=i32)
    x[position] = 0 if position else 1 << 21
    y, w = np.zeros_like(x), np.zeros_like(v)
    build(SORT)(x, v, y, w)
    check((y, w), (np.sort(x), np.argsort(x, kind="stable")))


@pytest.mark.parametrize(
    ("order", "tiling"),
    [
        (by("i1 unsigned"), SMALL),
        (by("i8 signed descending"), FewPositionBits()),
        (by("f16 float"), SMALL),
        (by("f32 float descending"), DEFAULT),
        (by("f32 float"), FewPositionBits()),
        (by("f64 total"), FewPositionBits()),
        (by("i16 signed", "i8 unsigned descending"), SMALL),
        (by("complex<f32> float"), FewPositionBits()),
        (DECOMPOSED, SMALL),
    ],
    ids=str,
)
def test_order_alone(build, order, tiling):
    program = build(order.expand(ORDER_ALONE), tiling)
    for n in (0, 1, 256, 257, 1500):
        for spread in ("uniform", "extreme", "constant"):
            keys = order.draw(Sample(n, spread), n)
            positions = np.full(n, -1, i64)
            program(*keys, positions)
            check_bits([positions], [order.argsort(keys)], f"n={n} {spread}")


@pytest.mark.parametrize("largest", [1, 50, 3000, 2**17, 2**62])
def test_two_rounds_in_place(build, rng, largest):
    x = rng.integers(largest, size=900)
    expected, order = (np.sort(x), np.argsort(x, kind="stable")), np.zeros_like(x)
    build(KEYS_AND_ORDER, FewPositionBits())(x, x, order)
    check((x, order), expected)
