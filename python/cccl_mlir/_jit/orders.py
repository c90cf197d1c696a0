"""Sorting, searching and counting."""

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np

from .._ir.builder import clause, commas, declared
from .._ir.number import Number
from .._ir.types import BOOL, FLOAT64, INT64, kind_of
from .._operators.arithmetic import apply_ufunc
from .array import TracedArray, implements, refuse, show_size
from .elementwise import linspace, where
from .graph import Size, Tensor, current
from .indexing import compress
from .maps import broadcast, cast, dense, positions, result_type, to_array, to_size
from .shapes import ravel, to_axis, unravel

_KINDS = {"b": "unsigned", "u": "unsigned", "i": "signed", "f": "float", "c": "float"}


def _by(keys: Sequence[TracedArray], *, descending: bool = False) -> str:
    return f"by [{commas(_KINDS[kind_of(x.dtype)] + ' descending' * descending for x in keys)}]"


def _sort(keys: Sequence[TracedArray], axis: Any, *, descending: bool = False) -> list[TracedArray]:
    """The keys in order, and then where each was. What is not used is not moved."""
    sizes = keys[0].sizes
    along = to_axis(axis, len(sizes))
    op = f"sort {_by(keys, descending=descending)}" + f" along [{along}]" * (len(sizes) > 1)
    arrays = [*keys, positions(sizes, along)]
    results = current().algorithm(op, list(map(dense, arrays)), [(sizes, x.dtype) for x in arrays])
    return list(map(TracedArray.of, results))


def _sorted_part(part: int) -> Any:
    def sort(a: Any, axis: Any = -1, kind: Any = None, *, stable: Any = None) -> TracedArray:
        return _sort([ravel(a) if axis is None else to_array(a)], axis or 0)[part]

    return sort


implements(np.sort)(_sorted_part(0))
implements(np.argsort)(_sorted_part(1))


@implements(np.lexsort)
def _lexsort(keys: Any, axis: Any = -1) -> TracedArray:
    if not (arrays := list(keys)):
        raise TypeError("lexsort needs at least one key")
    return _sort(broadcast(arrays[::-1]), axis)[-1]


def _is_count(k: Any, size: Any) -> Any:
    return 0 <= k <= size


def top_k(x: Any, k: Any) -> tuple[Any, Any]:
    graph, array, count = current(), to_array(x), to_size(k)
    if not array.ndim:
        raise ValueError("top_k needs an array with at least one dimension")
    graph.require(
        _is_count, [count, array.sizes[-1]], ValueError, "k must be from 0 to the number of items"
    )
    if array.ndim > 1:
        values, places = _sort([array], -1, descending=True)
        return np.copy(values[..., :k]), np.copy(places[..., :k])
    inputs = [dense(array), dense(positions(array.sizes, 0))]
    outputs = [((count,), tensor.dtype) for tensor in inputs]
    values, places = map(
        TracedArray.of, graph.algorithm(f"top_k {_by([array], descending=True)}", inputs, outputs)
    )
    return values, places


@implements(np.searchsorted)
def _searchsorted(a: Any, v: Any, side: str = "left", sorter: Any = None) -> TracedArray:
    table, needles = to_array(a) if sorter is None else to_array(a)[sorter], to_array(v)
    if side not in ("left", "right") or table.ndim != 1:
        raise ValueError("searchsorted needs a 1-d array, and 'left' or 'right' as the side")
    dtype = np.result_type(table.dtype, needles.dtype)
    table, flat = cast(table, dtype), dense(ravel(cast(needles, dtype)))
    op = f"search {'upper' * (side == 'right')} {_by([table])} {clause('within', [dense(table)])}"
    (places,) = current().algorithm(op, [flat], [(flat.shape, INT64)])
    return unravel(TracedArray.of(places), needles.sizes)


def _scatter(values: TracedArray, places: TracedArray) -> TracedArray:
    """`places` is a permutation."""
    graph = current()
    b, inputs, empty = (
        graph.b,
        [dense(values), dense(places)],
        graph.empty(values.sizes, values.dtype),
    )
    names, result = [b.name() for _ in range(3)], empty._replace(name=b.name())
    value, place = (Number(b, name, x.dtype) for name, x in zip(names[1:], inputs, strict=True))
    header = declared(names, ["index", value.type, place.type])
    with b.region(
        f"cccl.transform {clause('ins', inputs)} {clause('outs', [empty])} store ({header})",
        [result.name],
    ):
        b.emit(f"cccl.write {value.name}[{place.to_index()}] : {value.type}")
    return TracedArray.of(result)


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
    before = items[index - 1]
    is_first = items != before
    if equal_nan and kind_of(items.dtype) in "fc":
        is_first = is_first & ~np.isnan(before)
    is_first = is_first | (index == 0)
    values, firsts, starts = compress(is_first, [items, order, index])
    results: list[Any] = [values, *[firsts] * bool(return_index)]
    if return_inverse:
        results.append(unravel(_scatter(np.cumsum(is_first) - 1, order), array.sizes))
    if return_counts:
        following, count = positions(starts.sizes, 0) + 1, starts.shape[0]
        results.append(where(following < count, starts[following - count], items.shape[0]) - starts)
    return tuple(results) if len(results) > 1 else values


