"""`reduce` and `scan` with `segments`."""

import numpy as np
import pytest

from .groups import heads_of, offsets_of, positions_in, reduce_groups, scan_groups
from .monoids import AFFINE, MATRIX, SUM
from .support import DEFAULT, DTYPES, ODD, SMALL, TINY, check, i32, i64

FOLD = """
$monoid
!items = memref<?x!item>
!bounds = memref<?x$Offset>
func.func @main(%x: !items, %starts: !bounds, %ends: !bounds, %init: $Init, %out: !items) {
  cccl.$op segments($table) $init ins(%x : !items) outs(%out : !items) $combine
  return
}"""
TABLES = {"offsets": "%starts : !bounds", "pairs": "%starts, %ends : !bounds, !bounds"}


def build_fold(build, op, monoid, tiling, table, offset, init_type):
    init = f"init(%init : {init_type})" if init_type else ""
    names = {"table": TABLES[table], "Offset": offset, "Init": init_type or "!item", "init": init}
    program = build(FOLD, tiling, **monoid.names, op=op, **names)

    def run(x, starts, ends, init, out):
        if table == "offsets":
            starts = np.append(starts, ends[-1:] if len(ends) else 0)
        program(x, starts.astype(DTYPES[offset]), ends.astype(DTYPES[offset]), init, out)

    return run


def place(rng, lengths, table="pairs", overlap=False):
    """The number of items, the starts and the ends. Pairs leave gaps, and come in any order."""
    before, after = rng.integers(2, size=2) * rng.integers(9, size=2)
    if table == "offsets":
        starts = before + heads_of(lengths)
    elif overlap:
        starts = rng.integers(lengths.max(initial=0) + 50 - lengths)
    else:
        order, starts = rng.permutation(len(lengths)), np.zeros_like(lengths)
        starts[order] = before + heads_of(lengths[order] + rng.integers(3, size=len(lengths)))
    ends = starts + lengths
    return ends.max(initial=0) + after, starts, ends


@pytest.mark.parametrize(
    ("op", "monoid", "tiling", "table", "offset", "init_type"),
    [
        ("reduce", SUM, TINY, "offsets", "i32", None),
        ("reduce commutative", SUM, DEFAULT, "pairs", "i64", "!item"),
        ("reduce", AFFINE, TINY, "pairs", "index", "memref<!item>"),
        ("reduce", AFFINE, DEFAULT, "offsets", "i64", None),
        ("reduce", MATRIX, ODD, "pairs", "i32", "!item"),
    ],
    ids=str,
)
def test_reduce(build, draw, rng, for_all_segments, op, monoid, tiling, table, offset, init_type):
    run = build_fold(build, op, monoid, tiling, table, offset, init_type)

    @for_all_segments(tiling)
    def _(lengths):
        n, starts, ends = place(rng, lengths, table, overlap=rng.integers(2))
        x, init, out = monoid.draw(draw, n), monoid.draw(draw), monoid.draw(draw, len(lengths))
        items = x[positions_in(starts, ends)]
        expected = reduce_groups(monoid, items, lengths, init if init_type else None, out)
        run(x, starts, ends, init, out)
        check(out, expected)


@pytest.mark.parametrize(
    ("op", "monoid", "tiling", "table", "offset", "init_type"),
    [
        ("scan", SUM, DEFAULT, "offsets", "i32", None),
        ("scan", AFFINE, TINY, "pairs", "i64", "memref<!item>"),
        ("scan exclusive", AFFINE, TINY, "pairs", "index", None),
        ("scan exclusive", MATRIX, ODD, "offsets", "i64", "!item"),
        ("scan reverse", AFFINE, SMALL, "offsets", "i32", None),
        ("scan exclusive reverse", AFFINE, DEFAULT, "pairs", "i32", "!item"),
    ],
    ids=str,
)
def test_scan(build, draw, rng, for_all_segments, op, monoid, tiling, table, offset, init_type):
    run = build_fold(build, op, monoid, tiling, table, offset, init_type)

    @for_all_segments(tiling)
    def _(lengths):
        n, starts, ends = place(rng, lengths, table)
        x, init, in_place = monoid.draw(draw, n), monoid.draw(draw), rng.integers(2)
        out = x if in_place else monoid.draw(draw, n)
        at, expected = positions_in(starts, ends), out.copy()
        expected[at] = scan_groups(monoid, x[at], lengths, init if init_type else None, out[at], op)
        run(x, starts, ends, init, out)
        check(out, expected, f"in_place={in_place}")


def test_counts_cut_the_items_and_the_table_of_tensors(build, draw, rng, for_all_segments):
    ir = """
    $monoid
    !items = tensor<?x!item>
    !count = tensor<i64>
    func.func @main(%x: !items, %offsets: tensor<?xi64>, %n: !count, %m: !count, %init: !item,
                    %old: !items) -> (!items, !items) {
      %scanned = cccl.scan reverse segments(%offsets : tensor<?xi64>) table_count(%m : !count)
          ins(%x : !items) count(%n : !count) outs(%x : !items) $combine
      %totals = cccl.reduce segments(%offsets : tensor<?xi64>) table_count(%m : !count)
          init(%init : !item) ins(%x : !items) count(%n : !count) outs(%old : !items) $combine
      return %scanned, %totals : !items, !items
    }"""
    program = build(ir, TINY, **AFFINE.names)

    @for_all_segments(TINY)
    def _(lengths):
        offsets, init = offsets_of(lengths), AFFINE.draw(draw)
        # Views, because a tensor admits any strides.
        x, old = AFFINE.draw(draw, 2 * offsets[-1])[::-2], AFFINE.draw(draw, len(lengths))
        n, m = (rng.choice([-1, 2**40, *rng.integers(len(a) + 1, size=4)]) for a in (x, old))
        cut = np.minimum(offsets, max(n, 0))[: max(m, 0) + 1]
        scanned, totals, items = x.copy(), old.copy(), x[: cut[-1]]
        scanned[: cut[-1]] = scan_groups(AFFINE, items, np.diff(cut), flags="reverse")
        totals[: len(cut) - 1] = reduce_groups(AFFINE, items, np.diff(cut), init)
        results = program(x, offsets.repeat(2)[::2], np.array(n), np.array(m), init, old)
        check(results, (scanned, totals), f"n={n} m={m}")


