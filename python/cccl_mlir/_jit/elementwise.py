"""Ufuncs and their kin, and the functions that make arrays."""

import builtins
import math
import operator
from collections.abc import Sequence
from typing import Any

import numpy as np

from .._dispatch import StandIn
from .._ir.number import Number
from .._ir.types import BOOL, INT64
from .._operators.arithmetic import apply_ufunc, weaken
from .._operators.items import to_number
from .._operators.values import Constant, Value
from .array import PROTOCOLS, PythonNumber, TracedArray, implements, is_python_number, refuse
from .graph import Shape, current
from .limits import after, of_range
from .maps import (
    below,
    cast,
    dense,
    elementwise,
    generate,
    is_traced,
    is_weak,
    positions,
    require_fit,
    result_type,
    stretch,
    to_array,
    to_size,
    with_limits,
)
from .scalar import Scalar, on_host


def _apply(ufunc: np.ufunc, inputs: Sequence[Any], dtype: Any, casting: Any) -> Any:
    arrays = list(map(to_array, inputs))
    if dtype is not None:
        given = [
            type(x.dtype.type().item()) if is_weak(x) and x.dtype != BOOL else x.dtype
            for x in arrays
        ]
        signature = (None,) * ufunc.nin + (np.dtype(dtype),) * ufunc.nout
        loop = ufunc.resolve_dtypes(
            (*given, *[None] * ufunc.nout), signature=signature, casting=casting
        )
        arrays = list(map(cast, arrays, loop))
    result = elementwise(lambda *x: apply_ufunc(current().context, ufunc, x), *arrays)
    first = result if ufunc.nout == 1 else result[0]
    if first.dtype.kind not in "iu":
        return result
    for value in inputs if ufunc is not np.bitwise_count else ():
        require_fit(value, first.dtype)
    if ufunc is np.power and isinstance(inputs[1], Scalar):
        message = "integers to negative integer powers are not allowed"
        current().require(operator.ge, [inputs[1], 0], ValueError, message)
    return with_limits(result, after(ufunc, inputs, first.dtype)) if ufunc.nout == 1 else result


@implements("__call__")
def _ufunc(
    ufunc: np.ufunc,
    *args: Any,
    out: Any = None,
    where: Any = True,
    dtype: Any = None,
    casting: Any = "same_kind",
) -> Any:
    result = _apply(ufunc, args[: ufunc.nin], dtype, casting)
    targets = args[ufunc.nin :] or (out if isinstance(out, tuple) else [out] * ufunc.nout)
    results = [
        x if target is None else PROTOCOLS["copyto"](target, x, casting, where)
        for x, target in zip(result if ufunc.nout > 1 else [result], targets, strict=True)
    ]
    return tuple(results) if ufunc.nout > 1 else results[0]


@implements("outer")
def _outer(ufunc: Any, a: Any, b: Any, /, *, dtype: Any = None) -> Any:
    first, second = _asarray(a), _asarray(b)
    return ufunc(first[..., *[None] * second.ndim], second, dtype=dtype)


@implements(np.clip)
def _clip(a: Any, a_min: Any = None, a_max: Any = None, *, min: Any = None, max: Any = None) -> Any:
    array = _asarray(a)
    bounds = min if a_min is None else a_min, max if a_max is None else a_max
    dtype = result_type(array, *(to_array(x) for x in bounds if x is not None))
    result: Any = cast(array, dtype)
    steps = (np.maximum, builtins.max, "min"), (np.minimum, builtins.min, "max")
    for bound, (ufunc, nearer, end) in zip(bounds, steps, strict=True):
        # A Python integer beyond the dtype's range is no bound.
        if dtype.kind in "iu" and is_python_number(bound) and not isinstance(bound, TracedArray):
            bound = on_host(nearer, bound, int(getattr(np.iinfo(dtype), end)))
        result = result if bound is None else ufunc(result, bound)
    return result


@implements(np.real)
def _real(val: Any) -> Any:
    return _part(val, "real") if (val := _asarray(val)).dtype.kind == "c" else val


