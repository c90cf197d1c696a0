"""Python's operators and NumPy's ufuncs, with NumPy's promotion."""

import contextlib
import operator
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from .._dispatch import fixed
from .._ir.number import Number
from .._ir.types import BOOL, INT64, UINT64, DType, check_fit, fits, is_number
from .._ir.ufuncs import EMITTERS
from . import routines
from .context import Context
from .items import settle, to_number
from .values import (
    Constant,
    Group,
    Host,
    Keywords,
    List,
    Range,
    Value,
    describe,
    is_numeric,
    unsupported,
)

UFUNCS: dict[Callable[..., Any], np.ufunc] = {
    operator.add: np.add, operator.sub: np.subtract, operator.mul: np.multiply,
    operator.truediv: np.divide, operator.floordiv: np.floor_divide, operator.mod: np.remainder,
    divmod: np.divmod, operator.pow: np.power, operator.abs: np.absolute,
    operator.neg: np.negative, operator.pos: np.positive, operator.invert: np.invert,
    operator.and_: np.bitwise_and, operator.or_: np.bitwise_or, operator.xor: np.bitwise_xor,
    operator.lshift: np.left_shift, operator.rshift: np.right_shift,
    operator.lt: np.less, operator.le: np.less_equal, operator.eq: np.equal,
    operator.gt: np.greater, operator.ge: np.greater_equal, operator.ne: np.not_equal,
}  # fmt: skip

_COMPARISONS = (np.less, np.less_equal, np.equal, np.greater, np.greater_equal, np.not_equal)
_BITWISE = (np.bitwise_and, np.bitwise_or, np.bitwise_xor)
_INTEGER_ROUTINES: dict[str, Callable[..., Any]] = {
    "power": routines.integer_power,
    "gcd": routines.gcd,
    "lcm": routines.lcm,
}
_LARGEST_MULTIPLIED_POWER = 4

Operand = Number | Constant


def is_weak(operand: Operand) -> bool:
    return isinstance(operand, Constant) or operand.weak


def weaken(value: Value) -> Value:
    """As a number of Python's own."""
    if isinstance(value, Group):
        return value.with_parts([weaken(part) for part in value.parts])
    if not isinstance(value, Number):
        return value
    wide = (
        UINT64
        if value.dtype == UINT64
        else np.dtype({"b": "?", "f": "f8", "c": "c16"}.get(value.kind, "i8"))
    )
    return replace(value.to(wide), weak=True)


def to_operand(context: Context, value: Value, what: str) -> Operand:
    value = settle(context.b, value)
    if isinstance(value, Number) and is_number(value.dtype):
        return value
    if isinstance(value, Constant) and value.is_number:
        return value
    raise TypeError(f"{what} takes numbers, but was given {describe(value)}")


def _python_type(operand: Operand) -> type:
    if isinstance(operand, Constant):
        return type(operand.value)
    return {"b": bool, "f": float, "c": complex}.get(operand.kind, int)


def _promotes_as(ufunc: np.ufunc, operand: Operand, operands: Sequence[Operand]) -> DType | type:
    if not is_weak(operand):
        return operand.dtype
    kind = _python_type(operand)
    if kind is not int:
        return BOOL if kind is bool else kind
    if any(_python_type(other) not in (bool, int) for other in operands):
        return int
    strong = [x.dtype for x in operands if not is_weak(x) and x.dtype != BOOL]
    if ufunc in _COMPARISONS:
        # These are exact, even for an integer that the other's dtype cannot hold.
        is_held = isinstance(operand, Constant) and strong and fits(operand.value, strong[0])
        return int if is_held else operand.dtype
    return UINT64 if not strong and operand.dtype == UINT64 else int


def _multiply_out(base: Number, exponent: int) -> Number:
    power = base.like(1) if exponent == 0 else base
    for _ in range(exponent - 1):
        power = power * base
    return power


