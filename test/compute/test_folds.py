"""Reductions and scans."""

import itertools

import numpy as np
import pytest

from cccl_mlir import compute
from cccl_mlir.compute import (
    ConstantIterator,
    CountingIterator,
    Determinism,
    OpKind,
    PermutationIterator,
    ReverseIterator,
    TransformIterator,
    ZipIterator,
    gpu_struct,
)

from .support import BLANK, MANY, Out, host_only, out, records

Affine = gpu_struct({"factor": np.uint32, "term": np.uint32})


def compose(f, g):
    return Affine(f.factor * g.factor, g.factor * f.term + g.term)


def affine_maps(rng, n):
    """Maps, and their compositions from the first on."""
    pairs = (rng.integers(0, 1 << 31, (n, 2)) * 2 + 1).tolist()
    composed = itertools.accumulate(
        pairs, lambda f, g: (f[0] * g[0] % 2**32, (g[0] * f[1] + g[1]) % 2**32)
    )
    return (np.array(list(map(tuple, x)), Affine.dtype) for x in (pairs, composed))


def test_operands_keep_their_order(xp, rng):
    maps, composed = affine_maps(rng, MANY)
    first, rest = Affine(*maps[0]), maps[1:]
    common = {"d_in": rest, "op": compose, "num_items": MANY - 1}
    xp.check(compute.reduce_into, d_out=Out(composed[-1:]), h_init=first, **common)
    xp.check(compute.inclusive_scan, d_out=Out(composed[1:]), init_value=first, **common)
    xp.check(compute.exclusive_scan, d_out=Out(composed[:-1]), init_value=maps[:1], **common)
    xp.check(
        compute.segmented_reduce,
        d_in=rest,
        d_out=Out(composed[[MANY - 1, 0, 9]]),
        op=compose,
        h_init=first,
        num_segments=3,
        start_offsets_in=ConstantIterator(0),
        end_offsets_in=np.array([MANY - 1, 0, 9]),
    )


def test_scan_of_tuples_backwards(xp):
    terms = xp.blank(3, "i4")
    compute.inclusive_scan(
        d_in=ZipIterator(*(ReverseIterator(xp.put(np.int32(x))) for x in ([2, 3, 4], [1, 1, 1]))),
        d_out=ZipIterator(compute.DiscardIterator(), ReverseIterator(terms)),
        op=lambda f, g: (f[0] * g[0], g[0] * f[1] + g[1]),
        num_items=3,
    )
    xp.assert_holds(terms, [9, 4, 1])


@pytest.mark.parametrize(
    ("items", "init", "expected"),
    [
        (np.ones(256, bool), np.int32(0), np.int32(256)),
        (np.int32([1, 2, 3]), np.zeros(1, "i4"), np.float32(6)),
        (np.float16([6e4, 6e4, -6e4]), np.float32(0), np.float16(6e4)),
        (np.uint8([200, 100]), np.zeros((), "u1"), np.int64(44)),
        (np.uint8([200, 100]), 255, np.int64(43)),
        (np.uint8([200, 100]), 0.5, np.float64(300.5)),
        (np.uint8([200, 100]), None, np.int64(44)),
        (np.uint8([]), None, np.int64(BLANK)),
    ],
)
def test_accumulator_has_the_type_of_init(xp, items, init, expected):
    result = Out(np.array([expected]))
    xp.check(
        compute.reduce_into,
        d_in=items,
        d_out=result,
        op=OpKind.PLUS,
        h_init=init,
        num_items=len(items),
    )


def test_extreme_values_are_not_identities(xp):
    infinite = np.float32([np.inf, np.inf])
    xp.check(
        compute.reduce_into, d_in=infinite, d_out=Out(infinite[:1]), op=OpKind.MINIMUM, num_items=2
    )


def test_carry_of_complex_numbers(xp):
    x = np.full(MANY, 1 - 2j)
    xp.check(compute.inclusive_scan, d_in=x, d_out=Out(np.cumsum(x)), op=np.add, num_items=MANY)


def test_operator_with_a_table_sees_no_padding(xp, rng):
    # Padding would be a far index, and so a fault.
    table = xp.put((np.add.outer(range(7), range(7)) % 7).astype("i4"))
    x = rng.integers(0, 7, MANY).astype("i4")
    sums = out(np.cumsum(x) % 7, "i4")
    xp.check(
        compute.inclusive_scan, d_in=x, d_out=sums, op=lambda a, b: table[a, b], num_items=MANY
    )


