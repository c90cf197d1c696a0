"""From the objects that an operator refers to, to its state."""

import enum
import types
import weakref
from dataclasses import replace
from typing import Any

import numpy as np

from .._dispatch import Slot, StandIn, attribute, item
from .._ir.number import Number
from .._ir.types import DType, spell, spell_array
from .._struct import Struct
from .._trace import Trace
from .diagnostics import advice
from .items import unpack
from .values import NONE, Array, Constant, Group, Host, List, Range, Slice, Value, View, unsupported

# Each item is a kernel argument of its own.
_MOST_ITEMS = 256

_LIBRARY_OBJECTS = (types.BuiltinFunctionType, np.ufunc, type(np.where), np.dtype, str)

_OPERATORS = {
    f"__{side}{name}__"
    for name in "add sub mul truediv floordiv mod pow and or xor lshift rshift".split()  # noqa: SIM905
    for side in ("", "r", "i")
} | {
    f"__{name}__"
    for name in "lt le eq ne gt ge neg pos abs invert bool len getitem iter contains".split()  # noqa: SIM905
}


def is_heap_type(kind: type) -> bool:
    """Whether the class was made at run time, and so may hold a user's data."""
    return bool(kind.__flags__ & 1 << 9)


def has_own_operators(kind: type) -> bool:
    """Whether a subclass of a number or a sequence does not behave as its base does."""
    bases = (base for base in kind.__mro__ if is_heap_type(base))
    return not issubclass(kind, enum.Enum) and any(
        not _OPERATORS.isdisjoint(vars(base)) for base in bases
    )


def _hides_a_field(kind: Any) -> bool:
    """Whether a subclass of a record or a named tuple has an attribute in a field's place."""
    fields = kind.dtype.names if issubclass(kind, Struct) else getattr(kind, "_fields", ())
    return any(sum(name in vars(base) for base in kind.__mro__[:-2]) > 1 for name in fields)


def has_python_call(value: object) -> bool:
    # `inspect.getattr_static` would keep the class, and all that it captures, in a cache.
    found = (vars(base)["__call__"] for base in type(value).__mro__ if "__call__" in vars(base))
    return isinstance(next(found, None), types.FunctionType | staticmethod | classmethod)


def is_from_numba(value: object) -> bool:
    owner = value if isinstance(value, type) else type(value)
    return str(owner.__module__).startswith("numba")


def capture_array(trace: Trace, slot: Slot) -> View:
    kind = slot.array
    assert kind is not None
    type_ = spell_array(kind.dtype, kind.rank, strided=kind.layout != "C")
    array = Array(slot, kind, trace.parameter(slot, type_), type_)
    return View((NONE,) * kind.rank, array=array)


def capture_scalar(trace: Trace, slot: Slot, dtype: DType) -> Value:
    return unpack(trace.b, trace.parameter(slot, spell(dtype)), dtype)


def _capture_python_number(trace: Trace, slot: Slot) -> Value:
    if slot.index is None:
        return Constant(slot.value)
    number = capture_scalar(trace, slot, Constant(slot.value).dtype)
    assert isinstance(number, Number)
    return replace(number, weak=True)


def _capture_sequence(trace: Trace, slot: Slot) -> Value:
    length = trace.recording.ask(len, slot)
    if length > _MOST_ITEMS:
        what = f"a {type(slot.value).__name__} of over {_MOST_ITEMS} items (use an array)"
        raise unsupported(what)
    parts = (capture(trace, trace.recording.read(item(i), slot)) for i in range(length))
    if isinstance(slot.value, list):
        return List(tuple(parts))
    return Group(tuple(parts), getattr(slot.value, "_fields", None))


def _capture_class(trace: Trace, slot: Slot) -> Value:
    if not is_heap_type(slot.value) or slot.value.__module__.startswith(("numpy", "ml_dtypes")):
        return Constant(trace.recording.ask(None, slot))
    trace.recording.ask(weakref.ref, slot)
    return Host(slot)


def _numpy_type(numba_type: Any) -> type:
    return np.dtype(numba_type.name).type  # type: ignore[no-any-return]


def capture(trace: Trace, slot: Slot) -> Value:
    """`slot` has been read with its kind, and this may look only at that."""
    recording, value = trace.recording, slot.value
    if isinstance(value, StandIn):
        if value.slot is None:
            raise unsupported("an array that the function under jit has computed")
        return capture(trace, value.slot)
    if slot.array:
        return capture_array(trace, slot)
    if type(value) in (bool, int, float, complex):
        return _capture_python_number(trace, slot)
    if value is None:
        return NONE
    if isinstance(value, _LIBRARY_OBJECTS):
        owner = getattr(value, "__self__", None)
        if owner is not None and not isinstance(owner, types.ModuleType):
            raise unsupported(f"the method {value.__qualname__}{advice(value)}")  # type: ignore[union-attr]
        return Constant(recording.ask(None, slot))
    if isinstance(value, np.generic):
        return capture_scalar(trace, slot, recording.ask(attribute("dtype"), slot))
    if isinstance(value, Struct | tuple) and _hides_a_field(type(value)):
        return Host(slot)
    if isinstance(value, Struct):
        return capture(trace, recording.read(attribute("_record"), slot))
    if isinstance(value, int | float | tuple | list) and has_own_operators(type(value)):
        return Host(slot)
    for number in (int, float):
        if isinstance(value, number):
            return capture(trace, recording.read(number, slot))
    if isinstance(value, enum.Enum):
        return Constant(recording.ask(None, slot))
    if isinstance(value, tuple | list):
        return _capture_sequence(trace, slot)
    if isinstance(value, range):
        readers = attribute("start"), len, attribute("step")
        return Range(tuple(capture(trace, recording.read(reader, slot)) for reader in readers))
    if isinstance(value, slice):
        bounds = (recording.read(attribute(name), slot) for name in ("start", "stop", "step"))
        return Slice(tuple(capture(trace, bound) for bound in bounds))
    if isinstance(value, type):
        return _capture_class(trace, slot)
    if is_from_numba(value) and type(value).__name__ in ("Boolean", "Integer", "Float", "Complex"):
        return Constant(recording.ask(_numpy_type, slot))
    return Host(slot)


def capture_literal(trace: Trace, value: Any) -> Value:
    """A constant of the code, or an attribute of one."""
    if isinstance(value, tuple | frozenset):
        return Group(tuple(capture_literal(trace, part) for part in value))
    if isinstance(value, slice):
        return Slice(tuple(map(Constant, (value.start, value.stop, value.step))))
    if isinstance(value, np.generic):
        return Number.constant(trace.b, value.item(), value.dtype)
    return Constant(value)