def _require_fit(context: Context, number: Number, dtype: DType) -> None:
    if number.weak and (slot := context.trace.exact_integers.get(number.name)):
        context.recording.compute(check_fit, slot, fixed(dtype))


def apply_ufunc(context: Context, ufunc: np.ufunc, args: Sequence[Value]) -> Value:
    name = ufunc.__name__
    if getattr(np, name, None) is not ufunc or (
        name not in EMITTERS and name not in _INTEGER_ROUTINES
    ):
        raise unsupported(f"the ufunc {name}")
    if len(args) != ufunc.nin:
        raise TypeError(
            f"{name} takes {ufunc.nin} argument{'s' * (ufunc.nin > 1)}, but was given {len(args)}"
        )
    operands = [to_operand(context, arg, name) for arg in args]
    given = tuple(_promotes_as(ufunc, operand, operands) for operand in operands)
    try:
        dtypes = ufunc.resolve_dtypes(given + (None,) * ufunc.nout)
    except TypeError:
        raise TypeError(f"{name} does not take {' and '.join(map(describe, operands))}") from None

    numbers = []
    for operand, dtype in zip(operands, dtypes, strict=False):
        if isinstance(operand, Constant) and dtype.kind in "iu" and not fits(operand.value, dtype):
            fix = "; use np.uint64 for both" * (dtype == INT64 and fits(operand.value, UINT64))
            raise OverflowError(f"{operand.value} is out of bounds for {dtype}{fix}")
        if isinstance(operand, Number) and dtype.kind in "iu" and dtype != operand.dtype:
            _require_fit(context, operand, dtype)
        numbers.append(to_number(context.b, operand, dtype))

    first, last = numbers[0], operands[-1]
    if ufunc is np.power and isinstance(last, Constant):
        if last.value in range(_LARGEST_MULTIPLIED_POWER + 1):
            return _multiply_out(first, int(last.value.real))
        if first.kind in "iu" and last.value < 0:
            raise ValueError("integers to negative integer powers are not allowed")
    if name in _INTEGER_ROUTINES and first.kind in "iu":
        return context.run(_INTEGER_ROUTINES[name], *numbers)
    kinds, emit = EMITTERS[name]
    if first.kind not in kinds:
        raise unsupported(f"{name} of {first.dtype}")
    result = emit(*numbers)
    return Group(result) if isinstance(result, tuple) else replace(result, weak=False)


def _apply_to_python_numbers(context: Context, ufunc: np.ufunc, operands: list[Operand]) -> Value:
    last = operands[-1]
    is_ordering = ufunc in _COMPARISONS and ufunc not in (np.equal, np.not_equal)
    if is_ordering and complex in map(_python_type, operands):
        raise TypeError("Python's complex numbers have no order")
    if (
        ufunc is np.power
        and isinstance(last, Constant)
        and type(last.value) is int
        and last.value < 0
    ):
        operands[-1] = Constant(float(last.value))
    # Python's bools count as integers.
    if ufunc not in _BITWISE:
        operands = [
            replace(to_number(context.b, x, INT64), weak=True) if _python_type(x) is bool else x
            for x in operands
        ]
    # `int(a) - int(b)` is how to get the signed difference of two uint64.
    has_large_literal = any(
        type(x.value) is int and x.value >= 1 << 63 for x in operands if isinstance(x, Constant)
    )
    is_integer = all(_python_type(x) is int for x in operands)
    if ufunc in (np.subtract, np.negative) and is_integer and not has_large_literal:
        operands = [
            x.to(INT64).as_weak() if isinstance(x, Number) and x.dtype == UINT64 else x
            for x in operands
        ]
    return weaken(apply_ufunc(context, ufunc, operands))