@implements(np.imag)
def _imag(val: Any) -> Any:
    return _part(_asarray(val), "imag")


def _part(array: TracedArray, name: str) -> TracedArray:
    def derive(whole: TracedArray) -> Any:
        return elementwise(lambda x: getattr(to_number(current().b, x), name), whole)

    if array.is_scalar:
        return derive(array)  # type: ignore[no-any-return]
    return array.make_view(derive, refusal=f"updating the {name} part of an array")


@implements("item")
def _item(array: TracedArray) -> Any:
    if isinstance(array, PythonNumber):
        return array
    number = weaken(current().extract(dense(array.reshape(()) if array.ndim else array)))
    return PythonNumber(to_number(current().b, number))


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


for _function in np.angle, np.around, np.isclose, np.round:
    _as_in_an_operator(_function)


@implements(np.where)
def where(condition: Any, x: Any = None, y: Any = None) -> Any:
    if x is None and y is None:
        return np.nonzero(to_array(condition))
    if x is None or y is None:
        raise ValueError("either both or neither of x and y should be given")
    b, dtype = current().b, result_type(to_array(x), to_array(y))
    limits = after(np.where, [x, y], dtype)

    def choose(test: Value, *values: Value) -> Value:
        first, second = (to_number(b, value, dtype) for value in values)
        return first.where(to_number(b, test, np.dtype(bool)), second)

    return with_limits(elementwise(choose, condition, x, y), limits).as_array()


@implements(np.astype)
def _astype(x: Any, dtype: Any, /, *, copy: bool = True) -> Any:
    array = to_array(x)
    if not copy and array.dtype == np.dtype(dtype):
        return _asarray(array)
    result = cast(array, np.dtype(dtype))
    return result if array.is_scalar else result.as_array()


@implements(np.array, np.copy)
def _array(a: Any, dtype: Any = None, *, copy: Any = True) -> Any:
    if not copy and isinstance(a, TracedArray):
        return _asarray(a, dtype)
    if dtype is not None:
        require_fit(a, np.dtype(dtype))
    array = to_array(a if is_traced(a) or isinstance(a, StandIn) else np.array(a, dtype))
    return cast(array, array.dtype if dtype is None else np.dtype(dtype)).as_array()


@implements(np.asarray, np.asanyarray)
def _asarray(a: Any, dtype: Any = None) -> Any:
    is_same = isinstance(a, TracedArray) and (dtype is None or a.dtype == dtype)
    return a if is_same and not is_weak(a) else _array(a, dtype)


@implements(np.ascontiguousarray)
def _ascontiguousarray(a: Any, dtype: Any = None) -> Any:
    return _asarray(a, dtype).make_view(lambda x: x if x.ndim else x[None], may_copy=True)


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


def _count_steps(start: Any, stop: Any, step: Any) -> Any:
    return max(math.ceil((stop - start) / step), 0)


@implements(np.arange)
def _arange(start: Any, stop: Any = None, step: Any = 1, dtype: Any = None) -> Any:
    graph = current()
    bounds = [0, start, step] if stop is None else [start, stop, step]
    first, _, stride = arrays = list(map(to_array, bounds))
    common = np.result_type(*(array.dtype for array in arrays), np.int64)
    numbers = [_item(x).source if isinstance(x, TracedArray) else x for x in bounds]
    is_plain = stop is None and type(step) is int and step == 1 and common == INT64
    is_length = is_plain and isinstance(start, PythonNumber) and start.is_size
    length = numbers[1] if is_length else graph.calculate(_count_steps, *numbers)

    def element(indices: list[Number], *values: Value) -> Value:
        origin, distance = (to_number(graph.b, value, common) for value in values)
        return (origin + indices[0].to(common) * distance).to(
            common if dtype is None else np.dtype(dtype)
        )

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


implements(np.ndim)(lambda a: to_array(a).ndim)
implements(np.shape)(lambda a: to_array(a).shape)
implements(np.size)(lambda a: to_array(a).size)
