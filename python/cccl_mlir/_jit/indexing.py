"""Slices, gathers and masks."""

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np

from .._ir.number import Number
from .._ir.types import BOOL, INT64
from .._operators.items import to_number
from .._operators.routines import slice_positions
from .._operators.values import Value
from .array import TracedArray, implements, refuse
from .elementwise import where
from .graph import Size, Tensor, current
from .maps import broadcast, cast, dense, drop_axes, generate, positions, stretch, to_array, to_size
from .scalar import Scalar, on_host
from .shapes import expand_dims, ravel, to_axis


def _is_within(index: Any, size: Any) -> Any:
    return -size <= index < size


def _from_end(index: Any, size: Any) -> Any:
    return index + size if index < 0 else index


def _has_source(count: Any, size: Any) -> Any:
    return size > 0 or count == 0


def gather(array: TracedArray, indices: Sequence[TracedArray]) -> TracedArray:
    """`indices` has an array for each dimension, all of one shape."""
    graph, tensor, shape = current(), dense(array), indices[0].sizes
    count = graph.product(shape)
    for size in array.sizes:
        graph.require(_has_source, [count, size], IndexError, "cannot index an axis of size 0")

    def element(_: Any, *values: Value) -> Value:
        places = []
        for value, size in zip(values, map(graph.number, array.sizes), strict=True):
            index = to_number(graph.b, value, INT64)
            index = index.unless(index < 0, index + size)
            places.append(index if graph.is_checked else index.op("arith.minui", size - 1))
        return graph.extract(tensor, places)

    return generate(shape, indices, element)  # type: ignore[no-any-return]


def _slice(array: TracedArray, dimension: int, key: slice) -> TracedArray:
    graph = current()
    start, stop, step = (None if x is None else to_size(x) for x in (key.start, key.stop, key.step))
    if isinstance(step, Number):
        raise refuse("a step that depends on the data")
    if (step := 1 if step is None else step) == 0:
        raise ValueError("slice step cannot be zero")
    if start is None and stop is None and type(step) is int and step == 1:
        return array
    first, length = graph.calculate(slice_positions, array.sizes[dimension], start, stop, step)
    sizes = (*array.sizes[:dimension], length, *array.sizes[dimension + 1 :])
    tensor, axis = array.source, array.axes[dimension]
    if axis is None or not isinstance(tensor, Tensor):
        return TracedArray(tensor, array.dtype, sizes, array.axes)
    if on_host(operator.gt, step, 0):
        ranges = [
            (first, length, step) if j == axis else (0, n, 1) for j, n in enumerate(tensor.shape)
        ]
        return TracedArray(graph.slice(tensor, ranges), array.dtype, sizes, array.axes)

    # The slices of a tensor cannot step backwards.
    def element(indices: list[Number]) -> Value:
        indices[dimension] = graph.number(first) + indices[dimension].to(INT64) * graph.number(step)
        return graph.extract(
            tensor, [indices[array.axes.index(j)] for j in range(len(tensor.shape))]
        )

    return generate(sizes, [], element)  # type: ignore[no-any-return]


def compress(mask: TracedArray, arrays: Sequence[TracedArray]) -> list[TracedArray]:
    """The elements where `mask` holds, in row-major order. All have its shape."""
    *inputs, flags = (dense(ravel(np.copy(x))) for x in (*arrays, cast(mask, BOOL)))
    outputs = [(flags.shape, x.dtype) for x in inputs]
    return list(
        map(TracedArray.of, current().algorithm("select", [*inputs, flags], outputs, counts=True))
    )


@implements(np.nonzero)
def nonzero(a: Any) -> tuple[TracedArray, ...]:
    mask = to_array(a)
    if not mask.ndim:
        raise ValueError("nonzero needs an array with at least one dimension")
    return tuple(compress(mask, [positions(mask.sizes, axis) for axis in range(mask.ndim)]))


implements(np.flatnonzero)(lambda a: nonzero(ravel(a))[0])


def _check_mask(mask: TracedArray, sizes: Sequence[Size]) -> None:
    for found, size in zip(mask.sizes, sizes, strict=False):
        if found is not size:
            current().require(
                operator.eq, [found, size], IndexError, "the boolean index does not match the array"
            )


def _to_index(part: Any) -> Any:
    """None, an ellipsis, a slice, a Size, or an array of integers or bools."""
    if part is None or part is ... or isinstance(part, slice):
        return part
    array = to_array(np.array(part, np.intp) if isinstance(part, list) and not part else part)
    if array.dtype.kind not in "biu":
        raise IndexError(f"an index must be an integer, a slice or a mask, but is of {array.dtype}")
    if array.dtype == BOOL and not array.ndim:
        raise refuse("a single bool as an index")
    is_known = isinstance(part, int | np.integer | Scalar) or (
        not array.ndim and isinstance(array.source, Number)
    )
    return to_size(part) if is_known else array


