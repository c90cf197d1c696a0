"""`unique`, `run_length_encode` and `adjacent_difference`, which look at the item before."""

import numpy as np
import pytest

from .groups import heads_of, keys_of, run_heads
from .monoids import AFFINE, SUM
from .support import DEFAULT, DTYPES, MANY, ODD, SIZES, SMALL, TINY, check, f32, f64, i8, i32, i64


@pytest.mark.parametrize("tiling", [TINY, ODD, DEFAULT], ids=str)
def test_unique_by_key(build, draw, rng, for_all_runs, tiling):
    ir = """
    !keys = memref<?xi32>
    !values = memref<?xi64>
    func.func @main(%k: !keys, %v: !values, %keys: !keys, %values: !values, %count: memref<i32>) {
      cccl.unique keys 1 ins(%k, %v : !keys, !values) outs(%keys, %values : !keys, !values)
          out_count(%count : memref<i32>)
      return
    }"""
    program = build(ir, tiling)

    @for_all_runs(tiling)
    def _(lengths):
        k, v, heads = keys_of(rng, lengths), draw(i64, lengths.sum()), heads_of(lengths)
        keys, values, count, m = np.full_like(k, 9), np.zeros_like(v), np.array(-1, i32), len(heads)
        program(k, v, keys, values, count)
        check((count, keys[:m], values[:m]), (m, k[heads], v[heads]))


def test_unique_compares_every_value_of_strided_views(build, rng):
    program = build("""
    !column = tensor<?xi64>
    func.func @main(%a: !column, %b: !column) -> (!column, !column, tensor<i64>) {
      %empty = tensor.empty() : tensor<i64>
      %r:3 = cccl.unique ins(%a, %b : !column, !column) outs(%a, %b : !column, !column)
          out_count(%empty : tensor<i64>)
      return %r#0, %r#1, %r#2 : !column, !column, tensor<i64>
    }""")
    for matrix in (np.array([[1, 2], [3, 4]]), *(rng.integers(2, size=(n, 2)) for n in SIZES)):
        for a, b in [matrix.T, (matrix[:, -1], matrix[:, -1])]:
            first, second, count = program(a, b)
            heads = run_heads(a, b)
            check((first[:count], second[:count]), (a[heads], b[heads]))


def test_unique_gives_its_operator_neighbours_in_order(build, rng, for_all_runs):
    # This relation is neither symmetric nor transitive, so no other pair of items will do.
    ir = """
    func.func @main(%x: tensor<?xi64>, %v: tensor<?xi32>, %step: i64)
        -> (tensor<?xi64>, tensor<?xi32>, tensor<index>) {
      %empty = tensor.empty() : tensor<index>
      %r:3 = cccl.unique keys 1 ins(%x, %v : tensor<?xi64>, tensor<?xi32>)
          outs(%x, %v : tensor<?xi64>, tensor<?xi32>) out_count(%empty : tensor<index>)
        operator (%earlier: i64, %later: i64) {
          %next = arith.addi %earlier, %step : i64
          %follows = arith.cmpi eq, %next, %later : i64
          cccl.yield %follows : i1
        }
      return %r#0, %r#1, %r#2 : tensor<?xi64>, tensor<?xi32>, tensor<index>
    }"""
    program = build(ir, TINY)

    @for_all_runs(TINY)
    def _(lengths):
        step, heads, v = rng.integers(1, 5), heads_of(lengths), np.arange(lengths.sum(), dtype=i32)
        x = v * step + keys_of(rng, lengths)
        keys, positions, count = program(x, v, step)
        check((keys[:count], positions[:count]), (x[heads], heads))


ENCODE = """
!values = memref<?x$T>
func.func @main(%x: !values, %values: !values, %lengths: memref<?x$Length>, %runs: memref<i64>) {
  cccl.run_length_encode ins(%x : !values) outs(%values, %lengths : !values, memref<?x$Length>)
      out_count(%runs : memref<i64>)
  return
}"""


def encode(program, x, length_dtype):
    values, lengths, runs = np.full_like(x, 9), np.zeros(len(x), length_dtype), np.array(-1)
    program(x, values, lengths, runs)
    return runs, values[:runs], lengths[:runs]


