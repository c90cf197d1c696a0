"""Numbers that are known on the host: scalar arguments, lengths, and what is made of them."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from .._dispatch import Recording, Slot, StandIn, attribute, fixed, item
from .._ir.types import NUMBERS


def on_host(function: Callable[..., Any], *args: Any) -> Any:
    """`function` of numbers and Scalars, which is computed again at each call if there are any."""
    scalars = [arg for arg in args if isinstance(arg, Scalar)]
    if not scalars:
        return function(*args)
    recording = scalars[0].recording
    slot = recording.read(function, *(getattr(x, "slot", None) or fixed(x) for x in args))
    if type(slot.value) is tuple:
        return tuple(
            Scalar(recording, recording.read(item(i), slot)) for i in range(len(slot.value))
        )
    return None if slot.value is None else Scalar(recording, slot)


def peek(value: Any) -> Any:
    """What a Scalar holds in this call, or else `value`. Only its type holds for later calls."""
    return value.slot.value if isinstance(value, Scalar) else value


def _call_method(number: Any, name: str, *args: Any) -> Any:
    return getattr(number, name)(*args)


def _binary(op: Callable[[Any, Any], Any], *, reflected: bool = False) -> Callable[..., Any]:
    def method(self: Scalar, other: Any) -> Any:
        if not isinstance(other, (Scalar, *NUMBERS)):
            return NotImplemented
        return on_host(op, other, self) if reflected else on_host(op, self, other)

    return method


def _unary(op: Callable[[Any], Any]) -> Callable[..., Any]:
    return lambda self: on_host(op, self)


class Scalar(StandIn):
    """Code depends on its value only where Python needs that, as for a branch or an axis."""

    slot: Slot

    def __init__(self, recording: Recording, slot: Slot) -> None:
        self.recording = recording
        self.slot = slot

    def __bool__(self) -> bool:
        return bool(self.recording.ask(bool, self.slot))

    def __index__(self) -> int:
        return int(self.recording.ask(operator.index, self.slot))

    def __float__(self) -> float:
        return float(self.recording.ask(float, self.slot))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if callable(getattr(self.slot.value, name)):
            return lambda *args: on_host(_call_method, self, name, *args)
        if name in ("real", "imag"):
            return on_host(attribute(name), self)
        return self.recording.ask(attribute(name), self.slot)

    def __hash__(self) -> int:
        return hash(self.recording.ask(None, self.slot))

    def __repr__(self) -> str:
        return str(self.recording.ask(repr, self.slot))

    def __str__(self) -> str:
        return str(self.recording.ask(str, self.slot))

    def __format__(self, spec: str) -> str:
        return str(self.recording.ask(format, self.slot, fixed(spec)))

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *args: Any, **kwargs: Any) -> Any:
        if (
            method != "__call__"
            or kwargs
            or not all(isinstance(x, (Scalar, *NUMBERS)) for x in args)
        ):
            return NotImplemented
        return on_host(ufunc, *args)


for _name in (
    "add",
    "sub",
    "mul",
    "truediv",
    "floordiv",
    "mod",
    "pow",
    "and_",
    "or_",
    "xor",
    "lshift",
    "rshift",
):
    _op, _stem = getattr(operator, _name), _name.rstrip("_")
    setattr(Scalar, f"__{_stem}__", _binary(_op))
    setattr(Scalar, f"__r{_stem}__", _binary(_op, reflected=True))
for _name, _is_reflected in ("__divmod__", False), ("__rdivmod__", True):
    setattr(Scalar, _name, _binary(divmod, reflected=_is_reflected))
for _name in "lt", "le", "eq", "ne", "gt", "ge":
    setattr(Scalar, f"__{_name}__", _binary(getattr(operator, _name)))
for _name in "neg", "pos", "abs", "invert":
    setattr(Scalar, f"__{_name}__", _unary(getattr(operator, _name)))
