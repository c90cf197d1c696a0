"""Functions that tell or rearrange the shape."""

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple

from .._ir.builder import commas
from .array import READ_ONLY, TracedArray, show_size
from .graph import Shape, Size, Tensor, current, is_one
from .maps import (
    cast,
    dense,
    drop_axes,
    list_sizes,
    stretch,
    to_array,
    to_shape,
    to_size,
    to_strong,
)
from .registry import implements, refuse
from .scalar import Scalar


def to_axis(axis: Any, rank: int) -> int:
    return normalize_axis_index(operator.index(axis), rank)


def to_axes(axis: Any, rank: int) -> tuple[int, ...]:
    if axis is None:
        return tuple(range(rank))
    given = axis if isinstance(axis, list | tuple) else [axis]
    return normalize_axis_tuple(tuple(map(operator.index, given)), rank)


implements(np.ndim)(lambda a: to_array(a).ndim)
implements(np.shape)(lambda a: to_array(a).shape)
implements(np.size)(lambda a: to_array(a).size)


@implements(np.transpose)
def transpose(a: Any, axes: Any = None) -> TracedArray:
    array = to_array(a)
    order = to_axes(axes, array.ndim)[:: -1 if axes is None else 1]
    if len(order) != array.ndim:
        raise ValueError("axes don't match array")

    def derive(x: TracedArray) -> TracedArray:
        sizes = tuple(x.sizes[i] for i in order)
        return TracedArray(x.source, x.dtype, sizes, [x.axes[i] for i in order])

    return array.make_view(derive)


@implements(np.moveaxis)
def moveaxis(a: Any, source: Any, destination: Any) -> TracedArray:
    array = to_array(a)
    sources, places = (to_axes(x, array.ndim) for x in (source, destination))
    order = [i for i in range(array.ndim) if i not in sources]
    for place, axis in sorted(zip(places, sources, strict=True)):
        order.insert(place, axis)
    return transpose(array, order)


@implements(np.swapaxes)
def _swapaxes(a: Any, axis1: Any, axis2: Any) -> TracedArray:
    array = to_array(a)
    i, j = (to_axis(axis, array.ndim) for axis in (axis1, axis2))
    return transpose(array, [j if k == i else i if k == j else k for k in range(array.ndim)])


@implements(np.expand_dims)
def expand_dims(a: Any, axis: Any) -> TracedArray:
    array = to_strong(a)
    rank = array.ndim + (len(axis) if isinstance(axis, list | tuple) else 1)
    places = sorted(to_axes(axis, rank))

    def derive(x: TracedArray) -> TracedArray:
        sizes, axes = list(x.sizes), list(x.axes)
        for place in places:
            sizes.insert(place, 1)
            axes.insert(place, None)
        return TracedArray(x.source, x.dtype, tuple(sizes), axes)

    return array.make_view(derive)


@implements(np.squeeze)
def _squeeze(a: Any, axis: Any = None) -> TracedArray:
    array = to_array(a)
    axes = [i for i in to_axes(axis, array.ndim) if axis is not None or array.shape[i] == 1]
    for i in axes:
        current().require(
            operator.eq,
            [array.sizes[i], 1],
            ValueError,
            "cannot squeeze an axis whose size is not 1",
        )
    return array.make_view(lambda x: drop_axes(x, dict.fromkeys(axes, 0)))


@implements(np.broadcast_to)
def _broadcast_to(array: Any, shape: Any) -> TracedArray:
    sizes = to_shape(shape)
    return to_strong(array).make_view(lambda x: stretch(x, sizes), refusal=READ_ONLY)


def _groups(rank: int) -> str:
    return f"[[{commas(map(str, range(rank)))}]]"


def ravel(a: Any) -> TracedArray:
    """As a copy."""
    array, graph = to_strong(a).snapshot(), current()
    if array.ndim < 2:
        return array if array.ndim else expand_dims(array, 0)
    tensor = dense(array)
    flat = tensor._replace(shape=(graph.product(array.sizes),))
    types = f"{tensor.type} into {flat.type}"
    op = f"tensor.collapse_shape {tensor.name} {_groups(array.ndim)} : {types}"
    return TracedArray.of(flat._replace(name=graph.b.value(op)))


def _is_by_columns(order: Any) -> bool:
    if order in ("A", "K"):
        raise refuse(f"the order {order!r}, which depends on an array's strides,")
    if order not in ("C", "F", None):
        raise ValueError(f"order: expected 'C' or 'F', found {order!r}")
    return bool(order == "F")


@implements(np.ravel)
def _ravel(a: Any, order: Any = "C") -> TracedArray:
    array = to_array(a)
    if array.ndim > 1 and _is_by_columns(order):
        array = transpose(array)
    return array.make_view(ravel, may_copy=array.ndim > 1 or array.derive is not None)