@pytest.mark.parametrize(
    ("tiling", "element", "length"),
    [(TINY, "i64", "index"), (MANY, "i16", "i8"), (DEFAULT, "i32", "i32")],
    ids=str,
)
def test_run_length_encode(build, rng, for_all_runs, tiling, element, length):
    program = build(ENCODE, tiling, T=element, Length=length)

    @for_all_runs(tiling)
    def _(lengths):
        x = keys_of(rng, lengths, DTYPES[element])
        expected = len(lengths), x[heads_of(lengths)], lengths.astype(DTYPES[length])
        check(encode(program, x, DTYPES[length]), expected)


def test_run_length_encode_of_nan_and_signed_zeros(build):
    program = build(ENCODE, T="f32", Length="i64")
    for values in ([], [np.nan, 1, 1], [-0.0, 0.0, np.inf, np.inf, np.nan, 0.0, -0.0]):
        for repeats in (1, 256):
            x = np.repeat(np.array(values, f32), repeats)
            heads, (runs, firsts, lengths) = run_heads(x), encode(program, x, i64)
            check((runs, lengths), (len(heads), np.diff(heads, append=len(x))), f"{values}")
            check(firsts.view(i32), x[heads].view(i32), f"{values}")


def test_run_length_encode_of_pairs_with_a_store(build, rng):
    program = build("""
    func.func @main(%a: tensor<?xi8>, %b: tensor<?xi1>, %out: tensor<?xf64>)
        -> (tensor<?xi8>, tensor<?xf64>, tensor<index>) {
      %empty = tensor.empty() : tensor<index>
      %r:3 = cccl.run_length_encode ins(%a, %b : tensor<?xi8>, tensor<?xi1>)
          outs(%a, %out : tensor<?xi8>, tensor<?xf64>) out_count(%empty : tensor<index>)
        store (%run: index, %u: i8, %v: i1, %length: index) {
          %product = arith.muli %run, %length : index
          %integer = arith.index_cast %product : index to i64
          %float = arith.sitofp %integer : i64 to f64
          cccl.write %u, %float : i8, f64
        }
      return %r#0, %r#1, %r#2 : tensor<?xi8>, tensor<?xf64>, tensor<index>
    }""")
    for n in SIZES:
        a, b = (rng.random(n) < 0.2).astype(i8), rng.random(n) < 0.2
        heads, (firsts, products, runs) = run_heads(a, b), program(a, b, np.zeros(n, f64))
        expected = a[heads], np.arange(len(heads)) * np.diff(heads, append=n)
        check((firsts[:runs], products[:runs]), expected, f"n={n}")


def differences(combine, x, flags):
    if flags == "reverse":
        return differences(combine, x[::-1], "")[::-1]
    return np.append(x[:1], combine(x[:-1], x[1:]))


@pytest.mark.parametrize(
    ("flags", "monoid", "tiling"),
    [("", AFFINE, TINY), ("reverse", AFFINE, ODD), ("", SUM, DEFAULT)],
    ids=str,
)
def test_adjacent_difference(build, draw, for_all_runs, flags, monoid, tiling):
    ir = """
    $monoid
    func.func @main(%x: memref<?x!item>, %out: memref<?x!item>) {
      cccl.adjacent_difference $flags ins(%x : memref<?x!item>) outs(%out : memref<?x!item>)
        $combine
      return
    }"""
    program = build(ir, tiling, **monoid.names, flags=flags)

    @for_all_runs(tiling)
    def _(lengths):
        x, out = monoid.draw(draw, lengths.sum()), monoid.draw(draw, lengths.sum())
        program(x, out)
        check(out, differences(monoid.combine, x, flags))


@pytest.mark.parametrize("flags", ["", "reverse"])
def test_adjacent_difference_of_a_writable_tensor_with_a_count(build, draw, flags):
    ir = """
    func.func @main(%x: tensor<?xi32> {bufferization.writable = true}, %n: tensor<i64>)
        -> tensor<?xi32> {
      %steps = cccl.adjacent_difference $flags ins(%x : tensor<?xi32>) outs(%x : tensor<?xi32>)
          count(%n : tensor<i64>) operator<arith.subi i32>
      return %steps : tensor<?xi32>
    }"""
    program, x = build(ir, SMALL, flags=flags), draw(i32, 1600)
    for n in (*SIZES, 1600, 1601):
        expected = np.append(differences(np.subtract, x[:n], flags), x[n:])
        check(program(x.copy(), np.array(n)), expected, f"n={n}")