def _dimensions_taken(part: Any) -> int:
    if isinstance(part, TracedArray) and part.dtype == BOOL:
        return part.ndim
    return int(part is not None and part is not ...)


def _with_arrays(array: TracedArray, indices: dict[int, TracedArray], place: int) -> TracedArray:
    """The dimensions that the indices broadcast to take the place of those that they index."""
    arrays = dict(zip(indices, broadcast(list(indices.values())), strict=True))
    common = next(iter(arrays.values())).sizes
    others = [i for i in range(array.ndim) if i not in indices]
    sizes = [array.sizes[i] for i in others]
    shape = (*sizes[:place], *common, *sizes[place:])
    after = (None,) * (len(others) - place)
    full = {
        i: TracedArray(x.source, x.dtype, shape, (None,) * place + x.axes + after)
        for i, x in arrays.items()
    }
    full |= {i: positions(shape, n + len(common) * (n >= place)) for n, i in enumerate(others)}
    return gather(array, [full[i] for i in range(array.ndim)])


@implements("__getitem__")
def _get_item(array: TracedArray, key: Any) -> TracedArray:
    parts = [_to_index(part) for part in (key if isinstance(key, tuple) else [key])]
    spare = array.ndim - sum(map(_dimensions_taken, parts))
    if spare < 0 or sum(part is ... for part in parts) > 1:
        raise IndexError(f"too many indices for an array of {array.ndim} dimensions")
    if (
        len(parts) == 1
        and isinstance(mask := parts[0], TracedArray)
        and mask.dtype == BOOL
        and not spare
    ):
        _check_mask(mask, array.sizes)
        return compress(mask, [array])[0]

    # Beside an array, an integer counts as one, which decides where their dimensions go.
    has_arrays = any(isinstance(part, TracedArray) for part in parts)
    advanced = [
        i for i, x in enumerate(parts) if not (x is None or x is ... or isinstance(x, slice))
    ]
    view = TracedArray(array.source, array.dtype, array.sizes, array.axes)
    dimension, place = 0, 0
    indices: dict[int, TracedArray] = {}
    for i, part in enumerate(parts):
        if has_arrays and i == advanced[0] and advanced[-1] - i == len(advanced) - 1:
            place = dimension
        if part is None:
            view = expand_dims(view, dimension)
        elif isinstance(part, slice):
            view = _slice(view, dimension, part)
        elif isinstance(part, TracedArray):
            if part.dtype == BOOL:
                _check_mask(part, view.sizes[dimension:])
            indices.update(enumerate(nonzero(part) if part.dtype == BOOL else [part], dimension))
        elif part is not ...:
            size = view.sizes[dimension]
            current().require(_is_within, [part, size], IndexError, "an index is out of bounds")
            view = drop_axes(view, {dimension: current().calculate(_from_end, part, size)})
            continue
        dimension += spare if part is ... else max(_dimensions_taken(part), 1)
    if has_arrays:
        return _with_arrays(view, indices, place)
    return array.share(view) if view.ndim else view


@implements("__setitem__")
def _set_item(array: TracedArray, key: Any, value: Any) -> None:
    new = cast(to_array(value), array.dtype)
    if key is ... or (isinstance(key, slice) and key == slice(None)):
        array.become(stretch(new, array.sizes))
    elif (
        isinstance(key, TracedArray)
        and key.dtype == BOOL
        and key.ndim == array.ndim
        and not new.ndim
    ):
        _check_mask(key, array.sizes)
        array.become(where(key, new, array))
    else:
        raise refuse("assigning to part of an array, other than one value where a mask holds,")


@implements(np.take)
def _take(a: Any, indices: Any, axis: Any = None) -> Any:
    array = ravel(a) if axis is None else to_array(a)
    wanted = to_array(indices)
    if wanted.dtype.kind not in "biu":
        raise TypeError(f"indices must be integers, but are {wanted.dtype}")
    return array[*[slice(None)] * to_axis(axis or 0, array.ndim), cast(wanted, INT64)]


@implements(np.take_along_axis)
def _take_along_axis(arr: Any, indices: Any, axis: Any = -1) -> TracedArray:
    array, wanted = ravel(arr) if axis is None else to_array(arr), to_array(indices)
    if wanted.dtype.kind not in "iu":
        raise IndexError("indices must be integers")
    if wanted.ndim != array.ndim:
        raise ValueError("indices and arr must have the same number of dimensions")
    along = to_axis(axis or 0, array.ndim)
    others = [
        expand_dims(positions((size,), 0), [j for j in range(array.ndim) if j != i])
        for i, size in enumerate(array.sizes)
    ]
    return gather(array, broadcast([wanted if i == along else x for i, x in enumerate(others)]))