def test_one_value_given_twice(xp):
    def twice(a, b):
        total = a[0] + b[0]
        return total, total

    x = xp.put(np.arange(MANY))
    both = out([(MANY * (MANY - 1) // 2,) * 2], "i8,i8")
    xp.check(
        compute.reduce_into,
        d_in=ZipIterator(x, x),
        d_out=both,
        op=twice,
        h_init=(0, 0),
        num_items=MANY,
    )


def test_nested_records(xp, rng):
    @gpu_struct
    class Bounds:
        low: np.int16
        high: np.int16

    @gpu_struct
    class Summary:
        total: np.float32
        bounds: Bounds

    def combine(a, b):
        low, high = min(a.bounds.low, b.bounds.low), max(a.bounds.high, b.bounds.high)
        return Summary(a.total + b.total, Bounds(low, high))

    x = rng.integers(-500, 500, MANY)
    xp.check(
        compute.reduce_into,
        d_in=records(Summary.dtype, x, records(Bounds.dtype, x, x)),
        d_out=out([(x.sum(), (x.min(), 600))], Summary.dtype),
        op=combine,
        h_init=Summary(0, Bounds(0, 600)),
        num_items=MANY,
        commutative=True,
    )


def test_padded_records(xp):
    dtype = np.dtype(
        {"names": ["a", "b"], "formats": ["i4", "f4"], "offsets": [0, 8], "itemsize": 16}
    )
    xp.check(
        compute.reduce_into,
        d_in=records(dtype, range(100), np.full(100, 0.5)),
        d_out=Out(records(dtype, [4950], [50])),
        op=lambda x, y: (x.a + y.a, x.b + y.b),
        num_items=100,
    )


def test_init_in_device_memory(xp):
    x, sums = xp.put(np.ones(MANY, "i4")), xp.put(np.zeros(MANY, "i4"))
    for done in range(3):
        compute.inclusive_scan(
            d_in=x, d_out=sums, op=OpKind.PLUS, init_value=sums[-1:], num_items=MANY
        )
        xp.assert_holds(sums, done * MANY + np.arange(1, MANY + 1))


def test_init_from_an_iterator_over_the_output(xp):
    sums = xp.put(np.full(MANY, 2, "i4"))
    init = ReverseIterator(sums)
    compute.exclusive_scan(d_in=sums, d_out=sums, op=OpKind.PLUS, init_value=init, num_items=MANY)
    xp.assert_holds(sums, 2 + 2 * np.arange(MANY))


def test_segments_of_endless_items_with_offsets_from_iterators(xp):
    width = 1 << 20
    starts = TransformIterator(CountingIterator(1 << 20), lambda i: i * width)
    xp.check(
        compute.segmented_reduce,
        d_in=TransformIterator(CountingIterator(0), lambda i: i >> 20),
        d_out=out([(1 << 20) * 300, ((1 << 20) + 1) * 300], "i8"),
        op=OpKind.PLUS,
        h_init=np.zeros(1, "i8"),
        num_segments=2,
        start_offsets_in=starts,
        end_offsets_in=TransformIterator(starts, lambda start: start + 300),
        max_segment_size=300,
    )


def test_overlapping_segments_of_finite_iterators(xp, rng):
    x, order = rng.integers(0, 99, 300), rng.permutation(300)
    starts, ends = np.uint8([0, 200, 130, 5]), np.uint64([298, 298, 250, 5])
    gathered = PermutationIterator(xp.put(x), xp.put(order)) + 2
    xp.check(
        compute.segmented_reduce,
        d_in=TransformIterator(ZipIterator(gathered, CountingIterator(0)), lambda p: p[0] * p[1]),
        d_out=out([(x[order][2:] * range(298))[s].sum() for s in map(slice, starts, ends)], "i8"),
        op=OpKind.PLUS,
        h_init=0,
        num_segments=4,
        start_offsets_in=starts,
        end_offsets_in=ends,
    )


def test_reduce_by_index_with_any_operator_and_no_init(xp):
    xp.check(
        compute.reduce_by_index,
        d_indices=np.int8([2, -1, 0, 2, 4]),
        d_in=np.int32([2, 3, 4, 5, 6]),
        d_out=out([4, BLANK, 10, BLANK], "i4"),
        num_items=5,
        num_bins=4,
        op=OpKind.MULTIPLIES,
        h_init=None,
    )


@host_only
@pytest.mark.parametrize("determinism", Determinism)
def test_integers_have_every_determinism(xp, determinism):
    common = {"op": OpKind.PLUS, "num_items": 2, "determinism": determinism}
    xp.check(compute.reduce_into, d_in=np.int32([1, 2]), d_out=out([3], "i4"), **common)
