"""What a variable of an operator can hold while it is traced."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self, TypeAlias

from .._dispatch import ArrayKind, Slot
from .._errors import UnsupportedError
from .._ir.builder import commas
from .._ir.number import Number
from .._ir.types import BOOL, COMPLEX128, FLOAT64, INT64, UINT64, DType, python_zero


@dataclass(frozen=True, eq=False)
class Constant:
    """A literal, or an object of Python's or NumPy's own."""

    value: Any

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Constant) or type(self.value) is not type(other.value):
            return False
        # Unlike ==, this tells 0.0 from -0.0, and finds NaN equal to itself.
        if isinstance(self.value, float | complex):
            return repr(self.value) == repr(other.value)
        return bool(self.value == other.value)

    @property
    def is_number(self) -> bool:
        return type(self.value) in (bool, int, float, complex)

    @property
    def dtype(self) -> DType:
        """What holds the number if nothing else decides."""
        if type(self.value) is int:
            if not -(1 << 63) <= self.value < 1 << 64:
                raise OverflowError(f"{self.value} does not fit in 64 bits")
            return INT64 if self.value < 1 << 63 else UINT64
        return {bool: BOOL, float: FLOAT64, complex: COMPLEX128}[type(self.value)]


NONE = Constant(None)


@dataclass(frozen=True)
class Host:
    """A captured object that stays in Python. What is read from it is read again at each call."""

    slot: Slot


@dataclass(frozen=True)
class Parameter:
    """Where paths meet, a number that each of them gives."""

    dtype: DType
    weak: bool


@dataclass(frozen=True)
class Conflict:
    """Where paths meet, values that no one value can stand for. Only using it is an error."""

    first: str
    second: str


@dataclass(frozen=True)
class Compound:
    """Values that go together. Its other fields are known while tracing."""

    parts: tuple[Value, ...]

    def with_parts(self, parts: Sequence[Value]) -> Self:
        return replace(self, parts=tuple(parts))


@dataclass(frozen=True)
class Group(Compound):
    """A tuple, a named tuple, or with a dtype a record."""

    names: tuple[str, ...] | None = None
    dtype: DType | None = None


@dataclass(frozen=True)
class List(Group):
    """A list, which can only be read."""


@dataclass(frozen=True)
class Keywords(Compound):
    """What `**kwargs` holds."""

    names: tuple[str, ...] = ()


@dataclass(frozen=True)
class Slice(Compound):
    """`start:stop:step`."""


@dataclass(frozen=True)
class Range(Compound):
    """A start, a length and a step."""


@dataclass(frozen=True)
class Array:
    """An array that the function takes."""

    slot: Slot
    kind: ArrayKind
    name: str
    type: str


@dataclass(frozen=True, kw_only=True)
class View(Compound):
    """Part of an array. For each dimension it has an index, a Range, or None for all of it."""

    array: Array

    @property
    def open_dimensions(self) -> list[int]:
        return [i for i, part in enumerate(self.parts) if part == NONE or isinstance(part, Range)]


@dataclass(frozen=True)
class Method(Compound):
    """A method of its one part."""

    name: str = ""


Value: TypeAlias = Number | Constant | Host | Compound | Parameter | Conflict


def is_numeric(value: Value) -> bool:
    return isinstance(value, Number | Parameter) or (
        isinstance(value, Constant) and value.is_number
    )


def describe(value: Value) -> str:
    """For an error."""
    match value:
        case Number(weak=True) | Parameter(weak=True):
            return type(python_zero(value.dtype)).__name__
        case Number() | Parameter():
            return str(value.dtype)
        case Constant(None):
            return "None"
        case Constant(held) | Host(Slot(value=held)):
            return getattr(held, "__qualname__", None) or type(held).__name__
        case List():
            return f"[{commas(map(describe, value.parts))}]"
        case Group(dtype=None):
            return f"({commas(map(describe, value.parts))})"
        case Group():
            return f"a record of {value.dtype}"
        case View():
            return f"a {len(value.open_dimensions)}-d array of {value.array.kind.dtype}"
    return f"a {type(value).__name__.lower()}"


def unsupported(what: str) -> UnsupportedError:
    return UnsupportedError(f"{what} is not supported in an operator")
