"""The built-in functions, and those of `operator`, `math`, `cmath` and NumPy."""

import cmath
import functools
import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from .._dispatch import method
from .._ir.number import Number
from .._ir.types import BOOL, COMPLEX128, FLOAT32, FLOAT64, INT64, UINT64, DType, fits
from . import routines
from .access import get_attribute, get_item, set_item
from .arithmetic import (
    UFUNCS,
    apply,
    apply_in_place,
    apply_ufunc,
    from_truth,
    is_same,
    is_weak,
    negate,
    to_integer,
    to_operand,
    truth,
    weaken,
)
from .capture import capture, capture_literal
from .context import Context
from .items import to_number
from .merging import choose
from .printing import emit_print
from .sequences import ZERO, Enumerate, Reversed, items_of, length_of, make_range, make_zip
from .values import NONE, Constant, Group, Host, Keywords, Value, describe, unsupported

# It takes the context, and then the call's arguments.
Emitter = Callable[..., Value]


def _routine(routine: Callable[..., Any]) -> Emitter:
    return lambda context, *args, **kwargs: context.run(routine, *args, **kwargs)


def _folded(function: Callable[..., Any], emit: Emitter | None = None) -> Emitter:
    """Call `function` itself if all the arguments are constants."""

    def call(context: Context, *args: Value, **kwargs: Value) -> Value:
        literals = [arg.value for arg in args if isinstance(arg, Constant)]
        if len(literals) == len(args) and not kwargs:
            return capture_literal(context.trace, function(*literals))
        if emit is None:
            raise unsupported(f"{function.__name__} of anything but a constant")
        return emit(context, *args, **kwargs)

    return call if emit is None else functools.wraps(emit)(call)


def cast(context: Context, value: Value, dtype: DType) -> Number:
    if isinstance(value, Constant) and isinstance(value.value, str):
        value = Constant(dtype.type(value.value).item())
    return to_number(context.b, value, dtype)


def _length(context: Context, value: Value) -> Value:
    if isinstance(value, Host):
        return capture(context.trace, context.recording.read(len, value.slot))
    if isinstance(value, Keywords):
        return Constant(len(value.parts))
    return length_of(context, value)


def _contains(context: Context, items: Value, wanted: Value) -> Value:
    if isinstance(items, Host) and isinstance(wanted, Constant):
        return Constant(context.recording.ask(method("__contains__", wanted.value), items.slot))
    if isinstance(items, Host) and type(items.slot.value) in (set, frozenset):
        items = capture(context.trace, context.recording.read(tuple, items.slot))
    if isinstance(items, Keywords) and isinstance(wanted, Constant):
        return Constant(wanted.value in items.names)
    if isinstance(items, Constant) and isinstance(wanted, Constant):
        return Constant(wanted.value in items.value)
    return context.run(routines.contains, items, wanted)


def _set_item(context: Context, owner: Value, key: Value, value: Value) -> Value:
    set_item(context, owner, key, value)
    return NONE


def _holds(dtype: DType, integer: Value) -> bool:
    if dtype.kind not in "iu":
        return False
    if isinstance(integer, Constant):
        return fits(integer.value, dtype)
    return isinstance(integer, Number) and np.can_cast(integer.dtype, dtype)


def _extreme(function: Any, beats: Callable[..., Any], ufunc: np.ufunc) -> Emitter:
    def of_two(context: Context, best: Value, other: Value) -> Value:
        condition = truth(context, apply(context, beats, other, best))
        chosen = choose(context.b, condition, other, best)
        # A single op is seen to commute.
        if (
            isinstance(chosen, Number)
            and _holds(chosen.dtype, best)
            and _holds(chosen.dtype, other)
        ):
            numbers = [to_number(context.b, x, chosen.dtype) for x in (best, other)]
            return to_number(context.b, apply_ufunc(context, ufunc, numbers)).as_weak(chosen.weak)
        return chosen

    def emit(context: Context, first: Value, *rest: Value) -> Value:
        if not rest:
            if length_of(context, first) == ZERO:
                raise ValueError(f"{function.__name__} was given an empty sequence")
            return context.run(routines.best_of, Constant(function), first)
        return functools.reduce(functools.partial(of_two, context), rest, first)

    return _folded(function, emit)


def _integer(context: Context, value: Value) -> Value:
    number = to_number(context.b, value)
    return weaken(number if number.kind in "iu" else number.to(INT64))


def _index(context: Context, value: Value) -> Value:
    if isinstance(value, Number) and value.dtype == UINT64:
        return weaken(value)
    return to_integer(context, value, "the argument")


def _complex(context: Context, real: Value = ZERO, imag: Value = ZERO) -> Value:
    first, second = (cast(context, part, COMPLEX128) for part in (real, imag))
    if any(to_number(context.b, part).kind == "c" for part in (real, imag)):
        return (first if imag == ZERO else first + second * 1j).as_weak()
    return first.real.with_imaginary(second.real).as_weak()


