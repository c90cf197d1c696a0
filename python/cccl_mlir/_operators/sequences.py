"""Lengths and items of tuples, ranges and arrays, and of what `zip` and its kin make of them."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass

from .._ir.number import Number
from .._ir.types import INT64
from . import routines
from .arithmetic import apply, to_integer, truth
from .context import Context
from .items import positions_in, settle, to_number
from .merging import choose
from .values import (
    NONE,
    Compound,
    Constant,
    Group,
    Range,
    Slice,
    Value,
    View,
    describe,
    unsupported,
)

ZERO, ONE = Constant(0), Constant(1)


@dataclass(frozen=True)
class Zip(Compound):
    """Sequences side by side."""


@dataclass(frozen=True)
class Enumerate(Compound):
    """A sequence, and the number of its first item."""


@dataclass(frozen=True)
class Reversed(Compound):
    """One sequence."""


def make_range(context: Context, *args: Value) -> Range:
    if not 1 <= len(args) <= 3:
        raise TypeError(f"range takes 1 to 3 arguments, but was given {len(args)}")
    bounds = [to_integer(context, arg, "an argument of range") for arg in args]
    start, stop, step = [ZERO, *bounds, ONE] if len(bounds) == 1 else [*bounds, ONE][:3]
    if step == ZERO:
        raise ValueError("the step of a range must not be zero")
    if len(literals := [x.value for x in bounds if isinstance(x, Constant)]) == len(bounds):
        return Range((start, Constant(len(range(*literals))), step))
    return Range((start, context.run(routines.range_length, start, stop, step), step))


def make_zip(context: Context, *sequences: Value, strict: Value = NONE) -> Zip:
    if truth(context, strict) is not False:
        lengths = [length_of(context, sequence) for sequence in sequences]
        if not all(isinstance(length, Constant) for length in lengths):
            raise unsupported("a strict zip of lengths that are not constants")
        if any(length != lengths[0] for length in lengths):
            raise ValueError("the arguments of a strict zip differ in length")
    return Zip(sequences)


def length_of(context: Context, sequence: Value) -> Value:
    match sequence:
        case Group():
            return Constant(len(sequence.parts))
        case Range():
            return sequence.parts[1]
        case View(open_dimensions=[first, *_]):
            return positions_in(context.b, sequence, first).parts[1]
        case View() if sequence.array.kind.dtype.names:
            return length_of(context, settle(context.b, sequence))
        case Enumerate() | Reversed():
            return length_of(context, sequence.parts[0])
        case Zip(parts=[_, *_]):
            lengths = [length_of(context, part) for part in sequence.parts]
            return context.call(Constant(min), [lengths[0], *lengths])
    raise TypeError(f"expected a tuple, a range or an array, found {describe(sequence)}")


def static_length(sequence: Value) -> int | None:
    """If it holds a tuple, whose items may differ in type, the most items that it can have."""
    if isinstance(sequence, Group):
        return len(sequence.parts)
    if isinstance(sequence, View) and not sequence.open_dimensions:
        return len(sequence.array.kind.dtype.names or ())
    if isinstance(sequence, Zip | Enumerate | Reversed):
        return min((n for n in map(static_length, sequence.parts) if n is not None), default=None)
    return None


def _choose_item(context: Context, parts: Sequence[Value], position: Value) -> Value:
    if not parts or (isinstance(position, Constant) and not 0 <= position.value < len(parts)):
        raise IndexError(f"the index is out of range for {len(parts)} items")
    if isinstance(position, Constant):
        return parts[int(position.value)]
    chosen, number = parts[0], to_number(context.b, position, INT64)
    for i, part in enumerate(parts[1:], 1):
        chosen = choose(context.b, number.equals(i), part, chosen)
    return chosen


def narrow(view: View, dimension: int, part: Value) -> View:
    return view.with_parts([*view.parts[:dimension], part, *view.parts[dimension + 1 :]])


def unless_record(context: Context, view: View) -> Value:
    """A number is read at once."""
    return view if view.array.kind.dtype.names else settle(context.b, view)


def item_at(context: Context, sequence: Value, position: Value) -> Value:
    """`position` is not negative."""
    match sequence:
        case Range((start, _, step)):
            distance = position if step == ONE else apply(context, operator.mul, position, step)
            return distance if start == ZERO else apply(context, operator.add, start, distance)
        case View(open_dimensions=[first, *_]):
            index = item_at(context, positions_in(context.b, sequence, first), position)
            return unless_record(context, narrow(sequence, first, index))
        case Zip(parts):
            return Group(tuple(item_at(context, part, position) for part in parts))
        case Enumerate((inner, start)):
            number = apply(context, operator.add, start, position)
            return Group((number, item_at(context, inner, position)))
        case Reversed((inner,)):
            last = apply(context, operator.sub, length_of(context, inner), ONE)
            return item_at(context, inner, apply(context, operator.sub, last, position))
    group = settle(context.b, sequence)
    assert isinstance(group, Group)
    return _choose_item(context, group.parts, position)


def items_of(context: Context, sequence: Value, count: int | None = None) -> list[Value]:
    """All the items. An array is taken to have `count`."""
    length = length_of(context, sequence)
    if isinstance(length, Constant):
        count = length.value
    elif count is None:
        raise unsupported(f"unpacking {describe(sequence)}, whose length is not a constant,")
    return [item_at(context, sequence, Constant(i)) for i in range(count)]


def to_position(context: Context, index: Value, length: Value) -> Value:
    """A negative index counts from the end."""
    index = settle(context.b, index)
    position = to_integer(context, index, "an index")
    if isinstance(position, Constant):
        return position if position.value >= 0 else apply(context, operator.add, position, length)
    if isinstance(index, Number) and index.kind != "i":
        return position
    return position.unless(position < 0, position + to_number(context.b, length, INT64)).as_weak()


def slice_range(context: Context, whole: Range, key: Slice) -> Range:
    start, stop, step = (
        x if x == NONE else to_integer(context, x, "a bound of a slice") for x in key.parts
    )
    if step == ZERO:
        raise ValueError("the step of a slice must not be zero")
    step = ONE if step == NONE else step
    positions = context.run(routines.slice_positions, whole.parts[1], start, stop, step)
    first, length = items_of(context, positions)
    stride = apply(context, operator.mul, step, whole.parts[2])
    return Range((item_at(context, whole, first), length, stride))
