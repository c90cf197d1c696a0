"""Functions that are only a few of the others."""

import operator
from typing import Any

import numpy as np

from .._ir.types import INT64
from .array import implements, refuse, show_size
from .graph import current
from .maps import cast, positions, stretch, to_array, to_size, to_strong
from .shapes import concatenate, ravel, to_axes, to_axis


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
implements(np.outer)(lambda a, b: ravel(a)[:, None] * ravel(b))


@implements(np.hstack)
def _hstack(tup: Any) -> Any:
    arrays = [_at_least(1, x) for x in tup]
    return concatenate(arrays, int(bool(arrays) and arrays[0].ndim > 1))


@implements(np.matmul)
def _matmul(x1: Any, x2: Any, /) -> Any:
    a, b = to_array(x1), to_array(x2)
    if not a.ndim or not b.ndim:
        raise ValueError("matmul needs arrays with at least one dimension")
    inner = a.sizes[-1], b.sizes[-min(b.ndim, 2)]
    if inner[0] is not inner[1]:
        current().require(operator.eq, inner, ValueError, "the inner dimensions differ")
    if b.ndim > 1:
        a, b = (a[..., None, :], b.mT[..., None, :, :]) if a.ndim > 1 else (a, b.mT)
    products = a * b
    return products.sum(-1, products.dtype)


@implements(np.dot)
def _dot(a: Any, b: Any) -> Any:
    first, second = to_strong(a), to_strong(b)
    if second.ndim > 2 and first.ndim > 1:
        raise refuse("numpy.dot with a second array of over 2 dimensions")
    return _matmul(first, second) if first.ndim and second.ndim else first * second


@implements(np.linalg.norm)
def _norm(x: Any, ord: Any = None, axis: Any = None, keepdims: Any = False) -> Any:
    array = to_array(x)
    array = cast(array, np.result_type(array.dtype, 1.0))
    if ord is None or (len(to_axes(axis, array.ndim)) == 1 and ord == 2):
        return np.sqrt((array * array.conj()).real.sum(axis, keepdims=keepdims))
    if len(to_axes(axis, array.ndim)) != 1 or ord not in (1, np.inf):
        raise refuse("this order of numpy.linalg.norm")
    return (np.sum if ord == 1 else np.max)(abs(array), axis, keepdims=keepdims, initial=0)


@implements(np.roll)
def _roll(a: Any, shift: Any, axis: Any = None) -> Any:
    whole = to_array(a)
    if axis is None:
        return _roll(ravel(whole), shift, 0).reshape(whole.shape)
    if np.ndim(to_array(shift)) or isinstance(axis, list | tuple):
        raise refuse("numpy.roll along several axes")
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