def _apply_to_groups(context: Context, op: Callable[..., Any], a: Group, b: Group) -> Value:
    is_mixed = isinstance(a, List) != isinstance(b, List)
    if is_mixed and op in (operator.eq, operator.ne):
        return Constant(op is operator.ne)
    if op is operator.add and a.dtype is None and b.dtype is None and not is_mixed:
        return type(a)(a.parts + b.parts)
    if is_mixed or UFUNCS[op] not in _COMPARISONS:
        raise TypeError(f"{op.__name__} does not take {describe(a)} and {describe(b)}")
    # The first pair that differs decides.
    result = to_number(context.b, Constant(op(len(a.parts), len(b.parts))))
    for pair in reversed(list(zip(a.parts, b.parts, strict=False))):
        same, decision = (to_number(context.b, apply(context, f, *pair)) for f in (operator.eq, op))
        result = result.where(same, decision)
    return result


def apply(context: Context, op: Callable[..., Any], *args: Value) -> Value:
    """`op` is a key of UFUNCS."""
    values = [settle(context.b, arg) for arg in args]
    literals = [value.value for value in values if isinstance(value, Constant)]
    if len(literals) == len(values):
        # A zero divisor gives the same whether or not it is known while tracing.
        with contextlib.suppress(ZeroDivisionError):
            result = op(*literals)
            return Group(tuple(map(Constant, result))) if op is divmod else Constant(result)
    match values:
        case [Group() as a, Group() as b]:
            return _apply_to_groups(context, op, a, b)
        case [Group(dtype=None) as a, Constant(int(n))] | [
            Constant(int(n)),
            Group(dtype=None) as a,
        ]:
            if op is operator.mul:
                return type(a)(a.parts * n)
    if (
        op in (operator.eq, operator.ne)
        and literals
        and not all(map(is_numeric, values))
        and all(isinstance(value, Constant | Number | Group | Range) for value in values)
    ):
        return Constant(op is operator.ne)
    ufunc = UFUNCS[op]
    operands = [to_operand(context, value, ufunc.__name__) for value in values]
    if all(map(is_weak, operands)):
        return _apply_to_python_numbers(context, ufunc, operands)
    return apply_ufunc(context, ufunc, operands)


def apply_in_place(context: Context, op: Callable[..., Any], a: Value, b: Value) -> Value:
    if isinstance(a, List):
        raise unsupported("changing a list")
    return apply(context, op, a, b)


def truth(context: Context, value: Value) -> Number | bool:
    match value := settle(context.b, value):
        case Constant(literal):
            return bool(literal)
        case Group(dtype=None) | Keywords():
            return bool(value.parts)
        case Range((_, length, _)):
            return truth(context, length)
        case Host(slot):
            return bool(context.recording.ask(bool, slot))
    return to_number(context.b, value, BOOL)


def from_truth(condition: Number | bool) -> Value:
    return Constant(condition) if isinstance(condition, bool) else replace(condition, weak=True)


def negate(context: Context, value: Value) -> Value:
    condition = truth(context, value)
    return from_truth(not condition if isinstance(condition, bool) else ~condition)


def is_same(context: Context, a: Value, b: Value) -> Value:
    if isinstance(a, Constant) and isinstance(b, Constant):
        return Constant(a == b)
    if isinstance(a, Host) and isinstance(b, Host):
        return Constant(context.recording.ask(operator.is_, a.slot, b.slot))
    for literal, other in ((a, b), (b, a)):
        if isinstance(literal, Constant) and not literal.is_number:
            return Constant(False)
        if (
            literal in (Constant(True), Constant(False))
            and isinstance(other, Number)
            and other.weak
        ):
            return apply(context, operator.eq, a, b) if other.dtype == BOOL else Constant(False)
    raise unsupported(f"`is` between {describe(a)} and {describe(b)}")


def to_integer(context: Context, value: Value, what: str) -> Operand:
    """As `operator.index`."""
    operand = settle(context.b, value)
    if isinstance(operand, Constant) and isinstance(operand.value, int):
        return Constant(int(operand.value))
    if isinstance(operand, Number) and (
        operand.kind in "iu" or (operand.kind == "b" and operand.weak)
    ):
        return replace(operand.to(INT64), weak=True)
    raise TypeError(f"{what} must be an integer, but is {describe(operand)}")
