"""Sorts, merges and searches."""

import numpy as np
import pytest

from cccl_mlir import compute
from cccl_mlir.compute import CountingIterator, DoubleBuffer, OpKind, SortOrder, ZipIterator

from .support import MANY, Out, host_only, out, records

ASCENDING = {"order": SortOrder.ASCENDING}
SORTS = {
    "radix_sort": ASCENDING,
    "merge_sort": {"op": OpKind.LESS},
    "segmented_sort": {
        "num_segments": 1,
        "start_offsets_in": CountingIterator(0),
        "end_offsets_in": CountingIterator(MANY),
        **ASCENDING,
    },
}


def check_argsort(xp, sort, keys, order, /, **arguments):
    xp.check(
        sort,
        d_in_keys=keys,
        d_in_values=np.arange(len(keys)),
        d_out_keys=Out(keys[order]),
        d_out_values=out(order, "i8"),
        num_items=len(keys),
        **arguments,
    )


def made_radix_sort(*, num_items, **arguments):
    compute.make_radix_sort(**arguments)(num_items=num_items, **arguments)


@pytest.mark.parametrize(
    "keys",
    [
        np.float32([1, -np.nan, 0, -0.0, np.nan, -np.inf, 0]),
        np.float16([2, -1, 0.5]),
        np.uint64([1 << 63, 1, 0]),
        np.complex64([1 + 2j, 1 - 2j, -3]),
        np.array([True]),
        np.array([True, False, True, False]),
        np.array([(2, 0.5), (-1, 9), (2, -1)], "i4,f4"),
    ],
    ids=lambda keys: f"{keys.dtype.name}-{len(keys)}",
)
def test_keys_are_in_numpys_order(xp, keys):
    check_argsort(xp, compute.radix_sort, keys, np.argsort(keys, stable=True), **ASCENDING)


@pytest.mark.parametrize("name", SORTS)
def test_in_place(xp, rng, name):
    x = rng.integers(-999, 999, MANY).astype("i4")
    keys, values = xp.put(x), xp.put(np.arange(MANY))
    getattr(compute, name)(
        d_in_keys=keys,
        d_out_keys=keys,
        d_in_values=values,
        d_out_values=values,
        num_items=MANY,
        **SORTS[name],
    )
    xp.assert_holds(keys, np.sort(x))
    xp.assert_holds(values, np.argsort(x, stable=True))


@pytest.mark.parametrize("name", SORTS)
def test_double_buffers_twice_running(xp, rng, name):
    class Subclass(DoubleBuffer):
        pass

    x = rng.integers(-999, 999, MANY).astype("i4")
    keys = DoubleBuffer(xp.put(x), xp.blank(MANY, "i4"))
    values = Subclass(xp.put(np.arange(MANY)), xp.blank(MANY, "i8"))
    order = np.arange(MANY)
    for _ in range(2):
        getattr(compute, name)(
            d_in_keys=keys,
            d_out_keys=None,
            d_in_values=values,
            d_out_values=None,
            num_items=MANY,
            **SORTS[name],
        )
        order = order[np.argsort(x, stable=True)]
        xp.assert_holds(keys.current(), np.sort(x))
        xp.assert_holds(values.current(), order)
        x = rng.permutation(x)
        keys.current()[:] = xp.put(x)


@host_only
def test_only_a_sort_that_ran_flips_its_buffer(xp):
    keys = DoubleBuffer(np.int32([3, 1, 2]), xp.blank(3, "i4"))
    made = compute.make_radix_sort(d_in_keys=keys, **ASCENDING)
    size = made(temp_storage=None, d_in_keys=keys, num_items=3)
    with pytest.raises(ValueError, match="d_in_keys"):
        made(d_in_keys=keys, num_items=4)
    assert keys.selector == 0
    made(temp_storage=xp.blank(size, "u1"), d_in_keys=keys, num_items=3)
    xp.assert_holds(keys.current(), [1, 2, 3])


def test_bit_ranges(xp, rng, compiles):
    keys = rng.integers(0, 1 << 32, MANY).astype("u4")
    for begin, end in (3, 14), (0, 32), (9, 9), (31, 32):
        order = np.argsort((keys >> begin).astype("u8") % (1 << end - begin), stable=True)
        check_argsort(
            xp, compute.radix_sort, keys, order, begin_bit=begin, end_bit=end, **ASCENDING
        )
    assert len(compiles) <= 1