def unravel(flat: TracedArray, shape: Shape) -> TracedArray:
    """The sizes are known to hold exactly the elements."""
    graph, sizes = current(), tuple(size for size in shape if not is_one(size))
    if not sizes:
        array = drop_axes(flat, {0: 0})
    elif len(sizes) == 1:
        array = TracedArray.of(dense(flat)._replace(shape=sizes))
    else:
        tensor = dense(flat)
        made = tensor._replace(shape=sizes)
        op = f"tensor.expand_shape {tensor.name} {_groups(len(sizes))} output_shape"
        name = graph.b.value(
            f"{op} [{commas(map(graph.index, sizes))}] : {tensor.type} into {made.type}"
        )
        array = TracedArray.of(made._replace(name=name))
    axes = iter(array.axes)
    return TracedArray(
        array.source, flat.dtype, shape, [None if is_one(x) else next(axes) for x in shape]
    )


def _quotient(total: Any, known: Any) -> Any:
    return total // known if known else -1


def _resolve(size: Any, total: Any, product: Any) -> Any:
    """`product` is that of all the sizes, of which one may be -1."""
    return total // -product if size == -1 and product < 0 else size


@implements(np.reshape)
def _reshape(a: Any, /, shape: Any, order: Any = "C") -> TracedArray:
    array, graph, given = to_array(a), current(), list_sizes(shape)
    if _is_by_columns(order):
        return transpose(_reshape(transpose(array), given[::-1]))
    if isinstance(shape, TracedArray) and shape.ndim:
        asked = list(map(to_size, given))
        totals = graph.product(array.sizes), graph.product(asked)
        given = [show_size(graph.calculate(_resolve, size, *totals)) for size in asked]
    unknown = [
        i for i, x in enumerate(given) if isinstance(x, int | np.integer | Scalar) and x == -1
    ]
    if len(unknown) > 1:
        raise ValueError("can only specify one unknown dimension")
    sizes: list[Size] = list(to_shape([x for i, x in enumerate(given) if i not in unknown]))
    total, message = graph.product(array.sizes), "cannot reshape the array: the sizes differ"
    if unknown:
        sizes.insert(unknown[0], graph.calculate(_quotient, total, graph.product(sizes)))
        graph.require(operator.ge, [sizes[unknown[0]], 0], ValueError, message)
    graph.require(operator.eq, [total, graph.product(sizes)], ValueError, message)
    return array.make_view(lambda x: unravel(ravel(x), tuple(sizes)), may_copy=array.ndim > 1)


@implements(np.concatenate)
def concatenate(
    arrays: Sequence[Any], /, axis: Any = 0, *, dtype: Any = None, casting: Any = "same_kind"
) -> TracedArray:
    graph = current()
    parts = [ravel(x) if axis is None else to_array(x) for x in arrays]
    if not parts or not parts[0].ndim or len({part.ndim for part in parts}) > 1:
        raise ValueError("concatenate needs arrays with the same number of dimensions, and not 0")
    along, sizes = to_axis(axis or 0, parts[0].ndim), list(parts[0].sizes)
    for part in parts[1:]:
        for i, size in enumerate(part.sizes):
            if i == along:
                sizes[i] = graph.calculate(operator.add, sizes[i], size)
            elif size is not sizes[i]:
                graph.require(
                    operator.eq, [size, sizes[i]], ValueError, f"the arrays differ in dimension {i}"
                )
    common = np.result_type(*(part.dtype for part in parts)) if dtype is None else np.dtype(dtype)
    for part in parts:
        if not np.can_cast(part.dtype, common, casting):
            raise TypeError(f"{part.dtype} cannot be cast to {common} as {casting!r}")
    tensors = [dense(cast(part, common)) for part in parts]
    names, types = commas(x.name for x in tensors), commas(x.type for x in tensors)
    name = graph.b.value(f"tensor.concat dim({along}) {names} : ({types}) -> {tensors[0].type}")
    return TracedArray.of(Tensor(name, common, tuple(sizes)))


@implements(np.stack)
def _stack(
    arrays: Sequence[Any], axis: Any = 0, *, dtype: Any = None, casting: Any = "same_kind"
) -> TracedArray:
    parts = [expand_dims(np.copy(to_array(x)), axis) for x in arrays]
    return concatenate(parts, axis, dtype=dtype, casting=casting)


@implements(np.flip)
def _flip(m: Any, axis: Any = None) -> Any:
    array = to_array(m)
    axes = to_axes(axis, array.ndim)
    return array[tuple(slice(None, None, -1 if i in axes else 1) for i in range(array.ndim))]


@implements(np.diff)
def _diff(a: Any, n: Any = 1, axis: Any = -1, prepend: Any = None, append: Any = None) -> Any:
    array = to_array(a)
    if not array.ndim or n < 0:
        raise ValueError(
            "diff needs an array with at least one dimension, and an order of 0 or more"
        )
    along = to_axis(axis, array.ndim)
    edge = tuple(1 if i == along else size for i, size in enumerate(array.sizes))
    parts = [to_array(x) for x in (prepend, array, append) if x is not None]
    if len(parts) > 1 and n:
        array = concatenate([x if x.ndim else stretch(x, edge) for x in parts], along)
    before = (slice(None),) * along
    for _ in range(n):
        later, earlier = array[*before, 1:], array[*before, :-1]
        array = later != earlier if array.dtype == np.bool_ else later - earlier
    return array
