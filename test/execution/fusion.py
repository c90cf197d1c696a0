"""Pieces of IR for the tests of fusion, and what the remarks say of a program."""

import re
from string import Template

import numpy as np

import cccl_mlir

from .conftest import PRELUDE, expand_operator
from .support import SMALL

# Several tiles, and the last of them in part.
N = 1500

LIBRARY = """
!v = tensor<?xi32>
!m = tensor<?x?xi32>
!s = tensor<i32>
!n = tensor<i64>
!flags = tensor<?xi1>
func.func private @length(%x: !v) -> index {
  %zero = arith.constant 0 : index
  %n = tensor.dim %x, %zero : !v
  return %n : index
}
func.func private @like(%x: !v) -> !v {
  %n = call @length(%x) : (!v) -> index
  %r = tensor.empty(%n) : !v
  return %r : !v
}
func.func private @sum(%x: !v) -> !s {
  %zero = arith.constant dense<0> : !s
  %r = linalg.reduce { arith.addi } ins(%x : !v) outs(%zero : !s) dimensions = [0]
  return %r : !s
}
func.func private @scan(%x: !v) -> !v {
  %out = call @like(%x) : (!v) -> !v
  %r = cccl.scan ins(%x : !v) outs(%out : !v) operator<arith.addi i32>
  return %r : !v
}
func.func private @sort(%x: !v) -> !v {
  %out = call @like(%x) : (!v) -> !v
  %r = cccl.sort by [signed] ins(%x : !v) outs(%out : !v)
  return %r : !v
}
func.func private @cut(%x: !v, %count: !n) -> !v {
  %read = tensor.extract %count[] : !n
  %n = arith.index_cast %read : i64 to index
  %r = tensor.extract_slice %x[0] [%n] [1] : !v to !v
  return %r : !v
}
// The elements of %x where %by is positive.
func.func private @where(%x: !v, %by: !v) -> !v {
  %zero = arith.constant 0 : i32
  %out = call @like(%x) : (!v) -> !v
  %cell = tensor.empty() : !n
  %kept, %count = cccl.select ins(%x, %by : !v, !v) outs(%out : !v) out_count(%cell : !n)
    load (%i: index, %a: i32, %b: i32) {
      %keep = arith.cmpi sgt, %b, %zero : i32
      cccl.yield %a, %keep : i32, i1
    }
  %r = call @cut(%kept, %count) : (!v, !n) -> !v
  return %r : !v
}
func.func private @histogram(%x: !v) -> tensor<8xi32> {
  %lower = arith.constant 0 : i32
  %upper = arith.constant 8 : i32
  %out = tensor.empty() : tensor<8xi32>
  %r = cccl.histogram range(%lower, %upper : i32, i32) ins(%x : !v) outs(%out : tensor<8xi32>)
  return %r : tensor<8xi32>
}
"""
SIGNATURES = dict(re.findall(r"private (@\w+)(\(.*) \{", re.sub(r"%\w+: ", "", LIBRARY)))


def with_library(ir):
    """Adds `LIBRARY`. `@sum(%x)` is short for a call of one of its functions."""

    def expand(match):
        return f"= func.call {match[1]}{match[2]} : {SIGNATURES[match[1]]}"

    return LIBRARY + re.sub(r"= (@\w+)(\(.*?\))", expand, ir)


def kernels(program):
    """The remarks that each name a kernel, a call of CUB, or a loop on the host."""
    return [r for r in program.remarks if re.search("remark: kernel|kernels of CUB|loop for", r)]


def waits(program):
    return [remark for remark in program.remarks if "waits for the device" in remark]


def said(program, words):
    return any(words in remark for remark in program.remarks)


def passes(ir):
    """The algorithms that are left, in order. Unlike the kernels, they are the same everywhere."""
    program = cccl_mlir.compile(ir, device="host", backend="native")
    return re.findall(r"loop for 'cccl\.(\w+)'", "\n".join(program.remarks))


def expand(ir, **names):
    """Expands the shorthands of `with_library` and of the `build` fixture."""
    ir = Template(with_library(ir)).substitute(names)
    return PRELUDE + re.sub(r"operator<([\w.]+) (\S+)>", expand_operator, ir)


def compile_both(ir, device):
    """With fusion, and without."""
    return [
        cccl_mlir.compile(ir, device=device, tuning=SMALL.tuning, fuse=fuse)
        for fuse in (True, False)
    ]


def counts(x):
    """What `@histogram` gives."""
    return np.bincount(x[(x >= 0) & (x < 8)], minlength=8)
