"""Items and attributes: reading them, and storing in arrays."""

import enum
import functools
import operator
import re
from collections.abc import Callable
from typing import Any

import numpy as np

from .._dispatch import attribute, item, method
from .._ir.number import Number
from .._ir.types import BOOL, DType, alignment_of, field_offsets
from .arithmetic import apply
from .capture import capture, capture_array, capture_literal
from .context import Context
from .items import address, pack, positions_in, settle, type_of
from .sequences import (
    ONE,
    item_at,
    length_of,
    narrow,
    slice_range,
    to_position,
    unless_record,
)
from .values import (
    NONE,
    Constant,
    Group,
    Host,
    Keywords,
    List,
    Method,
    Range,
    Slice,
    Value,
    View,
    describe,
    is_numeric,
    unsupported,
)

METHODS = ("astype", "bit_count", "conj", "conjugate", "item", "view")


def _is_evenly_aligned(record: DType, name: str) -> bool:
    field, offset = record[name], field_offsets(record)[(record.names or ()).index(name)]
    return not (record.itemsize % field.itemsize or offset % alignment_of(field))


def _field_view(context: Context, view: View, name: str) -> View:
    record = view.array.kind.dtype
    if name not in (record.names or ()):
        raise AttributeError(f"{record} has no field {name!r}")
    if not _is_evenly_aligned(record, name):
        raise unsupported(
            f"using the field {name!r} of {record} apart from its record (it is not evenly aligned)"
        )
    slot = context.recording.read(method("field", name), view.array.slot)
    return capture_array(context.trace, slot).with_parts(view.parts)


def _inner_record(context: Context, record: View, key: Value) -> View | None:
    """A field that is a record stays a view, so that its own fields can be assigned to."""
    dtype = record.array.kind.dtype
    names = dtype.names or ()
    name = key.value if isinstance(key, Constant) else None
    if type(name) is int and -len(names) <= name < len(names):
        name = names[name]
    if name in names and dtype[name].names and _is_evenly_aligned(dtype, name):
        return _field_view(context, record, name)
    return None


def _expand_key(view: View, key: Value) -> list[Value]:
    """An index or a slice for each of the view's first dimensions."""
    keys = [*key.parts] if type(key) is Group else [key]
    for index in keys:
        if isinstance(index, List):
            raise unsupported("indexing an array by a list")
        # To NumPy these are masks, and not 0 and 1.
        if is_numeric(index) and type_of(index) == BOOL:
            raise TypeError("an index must be an integer, but is bool")
    rank = len(view.open_dimensions)
    if Constant(...) in keys:
        at = keys.index(Constant(...))
        keys[at : at + 1] = [Slice((NONE,) * 3)] * (rank - len(keys) + 1)
    if len(keys) > rank:
        raise IndexError(f"{describe(view)} was given {len(keys)} indices")
    return keys


def locate(context: Context, view: View, key: Value) -> View:
    """`view[key]`, with nothing loaded."""
    dimensions, names = view.open_dimensions, view.array.kind.dtype.names
    if isinstance(key, Constant) and isinstance(key.value, str):
        return _field_view(context, view, key.value)
    if names and not dimensions and isinstance(key, Constant) and type(key.value) is int:
        return _field_view(context, view, names[key.value])
    for dimension, index in zip(dimensions, _expand_key(view, key), strict=False):
        positions = positions_in(context.b, view, dimension)
        view = narrow(view, dimension, get_item(context, positions, index))
    return view


def _get_field(group: Group, name: str) -> Value:
    if name in (group.names or ()):
        return group.parts[(group.names or ()).index(name)]
    # This is what cuda.compute calls the parts of a ZipIterator's item.
    if (numbered := re.fullmatch(r"field_(\d+)", name)) and int(numbered[1]) < len(group.parts):
        return group.parts[int(numbered[1])]
    raise AttributeError(f"{describe(group)} has no field {name!r}")


