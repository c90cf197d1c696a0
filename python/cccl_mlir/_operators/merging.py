"""One value for several, where paths meet.

A form is a value whose numbers are Parameters. None stands for a variable that has no value.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from .._ir.builder import Builder
from .._ir.number import Number
from .._ir.types import (
    INT64,
    KIND_RANKS,
    UINT64,
    DType,
    field_types,
    fits,
    is_number,
    kind_of,
    promote,
    spell,
)
from .items import positions_in, settle, to_number
from .values import (
    NONE,
    Compound,
    Conflict,
    Constant,
    Group,
    Parameter,
    Range,
    Value,
    View,
    describe,
    is_numeric,
)

_WHOLE_DIMENSION = Range((Constant(0), Parameter(INT64, weak=True), Constant(1)))


def form_of(value: Value) -> Value:
    if isinstance(value, Number):
        return Parameter(value.dtype, value.weak)
    if isinstance(value, Compound):
        return value.with_parts([form_of(part) for part in value.parts])
    return value


def _form_of_element(dtype: DType) -> Value:
    if dtype.names:
        return Group(tuple(map(_form_of_element, field_types(dtype))), dtype.names, dtype)
    return Parameter(dtype, weak=False)


def _absorb(dtype: DType, weak: Constant | Parameter) -> DType:
    """What holds both `dtype` and a number of Python's. No integer is cut short."""
    kind = weak.dtype.kind
    if KIND_RANKS[kind] > KIND_RANKS[kind_of(dtype)]:
        return promote(dtype, np.dtype("c8") if kind_of(dtype) == "f" else weak.dtype)
    if kind not in "iu" or dtype.kind not in "iu":
        return dtype
    if isinstance(weak, Constant) and fits(weak.value, dtype):
        return dtype
    return UINT64 if UINT64 in (dtype, weak.dtype) else INT64


def _join_numbers(a: Constant | Parameter, b: Constant | Parameter) -> Value:
    if not (is_number(a.dtype) and is_number(b.dtype)):
        return Conflict(describe(a), describe(b))
    strong = [x for x in (a, b) if isinstance(x, Parameter) and not x.weak]
    if len(strong) == 2:
        return Parameter(promote(a.dtype, b.dtype), weak=False)
    if strong:
        return Parameter(_absorb(strong[0].dtype, b if strong[0] is a else a), weak=False)
    widest = max(a.dtype, b.dtype, key=lambda dtype: (KIND_RANKS[dtype.kind], dtype.kind))
    return Parameter(widest, weak=True)


def _with_ranges(view: View, other: View) -> View:
    """The form with a Range wherever it has all of a dimension that `other` has sliced."""
    pairs = zip(view.parts, other.parts, strict=True)
    return view.with_parts(
        [_WHOLE_DIMENSION if x == NONE and isinstance(y, Range) else x for x, y in pairs]
    )


def join(a: Value, b: Value) -> Value:
    """The least form that can stand for two forms."""
    if a == b or isinstance(a, Conflict):
        return a
    if isinstance(b, Conflict):
        return b
    if isinstance(a, Compound) and isinstance(b, Compound) and len(a.parts) == len(b.parts):
        # A tuple that meets a record becomes one.
        if isinstance(a, Group) and isinstance(b, Group) and None in (a.names, b.names):
            named = b if a.names is None else a
            a, b = named.with_parts(a.parts), named.with_parts(b.parts)
        is_alike = a.with_parts(()) == b.with_parts(())
        if isinstance(a, View) and isinstance(b, View):
            is_alike &= a.open_dimensions == b.open_dimensions
            a, b = _with_ranges(a, b), _with_ranges(b, a)
        if is_alike:
            parts = [join(*pair) for pair in zip(a.parts, b.parts, strict=True)]
            return next((p for p in parts if isinstance(p, Conflict)), a.with_parts(parts))
    for element, other in ((a, b), (b, a)):
        if isinstance(element, View) and not element.open_dimensions:
            return join(_form_of_element(element.array.kind.dtype), other)
    if is_numeric(a) and is_numeric(b):
        assert isinstance(a, Constant | Parameter)
        assert isinstance(b, Constant | Parameter)
        return _join_numbers(a, b)
    first, second = describe(a), describe(b)
    return Conflict(first, "another" if first == second else second)


def conform(b: Builder, value: Value | None, form: Value | None) -> list[Number]:
    """The numbers that `value` gives for the form's Parameters. No value gives zeros."""
    if isinstance(form, Parameter):
        if value is None:
            return [
                Number(b, b.value(f"ub.poison : {spell(form.dtype)}"), form.dtype)
                if not is_number(form.dtype)
                else Number.constant(b, 0, form.dtype)
            ]
        return [to_number(b, value, form.dtype)]
    if not isinstance(form, Compound):
        return []
    if value is not None and not isinstance(form, View):
        value = settle(b, value)
    if isinstance(value, View):
        sliced = (isinstance(part, Range) for part in form.parts)
        value = value.with_parts(
            [positions_in(b, value, i) if x else value.parts[i] for i, x in enumerate(sliced)]
        )
    parts = value.parts if isinstance(value, Compound) else [None] * len(form.parts)
    return [n for pair in zip(parts, form.parts, strict=True) for n in conform(b, *pair)]


def fill(form: Value, make: Callable[[Parameter], Number]) -> Value:
    """The value with a new number for each Parameter, in the order of `conform`."""
    if isinstance(form, Parameter):
        return replace(make(form), weak=form.weak)
    if isinstance(form, Compound):
        return form.with_parts([fill(part, make) for part in form.parts])
    return form


def check_usable(value: Value, what: str) -> Value:
    if isinstance(value, Conflict):
        raise TypeError(f"{what} is {value.first} on one path, and {value.second} on another")
    return value


def choose(b: Builder, condition: Number | bool, if_true: Value, if_false: Value) -> Value:
    """A conditional expression whose two values are already computed."""
    form = check_usable(join(form_of(if_true), form_of(if_false)), "the value")
    if isinstance(condition, bool):
        numbers = iter(conform(b, if_true if condition else if_false, form))
    else:
        pairs = zip(conform(b, if_true, form), conform(b, if_false, form), strict=True)
        numbers = (x.where(condition, y) for x, y in pairs)
    return fill(form, lambda _: next(numbers))
