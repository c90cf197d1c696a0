"""Slices, gathers and masks."""

import operator
import weakref
from collections.abc import Sequence
from typing import Any

import numpy as np

from .._ir.number import Number
from .._ir.types import BOOL, INT64
from .._operators.items import to_number
from .._operators.routines import slice_positions
from .._operators.values import Value
from .array import PythonNumber, TracedArray, show_size
from .graph import Size, Tensor, current
from .limits import are_within
from .maps import (
    below,
    broadcast,
    cast,
    dense,
    drop_axes,
    elementwise,
    generate,
    positions,
    require_all,
    to_array,
    to_size,
    with_limits,
)
from .registry import implements, refuse
from .scalar import Scalar, on_host
from .shapes import expand_dims, ravel, to_axis

_UPDATING_A_FIELD = "updating a field of an array of records"


def _is_within(index: Any, size: Any) -> Any:
    return -size <= index < size


def _from_end(index: Any, size: Any) -> Any:
    return index + size if index < 0 else index


def _has_source(count: Any, size: Any) -> Any:
    return size > 0 or count == 0


def check_indices(indices: TracedArray, size: Size, axis: int, *, from_end: bool = True) -> None:
    if are_within(indices, size, from_end=from_end):
        return
    graph, message = current(), f"an index is out of bounds for axis {axis}"
    graph.require(_has_source, [graph.product(indices.sizes), size], IndexError, message)

    def is_within(value: Value) -> Value:
        index, length = to_number(graph.b, value, INT64), graph.number(size)
        return (index >= (-length if from_end else 0)) & (index < length)

    require_all(elementwise(is_within, indices), IndexError, message)


def gather(array: TracedArray, indices: Sequence[TracedArray]) -> TracedArray:
    """`indices` has an array for each dimension, all of one shape. They are clamped."""
    graph, tensor = current(), dense(array)

    def element(_: Any, *values: Value) -> Value:
        places = []
        for value, size in zip(values, map(graph.number, array.sizes), strict=True):
            index = to_number(graph.b, value, INT64)
            places.append(index.unless(index < 0, index + size).op("arith.minui", size - 1))
        return graph.extract(tensor, places)

    return with_limits(generate(indices[0].sizes, indices, element), tensor.limits)


def _slice(array: TracedArray, dimension: int, key: slice) -> TracedArray:
    graph = current()
    start, stop, step = key.start, key.stop, key.step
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

    is_distinct = tensor.is_distinct and array.ndim == 1
    return with_limits(generate(sizes, [], element), tensor.limits, is_distinct=is_distinct)


def compress(mask: TracedArray, arrays: Sequence[TracedArray]) -> list[TracedArray]:
    """The elements where `mask` holds, in row-major order. All have its shape."""
    graph = current()
    *inputs, flags = (dense(ravel(x)) for x in (*arrays, cast(mask, BOOL)))
    outputs = [(flags.shape, x.dtype) for x in inputs]
    results = graph.algorithm("select", [*inputs, flags], outputs, counts=True)
    # Every selection by one mask has the same length.
    shape = graph.counts.setdefault(flags.name, results[0].shape)
    return [
        with_limits(TracedArray.of(y._replace(shape=shape)), x.limits, is_distinct=x.is_distinct)
        for x, y in zip(inputs, results, strict=True)
    ]


@implements(np.nonzero)
def nonzero(a: Any) -> tuple[TracedArray, ...]:
    mask = to_array(a)
    if not mask.ndim:
        raise ValueError("nonzero needs an array with at least one dimension")
    return tuple(compress(mask, [positions(mask.sizes, axis) for axis in range(mask.ndim)]))


implements(np.flatnonzero)(lambda a: nonzero(ravel(a))[0])


def check_mask(mask: TracedArray, sizes: Sequence[Size]) -> None:
    for found, size in zip(mask.sizes, sizes, strict=False):
        if found is not size:
            current().require(
                operator.eq, [found, size], IndexError, "the boolean index does not match the array"
            )


def to_indices(value: Any) -> TracedArray:
    return to_array(np.array((), np.intp) if isinstance(value, list) and not value else value)


def _to_index(part: Any) -> Any:
    """None, an ellipsis, a slice, a Size, or an array of integers or bools."""
    if part is None or part is ...:
        return part
    if isinstance(part, slice):
        return slice(
            *(None if x is None else to_size(x) for x in (part.start, part.stop, part.step))
        )
    array = to_indices(part)
    if array.dtype.kind not in "biu":
        raise IndexError(f"an index must be an integer, a slice or a mask, but is of {array.dtype}")
    if array.dtype == BOOL and not array.ndim:
        raise refuse("a single bool as an index")
    return (
        to_size(part)
        if isinstance(part, int | np.integer | Scalar | PythonNumber)
        else array.snapshot()
    )


def parse_key(key: Any) -> list[Any]:
    return [_to_index(part) for part in (key if isinstance(key, tuple) else [key])]


