"""Sorting and searching."""

import functools
import operator
from collections.abc import Sequence
from typing import Any

import numpy as np

from .._ir.builder import clause
from .._ir.clauses import ordering_clause
from .._ir.types import INT64, kind_of
from .array import TracedArray
from .elementwise import where
from .graph import Limits, current
from .indexing import compress, gather, to_indices
from .maps import (
    among_floats,
    below,
    cast,
    dense,
    positions,
    require_shape,
    to_array,
    to_size,
    with_limits,
)
from .registry import implements
from .shapes import ravel, to_axis, unravel
from .updates import scatter


def _sort(keys: Sequence[TracedArray], axis: Any, *, descending: bool = False) -> list[TracedArray]:
    """The keys in order, and then where each was. What is not used is not moved."""
    sizes = keys[0].sizes
    along = to_axis(axis, len(sizes))
    op = f"sort {ordering_clause([x.dtype for x in keys], descending=descending)}"
    op += f" along [{along}]" * (len(sizes) > 1)
    arrays = [*keys, positions(sizes, along)]
    results = current().algorithm(op, list(map(dense, arrays)), [(sizes, x.dtype) for x in arrays])
    *items, order = map(TracedArray.of, results)
    return [*items, below(order, sizes[along], is_distinct=len(sizes) == 1)]


def _sorted_part(part: int) -> Any:
    def sort(a: Any, axis: Any = -1, kind: Any = None, *, stable: Any = None) -> TracedArray:
        is_flat = axis is None or (part and not to_array(a).ndim)
        return _sort([ravel(a) if is_flat else to_array(a)], axis or 0)[part]

    return sort


implements(np.sort)(_sorted_part(0))
implements(np.argsort)(_sorted_part(1))


def _partition(sort: Any, a: Any, kth: Any, axis: Any = -1) -> Any:
    """Sorted items are partitioned everywhere."""
    array = ravel(a) if axis is None else to_array(a)
    size = array.sizes[to_axis(axis or 0, array.ndim)]
    for place in kth if isinstance(kth, list | tuple) else [kth]:
        current().require(_is_place, [to_size(place), size], ValueError, "kth is out of bounds")
    return sort(array, axis or 0)


def _is_place(kth: Any, size: Any) -> Any:
    return -size <= kth < size or size == 0


implements(np.partition)(functools.partial(_partition, np.sort))
implements(np.argpartition)(functools.partial(_partition, np.argsort))


@implements(np.lexsort)
def _lexsort(keys: Any, axis: Any = -1) -> TracedArray:
    if not (arrays := list(map(to_array, keys))):
        raise TypeError("lexsort needs at least one key")
    for array in arrays:
        require_shape(array, arrays[0].sizes, "all keys must have the same shape")
    return _sort(arrays[::-1], axis)[-1] if arrays[0].ndim else to_array(np.intp(0))


def is_count(k: Any, size: Any) -> Any:
    return 0 <= k <= size


def top_k(x: Any, k: Any) -> tuple[Any, Any]:
    graph, array, count = current(), to_array(x), to_size(k)
    if not array.ndim:
        raise ValueError("top_k needs an array with at least one dimension")
    graph.require(
        is_count, [count, array.sizes[-1]], ValueError, "k must be from 0 to the number of items"
    )
    if array.ndim > 1:
        values, places = _sort([array], -1, descending=True)
        return np.copy(values[..., :k]), np.copy(places[..., :k])
    inputs = [dense(array), dense(positions(array.sizes, 0))]
    outputs = [((count,), tensor.dtype) for tensor in inputs]
    op = f"top_k {ordering_clause([array.dtype], descending=True)}"
    values, places = map(TracedArray.of, graph.algorithm(op, inputs, outputs))
    return values, below(places, array.sizes[0], is_distinct=True)


@implements(np.searchsorted)
def _searchsorted(a: Any, v: Any, side: str = "left", sorter: Any = None) -> TracedArray:
    table, needles = map(to_array, among_floats(a, v))
    if side not in ("left", "right") or table.ndim != 1:
        raise ValueError("searchsorted needs a 1-d array, and 'left' or 'right' as the side")
    if sorter is not None:
        if (order := to_indices(sorter)).dtype.kind not in "iu":
            raise TypeError("sorter must only contain integers")
        require_shape(order, table.sizes, "sorter must have the array's shape")
        table = table[order]
    dtype = np.result_type(table.dtype, needles.dtype)
    table, flat = cast(table, dtype), dense(ravel(cast(needles, dtype)))
    within = clause("within", [dense(table)])
    op = f"search {'upper' * (side == 'right')} {ordering_clause([dtype])} {within}"
    (places,) = current().algorithm(op, [flat], [(flat.shape, INT64)])
    length = table.sizes[0]
    limits: Limits = lambda: (0, current().calculate(operator.add, length, 1))  # noqa: E731
    return unravel(with_limits(TracedArray.of(places), limits), needles.sizes)


@implements(np.unique)
def _unique(
    ar: Any,
    return_index: Any = False,
    return_inverse: Any = False,
    return_counts: Any = False,
    *,
    equal_nan: Any = True,
) -> Any:
    array = to_array(ar)
    items, order = _sort([ravel(array)], 0)
    index = positions(items.sizes, 0)
    before = gather(items, [index - 1])
    is_first = items != before
    if equal_nan and kind_of(items.dtype) in "fc":
        is_first = is_first & ~np.isnan(before)
    is_first = is_first | (index == 0)
    values, firsts, starts = compress(is_first, [items, order, index])
    results: list[Any] = [values, *[firsts] * bool(return_index)]
    if return_inverse:
        inverse = scatter(np.cumsum(is_first) - 1, order, current().empty(items.sizes, INT64))
        results.append(unravel(below(inverse, values.sizes[0]), array.sizes))
    if return_counts:
        following, count = positions(starts.sizes, 0) + 1, starts.shape[0]
        results.append(
            where(following < count, gather(starts, [following]), items.shape[0]) - starts
        )
    return tuple(results) if len(results) > 1 else values
