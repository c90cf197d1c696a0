"""Counting the items in bins."""

import operator
from typing import Any

import numpy as np

from .._ir.builder import clause
from .._ir.number import Number
from .._ir.types import BOOL, FLOAT32, FLOAT64, INT32, INT64, DType
from .._operators.items import to_number
from .._operators.values import Value
from .array import TracedArray, show_size
from .creation import linspace
from .elementwise import where
from .graph import Size, current
from .maps import (
    cast,
    dense,
    elementwise,
    is_traced,
    is_weak,
    require_all,
    require_shape,
    result_type,
    to_array,
    to_size,
)
from .registry import implements, refuse
from .scalar import on_host
from .shapes import ravel
from .updates import combine_at

_BAD_RANGE = "the range must be finite and in order, and wide enough for the bins"


def _add_to_bins(places: TracedArray, weights: TracedArray | None, count: Size) -> TracedArray:
    """A place that is no bin's is ignored."""
    graph = current()
    if weights is not None:
        return combine_at(np.add, weights, places, count, 0)
    # A histogram counts in shared memory, but must have a bin.
    length = graph.calculate(max, count, 1)
    bounds = [graph.number(0), graph.number(length)]
    op = f"histogram {clause('range', [x.to(places.dtype) for x in bounds])}"
    (counts,) = graph.algorithm(op, [dense(places)], [((length,), INT64)])
    return TracedArray.of(graph.slice(counts, [(0, count, 1)]))


def _to_weights(weights: Any, items: TracedArray) -> TracedArray | None:
    if weights is None:
        return None
    array = to_array(weights)
    require_shape(array, items.sizes, "the weights must have the shape of the items")
    return ravel(array)


@implements(np.bincount)
def _bincount(x: Any, /, weights: Any = None, minlength: Any = 0) -> TracedArray:
    graph, array = current(), to_array(x)
    if array.ndim != 1:
        raise ValueError("bincount needs an array with one dimension")
    if array.dtype.kind not in "biu":
        raise TypeError(f"bincount cannot safely cast {array.dtype} to int64")
    if (weights := _to_weights(weights, array)) is not None:
        if weights.dtype.kind == "c":
            raise TypeError(f"bincount cannot safely cast {weights.dtype} to float64")
        weights = cast(weights, FLOAT64)
    graph.require(operator.ge, [to_size(minlength), 0], ValueError, "minlength is negative")
    bins = cast(array, INT64)
    # One number says both how many bins there are and whether an item is negative.
    needed = np.maximum(np.max(bins, initial=-1) + 1, to_array(minlength).astype(INT64))
    count = to_size(where(np.min(bins, initial=0) < 0, -1, needed))
    graph.require(operator.ge, [count, 0], ValueError, "bincount takes no negative number")
    return _add_to_bins(bins, weights, count)


def _check_range(first: Any, last: Any, count: int, dtype: DType) -> None:
    step = (float(last) - float(first)) / count
    resolution = max(abs(first), abs(last)) * float(np.finfo(dtype).eps)
    if not 4 * resolution < step < float(np.finfo(dtype).max) / count:
        # This raises what NumPy would.
        np.histogram_bin_edges(np.empty(0, dtype), count, (first, last))


def _even_edges(items: TracedArray, count: Size, range_: Any) -> TracedArray:
    current().require(operator.gt, [count, 0], ValueError, "bins must be positive")
    if range_ is None:
        wide = cast(items, np.result_type(items.dtype, 1.0))
        is_empty = to_array(items.shape[0]) == 0
        range_ = (
            where(is_empty, 0, np.min(wide, initial=np.inf)),
            where(is_empty, 1, np.max(wide, initial=-np.inf)),
        )
    first, last = map(to_array, range_)
    dtype = np.result_type(result_type(first, last, items), 1.0)
    if first.dtype.kind in "iu" or is_weak(first):
        first, last = (cast(x, np.result_type(x.dtype, 1.0)) for x in (first, last))
    margin = cast(where(first == last, 0.5, 0), first.dtype)
    edges: TracedArray = linspace(first - margin, last + margin, show_size(count) + 1, dtype=dtype)
    if any(isinstance(x, TracedArray | Number) for x in (*range_, count)):
        require_all(np.isfinite(edges[1:]) & (edges[:-1] < edges[1:]), ValueError, _BAD_RANGE)
    else:
        on_host(_check_range, *range_, count, dtype)
    return edges


def _even_places(items: TracedArray, edges: TracedArray, count: Size) -> TracedArray:
    """Arithmetic finds each item's bin or a neighbour, and the edges decide."""
    graph, table = current(), dense(edges)
    wide = np.result_type(edges.dtype, FLOAT32)
    ends = edges[0], edges[-1]
    scale = cast(to_array(show_size(count)), wide) / (cast(ends[1], wide) - cast(ends[0], wide))

    def place(*values: Value) -> Value:
        x, first, last, factor = (to_number(graph.b, value) for value in values)
        is_inside, highest = (x >= first) & (x <= last), graph.number(count).to(INT32) - 1
        guess = ((x.to(wide) - first.to(wide)) * factor).where(is_inside, 0).to(INT32)
        guess = guess.op("arith.minui", highest)
        lower, upper = (graph.extract(table, [guess + i]) for i in (0, 1))
        # The last bin holds its upper edge too.
        found = guess - (x < lower).to(INT32) + ((x >= upper) & (guess < highest)).to(INT32)
        return found.where(is_inside, -1)

    return elementwise(place, cast(items, edges.dtype), *ends, scale)  # type: ignore[no-any-return]


@implements(np.histogram)
def _histogram(
    a: Any, bins: Any = 10, range: Any = None, density: Any = None, weights: Any = None
) -> tuple[Any, Any]:
    if isinstance(bins, str):
        raise refuse(f"choosing bins by {bins!r}")
    items, weights, edges = ravel(a), _to_weights(weights, to_array(a)), to_array(bins)
    if items.dtype.kind == "c":
        raise refuse("a histogram of complex numbers")
    items = cast(items, np.dtype(np.uint8)) if items.dtype == BOOL else items
    if edges.ndim > 1:
        raise ValueError("bins must have one dimension")
    if edges.ndim:
        if is_traced(bins):
            require_all(~(edges[:-1] > edges[1:]), ValueError, "bins must not decrease")
        else:
            np.histogram_bin_edges([], bins)
        count = edges[1:].sizes[0]
        # The last bin holds its upper edge too.
        found = np.searchsorted(edges, items, "right")
        places = where(items == edges[-1], show_size(count), found) - 1
    else:
        count = to_size(bins)
        edges = _even_edges(items, count, range)
        places = _even_places(items, edges, count)
    if weights is None:
        counts = _add_to_bins(places, None, count)
    else:
        is_small = weights.dtype.itemsize < 4
        wide = np.result_type(weights.dtype, FLOAT32 if weights.dtype.kind == "f" else INT32)
        counts = _add_to_bins(places, cast(weights, wide) if is_small else weights, count)
        counts = cast(counts, weights.dtype)
    if density:
        return counts / cast(np.diff(edges), FLOAT64) / counts.sum(), edges  # type: ignore[arg-type]
    return counts, edges
