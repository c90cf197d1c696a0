"""`sort` along axes and within segments."""

import numpy as np
import pytest
from hypothesis import strategies as st

from .ordering import (
    DECOMPOSED,
    HUGE_COMPARED,
    MAGNITUDE,
    SIGNED,
    Sample,
    blank,
    by,
    check_bits,
    lengths,
    near,
    samples,
    take,
)
from .support import DEFAULT, DTYPES, ODD, SMALL, TINY, check, i32

ALONG = """
!array = {{tensor<?x?x?x!key>}}
!tags = tensor<?x?x?xi32>
func.func @main(%x: !array, %tags: !tags) -> (!array, !tags) {
  %sorted:2 = cccl.sort $by along $axes ins(%x, %tags : !array, !tags)
      outs(%x, %tags : !array, !tags) $operator
  return %sorted#0, %sorted#1 : !array, !tags
}"""


def check_along(program, order, axes, shape, sample):
    x = order.draw(sample, np.prod(shape))[0]
    tags = np.arange(x.size, dtype=i32).reshape(shape)
    # Each row of `lines` has the flat positions of one line.
    moved = np.moveaxis(tags, axes, range(-len(axes), 0))
    lines = moved.reshape(np.prod(moved.shape[: -len(axes)]), np.prod(moved.shape[-len(axes) :]))
    within = order.ranks([x])[lines].argsort(axis=1, kind="stable")
    expected = np.empty_like(tags)
    expected.flat[lines] = np.take_along_axis(lines, within, axis=1)
    check_bits(program(x.reshape(shape), tags), [x[expected], expected], f"shape={shape}")


