"""Ufuncs, casts, and the other functions of each element."""

import builtins
import operator
from collections.abc import Sequence
from typing import Any

import numpy as np

from .._dispatch import StandIn
from .._ir.types import BOOL, INT32, python_zero
from .._operators.arithmetic import apply_ufunc, weaken
from .._operators.items import to_number
from .._operators.values import Constant, Value
from .array import PythonNumber, TracedArray, is_python_number
from .graph import current
from .limits import after
from .maps import (
    among_floats,
    cast,
    dense,
    destined_for,
    elementwise,
    is_traced,
    is_weak,
    require_fit,
    require_storable,
    result_type,
    to_array,
    with_limits,
)
from .registry import PROTOCOLS, implements
from .scalar import Scalar, on_host, peek

# These take an integer beyond 64 bits, whatever the other operand is.
_OF_ANY_INTEGER = {
    np.divide, np.less, np.less_equal, np.equal, np.not_equal, np.greater, np.greater_equal
}  # fmt: skip


def _power_or_root(base: TracedArray, exponent: Any, power: TracedArray) -> Any:
    """For the one exponent 0.5 NumPy takes roots, which differ for -inf and -0.0."""
    held = peek(exponent)
    if not isinstance(held, float | np.floating) or (held is exponent and held != 0.5):
        return power
    root = np.sqrt(cast(base, power.dtype))
    return root if held is exponent else where(exponent == 0.5, root, power)


def _apply(ufunc: np.ufunc, inputs: Sequence[Any], dtype: Any, casting: Any) -> Any:
    inputs = among_floats(
        *(destined_for(x, float if ufunc in _OF_ANY_INTEGER else dtype) for x in inputs)
    )
    arrays = list(map(to_array, inputs))
    if dtype is not None:
        given = [
            type(python_zero(x.dtype)) if is_weak(x) and x.dtype != BOOL else x.dtype
            for x in arrays
        ]
        signature = (None,) * ufunc.nin + (np.dtype(dtype),) * ufunc.nout
        loop = ufunc.resolve_dtypes(
            (*given, *[None] * ufunc.nout), signature=signature, casting=casting
        )
        arrays = list(map(cast, arrays, loop))
    result = elementwise(lambda *x: apply_ufunc(current().context, ufunc, x), *arrays)
    first = result if ufunc.nout == 1 else result[0]
    if ufunc is np.power and first.dtype in (np.float32, np.float64) and first.ndim:
        return _power_or_root(arrays[0], inputs[1], result)
    if ufunc is np.ldexp:
        require_fit(inputs[1], INT32)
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
    array, *bounds = among_floats(
        _asarray(a), min if a_min is None else a_min, max if a_max is None else a_max
    )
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
def to_python_number(array: TracedArray) -> Any:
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
    x, y = among_floats(x, y)
    b, dtype = current().b, result_type(to_array(x), to_array(y))
    for value in x, y:
        require_fit(value, dtype)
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
        require_storable(a := destined_for(a, dtype), np.dtype(dtype))
    array = to_array(a if is_traced(a) or isinstance(a, StandIn) else np.array(a, dtype))
    return cast(array, array.dtype if dtype is None else np.dtype(dtype)).as_array()


@implements(np.asarray, np.asanyarray)
def _asarray(a: Any, dtype: Any = None) -> Any:
    is_same = isinstance(a, TracedArray) and (dtype is None or a.dtype == dtype)
    return a if is_same and not is_weak(a) else _array(a, dtype)


@implements(np.ascontiguousarray)
def _ascontiguousarray(a: Any, dtype: Any = None) -> Any:
    return _asarray(a, dtype).make_view(lambda x: x if x.ndim else x[None], may_copy=True)