def test_table_region_computes_sliding_windows(build, draw):
    program = build("""
    func.func @main(%x: memref<?xi32>, %widths: memref<?xi16>, %out: memref<?xi32>) {
      %zero = arith.constant 0 : i32
      cccl.reduce segments(%widths : memref<?xi16>) init(%zero : i32) ins(%x : memref<?xi32>)
          outs(%out : memref<?xi32>)
        table (%i: index, %narrow: i16) {
          %width = arith.index_cast %narrow : i16 to index
          %end = arith.addi %i, %width : index
          cccl.yield %i, %end : index, index
        }
        operator<arith.addi i32>
      return
    }""")
    for widths in ([], [0], np.arange(150), [1500, 2, 1100, 70]):
        widths = np.array(widths, np.int16)
        x, out = draw(i32, 1600), draw(i32, len(widths))
        program(x, widths, out)
        check(out, [x[i : i + width].sum(dtype=i32) for i, width in enumerate(widths)])


def test_table_region_and_length_need_no_array(build, draw):
    program = build("""
    func.func @main(%x: memref<?xi32>, %rows: index, %columns: index) {
      cccl.scan table_length(%rows) ins(%x : memref<?xi32>) outs(%x : memref<?xi32>)
        table (%i: index) {
          %offset = arith.muli %i, %columns : index
          cccl.yield %offset : index
        }
        operator<arith.addi i32>
      return
    }""")
    for rows, columns in [(0, 5), (5, 0), (300, 3), (7, 70), (2, 1100)]:
        x = draw(i32, (rows + 1, columns))
        expected = np.vstack([x[:rows].cumsum(axis=1, dtype=i32), x[rows:]])
        program(x.reshape(-1), rows, columns)
        check(x, expected, f"{rows}x{columns}")


def test_iterators_give_the_offsets_and_the_outputs_their_number(build, draw):
    program = build("""
    !offsets = !cccl.input_iterator<i64>
    func.func @main(%x: memref<?xi32>, %first: i64, %width: index, %sums: memref<?xi32>,
                    %prefixes: memref<?xi32>) {
      %numbers = cccl.counting_iterator %first : i64
      %firsts = cccl.constant_iterator %first : i64
      %steps = cccl.strided_iterator %numbers, %width : (!offsets, index) -> !offsets
      %ends = cccl.offset_iterator %numbers, %width : (!offsets, index) -> !offsets
      cccl.reduce segments(%steps : !offsets) ins(%x : memref<?xi32>) outs(%sums : memref<?xi32>)
        operator<arith.addi i32>
      cccl.reduce segments(%firsts, %ends : !offsets, !offsets) ins(%x : memref<?xi32>)
          outs(%prefixes : memref<?xi32>) operator<arith.addi i32>
      return
    }""")
    for rows, width in [(0, 1), (100, 1), (20, 60), (3, 1025)]:
        x, sums, prefixes = draw(i32, 5 + rows * width), draw(i32, rows), draw(i32, rows)
        program(x, 5, width, sums, prefixes)
        check(sums, x[5:].reshape(rows, width).sum(axis=1, dtype=i32))
        check(prefixes, x[5:].cumsum(dtype=i32)[width - 1 :][:rows])


def test_offsets_beyond_32_bits(build):
    program = build("""
    func.func @main(%n: index, %offsets: memref<?xi64>, %sums: memref<?xindex>) {
      cccl.reduce segments(%offsets : memref<?xi64>) shape(%n) outs(%sums : memref<?xindex>)
        load (%i: index) { cccl.yield %i : index }
        operator<arith.addi index>
      return
    }""")
    for lengths in ([3, 50, 900, 3000], [3000, 900, 50, 3]):
        offsets, sums = 2**32 - 2000 + offsets_of(np.array(lengths)), np.zeros(4, i64)
        program(offsets[-1], offsets, sums)
        check(sums, [np.arange(*offsets[i : i + 2]).sum() for i in range(4)])


@pytest.mark.devices("sim", "cuda")
def test_unchecked_offsets_are_clamped_to_the_items(build, draw):
    run = build_fold(build, "reduce", SUM, SMALL, "pairs", "i64", "!item")
    x, extremes = draw(i32, 1100), [-(2**63), -1, 0, 3, 1100, 1101, 2**32 + 1, 2**63 - 1]
    starts, ends = (grid.ravel() for grid in np.meshgrid(extremes, extremes))
    out = draw(i32, len(starts))
    run(x, starts, ends, 0, out)
    ranges = np.clip([starts, ends], 0, len(x)).T
    check(out, [x[start:end].sum(dtype=i32) for start, end in ranges])
