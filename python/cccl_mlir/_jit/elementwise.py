"""Ufuncs and their kin, and the functions that make arrays."""

import math
import operator
from typing import Any

import numpy as np

from .._ir.number import Number
from .._operators.arithmetic import apply_ufunc
from .._operators.items import to_number
from .._operators.values import Constant, Value
from .array import TracedArray, implements
from .graph import Shape, current
from .maps import cast, elementwise, generate, is_traced, result_type, stretch, to_array, to_size


@implements("__call__")
def _ufunc(ufunc: np.ufunc, *inputs: Any, dtype: Any = None, out: Any = None) -> Any:
    arrays = [to_array(x) if dtype is None else cast(to_array(x), np.dtype(dtype)) for x in inputs]
    result = elementwise(lambda *x: apply_ufunc(current().context, ufunc, x), *arrays)
    if out is None:
        return result
    (target,) = out
    if not np.can_cast(result.dtype, target.dtype, "same_kind"):
        raise TypeError(
            f"{ufunc.__name__} gives {result.dtype}, which cannot be stored as {target.dtype}"
        )
    return target.become(stretch(cast(result, target.dtype), target.sizes))


def _as_in_an_operator(function: Any) -> None:
    def call(*args: Any, **kwargs: Any) -> Any:
        given = [x for x in (*args, *kwargs.values()) if x is not None]

        def body(*elements: Value) -> Value:
            rest = iter(elements)
            values = [
                Constant(None) if x is None else next(rest) for x in (*args, *kwargs.values())
            ]
            keywords = dict(zip(kwargs, values[len(args) :], strict=True))
            return current().context.call(Constant(function), values[: len(args)], keywords)

        return elementwise(body, *given)

    implements(function)(call)


for _function in np.angle, np.around, np.clip, np.imag, np.isclose, np.real, np.round:
    _as_in_an_operator(_function)


@implements(np.where)
def where(condition: Any, x: Any = None, y: Any = None) -> Any:
    if x is None and y is None:
        return np.nonzero(to_array(condition))
    b, x, y = current().b, to_array(x), to_array(y)
    dtype = result_type(x, y)

    def choose(test: Value, *values: Value) -> Value:
        first, second = (to_number(b, value, dtype) for value in values)
        return first.where(to_number(b, test, np.dtype(bool)), second)

    return elementwise(choose, condition, x, y)


@implements(np.astype)
def _astype(x: Any, dtype: Any, /, *, copy: bool = True) -> Any:
    return cast(to_array(x), np.dtype(dtype))


@implements(np.array, np.copy)
def _array(a: Any, dtype: Any = None) -> Any:
    array = to_array(a if is_traced(a) else np.array(a, dtype))
    return cast(array, array.dtype if dtype is None else np.dtype(dtype))


@implements(np.asarray, np.asanyarray, np.ascontiguousarray)
def _asarray(a: Any, dtype: Any = None) -> Any:
    is_same = isinstance(a, TracedArray) and (dtype is None or a.dtype == dtype)
    return a if is_same else _array(a, dtype)


def to_shape(shape: Any) -> Shape:
    sizes = tuple(map(to_size, shape if isinstance(shape, list | tuple) else [shape]))
    for size in sizes:
        current().require(operator.ge, [size, 0], ValueError, "negative dimensions are not allowed")
    return sizes


@implements(np.full)
def _full(shape: Any, fill_value: Any, dtype: Any = None) -> Any:
    return _fill(to_shape(shape), fill_value, dtype)


def _fill(shape: Shape, fill_value: Any, dtype: Any) -> TracedArray:
    value = to_array(fill_value)
    return cast(stretch(value, shape), value.dtype if dtype is None else np.dtype(dtype))


@implements(np.full_like)
def _full_like(a: Any, fill_value: Any, dtype: Any = None) -> Any:
    a = to_array(a)
    return _fill(a.sizes, fill_value, a.dtype if dtype is None else dtype)


def _fill_with(value: int, *functions: Any) -> None:
    plain, like = functions
    implements(plain)(lambda shape, dtype=None: _full(shape, value, np.dtype(dtype)))
    implements(like)(lambda a, dtype=None: _full_like(a, value, dtype))


_fill_with(0, np.zeros, np.zeros_like)
_fill_with(0, np.empty, np.empty_like)
_fill_with(1, np.ones, np.ones_like)


def _count_steps(start: Any, stop: Any, step: Any) -> Any:
    return max(math.ceil((stop - start) / step), 0)


@implements(np.arange)
def _arange(start: Any, stop: Any = None, step: Any = 1, dtype: Any = None) -> Any:
    graph = current()
    bounds = [0, start, step] if stop is None else [start, stop, step]
    first, _, stride = arrays = list(map(to_array, bounds))
    common = np.result_type(*(array.dtype for array in arrays), np.int64)
    length = graph.calculate(
        _count_steps, *(to_size(x) if isinstance(x, TracedArray) else x for x in bounds)
    )

    def element(indices: list[Number], *values: Value) -> Value:
        origin, distance = (to_number(graph.b, value, common) for value in values)
        return (origin + indices[0].to(common) * distance).to(
            common if dtype is None else np.dtype(dtype)
        )

    return generate((length,), [stretch(x, (length,)) for x in (first, stride)], element)


@implements(np.linspace)
def linspace(
    start: Any, stop: Any, num: Any = 50, endpoint: bool = True, *, dtype: Any = None
) -> Any:
    first, last, index = to_array(start), to_array(stop), _arange(num)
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


implements(np.ndim)(lambda a: to_array(a).ndim)
implements(np.shape)(lambda a: to_array(a).shape)
implements(np.size)(lambda a: to_array(a).size)
