"""Reductions and scans."""

import functools
import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .._dispatch import StandIn, fixed
from .._ir.builder import clause, typed
from .._ir.types import BOOL, FLOAT32, FLOAT64, INT64, DType, is_number, kind_of, spell
from .._operators.arithmetic import apply_ufunc
from .._operators.capture import capture
from .._operators.items import pack, to_number
from .._operators.sequences import items_of
from .._operators.values import Group, Value
from .._ufuncs.folds import keeping_kind
from .._ufuncs.signatures import adapts
from .array import TracedArray, show_size
from .graph import Tensor, current
from .indexing import check_indices, gather, to_indices
from .maps import (
    below,
    cast,
    dense,
    destined_for,
    positions,
    require_exact,
    require_storable,
    result_type,
    to_array,
    to_mask,
)
from .registry import implements, refuse
from .shapes import expand_dims, moveaxis, ravel, to_axes, to_axis, unravel

Combine = Callable[[Sequence[Value], Sequence[Value]], Sequence[Value]]

# The default of `initial`. None means no initial value at all.
_IDENTITY = object()

_ASSOCIATIVE = {
    np.add, np.multiply, np.minimum, np.maximum, np.fmin, np.fmax, np.logical_and, np.logical_or,
    np.logical_xor, np.bitwise_and, np.bitwise_or, np.bitwise_xor, np.gcd, np.lcm, np.hypot,
    np.logaddexp, np.logaddexp2,
}  # fmt: skip


def combine_with(op: Any, is_tuple: bool = False) -> Combine:
    """`op` is the user's."""
    graph = current()
    slot = op.slot if isinstance(op, StandIn) and op.slot else graph.recording.read(None, fixed(op))

    def combine(*sides: Sequence[Value]) -> Sequence[Value]:
        callee = capture(graph.trace, slot)
        result = graph.context.call(callee, [Group(tuple(x)) if is_tuple else x[0] for x in sides])
        parts = items_of(graph.context, result) if is_tuple else [result]
        if len(parts) != len(sides[0]):
            raise TypeError(f"op must return {len(sides[0])} values, but returns {len(parts)}")
        return list(map(keeping_kind, parts, sides[0]))

    return combine


def widen_for(items: TracedArray, initial: Any) -> TracedArray:
    """In a dtype that holds the initial value too."""
    start = to_array(initial)
    if is_number(items.dtype) and not adapts(start.dtype, items.dtype):
        return cast(items, result_type(items, start))
    require_exact(initial, items.dtype)
    return items


def _along(axes: Sequence[int], rank: int) -> str:
    return "" if len(axes) == rank else f"along {sorted(axes)}"


def _init(values: Sequence[Any], dtypes: Sequence[DType]) -> str:
    """Each value is a number or a 0-d array."""
    b, names, types = current().b, [], []
    for value, dtype in zip(map(to_array, values), dtypes, strict=True):
        if value.ndim:
            raise ValueError("an initial value must be a scalar")
        if isinstance(value.source, Tensor):
            tensor = dense(cast(value, dtype))
            names.append(tensor.name)
            types.append(tensor.type)
        else:
            names.append(pack(b, value.source, dtype))
            types.append(spell(dtype))
    return f"init({typed(names, types)})"


def reduce(
    arrays: Sequence[TracedArray],
    combine: Combine,
    axis: Any,
    initial: Sequence[Any] | None,
    keepdims: bool = False,
) -> list[TracedArray]:
    """The arrays have one shape."""
    graph, sizes = current(), arrays[0].sizes
    axes, dtypes = to_axes(axis, len(sizes)), [array.dtype for array in arrays]
    if not axes:
        return reduce([expand_dims(np.copy(x), 0) for x in arrays], combine, 0, initial)
    if initial is None:
        count = graph.product([sizes[i] for i in axes])
        graph.require(
            operator.gt, [count, 0], ValueError, "a reduction of no items has no identity"
        )
    op = f"reduce {_along(axes, len(sizes))} {'' if initial is None else _init(initial, dtypes)}"
    shape = tuple(size for i, size in enumerate(sizes) if i not in axes)
    outputs = [(shape, dtype) for dtype in dtypes]
    tensors = graph.algorithm(
        op, list(map(dense, arrays)), outputs, graph.combiner(dtypes, combine)
    )
    return [np.copy(expand_dims(x, axes)) if keepdims else x for x in map(TracedArray.of, tensors)]  # type: ignore[misc]


