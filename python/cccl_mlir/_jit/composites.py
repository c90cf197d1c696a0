"""Functions that are only a few of the others."""

import operator
from typing import Any

import numpy as np

from .._ir.types import INT64
from .array import show_size
from .graph import current
from .maps import cast, positions, stretch, to_array, to_size, to_strong
from .registry import implements, refuse
from .shapes import concatenate, ravel, to_axis


def _at_least(rank: int, a: Any) -> Any:
    array = to_strong(a)
    return array[(None,) * (rank - array.ndim)] if array.ndim < rank else array


implements(np.atleast_1d)(lambda a: _at_least(1, a))
implements(np.atleast_2d)(lambda a: _at_least(2, a))
implements(np.vstack)(lambda tup: concatenate([_at_least(2, x) for x in tup]))
implements(np.column_stack)(
    lambda tup: concatenate([x if np.ndim(x) > 1 else _at_least(2, x).T for x in tup], 1)
)
implements(np.append)(lambda arr, values, axis=None: concatenate([arr, values], axis))


@implements(np.hstack)
def _hstack(tup: Any) -> Any:
    arrays = [_at_least(1, x) for x in tup]
    return concatenate(arrays, int(bool(arrays) and arrays[0].ndim > 1))


@implements(np.argwhere)
def _argwhere(a: Any) -> Any:
    return np.stack(np.nonzero(to_array(a)), 1)


@implements(np.isin)
def _isin(element: Any, test_elements: Any, assume_unique: Any = False, invert: Any = False) -> Any:
    needles, table = to_strong(element), np.sort(ravel(test_elements))
    first, last = np.searchsorted(table, needles), np.searchsorted(table, needles, "right")
    # A search finds a NaN, which equals nothing.
    is_found = (first < last) & ~np.isnan(needles)
    return ~is_found if invert else is_found


@implements(np.roll)
def _roll(a: Any, shift: Any, axis: Any = None) -> Any:
    whole = to_array(a)
    if axis is None:
        return _roll(ravel(whole), shift, 0).reshape(whole.shape)
    if isinstance(shift, list | tuple) or isinstance(axis, list | tuple):
        shifts, axes = (x if isinstance(x, list | tuple) else [x] for x in (shift, axis))
        for i, j in np.broadcast(range(len(shifts)), range(len(axes))):
            whole = _roll(whole, shifts[i], axes[j])
        return whole
    if to_array(shift).ndim:
        raise refuse("numpy.roll by an array of shifts (use a tuple)")
    along = to_axis(axis, whole.ndim)
    return np.take(whole, positions((whole.sizes[along],), 0) - shift, along, mode="wrap")


@implements(np.repeat)
def _repeat(a: Any, repeats: Any, axis: Any = None) -> Any:
    graph, counts = current(), to_array(repeats)
    array = ravel(a) if axis is None or not to_array(a).ndim else to_array(a)
    along, message = to_axis(axis or 0, array.ndim), "repeats may not be negative"
    if not np.can_cast(counts.dtype, INT64):
        raise TypeError(f"repeats must be integers, but are {counts.dtype}")
    if counts.ndim:
        counts = stretch(cast(counts, INT64), (array.sizes[along],))
        total = to_size(np.where(counts.min(initial=0) < 0, -1, counts.sum()))
        graph.require(operator.ge, [total, 0], ValueError, message)
        places = np.searchsorted(counts.cumsum(), positions((total,), 0), "right")
    else:
        each = to_size(repeats)
        graph.require(operator.ge, [each, 0], ValueError, message)
        places = positions((graph.product([array.sizes[along], each]),), 0) // show_size(each)
    return np.take(array, places, along, mode="clip")
