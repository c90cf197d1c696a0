"""`reduce` and `scan` with `keys`."""

import numpy as np
import pytest

from .groups import heads_of, keys_of, reduce_groups, run_heads, scan_groups
from .monoids import AFFINE, MATRIX, SUM
from .support import DEFAULT, DTYPES, MANY, ODD, SMALL, TINY, check, f32, i8, i32, i64

REDUCE = """
$monoid
!keys = memref<?x$Key>
!items = memref<?x!item>
func.func @main(%k: !keys, %x: !items, %init: $Init, %keys: !keys, %totals: !items,
                %runs: memref<$Count>) {
  cccl.reduce keys 1 $init ins(%k, %x : !keys, !items) outs(%keys, %totals : !keys, !items)
      out_count(%runs : memref<$Count>) $combine
  return
}"""
SCAN = """
$monoid
!items = memref<?x!item>
func.func @main(%k: memref<?x$Key>, %x: !items, %init: $Init, %out: !items) {
  cccl.scan keys 1 $flags $init ins(%k, %x : memref<?x$Key>, !items) outs(%out : !items) $combine
  return
}"""


def init_names(init_type):
    return {"Init": init_type or "!item", "init": f"init(%init : {init_type})" if init_type else ""}


@pytest.mark.parametrize(
    ("monoid", "tiling", "key", "count", "init_type"),
    [
        (SUM, DEFAULT, "i32", "i64", None),
        (AFFINE, TINY, "i8", "i32", "!item"),
        (AFFINE, MANY, "f32", "index", None),
        (MATRIX, ODD, "i64", "i64", "memref<!item>"),
    ],
    ids=str,
)
def test_reduce(build, draw, rng, for_all_runs, monoid, tiling, key, count, init_type):
    program = build(REDUCE, tiling, **monoid.names, **init_names(init_type), Key=key, Count=count)

    @for_all_runs(tiling)
    def _(lengths):
        k, m = keys_of(rng, lengths, DTYPES[key]), len(lengths)
        x, init, runs = monoid.draw(draw, len(k)), monoid.draw(draw), np.array(-1, DTYPES[count])
        keys, totals = np.full_like(k, 9), np.zeros_like(x)
        program(k, x, init, keys, totals, runs)
        expected = reduce_groups(monoid, x, lengths, init if init_type else None)
        check((runs, keys[:m], totals[:m]), (m, k[heads_of(lengths)], expected))


@pytest.mark.parametrize(
    ("flags", "monoid", "tiling", "key", "init_type"),
    [
        ("", SUM, DEFAULT, "i32", None),
        ("", AFFINE, TINY, "i16", "!item"),
        ("exclusive", AFFINE, TINY, "f64", None),
        ("reverse", MATRIX, ODD, "i8", None),
        ("exclusive reverse", AFFINE, SMALL, "i32", "memref<!item>"),
    ],
    ids=str,
)
def test_scan(build, draw, rng, for_all_runs, flags, monoid, tiling, key, init_type):
    program = build(SCAN, tiling, **monoid.names, **init_names(init_type), Key=key, flags=flags)

    @for_all_runs(tiling)
    def _(lengths):
        k, in_place = keys_of(rng, lengths, DTYPES[key]), rng.integers(2)
        x, init = monoid.draw(draw, len(k)), monoid.draw(draw)
        out = x if in_place else monoid.draw(draw, len(k))
        expected = scan_groups(monoid, x, lengths, init if init_type else None, out, flags)
        program(k, x, init, out)
        check(out, expected, f"in_place={in_place}")


def test_scan_writes_over_its_keys(build, draw, rng, for_all_runs):
    program = build(SCAN, TINY, **SUM.names, **init_names(None), Key="i32", flags="")

    @for_all_runs(TINY)
    def _(lengths):
        k, x = keys_of(rng, lengths), draw(i32, lengths.sum())
        program(k, x, 0, k)
        check(k, scan_groups(SUM, x, lengths))


def test_two_keys_and_a_count_on_tensors(build, draw, rng, for_all_runs):
    ir = """
    !a = tensor<?xi8>
    !b = tensor<?xf32>
    !x = tensor<?xi32>
    func.func @main(%a: !a, %b: !b, %x: !x, %n: tensor<i64>) -> (!x, !a, !b, !x, tensor<i64>) {
      %scanned = cccl.scan keys 2 reverse ins(%a, %b, %x : !a, !b, !x) outs(%x : !x)
          count(%n : tensor<i64>) operator<arith.addi i32>
      %r:4 = cccl.reduce keys 2 ins(%a, %b, %x : !a, !b, !x) outs(%a, %b, %x : !a, !b, !x)
          count(%n : tensor<i64>) out_count(%n : tensor<i64>) operator<arith.addi i32>
      return %scanned, %r#0, %r#1, %r#2, %r#3 : !x, !a, !b, !x, tensor<i64>
    }"""
    program = build(ir, TINY)

    @for_all_runs(TINY)
    def _(lengths):
        a, x = keys_of(rng, lengths, i8), draw(i32, lengths.sum())
        b = np.repeat(rng.choice([0, 0, 1, np.nan], len(a) // 7 + 1), 7)[: len(a)].astype(f32)
        b[b == 0] = rng.choice([0.0, -0.0], np.sum(b == 0))
        n = rng.choice([len(a), rng.integers(len(a) + 1)])
        heads = run_heads(a[:n], b[:n])
        runs, m = np.diff(heads, append=n), len(heads)
        scanned, first, second, totals, count = program(a, b, x, np.array(n, i64))
        check(scanned, np.append(scan_groups(SUM, x[:n], runs, flags="reverse"), x[n:]))
        check((count, first[:m], totals[:m]), (m, a[heads], reduce_groups(SUM, x[:n], runs)))
        # The bits show that a run of zeros keeps the sign of its first.
        check(second[:m].view(i32), b[heads].view(i32))


def test_runs_cross_the_rows_of_a_matrix(build, draw):
    program = build("""
    func.func @main(%x: tensor<?x?xi32>, %period: index, %sums: tensor<?xi32>)
        -> (tensor<?x?xi32>, tensor<?xi32>) {
      %scanned = cccl.scan keys 1 ins(%x : tensor<?x?xi32>) outs(%x : tensor<?x?xi32>)
        load (%i: index, %j: index, %v: i32) {
          %band = arith.divui %i, %period : index
          cccl.yield %band, %v : index, i32
        }
        operator<arith.addi i32>
      %totals = cccl.reduce keys 1 ins(%x : tensor<?x?xi32>) outs(%sums : tensor<?xi32>)
        load (%i: index, %j: index, %v: i32) {
          %band = arith.divui %i, %period : index
          cccl.yield %band, %v : index, i32
        }
        operator<arith.addi i32>
        store (%run: index, %band: index, %sum: i32) { cccl.write %sum : i32 }
      return %scanned, %totals : tensor<?x?xi32>, tensor<?xi32>
    }""")
    for bands, period, columns in [(1, 1, 1), (30, 2, 7), (3, 5, 70)]:
        x = draw(i32, (columns, bands * period)).T
        prefixes = x.reshape(bands, -1).cumsum(axis=1, dtype=i32)
        scanned, totals = program(x, period, draw(i32, x.size))
        check((scanned, totals[:bands]), (prefixes.reshape(x.shape), prefixes[:, -1]))