def scan(
    arrays: Sequence[TracedArray], combine: Combine, axis: Any, *, reverse: bool = False
) -> list[TracedArray]:
    graph, sizes = current(), arrays[0].sizes
    op = f"scan {_along([to_axis(axis, len(sizes))], len(sizes))}" + " reverse" * reverse
    using = graph.combiner([array.dtype for array in arrays], combine)
    outputs = [(sizes, array.dtype) for array in arrays]
    return list(map(TracedArray.of, graph.algorithm(op, list(map(dense, arrays)), outputs, using)))


def _prepare(ufunc: np.ufunc, a: Any, dtype: Any) -> tuple[TracedArray, Combine, DType]:
    """The items as they are combined, the operator, and the result's dtype."""
    if ufunc not in _ASSOCIATIVE:
        raise refuse(f"combining items with numpy.{ufunc.__name__}, which is not associative,")
    array = to_array(a)
    result: DType = ufunc.reduce(np.zeros(1, array.dtype), dtype=dtype, keepdims=True).dtype
    items = cast(array, result)
    if kind_of(result) == "f" and result.itemsize == 2:
        items = cast(items, FLOAT32)
    return items, lambda x, y: [apply_ufunc(current().context, ufunc, [*x, *y])], result


@implements("reduce")
def _reduce(
    ufunc: np.ufunc,
    array: Any,
    axis: Any = 0,
    dtype: Any = None,
    *,
    keepdims: Any = False,
    initial: Any = _IDENTITY,
    where: Any = True,
) -> TracedArray:
    items, combine, result = _prepare(ufunc, array, dtype)
    if initial is _IDENTITY:
        initial = ufunc.identity
    else:
        require_storable(initial := destined_for(initial, result), result)
    # NumPy lets a 0-d array be reduced along its first or last axis.
    axis = None if not items.ndim and not isinstance(axis, tuple) and axis in (0, -1) else axis
    if where is not True:
        if initial is None:
            raise ValueError(f"{ufunc.__name__} has no identity, so `where` needs `initial`")
        neutral = cast(to_array(initial if ufunc.identity is None else ufunc.identity), items.dtype)
        items = np.where(to_mask(where, items.sizes), items, neutral)  # type: ignore[assignment]
    total = reduce([items], combine, axis, None if initial is None else [initial], bool(keepdims))
    return cast(total[0], result)


@implements("accumulate")
def _accumulate(ufunc: np.ufunc, array: Any, axis: Any = 0, dtype: Any = None) -> TracedArray:
    items, combine, result = _prepare(ufunc, array, dtype)
    return cast(scan([items], combine, axis)[0], result)


@implements("reduceat")
def _reduceat(ufunc: np.ufunc, array: Any, indices: Any, axis: Any = 0, dtype: Any = None) -> Any:
    graph = current()
    items, combine, result = _prepare(ufunc, array, dtype)
    if isinstance(indices, TracedArray) and not np.can_cast(indices.dtype, INT64):
        raise TypeError(f"indices: expected integers that int64 holds, found {indices.dtype}")
    given = cast(to_indices(indices), INT64)
    if given.ndim != 1:
        raise ValueError("indices must have one dimension")
    # Each line along the axis gets segments of its own in the flattened array.
    items = moveaxis(items, axis, -1)
    length, index = items.shape[-1], positions(given.sizes, 0)
    check_indices(given, items.sizes[-1], to_axis(axis, items.ndim), from_end=False)
    starts = given.clip(0, length - 1)
    following = np.where(index + 1 < starts.shape[0], gather(starts, [index + 1]), length)
    lines = positions((graph.product(items.sizes[:-1]),), 0)[:, None] * length
    bounds = [dense(ravel(lines + x)) for x in (starts, np.maximum(following, starts + 1))]
    using = graph.combiner([items.dtype], combine)
    (totals,) = graph.algorithm(
        f"reduce {clause('segments', bounds)}",
        [dense(ravel(items))],
        [(bounds[0].shape, items.dtype)],
        using,
    )
    shaped = unravel(TracedArray.of(totals), (*items.sizes[:-1], *starts.sizes))
    return cast(moveaxis(shaped, -1, axis), result)


def _reduction(ufunc: np.ufunc, *functions: Any) -> None:
    def with_dtype(
        a: Any,
        axis: Any = None,
        dtype: Any = None,
        *,
        keepdims: Any = False,
        initial: Any = _IDENTITY,
        where: Any = True,
    ) -> Any:
        return _reduce(ufunc, a, axis, dtype, keepdims=keepdims, initial=initial, where=where)

    def without(
        a: Any,
        axis: Any = None,
        *,
        keepdims: Any = False,
        initial: Any = _IDENTITY,
        where: Any = True,
    ) -> Any:
        return _reduce(ufunc, a, axis, keepdims=keepdims, initial=initial, where=where)

    implements(*functions)(with_dtype if ufunc in (np.add, np.multiply) else without)