def _numpy_round(context: Context, a: Value, decimals: Value = ZERO) -> Value:
    number, places = (
        to_number(context.b, a),
        to_integer(context, decimals, "the number of decimals"),
    )
    if number.kind in "biu":
        if not isinstance(places, Constant) or places.value < 0:
            raise unsupported("rounding an integer to tens or more")
        return number.as_weak(False)
    if places == ZERO:
        return apply_ufunc(context, np.rint, [number])
    return to_number(context.b, context.run(routines.round_to, number, places))


def _round(context: Context, number: Value, ndigits: Value = NONE) -> Value:
    if ndigits == NONE:
        return _integer(context, _numpy_round(context, number))
    rounded = _numpy_round(context, number, ndigits)
    return weaken(rounded) if to_number(context.b, number).weak else rounded


def _where(context: Context, condition: Value, x: Value, y: Value) -> Value:
    chosen = to_number(context.b, choose(context.b, truth(context, condition), x, y))
    strong = [side for side in (x, y) if isinstance(side, Number) and not side.weak]
    # Unlike a conditional expression, this narrows an int of Python's to the other's dtype.
    if len(strong) == 1 and strong[0].kind in "iu" and chosen.kind in "iu":
        return chosen.to(strong[0].dtype)
    return chosen.as_weak(False)


def _floating(context: Context, value: Value, kind: str = "f") -> Number:
    """As in Numba, `math` works on single precision in single precision."""
    operand = to_operand(context, value, "this function")
    is_single = isinstance(operand, Number) and operand.kind in "fc" and operand.real.bits <= 32
    if kind == "c":
        return to_number(context.b, operand, np.dtype("c8") if is_single else COMPLEX128).as_weak(
            not is_single
        )
    return to_number(context.b, operand, FLOAT32 if is_single else FLOAT64).as_weak(not is_single)


def _math(emit: Emitter, kind: str = "f") -> Emitter:
    @functools.wraps(emit)
    def call(context: Context, *args: Value) -> Value:
        numbers = [_floating(context, arg, kind) for arg in args]
        result = emit(context, *numbers)
        is_truth = isinstance(result, Number) and result.dtype == BOOL
        return weaken(result) if is_truth or all(n.weak for n in numbers) else result

    return call


def _ufunc(ufunc: np.ufunc) -> Emitter:
    return lambda context, *args: apply_ufunc(context, ufunc, args)


def _in_doubles(routine: Callable[..., Any]) -> Emitter:
    return _math(lambda context, x: cast(context, context.run(routine, x.to(FLOAT64)), x.dtype))


def _log(context: Context, x: Value, base: Value | None = None, /) -> Value:
    logarithm = apply_ufunc(context, np.log, [x])
    return (
        logarithm
        if base is None
        else apply(context, operator.truediv, logarithm, weaken(_log(context, base)))
    )


def _reduction(ufunc: np.ufunc, start: Value) -> Emitter:
    def emit(context: Context, *args: Value) -> Value:
        first, *rest = args if len(args) > 1 else (start, *(args or [start]))
        return functools.reduce(lambda a, b: apply_ufunc(context, ufunc, [a, b]), rest, first)

    return emit


def _of_integers(emit: Emitter) -> Emitter:
    return lambda context, *args: weaken(emit(context, *(_index(context, x) for x in args)))


def _of_magnitudes(emit: Emitter) -> Emitter:
    # A negative number would wrap if it met an unsigned one.
    return _of_integers(
        lambda context, *args: emit(context, *(apply(context, operator.abs, x) for x in args))
    )


def _conjugate(context: Context, number: Value) -> Value:
    operand = to_operand(context, number, "conjugate")
    if operand.dtype == BOOL and not is_weak(operand):
        return operand
    result = apply_ufunc(context, np.conjugate, [operand])
    return weaken(result) if is_weak(operand) else result


def _frexp(context: Context, x: Value) -> Value:
    fraction, exponent = items_of(context, _math(_ufunc(np.frexp))(context, x))
    return Group((fraction, weaken(exponent)))


def _ldexp(context: Context, x: Value, exponent: Value) -> Value:
    places = cast(context, to_integer(context, exponent, "the exponent"), INT64)
    return _math(lambda _, number: apply_ufunc(context, np.ldexp, [number, places]))(context, x)


def _to_dtype(value: Value) -> DType:
    if not isinstance(value, Constant):
        raise TypeError(f"expected a dtype, found {describe(value)}")
    dtype: DType = np.dtype(value.value)
    return dtype


