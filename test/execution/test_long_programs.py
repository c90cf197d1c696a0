"""Chains of updates that are long enough to be cut for bufferization, and arrays freed early."""

from itertools import pairwise

import numpy as np
import pytest

from .support import check, i32

LENGTH = 35
TYPES = "!t = tensor<8xi32> !wide = tensor<16xi32>"
X = np.arange(8, dtype=i32)
WIDE = np.arange(16, dtype=i32)[::-1].copy()


def scans(start):
    """Updates of `start` in place, the last of which is %last."""
    names = [start, *(f"%step{i}" for i in range(1, LENGTH)), "%last"]
    return "\n".join(
        f"{new} = cccl.scan ins({old} : !t) outs({old} : !t) operator<arith.addi i32>"
        for old, new in pairwise(names)
    )


def scanned(x, times=LENGTH):
    for _ in range(times):
        x = x.cumsum(dtype=i32)
    return x


@pytest.fixture
def run(build):
    return lambda ir, *arguments: build(TYPES + ir)(*arguments)


def test_a_writable_argument_is_still_updated(run):
    x = X.copy()
    ir = f"""
    func.func @f(%x: !t {{bufferization.writable = true}}) -> !t {{
      {scans("%x")}
      return %last : !t
    }}"""
    check(run(ir, x), scanned(X))
    check(x, scanned(X))


def test_earlier_values_keep_theirs(run):
    ir = f"""
    func.func @f(%x: !t) -> (!t, !t, !t, i32) {{
      {scans("%x")}
      %c7 = arith.constant 7 : index
      %item = tensor.extract %step16[%c7] : !t
      return %step3, %step20, %last, %item : !t, !t, !t, i32
    }}"""
    check(run(ir, X), (scanned(X, 3), scanned(X, 20), scanned(X), scanned(X, 16)[7]))


@pytest.mark.parametrize("writable", ["false", "true"])
def test_a_chain_in_a_slice_in_a_loop(run, writable):
    ir = f"""
    func.func @f(%wide: !wide {{bufferization.writable = {writable}}}, %n: index) -> !wide {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %result = scf.for %i = %c0 to %n step %c1 iter_args(%all = %wide) -> !wide {{
        %part = tensor.extract_slice %all[%i][8][1] : !wide to !t
        {scans("%part")}
        %next = tensor.insert_slice %last into %all[%i][8][1] : !t into !wide
        scf.yield %next : !wide
      }}
      return %result : !wide
    }}"""
    expected = WIDE.copy()
    for i in range(3):
        expected[i : i + 8] = scanned(expected[i : i + 8])
    wide = WIDE.copy()
    check(run(ir, wide, 3), expected)
    check(wide, expected if writable == "true" else WIDE)


def test_a_start_that_is_also_inserted_elsewhere(run):
    ir = f"""
    func.func @f(%x: !t, %z: !wide) -> (!t, !wide, !wide) {{
      %sorted = cccl.sort by [signed] ins(%z : !wide) outs(%z : !wide)
      %empty = tensor.empty() : !t
      %first = cccl.scan ins(%x : !t) outs(%empty : !t) operator<arith.addi i32>
      %both = tensor.insert_slice %first into %sorted[0][8][1] : !t into !wide
      %wide_empty = tensor.empty() : !wide
      %seen = cccl.sort by [signed] ins(%both : !wide) outs(%wide_empty : !wide)
      {scans("%first")}
      %reused = cccl.scan ins(%z : !wide) outs(%both : !wide) operator<arith.addi i32>
      return %last, %seen, %reused : !t, !wide, !wide
    }}"""
    seen = np.sort([*X.cumsum(), *range(8, 16)])
    check(run(ir, X, WIDE), (scanned(X, LENGTH + 1), seen, WIDE.cumsum()))


@pytest.mark.devices("host")
def test_an_array_that_is_stored_in_another_is_not_freed_early(run):
    ir = """
    func.func @f(%x: memref<8xi32>, %y: memref<8xi32>) {
      %kept = memref.alloc() : memref<8xi32>
      memref.copy %x, %kept : memref<8xi32> to memref<8xi32>
      %box = memref.alloca() : memref<memref<8xi32>>
      memref.store %kept, %box[] : memref<memref<8xi32>>
      %other = memref.alloc() : memref<8xi32>
      cccl.scan ins(%x : memref<8xi32>) outs(%other : memref<8xi32>) operator<arith.addi i32>
      memref.copy %other, %y : memref<8xi32> to memref<8xi32>
      %again = memref.load %box[] : memref<memref<8xi32>>
      memref.copy %again, %y : memref<8xi32> to memref<8xi32>
      return
    }"""
    y = np.zeros(8, i32)
    run(ir, X, y)
    check(y, X)
