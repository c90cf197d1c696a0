"""`histogram` with even bins and with edges."""

import numpy as np
import pytest
from hypothesis import strategies as st

from .ordering import Sample, extremes, lengths, near, samples
from .support import DEFAULT, DTYPES, ODD, SMALL, TINY, check, f32, i8, i16, i32

# The most do not fit in shared memory.
bin_counts = st.sampled_from([7, 2, 1, 3, 100, 256, 257, 1000, 4096, 20_011])

EVEN = """
func.func @main(%x: memref<?x$T>, %lower: $Bound, %upper: $Bound, %counts: memref<?xi32>) {
  cccl.histogram $sign range(%lower, %upper : $Bound, $Bound) ins(%x : memref<?x$T>)
      outs(%counts : memref<?xi32>)
  return
}"""


def check_even(program, x, lower, upper, expected):
    counts = np.full(len(expected), -1, i32)
    program(x, lower, upper, counts)
    check(counts, expected, f"{counts.size} bins in [{lower}, {upper})")


def bin_exactly(x, lower, upper, bins):
    chosen = [(v - lower) * bins // (upper - lower) for v in x.tolist() if lower <= v < upper]
    return np.bincount(np.array(chosen, int), minlength=bins)


def integers(element, sign):
    return np.dtype(f"{'u' if sign else 'i'}{np.dtype(DTYPES[element]).itemsize}")


@st.composite
def integer_ranges(draw, items, bounds):
    """The widest that the bounds allow, or one of any width around or among the items."""
    lower = draw(st.sampled_from([bounds.min, items.min, 0]) | st.integers(items.min, items.max))
    lower = min(lower, bounds.max - 1)
    any_width = st.integers(0, bounds.bits).flatmap(lambda k: st.integers(2**k, 2 ** (k + 1)))
    width = draw(st.sampled_from([2**bounds.bits, 2**items.bits]) | any_width)
    return lower, min(lower + width, bounds.max)


@pytest.mark.parametrize("sign", ["", "unsigned"], ids=["signed", "unsigned"])
@pytest.mark.parametrize(
    ("element", "bound"),
    [("i8", "i8"), ("i8", "i64"), ("i16", "i32"), ("i32", "i32"), ("i64", "i64")],
)
def test_even_integers_are_binned_exactly(build, for_all, device, element, bound, sign):
    program, dtype = build(EVEN, T=element, Bound=bound, sign=sign), integers(element, sign)
    items, bounds = np.iinfo(dtype), np.iinfo(integers(bound, sign))

    def check_range(n, sample, lower, upper, bins):
        # Rounding shows in the items next to a bin's bound.
        picked = [0, bins, *sample.rng.integers(bins, size=50).tolist()]
        close = [lower + j * (upper - lower) // bins + step for j in picked for step in (-1, 0, 1)]
        close = np.array([v for v in close if items.min <= v <= items.max], dtype)
        x = np.append(sample.values(DTYPES[element], n).view(dtype), close)
        check_even(program, x, lower, upper, bin_exactly(x, lower, upper, bins))

    for bins in (2, 3, 1000):
        check_range(100, Sample(0, "extreme"), bounds.min, bounds.max, bins)

    @for_all(
        st.tuples(lengths(device, on_gpu=5000), samples, integer_ranges(items, bounds), bin_counts)
    )
    def agrees_with_python(case):
        n, sample, limits, bins = case
        check_range(n, sample, *limits, bins)


@pytest.mark.parametrize(
    ("element", "bound"), [("f16", "f16"), ("bf16", "f32"), ("f32", "f32"), ("f32", "f64")]
)
def test_even_floats(build, for_all, device, element, bound):
    program = build(EVEN, ODD, T=element, Bound=bound, sign="")
    dtype, wide = np.dtype(DTYPES[element]), np.promote_types(DTYPES[bound], f32).type

    @for_all(
        st.tuples(lengths(device), samples, st.floats(-100, 100), st.floats(0.5, 1000), bin_counts)
    )
    @np.errstate(invalid="ignore")
    def agrees_with_numpy(case):
        n, sample, start, width, bins = case
        limits = np.array([start, start + width], DTYPES[bound])
        lower, upper = limits.astype(wide)
        edges = np.linspace(lower, upper, bins + 1)[[0, -1, *sample.rng.integers(bins, size=50)]]
        edges, spread = edges.astype(dtype), sample.rng.uniform(lower - 1, upper + 1, n)
        below = np.nextafter(edges, dtype.type(-np.inf))
        x = np.concatenate([spread.astype(dtype), edges, below, extremes(dtype)])
        inside = x.astype(wide)[(x.astype(wide) >= lower) & (x.astype(wide) < upper)]
        chosen = ((inside - lower) * (wide(bins) / (upper - lower))).astype(int).clip(max=bins - 1)
        check_even(program, x, *limits, np.bincount(chosen, minlength=bins))


def test_one_program_serves_any_number_of_bins(build):
    program = build(EVEN, DEFAULT, T="i16", Bound="i32", sign="")
    check_even(program, i16([-32768, 0, 32766]), -32768, 32767, np.bincount([0, 50, 99]))
    x = np.arange(-(2**15), 2**15).astype(i16)
    for bins in (128, 1000, 65536):
        check_even(program, x, -(2**15), 2**15, bin_exactly(x, -(2**15), 2**15, bins))


def test_few_or_many_bins_and_all_items_in_one(build, device, rng):
    program = build(EVEN, DEFAULT, T="i32", Bound="i32", sign="")
    n, most = {"host": (70_001, 2**24), "sim": (70_001, 2**17), "cuda": (3_000_017, 2**24)}[device]
    for bins in (2, 256, 5000, most):
        for x in (rng.integers(bins, size=n, dtype=i32), np.full(n, bins - 1, i32)):
            check_even(program, x, 0, bins, np.bincount(x, minlength=bins))


@pytest.mark.parametrize(
    ("element", "edge", "sign", "tiling"),
    [
        ("i8", "i32", "unsigned", SMALL),
        ("i16", "i64", "", TINY),
        ("i64", "i64", "unsigned", ODD),
        ("f16", "f32", "", SMALL),
        ("f64", "f64", "", DEFAULT),
    ],
    ids=str,
)
def test_edges(build, for_all, device, element, edge, sign, tiling):
    ir = """
    func.func @main(%x: tensor<?x$T>, %edges: tensor<?x$Edge>, %old: tensor<?xi64>)
        -> tensor<?xi64> {
      %counts = cccl.histogram $sign edges(%edges : tensor<?x$Edge>) ins(%x : tensor<?x$T>)
          outs(%old : tensor<?xi64>)
      return %counts : tensor<?xi64>
    }"""
    program = build(ir, tiling, T=element, Edge=edge, sign=sign)
    dtype, wide = (integers(t, sign) if sign else DTYPES[t] for t in (element, edge))

    @for_all(st.tuples(lengths(device), samples, bin_counts))
    @np.errstate(invalid="ignore")
    def agrees_with_numpy(case):
        n, sample, bins = case
        x = sample.values(DTYPES[element], n).view(dtype)
        # Some edges are items, some are beyond every item, and some repeat.
        pool = [x, sample.bits(dtype, n + 2), extremes(np.dtype(DTYPES[edge])).view(wide)]
        pool = np.concatenate(pool, dtype=wide)
        edges = np.sort(sample.rng.choice(pool[~np.isnan(pool)], bins + 1))
        below = np.searchsorted(np.sort(x.astype(wide)), edges)
        check(program(x, edges, np.full(bins, -1)), np.diff(below))


def test_computed_edges_and_a_count(build, for_all, device):
    program = build("""
    func.func @main(%x: memref<?xindex>, %count: memref<i64>, %counts: memref<?xindex>) {
      cccl.histogram ins(%x : memref<?xindex>) count(%count : memref<i64>)
          outs(%counts : memref<?xindex>)
        table (%j: index) {
          %square = arith.muli %j, %j : index
          cccl.yield %square : index
        }
      return
    }""")

    @for_all(st.tuples(lengths(device), samples, bin_counts, st.data()))
    def agrees_with_numpy(case):
        n, sample, bins, data = case
        x, count = sample.rng.integers(-2, bins**2 + 3, n), data.draw(near(n))
        counts, below = np.full(bins, -1), np.sort(x[: max(count, 0)]).searchsorted
        program(x, np.array(count), counts)
        check(counts, np.diff(below(np.arange(bins + 1) ** 2)))


def test_channel_of_an_image_with_tallies_truncated(build, rng):
    program = build("""
    func.func @main(%pixels: tensor<?x?xi8>, %bins: index) -> tensor<?xi8> {
      %lower = arith.constant 0 : i32
      %upper = arith.constant 256 : i32
      %empty = tensor.empty(%bins) : tensor<?xi8>
      %counts = cccl.histogram unsigned range(%lower, %upper : i32, i32) bins(%bins)
          ins(%pixels : tensor<?x?xi8>) outs(%empty : tensor<?xi8>)
      return %counts : tensor<?xi8>
    }""")
    for shape, bins in [((0, 9), 4), ((1, 1), 256), ((37, 53), 2), ((300, 7), 256)]:
        green = rng.integers(256, size=(*shape, 3), dtype=np.uint8)[::-1, :, 1]
        expected = np.histogram(green, bins, (0, 256))[0].astype(i8)
        check(program(green, bins), expected, f"shape={shape}")