def _dimensions_taken(part: Any) -> int:
    if isinstance(part, TracedArray) and part.dtype == BOOL:
        return part.ndim
    return int(part is not None and part is not ...)


def _with_arrays(array: TracedArray, indices: dict[int, TracedArray], place: int) -> TracedArray:
    """The dimensions that the indices broadcast to take the place of those that they index."""
    try:
        arrays = dict(zip(indices, broadcast(list(indices.values())), strict=True))
    except ValueError as error:
        raise IndexError(f"the indices' shapes do not match: {error}") from None
    for axis, index in arrays.items():
        check_indices(index, array.sizes[axis], axis)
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


def select(array: TracedArray, parts: Sequence[Any]) -> TracedArray:
    """A copy of `array[key]`, from the parts of the key."""
    spare = array.ndim - sum(map(_dimensions_taken, parts))
    if spare < 0 or sum(part is ... for part in parts) > 1:
        raise IndexError(f"too many indices for an array of {array.ndim} dimensions")
    if (
        len(parts) == 1
        and isinstance(mask := parts[0], TracedArray)
        and mask.dtype == BOOL
        and not spare
    ):
        check_mask(mask, array.sizes)
        return compress(mask, [array])[0]

    # Beside an array, an integer counts as one, which decides where their dimensions go.
    has_arrays = any(isinstance(part, TracedArray) for part in parts)
    advanced = [
        i for i, x in enumerate(parts) if not (x is None or x is ... or isinstance(x, slice))
    ]
    view = array.snapshot()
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
                check_mask(part, view.sizes[dimension:])
            indices.update(enumerate(nonzero(part) if part.dtype == BOOL else [part], dimension))
        elif part is not ...:
            size = view.sizes[dimension]
            current().require(_is_within, [part, size], IndexError, "an index is out of bounds")
            view = drop_axes(view, {dimension: current().calculate(_from_end, part, size)})
            continue
        dimension += spare if part is ... else max(_dimensions_taken(part), 1)
    return _with_arrays(view, indices, place) if has_arrays else view.snapshot()


def _field(array: TracedArray, name: str) -> TracedArray:
    b, names = current().b, array.dtype.names or ()
    if not names:
        raise IndexError(f"an array of {array.dtype} has no fields, such as {name!r}")
    if name not in names:
        raise ValueError(f"no field is named {name!r}; there are {', '.join(names)}")

    def read(record: Number) -> Number:
        op = f"cccl.get_field {record.name}[{names.index(name)}] : {record.type}"
        return Number(b, b.value(op), record.dtype[name])

    return array.make_view(lambda x: elementwise(read, x), refusal=_UPDATING_A_FIELD)


@implements("__getitem__")
def _get_item(array: TracedArray, key: Any) -> TracedArray:
    if isinstance(key, str):
        return _field(array, key)
    parts = parse_key(key)
    is_element = len(parts) == array.ndim and not any(
        x is None or x is ... or isinstance(x, slice) for x in parts
    )
    given = key if isinstance(key, tuple) else [key]
    has_arrays = any(
        isinstance(part, TracedArray) and not getattr(x, "is_scalar", False)
        for part, x in zip(parts, given, strict=True)
    )
    if is_element or has_arrays:
        return select(array, parts)
    view = array.make_view(lambda whole: select(whole, parts))
    view.origin = weakref.ref(array), key
    return view


@implements(np.take)
def _take(a: Any, indices: Any, axis: Any = None, *, mode: Any = "raise") -> Any:
    array = ravel(a) if axis is None or not to_array(a).ndim else to_array(a)
    along, wanted = to_axis(axis or 0, array.ndim), to_indices(indices)
    if wanted.dtype.kind not in "biu":
        raise TypeError(f"indices must be integers, but are {wanted.dtype}")
    if mode not in ("raise", "wrap", "clip"):
        raise ValueError("mode must be 'raise', 'wrap' or 'clip'")
    graph, size, places = current(), array.sizes[along], cast(wanted, INT64)
    if mode != "raise":
        count, length = graph.product(places.sizes), show_size(size)
        graph.require(_has_source, [count, size], IndexError, "cannot take from an empty axis")
        places = below(places % length if mode == "wrap" else places.clip(0, length - 1), size)
    return _with_arrays(array, {along: places}, along)


def key_along_axis(array: TracedArray, indices: Any, axis: Any) -> tuple[TracedArray, ...]:
    wanted, along = to_array(indices), to_axis(axis, array.ndim)
    if wanted.dtype.kind not in "iu":
        raise IndexError("indices must be integers")
    if wanted.ndim != array.ndim:
        raise ValueError("indices and arr must have the same number of dimensions")
    return tuple(
        wanted
        if i == along
        else expand_dims(positions((size,), 0), [j for j in range(array.ndim) if j != i])
        for i, size in enumerate(array.sizes)
    )


@implements(np.take_along_axis)
def _take_along_axis(arr: Any, indices: Any, axis: Any = -1) -> Any:
    array = ravel(arr) if axis is None else to_array(arr)
    return array[key_along_axis(array, indices, axis or 0)]