def get_item(context: Context, owner: Value, key: Value) -> Value:
    if isinstance(owner, View):
        if owner.open_dimensions or key == Group(()) or not owner.array.kind.dtype.names:
            return unless_record(context, locate(context, owner, key))
        if inner := _inner_record(context, owner, key):
            return inner
        owner = settle(context.b, owner)
    match owner, key:
        case Host(slot), Constant(literal):
            return capture(context.trace, context.recording.read(item(literal), slot))
        case Host(), _:
            raise unsupported(f"indexing a {describe(owner)} by anything but a literal or a string")
        case Group(), Constant(str(name)):
            return _get_field(owner, name)
        case Keywords(), Constant(str(name)) if name in owner.names:
            return owner.parts[owner.names.index(name)]
        case Group(), Slice(bounds):
            literals = [bound.value for bound in bounds if isinstance(bound, Constant)]
            if len(literals) != len(bounds):
                raise unsupported("slicing a tuple by anything but literals")
            return type(owner)(owner.parts[slice(*literals)])
        case Range(), Slice():
            return slice_range(context, owner, key)
        case Group() | Range(), _:
            return item_at(context, owner, to_position(context, key, length_of(context, owner)))
    raise TypeError(f"{describe(owner)} cannot be indexed")


def writable_element(context: Context, owner: Value, key: Value) -> View:
    if not isinstance(owner, View):
        raise TypeError(
            f"only the elements of an array can be assigned to, but this is {describe(owner)}"
        )
    element = locate(context, owner, key)
    if element.open_dimensions:
        raise unsupported("assigning to more than one element at once")
    if element.array.kind.read_only:
        raise ValueError("the array is read-only")
    context.trace.written.add(element.array.slot)
    return element


def set_item(context: Context, owner: Value, key: Value, value: Value) -> None:
    b, element = context.b, writable_element(context, owner, key)
    stored = pack(b, value, element.array.kind.dtype)
    b.emit(f"memref.store {stored}, {address(b, element)} : {element.array.type}")


def _get_array_attribute(context: Context, view: View, name: str) -> Value | None:
    dtype = view.array.kind.dtype
    if name in (dtype.names or ()) and not view.open_dimensions:
        return _inner_record(context, view, Constant(name))
    shape = [positions_in(context.b, view, dim).parts[1] for dim in view.open_dimensions]
    multiply: Callable[..., Value] = functools.partial(apply, context, operator.mul)
    match name:
        case "shape":
            return Group(tuple(shape))
        case "size":
            return functools.reduce(multiply, [ONE, *shape])
        case "ndim":
            return Constant(len(shape))
        case "dtype":
            return Constant(dtype)
    return _field_view(context, view, name) if name in (dtype.names or ()) else None


def _has_plain_attributes(literal: Any, name: str) -> bool:
    return isinstance(literal, np.dtype | np.finfo | np.iinfo) or (
        isinstance(literal, enum.Enum) and name in ("name", "value")
    )


def get_attribute(context: Context, owner: Value, name: str) -> Value:
    if (
        isinstance(owner, View)
        and (found := _get_array_attribute(context, owner, name)) is not None
    ):
        return found
    match owner := settle(context.b, owner):
        case Host(slot):
            return capture(context.trace, context.recording.read(attribute(name), slot))
        case Group():
            return _get_field(owner, name)
        case Number() if name in ("real", "imag"):
            part: Number = getattr(owner, name).as_weak(owner.weak)
            return apply(context, operator.pos, part) if part.weak else part
        case Number() if name == "dtype":
            return Constant(owner.dtype)
        case Number() | Constant(is_number=True) if name in METHODS:
            return Method((owner,), name)
        case Constant(literal) if owner.is_number or _has_plain_attributes(literal, name):
            return capture_literal(context.trace, getattr(literal, name))
    raise unsupported(f"the attribute {name!r} of {describe(owner)}")