@host_only
@pytest.mark.parametrize(
    ("bits", "order"), [({"begin_bit": 4}, [2, 0, 1]), ({"end_bit": np.int32(4)}, [1, 0, 2])]
)
def test_half_a_bit_range(xp, bits, order):
    check_argsort(xp, compute.radix_sort, np.uint8([0x12, 0x21, 0x03]), order, **bits, **ASCENDING)


def test_a_bool_has_eight_bits(xp):
    keys = np.array([True, False, True, False])
    check_argsort(xp, compute.radix_sort, keys, [1, 3, 0, 2], end_bit=8, **ASCENDING)
    check_argsort(xp, made_radix_sort, keys, [1, 3, 0, 2], **ASCENDING)


def test_zipped_keys_with_counted_values(xp, rng):
    major, minor = rng.integers(0, 9, MANY).astype("u1"), rng.integers(-9, 9, MANY).astype("f4")
    xp.check(
        compute.radix_sort,
        d_in_keys=ZipIterator(xp.put(major), xp.put(minor)),
        d_out_keys=compute.DiscardIterator(),
        d_in_values=CountingIterator(np.int32(0)),
        d_out_values=out(np.lexsort([minor, major]), "i4"),
        num_items=MANY,
        **ASCENDING,
    )


def test_comparator_with_state_sorts_records(xp, rng):
    ranks = rng.permutation(50)
    d_ranks = xp.put(ranks)
    keys = records([("name", "i4"), ("age", "f4")], rng.integers(0, 50, MANY), range(MANY))
    xp.check(
        compute.merge_sort,
        d_in_keys=keys,
        d_out_keys=Out(keys[np.argsort(ranks[keys["name"]], stable=True)]),
        num_items=MANY,
        op=lambda a, b: d_ranks[a.name] < d_ranks[b.name],
    )


def test_bad_comparator_ends_and_stays_in_bounds(xp, rng):
    keys = rng.integers(0, 3, MANY).astype("i4")
    anything = out([], "i4", MANY)
    xp.check(
        compute.merge_sort,
        d_in_keys=keys,
        d_out_keys=anything,
        num_items=MANY,
        op=OpKind.LESS_EQUAL,
    )


def test_smallest_k(xp, rng):
    keys = rng.integers(-999, 999, MANY).astype("f4")
    for k in 0, 10, MANY:
        smallest = Out(np.sort(keys)[:k])
        xp.check(
            compute.top_k, d_in_keys=keys, d_out_keys=smallest, num_items=MANY, k=k, **ASCENDING
        )


def test_search_with_a_comparator(xp):
    common = {
        "d_data": np.int32([9, 7, 7, 2]),
        "num_items": 4,
        "d_values": CountingIterator(np.int32(6)),
        "num_values": 5,
    }
    xp.check(compute.lower_bound, d_out=out([3, 1, 1, 0, 0], "u8"), comp=OpKind.GREATER, **common)
    xp.check(
        compute.upper_bound, d_out=out([3, 3, 1, 1, 0], "i2"), comp=lambda a, b: a > b, **common
    )


@pytest.mark.parametrize("as_records", [False, True])
def test_search_promotes_each_field(xp, as_records):
    data = [np.int32([1, 2, 3]), np.float32([0.5, 0.5, 0.5])]
    values = [np.float32([1.5, 2, 2]), np.int32([0, 0, 1])]
    xp.check(
        compute.lower_bound,
        d_data=records("i4,f4", *data) if as_records else ZipIterator(*map(xp.put, data)),
        num_items=3,
        d_values=ZipIterator(*map(xp.put, values)),
        num_values=3,
        d_out=out([1, 1, 2], "u8"),
    )


def test_merge_takes_equal_items_from_the_first(xp):
    xp.check(
        compute.merge,
        d_in1=np.int32([15, 25, 26]),
        num_items1=3,
        d_in2=np.int32([3, 11, 20]),
        num_items2=3,
        d_out=out([3, 15, 11, 25, 26, 20], "i4"),
        comp=lambda a, b: a // 10 < b // 10,
    )


def test_positions_from_an_iterator_may_be_narrowed(xp):
    xp.check(
        compute.merge_sort,
        d_in_keys=np.int32([30, 10, 20]),
        d_in_values=CountingIterator(0),
        d_out_keys=out([10, 20, 30], "i4"),
        d_out_values=out([1, 2, 0], "u4"),
        op=OpKind.LESS,
        num_items=3,
    )