_SAME_NAMES = (
    "sqrt cbrt exp exp2 expm1 log2 log10 log1p sin cos tan sinh cosh tanh fabs fmod modf copysign "
    "nextafter degrees radians isnan isinf isfinite"
)
_MATH_UFUNCS = {name: name for name in _SAME_NAMES.split()} | {"pow": "power"}
_MATH_UFUNCS |= {
    f"a{name}": f"arc{name}" for name in ("sin", "cos", "tan", "tan2", "sinh", "cosh", "tanh")
}

FUNCTIONS: dict[Any, Emitter] = {
    **{op: lambda context, *args, op=op: apply(context, op, *args) for op in UFUNCS},
    operator.not_: negate,
    operator.truth: lambda context, a: from_truth(truth(context, a)),
    operator.is_: is_same,
    operator.is_not: lambda context, a, b: negate(context, is_same(context, a, b)),
    operator.index: _index,
    operator.getitem: get_item,
    operator.setitem: _set_item,
    operator.contains: _contains,
    bool: lambda context, a: from_truth(truth(context, a)),
    int: _folded(int, _integer),
    float: _folded(float, lambda context, a: cast(context, a, FLOAT64).as_weak()),
    complex: _folded(complex, _complex),
    round: _folded(round, _round),
    min: _extreme(min, operator.lt, np.minimum),
    max: _extreme(max, operator.gt, np.maximum),
    sum: _routine(routines.total),
    any: _routine(routines.any_of),
    all: _routine(routines.all_of),
    len: _length,
    range: make_range,
    zip: make_zip,
    enumerate: lambda context, iterable, start=ZERO: Enumerate(
        (iterable, to_integer(context, start, "the start"))
    ),
    reversed: lambda _, sequence: Reversed((sequence,)),
    tuple: lambda context, iterable: Group(tuple(items_of(context, iterable))),
    print: emit_print,
    **{
        getattr(math, name): _math(_ufunc(getattr(np, other)))
        for name, other in _MATH_UFUNCS.items()
    },
    **{
        getattr(cmath, name): _math(_ufunc(getattr(np, other)), "c")
        for name, other in _MATH_UFUNCS.items()
        if hasattr(cmath, name)
    },
    math.floor: lambda context, x: _integer(context, apply_ufunc(context, np.floor, [x])),
    math.ceil: lambda context, x: _integer(context, apply_ufunc(context, np.ceil, [x])),
    math.trunc: _integer,
    math.log: _math(_log),
    math.erf: _math(lambda _, x: x.op("math.erf")),
    math.erfc: _math(lambda _, x: x.op("math.erfc")),
    math.gamma: _in_doubles(routines.gamma),
    math.lgamma: _in_doubles(routines.log_gamma),
    math.hypot: _math(_reduction(np.hypot, Constant(0.0))),
    math.frexp: _frexp,
    math.ldexp: _ldexp,
    math.gcd: _of_magnitudes(_reduction(np.gcd, ZERO)),
    math.lcm: _of_magnitudes(_reduction(np.lcm, Constant(1))),
    math.factorial: _of_integers(_routine(routines.factorial)),
    math.isqrt: _of_integers(_routine(routines.integer_root)),
    math.prod: _routine(routines.product),
    math.isclose: _routine(routines.is_close),
    cmath.isclose: _routine(routines.is_close),
    cmath.log: _math(_log, "c"),
    cmath.phase: _math(_routine(routines.angle), "c"),
    np.where: _where,
    np.clip: lambda context, a, a_min=NONE, a_max=NONE, min=NONE, max=NONE: context.run(
        routines.clip, a, min if a_min == NONE else a_min, max if a_max == NONE else a_max
    ),
    np.round: _numpy_round,
    np.around: _numpy_round,
    np.real: lambda context, val: get_attribute(context, val, "real"),
    np.imag: lambda context, val: get_attribute(context, val, "imag"),
    np.angle: _routine(routines.angle),
    np.isclose: _routine(routines.numpy_is_close),
    **{function: _folded(function) for function in (np.dtype, np.finfo, np.iinfo, np.result_type)},
}
FUNCTIONS |= {
    abs: FUNCTIONS[operator.abs],
    pow: FUNCTIONS[operator.pow],
    operator.inv: FUNCTIONS[operator.invert],
}
FUNCTIONS |= {
    in_place: lambda context, a, b, op=op: apply_in_place(context, op, a, b)
    for op in UFUNCS
    if (in_place := getattr(operator, f"i{op.__name__.rstrip('_')}", None))
}

# By the names in `access.METHODS`. The number is the first argument.
NUMBER_METHODS: dict[str, Emitter] = {
    "astype": lambda context, number, dtype: cast(context, number, _to_dtype(dtype)),
    "bit_count": lambda context, number: weaken(apply_ufunc(context, np.bitwise_count, [number])),
    "conjugate": _conjugate,
    "item": lambda _, number: weaken(number),
    "view": lambda context, number, dtype: to_number(context.b, number).view(_to_dtype(dtype)),
}
NUMBER_METHODS["conj"] = NUMBER_METHODS["conjugate"]