@st.composite
def shapes(draw, sizes, axis):
    """About a drawn number of items, in lines of any length."""
    n = draw(sizes)
    length = draw(st.sampled_from([3, 33, 64, 65, 257, 600, 2, 1, 0]) | st.integers(0, n))
    across = draw(st.sampled_from([2, 1, 5, 33]))
    lines = n // max(length, 1)
    others = draw(st.permutations([min(across, lines + 1), max(lines // across, min(n, 1))]))
    return (*others[:axis], length, *others[axis:])


@pytest.mark.parametrize(
    ("axes", "order", "tiling"),
    [
        ([0], by("f32 float descending"), SMALL),
        ([1], MAGNITUDE, TINY),
        ([2], by("i8 unsigned"), ODD),
        ([0, 2], SIGNED, SMALL),
    ],
    ids=str,
)
def test_along(build, for_all, device, axes, order, tiling):
    program = build(order.expand(ALONG), tiling, axes=axes)

    @for_all(st.tuples(shapes(lengths(device), axes[0]), samples))
    def agrees_with_numpy(case):
        shape, sample = case
        check_along(program, order, axes, shape, sample)


def test_along_with_default_tiles(build, device):
    program = build(SIGNED.expand(ALONG), DEFAULT, axes=[1])
    cases = [(500, 3, 1), (2, 100, 7), (1, 9500, 1), (3, 0, 3), (0, 3, 3)]
    if device == "cuda":
        cases += [(500_000, 3, 1), (1, 3, 500_000), (1000, 1001, 1), (2, 200_003, 3)]
    for shape in cases:
        check_along(program, SIGNED, [1], shape, Sample(0, "low entropy"))


# Each gives the lengths of `n` segments.
MIXES = {
    "mixed": lambda rng, n: (2 ** rng.uniform(-1, 10, n)).astype(int),
    "tiny": lambda rng, n: rng.integers(4, size=n),
    "short": lambda rng, n: rng.integers(40, size=n),
    "about a tile": lambda rng, n: rng.choice([63, 64, 65, 255, 256, 257, 288], n),
    "mostly empty": lambda rng, n: np.where(rng.random(n) < 0.98, 0, 100),
    "long among tiny": lambda rng, n: np.where(rng.random(n) < 0.98, 3, n // 2),
    "long": lambda rng, n: rng.integers(n + 1, size=n),
    "one": lambda rng, n: np.full(min(n, 1), n),
}
mixes = st.sampled_from(list(MIXES))


def cut(rng, n, mix):
    """Offsets of adjacent segments, which need not reach the last item."""
    ends = MIXES[mix](rng, n).cumsum()
    return np.append(0, ends[: np.searchsorted(ends, n) + rng.integers(2)].clip(max=n))


def sort_segments(order, keys, starts, ends):
    """The positions that lie in a segment, and for each the position whose item goes there."""
    sizes = ends - starts
    segment = np.repeat(np.arange(sizes.size), sizes)
    inside = np.arange(segment.size) + (starts - (sizes.cumsum() - sizes))[segment]
    return inside, inside[np.lexsort([order.ranks(keys)[inside], segment])]


def check_segments(program, order, keys, starts, ends, table, in_place):
    items = [*keys, np.arange(keys[0].size, dtype=i32)]
    outputs = items if in_place else blank(items)
    expected = [output.copy() for output in outputs]
    inside, sources = sort_segments(order, keys, starts, ends)
    for column, item in zip(expected, take(items, sources), strict=True):
        column[inside] = item
    program(*items, *outputs, *table)
    check_bits(outputs, expected)


SEGMENTS = """
func.func @main({{%x*: memref<?x!key>}}, %tags: memref<?xi32>,
                {{%sorted*: memref<?x!key>}}, %moved: memref<?xi32>, $parameters) {
  cccl.sort $by $table ins({{%x*}}, %tags : {{memref<?x!key>}}, memref<?xi32>)
      outs({{%sorted*}}, %moved : {{memref<?x!key>}}, memref<?xi32>)
    $operator $region
  return
}"""


def build_segments(build, order, tiling, parameters, table, region=""):
    return build(order.expand(SEGMENTS), tiling, parameters=parameters, table=table, region=region)


@pytest.mark.parametrize(
    ("order", "offset", "tiling"),
    [
        (by("i1 unsigned", "f64 float"), "i32", SMALL),
        (MAGNITUDE, "index", TINY),
        (DECOMPOSED, "i64", ODD),
        (HUGE_COMPARED, "i16", SMALL),
    ],
    ids=str,
)
def test_segments_with_gaps_in_any_order(build, for_all, device, order, offset, tiling):
    array = f"memref<?x{offset}>"
    parameters, table = f"%starts: {array}, %ends: {array}", f"%starts, %ends : {array}, {array}"
    program = build_segments(build, order, tiling, parameters, f"segments({table})")
    kept = st.sampled_from([0.7, 1.0, 0.2])

    @for_all(st.tuples(lengths(device, on_gpu=30_000), samples, mixes, kept, st.booleans()))
    def agrees_with_numpy(case):
        n, sample, mix, share, in_place = case
        rng, offsets = sample.rng, cut(sample.rng, n, mix)
        chosen = np.flatnonzero(rng.random(offsets.size - 1) < share)
        # An empty segment overlaps nothing, wherever it is.
        empty = rng.integers(n + 1, size=rng.integers(3))
        bounds = np.append([offsets[chosen], offsets[chosen + 1]], [empty, empty], axis=1)
        starts, ends = rng.permutation(bounds, axis=1)
        table = [starts.astype(DTYPES[offset]), ends.astype(DTYPES[offset])]
        check_segments(program, order, order.draw(sample, n), starts, ends, table, in_place)


def test_counts_cut_the_items_and_the_table_short(build, for_all, device):
    parameters = "%offsets: memref<?xi64>, %count: memref<i64>, %segments: memref<i64>"
    table = """segments(%offsets : memref<?xi64>) count(%count : memref<i64>)
               table_count(%segments : memref<i64>)"""
    program = build_segments(build, SIGNED, SMALL, parameters, table)

    @for_all(st.tuples(lengths(device), samples, mixes, st.data()))
    def agrees_with_numpy(case):
        n, sample, mix, data = case
        offsets = cut(sample.rng, n, mix)
        count, segments = data.draw(near(n)), data.draw(near(offsets.size - 1))
        used = offsets[: max(segments, 0) + 1].clip(max=max(count, 0))
        table = [offsets, np.array(count), np.array(segments)]
        check_segments(program, SIGNED, SIGNED.draw(sample, n), used[:-1], used[1:], table, False)


def test_computed_segments_with_a_bit_range(build, draw):
    program = build("""
    func.func @main(%x: memref<?xi32>, %rows: index, %pitch: index, %width: index, %end: index) {
      %begin = arith.constant 3 : index
      cccl.sort by [unsigned] bits(%begin, %end) table_length(%rows)
          ins(%x : memref<?xi32>) outs(%x : memref<?xi32>)
        table (%row: index) {
          %start = arith.muli %row, %pitch : index
          %stop = arith.addi %start, %width : index
          cccl.yield %start, %stop : index, index
        }
      return
    }""")
    for rows, pitch, width, end in [(90, 8, 5, 9), (3, 400, 300, 20), (9, 40, 40, 3), (0, 1, 1, 9)]:
        x = draw(i32, (rows, pitch))
        expected, used = x.copy(), x[:, :width]
        order = ((used % 2**end) >> 3).argsort(axis=1, kind="stable")
        expected[:, :width] = np.take_along_axis(used, order, axis=1)
        program(x.reshape(-1), rows, pitch, width, end)
        check(x, expected, f"{rows}x{width}")


def test_offsets_with_default_tiles(build, device):
    parameters, table = "%offsets: memref<?xi64>", "segments(%offsets : memref<?xi64>)"
    program = build_segments(build, SIGNED, DEFAULT, parameters, table)
    cases = [(2000, "tiny"), (3000, "mixed"), (19_000, "long among tiny")]
    if device == "cuda":
        cases += [(1_000_003, mix) for mix in ("tiny", "mixed", "long among tiny", "long")]
    for n, mix in cases:
        sample = Sample(n, "low entropy")
        offsets, keys = cut(sample.rng, n, mix), SIGNED.draw(sample, n)
        check_segments(program, SIGNED, keys, offsets[:-1], offsets[1:], [offsets], False)


@pytest.mark.devices("cuda")
def test_each_size_of_segment_among_few_and_many(build, rng):
    # CUB's way changes above 500 segments.
    parameters, table = "%offsets: memref<?xi64>", "segments(%offsets : memref<?xi64>)"
    program = build_segments(build, SIGNED, DEFAULT, parameters, table)
    # The longest are rare, since racecheck takes long over them.
    sizes = [6000, 20_000] + [0, 1, 2, 3, 17, 60, 150, 300, 1000] * 20
    for count in 11, 500, 501:
        offsets = np.append(0, rng.permutation(np.resize(sizes, count)).cumsum())
        for in_place in False, True:
            keys = SIGNED.draw(Sample(offsets[-1], "low entropy"), offsets[-1])
            check_segments(program, SIGNED, keys, offsets[:-1], offsets[1:], [offsets], in_place)
