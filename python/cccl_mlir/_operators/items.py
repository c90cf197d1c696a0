"""Between the values of an operator and the elements of the IR."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from .._ir.builder import Builder, commas
from .._ir.number import Number
from .._ir.types import (
    DType,
    ItemType,
    as_record,
    describe_type,
    field_types,
    is_number,
    kind_of,
    parts_of,
    spell,
)
from .values import Constant, Group, Range, Value, View, describe


def unpack(b: Builder, name: str, dtype: DType) -> Value:
    """The value of an element. A record is taken apart."""
    if not dtype.names:
        return Number(b, name, dtype)
    fields = (
        unpack(b, b.value(f"cccl.get_field {name}[{i}] : {spell(dtype)}"), field)
        for i, field in enumerate(field_types(dtype))
    )
    return Group(tuple(fields), dtype.names, dtype)


def pack(b: Builder, value: Value, dtype: DType) -> str:
    """`value` as one element."""
    if isinstance(value, Number) and value.dtype == dtype:
        return value.name
    value = convert(b, value, dtype)
    if isinstance(value, Number):
        return value.name
    assert isinstance(value, Group)
    fields = commas(pack(b, *pair) for pair in zip(value.parts, field_types(dtype), strict=True))
    return b.value(f"cccl.make_struct {fields} : {spell(dtype)}")


def from_columns(b: Builder, names: Iterator[str], item: ItemType) -> Value:
    if isinstance(item, tuple):
        return Group(tuple(from_columns(b, names, part) for part in item))
    return unpack(b, next(names), item)


def to_columns(b: Builder, value: Value, item: ItemType) -> list[str]:
    if not isinstance(item, tuple):
        return [pack(b, value, item)]
    pairs = zip(_split(b, value, item), item, strict=True)
    return [name for part, type_ in pairs for name in to_columns(b, part, type_)]


def _mismatch(value: Value, item: ItemType) -> TypeError:
    return TypeError(f"{describe(value)} cannot be converted to {describe_type(item)}")


def _split(b: Builder, value: Value, item: ItemType) -> Sequence[Value]:
    value = settle(b, value)
    if not isinstance(value, Group) or len(value.parts) != len(parts_of(item) or ()):
        raise _mismatch(value, item)
    return value.parts


def convert(b: Builder, value: Value, item: ItemType) -> Value:
    """Convert numbers as C does, and tuples and records by position."""
    if (types := parts_of(item)) is not None:
        parts = tuple(convert(b, *pair) for pair in zip(_split(b, value, item), types, strict=True))
        return Group(parts) if isinstance(item, tuple) else Group(parts, item.names, item)
    assert not isinstance(item, tuple)
    return to_number(b, value, item)


def to_number(b: Builder, value: Value, dtype: DType | None = None) -> Number:
    """With no dtype, a literal stays weak."""
    value = settle(b, value)
    if isinstance(value, Number):
        return value if dtype is None else value.to(dtype)
    if not isinstance(value, Constant) or not value.is_number:
        raise (
            TypeError(f"expected a number, found {describe(value)}")
            if dtype is None
            else _mismatch(value, dtype)
        )
    if dtype is None:
        return replace(Number.constant(b, value.value, value.dtype), weak=True)
    if not is_number(dtype) or (isinstance(value.value, complex) and kind_of(dtype) in "iuf"):
        raise _mismatch(value, dtype)
    return Number.constant(b, value.value, dtype)


def address(b: Builder, element: View) -> str:
    """Such as "%a[%i, %j]"."""
    return f"{element.array.name}[{commas(to_number(b, i).to_index() for i in element.parts)}]"


def positions_in(b: Builder, view: View, dimension: int) -> Range:
    """The indices that the view has in one of its array's dimensions."""
    if isinstance(part := view.parts[dimension], Range):
        return part
    size = b.value(f"memref.dim {view.array.name}, {b.index(dimension)} : {view.array.type}")
    return Range((Constant(0), Number.from_index(b, size), Constant(1)))


def settle(b: Builder, value: Value) -> Value:
    """Load a view of one element. As in NumPy, a record of an array is a view until it is used."""
    if not isinstance(value, View) or value.open_dimensions:
        return value
    name = b.value(f"memref.load {address(b, value)} : {value.array.type}")
    return unpack(b, name, value.array.kind.dtype)


def type_of(value: Value) -> ItemType:
    """The item that would hold `value`."""
    match value:
        case Number() | Constant(is_number=True):
            return value.dtype
        case View(open_dimensions=[]):
            return value.array.kind.dtype
        case Group(dtype=np.dtype() as dtype):
            return dtype
        case Group(parts=(_, *_), names=None):
            return tuple(map(type_of, value.parts))
        case Group(parts=(_, *_), names=tuple(names)):
            types = (as_record(type_of(part)) for part in value.parts)
            return np.dtype(list(zip(names, types, strict=True)), align=True)
    raise TypeError(f"expected a number, a record or a tuple of them, found {describe(value)}")
