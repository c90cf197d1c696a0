"""Functions that make arrays from numbers."""

import math
from typing import Any

import numpy as np

from .._ir.number import Number
from .._ir.types import INT64, kind_of
from .._operators.items import to_number
from .._operators.values import Value
from .array import PythonNumber, TracedArray, show_size
from .elementwise import to_python_number, where
from .graph import Shape, current
from .limits import of_range
from .maps import (
    below,
    cast,
    destined_for,
    generate,
    positions,
    require_fit,
    require_storable,
    result_type,
    stretch,
    to_array,
    to_shape,
    to_size,
    with_limits,
)
from .registry import implements, refuse


@implements(np.full)
def _full(shape: Any, fill_value: Any, dtype: Any = None) -> Any:
    return _fill(to_shape(shape), fill_value, dtype)


def _fill(shape: Shape, fill_value: Any, dtype: Any) -> TracedArray:
    value = to_array(fill_value := destined_for(fill_value, dtype))
    dtype = value.dtype if dtype is None else np.dtype(dtype)
    require_fit(fill_value, dtype)
    return cast(stretch(value, shape), dtype).as_array()


@implements(np.full_like)
def _full_like(a: Any, fill_value: Any, dtype: Any = None, *, shape: Any = None) -> Any:
    a = to_array(a)
    sizes = a.sizes if shape is None else to_shape(shape)
    return _fill(sizes, fill_value, a.dtype if dtype is None else dtype)


def _fill_with(value: int, *functions: Any) -> None:
    plain, like = functions
    implements(plain)(lambda shape, dtype=None: _full(shape, value, np.dtype(dtype)))
    implements(like)(lambda a, dtype=None, *, shape=None: _full_like(a, value, dtype, shape=shape))


_fill_with(0, np.zeros, np.zeros_like)
_fill_with(0, np.empty, np.empty_like)
_fill_with(1, np.ones, np.ones_like)


@implements(np.eye)
def _eye(N: Any, M: Any = None, k: Any = 0, dtype: Any = float) -> Any:  # noqa: N803
    shape = to_shape([N, N if M is None else M])
    return cast(positions(shape, 0) + show_size(to_size(k)) == positions(shape, 1), np.dtype(dtype))


def _count_steps(start: Any, stop: Any, step: Any) -> Any:
    return max(math.ceil((stop - start) / step), 0)


@implements(np.arange)
def _arange(start: Any = None, stop: Any = None, step: Any = None, dtype: Any = None) -> Any:
    graph, step = current(), 1 if step is None else step
    if start is None:
        start, stop = stop, None
    if start is None:
        raise TypeError("arange() requires stop to be specified")
    bounds = [0, start, step] if stop is None else [start, stop, step]
    first, _, stride = arrays = list(map(to_array, bounds))
    common = np.result_type(*(array.dtype for array in arrays), np.int64)
    numbers = [to_python_number(x).source if isinstance(x, TracedArray) else x for x in bounds]
    is_plain = stop is None and type(step) is int and step == 1 and common == INT64
    is_length = is_plain and isinstance(start, PythonNumber) and start.is_size
    length = numbers[1] if is_length else graph.calculate(_count_steps, *numbers)

    result = common if dtype is None else np.dtype(dtype)
    require_storable(bounds[0], result)

    def element(indices: list[Number], *values: Value) -> Value:
        origin, distance = (to_number(graph.b, value, common) for value in values)
        if is_plain or (result == common and common.kind == "i"):
            return (origin + indices[0].to(common) * distance).to(result)
        # NumPy converts the first two elements, and goes on by their difference.
        wide = np.promote_types(result, "f4") if kind_of(result) in "fc" else INT64
        origin, second = (x.to(result).to(wide) for x in (origin, origin + distance))
        return (origin + indices[0].to(wide) * (second - origin)).to(result)

    made: TracedArray = generate(
        (length,), [stretch(x, (length,)) for x in (first, stride)], element
    )
    if made.dtype != INT64 or common != INT64:
        return made
    if is_plain:
        return below(made, length, is_distinct=True)
    return with_limits(made, of_range(*numbers))


@implements(np.linspace)
def linspace(
    start: Any, stop: Any, num: Any = 50, endpoint: bool = True, *, dtype: Any = None
) -> Any:
    first, last, index = to_array(start), to_array(stop), positions(to_shape(num), 0)
    if first.ndim or last.ndim:
        raise refuse("numpy.linspace between arrays")
    common = np.result_type(result_type(first, last), 1.0)
    first, last = cast(first, common), cast(last, common)
    steps: Any = np.maximum(to_array(num) - 1 if endpoint else to_array(num), 1)
    points = cast(index, common) * ((last - first) / cast(steps, common)) + first
    points = where(index == steps, last, points)
    return (
        points
        if dtype is None
        else cast(np.floor(points) if np.dtype(dtype).kind in "iu" else points, np.dtype(dtype))
    )
