"""Results that must not depend on how blocks and calls are scheduled, or on their number."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from .monoids import AFFINE, MATRIX, SUM
from .support import DEFAULT, MANY, ODD, TINY, check, i8, i32, i64

SCAN_AND_REDUCE = """
$monoid
func.func @main(%x: tensor<?x!item>) -> (tensor<?x!item>, tensor<!item>) {
  %empty = tensor.empty() : tensor<!item>
  %all = cccl.scan ins(%x : tensor<?x!item>) outs(%x : tensor<?x!item>) $combine
  %last = cccl.reduce ins(%x : tensor<?x!item>) outs(%empty : tensor<!item>) $combine
  return %all, %last : tensor<?x!item>, tensor<!item>
}"""


@pytest.mark.devices("sim", "cuda")
@pytest.mark.parametrize(
    ("monoid", "tiling"), [(SUM, MANY), (AFFINE, TINY), (MATRIX, ODD)], ids=str
)
def test_any_order_of_blocks(build, draw, monkeypatch, monoid, tiling):
    program = build(SCAN_AND_REDUCE, tiling, **monoid.names)
    for seed in range(20):
        monkeypatch.setenv("CCCL_MLIR_SIM_SEED", str(seed))
        # New values each time, so that what an earlier call left in scratch memory is wrong.
        x = monoid.draw(draw, 5000)
        expected = monoid.prefixes(x)
        check(program(x), (expected, expected[-1]), f"seed={seed}")


IN_SEGMENTS = """
!ints = tensor<?xi32>
func.func @main(%x: !ints, %offsets: !ints, %sums: !ints) -> (!ints, !ints, !ints) {
  %totals = cccl.reduce segments(%offsets : !ints) ins(%x : !ints) outs(%sums : !ints)
      operator<arith.addi i32>
  %running = cccl.scan segments(%offsets : !ints) ins(%x : !ints) outs(%x : !ints)
      operator<arith.addi i32>
  %sorted = cccl.sort by [signed] segments(%offsets : !ints) ins(%x : !ints) outs(%x : !ints)
  return %totals, %running, %sorted : !ints, !ints, !ints
}"""


def check_segments(program, draw, lengths, note):
    offsets = np.cumsum([0, *lengths], dtype=i32)
    x = draw(i32, offsets[-1])
    parts = np.split(x, offsets[1:-1])
    expected = (
        np.array([part.sum(dtype=i32) for part in parts]),
        np.concatenate([part.cumsum(dtype=i32) for part in parts]),
        np.concatenate([np.sort(part) for part in parts]),
    )
    check(program(x, offsets, np.zeros(len(lengths), i32)), expected, note)


@pytest.mark.devices("sim", "cuda")
def test_any_order_of_the_blocks_of_long_segments(build, draw, monkeypatch):
    program = build(IN_SEGMENTS, MANY)
    for seed in range(20):
        monkeypatch.setenv("CCCL_MLIR_SIM_SEED", str(seed))
        check_segments(program, draw, [3, 600, 70, 1, 270], f"seed={seed}")


@pytest.mark.devices("cuda")
def test_long_segments_in_more_blocks_than_run_at_once(build, draw):
    program = build(IN_SEGMENTS, DEFAULT)
    for n in [2**16, 2**18, 2**20, 2**22] * 5:
        check_segments(program, draw, [5, n, 7000, 1, n // 3, 20_000], f"n={n}")


def test_calls_from_several_threads(build, draw):
    program = build(SCAN_AND_REDUCE, **AFFINE.names)
    inputs = [AFFINE.draw(draw, 1000 + 97 * i) for i in range(24)]
    with ThreadPoolExecutor(4) as pool:
        for x, results in zip(inputs, pool.map(program, inputs), strict=True):
            expected = AFFINE.prefixes(x)
            check(results, (expected, expected[-1]))


@pytest.mark.devices("cuda")
@pytest.mark.parametrize(
    ("tiling", "n"), [(DEFAULT, 2**23 + 2**20 + 1), (TINY, 2**19 + 1), (MANY, 2**20 + 33)], ids=str
)
def test_more_blocks_than_run_at_once(build, draw, tiling, n):
    x = AFFINE.draw(draw, n)
    expected = AFFINE.prefixes(x)
    check(build(SCAN_AND_REDUCE, tiling, **AFFINE.names)(x), (expected, expected[-1]))


@pytest.mark.huge
@pytest.mark.devices("cuda")
def test_scan_beyond_32_bits(build, cupy):
    ir = """
    func.func @main(%x: memref<?xi64>) {
      cccl.scan ins(%x : memref<?xi64>) outs(%x : memref<?xi64>) operator<arith.addi i64>
      return
    }"""
    x = cupy.zeros(2**32 + 1, i64)
    x[1] = x[-1] = 1
    build(ir, DEFAULT)(x)
    assert [int(value) for value in (x[0], x[1:-1].min(), x[1:-1].max(), x[-1])] == [0, 1, 1, 2]


@pytest.mark.huge
@pytest.mark.devices("cuda")
def test_transform_and_reduce_beyond_32_bits(build, cupy):
    ir = """
    func.func @main(%x: memref<?xi8>, %sum: memref<i64>) {
      %shift = arith.constant 31 : index
      cccl.transform outs(%x : memref<?xi8>)
        load (%i: index) {
          %high = arith.shrui %i, %shift : index
          %byte = arith.index_cast %high : index to i8
          cccl.yield %byte : i8
        }
      cccl.reduce ins(%x : memref<?xi8>) outs(%sum : memref<i64>)
        load (%i: index, %byte: i8) {
          %wide = arith.extsi %byte : i8 to i64
          cccl.yield %wide : i64
        }
        operator<arith.addi i64>
      return
    }"""
    x, result = cupy.full(2**32 + 5, -1, i8), cupy.zeros((), i64)
    build(ir, DEFAULT)(x, result)
    check(x[-7:].get(), np.array([1, 1, 2, 2, 2, 2, 2]))
    assert int(result) == 2**31 + 10