def _add_to_bins(bins: TracedArray, weights: Any, count: Size) -> TracedArray:
    """An index that is no bin's is ignored."""
    graph = current()
    indices, amounts = broadcast([bins, np.intp(1) if weights is None else weights])
    zero = Number.constant(graph.b, 0, amounts.dtype)
    using = graph.combiner(
        [amounts.dtype], lambda a, b: [apply_ufunc(graph.context, np.add, [*a, *b])]
    )
    op, inputs = (
        f"reduce_by_index init({zero.name} : {zero.type})",
        [dense(indices), dense(amounts)],
    )
    return TracedArray.of(graph.algorithm(op, inputs, [((count,), amounts.dtype)], using)[0])


@implements(np.bincount)
def _bincount(x: Any, /, weights: Any = None, minlength: Any = 0) -> TracedArray:
    graph, array = current(), to_array(x)
    if not np.can_cast(array.dtype, INT64):
        raise TypeError(f"bincount cannot safely cast {array.dtype} to int64")
    if array.ndim != 1:
        raise ValueError("bincount needs an array with one dimension")
    if weights is not None:
        weights = cast(to_array(weights), FLOAT64)
        graph.require(
            operator.eq,
            [weights.sizes[0], array.sizes[0]],
            ValueError,
            "the weights have another length",
        )
    bins = cast(array, INT64)
    lowest, highest = np.min(bins, initial=0), np.max(bins, initial=-1)
    for number in minlength, lowest:
        graph.require(
            operator.ge, [to_size(number), 0], ValueError, "bincount takes no negative number"
        )
    return _add_to_bins(bins, weights, to_size(np.maximum(highest + 1, minlength)))


def _require(condition: Any, message: str) -> None:
    """This waits for the device, unless the host knows the answer."""
    holds = to_size(cast(condition, INT64)) if isinstance(condition, TracedArray) else condition
    current().require(operator.ne, [holds, 0], ValueError, message)


def _even_edges(items: TracedArray, bins: Any, range_: Any) -> TracedArray:
    _require(bins > 0, "bins must be positive")
    if range_ is None:
        wide = cast(items, np.result_type(items.dtype, 1.0))
        is_empty = to_array(items.shape[0]) == 0
        range_ = (
            where(is_empty, 0, np.min(wide, initial=np.inf)),
            where(is_empty, 1, np.max(wide, initial=-np.inf)),
        )
    first, last = range_
    _require(
        np.isfinite(first) & np.isfinite(last) & (first <= last),
        "the range must be finite, and in order",
    )
    first, last = to_array(first), to_array(last)
    dtype = np.result_type(result_type(first, last, items), 1.0)
    if first.dtype.kind in "iu" or not isinstance(first.source, Tensor):
        first, last = (cast(x, np.result_type(x.dtype, 1.0)) for x in (first, last))
    margin = cast(where(first == last, 0.5, 0), first.dtype)
    return linspace(first - margin, last + margin, bins + 1, dtype=dtype)  # type: ignore[no-any-return]


@implements(np.histogram)
def _histogram(
    a: Any, bins: Any = 10, range: Any = None, density: Any = None, weights: Any = None
) -> tuple[Any, Any]:
    if isinstance(bins, str):
        raise refuse(f"choosing bins by {bins!r}")
    items = ravel(a)
    items = cast(items, np.dtype(np.uint8)) if items.dtype == BOOL else items
    if (edges := to_array(bins)).ndim:
        _require(np.all(edges[:-1] <= edges[1:]), "bins must not decrease")
    else:
        edges = _even_edges(items, bins, range)
    count = edges[1:].sizes[0]
    # The last bin holds its upper edge too.
    places = where(items == edges[-1], show_size(count), _searchsorted(edges, items, "right")) - 1
    counts = _add_to_bins(places, None if weights is None else ravel(weights), count)
    if density:
        return counts / cast(np.diff(edges), FLOAT64) / counts.sum(), edges  # type: ignore[arg-type]
    return counts, edges
