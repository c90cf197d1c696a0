"""Strided, reversed, N-d and column-major arrays."""

import numpy as np
import pytest

from cccl_mlir import compute
from cccl_mlir.compute import (
    DoubleBuffer,
    OpKind,
    ReverseIterator,
    SortOrder,
    TransformIterator,
    ZipIterator,
)

from .support import blank, host_only

CUBE = np.random.default_rng(0).permutation(12 * 30 * 62).astype("i4").reshape(12, 30, 62)
VIEWS = {
    "contiguous": lambda a: a,
    "strided": lambda a: a.reshape(-1)[1::3],
    "reversed": lambda a: a.reshape(-1)[::-1],
    "block": lambda a: a[1:, ::-2, 3:50],
    "swapped axes": lambda a: a.transpose(1, 0, 2),
}
MATRIX = np.arange(12, dtype="i4").reshape(3, 4)


def copy(d_in, d_out, op=OpKind.IDENTITY):
    compute.unary_transform(d_in=d_in, d_out=d_out, op=op, num_items=12)


@pytest.mark.parametrize("name", VIEWS)
def test_scan_is_in_row_major_order(xp, name):
    view = VIEWS[name]
    n = view(CUBE).size - 5
    result, expected = xp.blank(CUBE.shape, "i8"), blank(CUBE.shape, "i8")
    compute.inclusive_scan(d_in=view(xp.put(CUBE)), d_out=view(result), op=OpKind.PLUS, num_items=n)
    view(expected).flat[:n] = np.cumsum(view(CUBE))[:n]
    xp.assert_holds(result, expected)


@pytest.mark.parametrize("name", ["reversed", "block"])
def test_view_is_sorted_in_place(xp, name):
    view, keys, expected = VIEWS[name], xp.put(CUBE), CUBE.copy()
    compute.radix_sort(
        d_in_keys=view(keys),
        d_out_keys=view(keys),
        num_items=view(CUBE).size,
        order=SortOrder.ASCENDING,
    )
    view(expected).flat = np.sort(view(CUBE), axis=None)
    xp.assert_holds(keys, expected)


def test_segments_of_a_reversed_block(xp):
    block, offsets = VIEWS["block"], xp.put([0, 9, 100, 700, 5000, 5000])
    sums = xp.blank((2, 2), "i8")
    compute.segmented_reduce(
        d_in=ReverseIterator(block(xp.put(CUBE))) + 3,
        d_out=sums[:, 1],
        op=OpKind.PLUS,
        h_init=np.int64(0),
        num_segments=2,
        start_offsets_in=offsets[::2],
        end_offsets_in=offsets[3::2],
    )
    items = block(CUBE).ravel()[::-1][3:]
    xp.assert_holds(sums[:, 1], [items[:700].sum(), items[100:5000].sum()])


def test_column_major_arrays_alone_follow_their_memory(xp):
    result = xp.blank(12, "i4")
    copy(xp.put(MATRIX).T, result)
    xp.assert_holds(result, MATRIX.ravel())


def test_mixed_orders_match_by_index(xp):
    result = xp.blank((4, 3), "i4")
    copy(xp.put(MATRIX).T, result)
    xp.assert_holds(result, MATRIX.T)


@host_only
def test_arrays_beneath_iterators_count_for_the_order(xp):
    by_columns, result = np.asfortranarray(MATRIX), xp.blank(12, "i4")
    copy(ZipIterator(by_columns, MATRIX), result, lambda pair: pair[0] - pair[1])
    xp.assert_holds(result, np.zeros(12))

    result = np.asfortranarray(xp.blank((3, 4), "i4"))
    copy(TransformIterator(MATRIX, OpKind.NEGATE), result)
    xp.assert_holds(result, -MATRIX)

    keys = DoubleBuffer(np.asfortranarray(-MATRIX), xp.blank((3, 4), "i4"))
    result = xp.blank(12, "i8")
    compute.radix_sort(
        d_in_keys=keys,
        d_in_values=np.arange(12),
        d_out_values=result,
        num_items=12,
        order=SortOrder.DESCENDING,
    )
    xp.assert_holds(result, range(12))


@host_only
@pytest.mark.parametrize(
    "items",
    [
        np.broadcast_to(np.int32(2), 7),
        np.broadcast_to(np.int32([1, 2]), (3, 2)),
        np.array(5, "i4"),
        np.zeros((0, 4), "i4")[:, ::2],
        np.array([(1, 2), (3, 4)], "u1,i4")["f1"],
    ],
    ids=["repeated", "broadcast", "0-d", "empty", "packed field"],
)
def test_odd_arrays(xp, items):
    total = xp.blank((), "i4")
    compute.reduce_into(d_in=items, d_out=total, op=OpKind.PLUS, h_init=0, num_items=items.size)
    assert total == items.sum()