_reduction(np.add, np.sum)
_reduction(np.multiply, np.prod)
_reduction(np.minimum, np.min, np.amin)
_reduction(np.maximum, np.max, np.amax)
_reduction(np.logical_or, np.any)
_reduction(np.logical_and, np.all)


def _cumulative(ufunc: np.ufunc, a: Any, axis: Any = None, dtype: Any = None) -> Any:
    is_flat = axis is None or not to_array(a).ndim
    return _accumulate(ufunc, ravel(a) if is_flat else a, axis or 0, dtype)


implements(np.cumsum)(functools.partial(_cumulative, np.add))
implements(np.cumprod)(functools.partial(_cumulative, np.multiply))


@implements(np.count_nonzero)
def _count_nonzero(a: Any, axis: Any = None, *, keepdims: Any = False) -> Any:
    return _reduce(np.add, cast(to_array(a), BOOL), axis, keepdims=keepdims)


def _average(
    array: TracedArray, axis: Any, dtype: Any, keepdims: Any, where: Any, ddof: Any = 0
) -> TracedArray:
    """With no dtype, that in which NumPy sums."""
    if dtype is None:
        dtype = (
            FLOAT64
            if array.dtype.kind in "biu"
            else FLOAT32
            if array.dtype.itemsize == 2
            else array.dtype
        )
    if where is True:
        count = show_size(current().product([array.sizes[i] for i in to_axes(axis, array.ndim)]))
    else:
        count = _count_nonzero(to_mask(where, array.sizes), axis, keepdims=keepdims)
    total = _reduce(np.add, array, axis, dtype, keepdims=keepdims, where=where)
    # A float16 cannot hold the count.
    wide = np.promote_types(total.real.dtype, FLOAT32) if kind_of(total.dtype) in "fc" else INT64
    divisor = cast(np.maximum(to_array(count) - ddof, 0), wide)
    return cast(total / divisor, total.dtype)


@implements(np.mean)
def _mean(
    a: Any, axis: Any = None, dtype: Any = None, *, keepdims: Any = False, where: Any = True
) -> TracedArray:
    array = to_array(a)
    result = np.mean(np.zeros(1, array.dtype), dtype=dtype).dtype
    return cast(_average(array, axis, dtype, keepdims, where), result)


@implements(np.var)
def _var(
    a: Any,
    axis: Any = None,
    dtype: Any = None,
    *,
    ddof: Any = 0,
    keepdims: Any = False,
    where: Any = True,
) -> TracedArray:
    array = to_array(a)
    result = np.var(np.zeros(1, array.dtype), dtype=dtype).dtype
    deviations = array - _average(array, axis, dtype, keepdims=True, where=where)
    squares = (deviations * deviations.conj()).real
    return cast(_average(squares, axis, dtype, keepdims, where, ddof), result)


@implements(np.std)
def _std(
    a: Any,
    axis: Any = None,
    dtype: Any = None,
    *,
    ddof: Any = 0,
    keepdims: Any = False,
    where: Any = True,
) -> Any:
    variance = _var(a, axis, dtype, ddof=ddof, keepdims=keepdims, where=where)
    return cast(np.sqrt(variance), variance.dtype)  # type: ignore[arg-type]


def _arg_extreme(beats: np.ufunc, a: Any, axis: Any = None, *, keepdims: Any = False) -> Any:
    graph, whole = current(), to_array(a)
    array = ravel(whole) if axis is None or not whole.ndim else whole
    along = to_axis(axis or 0, array.ndim)

    def combine(earlier: Sequence[Value], later: Sequence[Value]) -> Sequence[Value]:
        """The first NaN wins, or else the first of the best."""
        (a, i), (b, j) = ([to_number(graph.b, x) for x in side] for side in (earlier, later))
        is_better = to_number(graph.b, apply_ufunc(graph.context, beats, [b, a]))
        wins = a.equals(a) & (is_better | b.differs(b))
        return b.where(wins, a), j.where(wins, i)

    _, place = reduce([array, positions(array.sizes, along)], combine, along, None)
    below(place, array.sizes[along])
    return (
        np.copy(expand_dims(place, to_axes(axis, whole.ndim))) if keepdims and whole.ndim else place
    )


implements(np.argmin)(functools.partial(_arg_extreme, np.less))
implements(np.argmax)(functools.partial(_arg_extreme, np.greater))
