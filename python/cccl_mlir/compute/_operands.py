"""From arrays and iterators to the operands of an algorithm.

Offsets and lengths are worked out on the host at each call, down to the arrays. So a kernel gets
exactly the part of each that it uses, and one that is too short is found before the launch.
"""

import functools
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from .._dispatch import ArrayKind, Slot, attribute, fixed, item
from .._ir.builder import commas
from .._ir.number import Number
from .._ir.types import (
    INT64,
    UINT64,
    ItemType,
    describe_type,
    parts_of,
    spell_array,
    spell_columns,
)
from .._native import Array
from .._operators.items import to_number, type_of
from .._operators.lambdas import Lambda, make_lambda
from .._operators.values import Constant, Group, Value
from ._call import TAKE_ELEMENT, Argument, Call, Count
from ._inspection import declared_type, stored_type, zipped
from .iterators import (
    _CACHE_MODIFIERS,
    CacheModifiedInputIterator,
    ConstantIterator,
    CountingIterator,
    DiscardIterator,
    PermutationIterator,
    ReverseIterator,
    ShuffleIterator,
    TransformIterator,
    ZipIterator,
    _AdvancedIterator,
)

_TAKE_HULL, _TAKE_WINDOW, _TRANSPOSE = Array.hull, Array.window, Array.transpose
_UINT8 = np.dtype(np.uint8)


@dataclass(frozen=True)
class Span:
    """Which items are used: `count` of them from `start`, or with no count all that follow."""

    count: Count | None
    start: Slot | None = None
    backwards: bool = False
    # Whether it is the one result of a reduction, which goes to a 0-d array.
    is_single: bool = False

    @property
    def is_shifted(self) -> bool:
        return self.start is not None or self.backwards


class Operand(NamedTuple):
    name: str
    type: str
    item: ItemType
    # With no count, how many items there are, unless they have no end.
    length: Slot | None = None

    @property
    def is_array(self) -> bool:
        return self.type.startswith("memref")


def _check_window(size: int, count: int | None, start: int, backwards: bool) -> int:
    """The number of items."""
    available = start + 1 if backwards else size - start
    if not 0 <= available <= size or (count is not None and count > available):
        raise IndexError(size)
    return available if count is None else count


def _last_position(array: Array) -> int:
    return array.size - 1


class Lowering:
    """Makes the inputs, or the outputs. Where an output is made, `written` is what it is given."""

    def __init__(self, call: Call, *, is_output: bool) -> None:
        self.call = call
        self.b = call.b
        self.recording = call.recording
        self.is_output = is_output
        self._direction = "output" if is_output else "input"

    def lower(self, argument: Argument, span: Span, written: ItemType | None = None) -> Operand:
        slot = self.call.read(argument)
        if slot.array:
            operand = self._array(slot, span)
        else:
            handlers = (
                handler for kind, handler in _HANDLERS.items() if isinstance(slot.value, kind)
            )
            if (handler := next(handlers, None)) is None:
                raise TypeError(
                    f"expected an array or an iterator, found {type(slot.value).__name__}"
                )
            operand = handler(self, argument, span, written)
        return operand if written is None else self.converted(operand, written)

    def _iterator_type(self, item_: ItemType) -> str:
        return f"!cccl.{self._direction}_iterator<{commas(spell_columns(item_))}>"

    def _adapt(
        self, op: str, operands: Sequence[Operand | Lambda], item_: ItemType, length: Slot | None
    ) -> Operand:
        type_ = self._iterator_type(item_)
        types = commas(x.type for x in operands)
        name = self.b.value(f"cccl.{op} {commas(x.name for x in operands)} : ({types}) -> {type_}")
        return Operand(name, type_, item_, length)

    def map(self, base: Operand, op: Lambda, item_: ItemType) -> Operand:
        return self._adapt("transform_iterator", [base, op], item_, base.length)

    def converted(self, base: Operand, item_: ItemType) -> Operand:
        """`base`, as if it had this type of item."""
        if describe_type(base.item) == describe_type(item_):
            return base
        source, target = (item_, base.item) if self.is_output else (base.item, item_)
        return self.map(base, make_lambda(self.b, [source], lambda x: x, target), item_)

    def _only_input(self, argument: Argument) -> None:
        if self.is_output:
            raise TypeError(f"a {type(argument.slot.value).__name__} cannot be written to")

    def _window(self, reader: Callable[..., object], source: Slot, size: int, span: Span) -> Slot:
        """Call `reader` with `source` and the span, which must lie within `size` items."""
        count, start = span.count.slot if span.count else fixed(None), span.start or fixed(0)
        if not self.call.has_data:
            # Nothing is run, but each window is a parameter of its own.
            return self.recording.compute(_first_of, source, count, start)
        inputs = (
            [count, start, fixed(span.backwards)]
            if span.is_shifted or reader is _check_window
            else [count]
        )
        try:
            return self.recording.compute(reader, source, *inputs)
        except IndexError:
            needs = f"{span.count.name} needs {count.value}" if span.count else "it is used"
            place = (
                f", {'down' if span.backwards else 'up'} from position {start.value}"
                * span.is_shifted
            )
            raise ValueError(
                f"it has {size} element{'s' * (size != 1)}, but {needs}{place}"
            ) from None

    def _array(self, slot: Slot, span: Span) -> Operand:
        kind = slot.array
        assert kind is not None
        if self.is_output and kind.read_only:
            raise ValueError("the array is read-only")
        if kind.layout == "F" and self.call.follows_memory:
            slot, kind = self.recording.compute(_TRANSPOSE, slot), kind._replace(layout="C")
        if kind.layout != "C" and kind.rank > 1:
            return self._scattered_array(slot, kind, span)
        window = self._window(_TAKE_WINDOW, slot, slot.value.size, span)
        if span.is_single:
            window = self.recording.compute(TAKE_ELEMENT, window) if self.call.has_data else window
            type_ = spell_array(kind.dtype, 0)
        else:
            type_ = spell_array(kind.dtype, 1, strided=kind.layout != "C" or span.backwards)
        length = None if span.count else self.recording.compute(attribute("size"), window)
        return Operand(self.call.trace.parameter(window, type_), type_, kind.dtype, length)

    def _map_positions(
        self, span: Span, function: Callable[[Number], Value], item_: ItemType
    ) -> Operand:
        """An input that has a function of each position in the span."""
        b = self.b
        counting = b.value(f"cccl.counting_iterator {Number.constant(b, 0, INT64).name} : i64")

        def at_step(step: Number) -> Value:
            step = -step if span.backwards else step
            if span.start:
                step += Number(b, self.call.trace.parameter(span.start, "i64"), INT64)
            return function(step)

        steps = Operand(counting, "!cccl.input_iterator<i64>", INT64)
        return Lowering(self.call, is_output=False).map(
            steps, make_lambda(self.b, [INT64], at_step, item_), item_
        )

    def _scattered_array(self, slot: Slot, kind: ArrayKind, span: Span) -> Operand:
        """An N-d array that is not contiguous, in row-major order."""
        compute, trace = self.recording.compute, self.call.trace
        size, hull = compute(attribute("size"), slot), compute(_TAKE_HULL, slot)
        length = self._window(_check_window, size, size.value, span)

        def number(*path: int) -> Number:
            found = functools.reduce(lambda x, i: compute(item(i), x), path, hull)
            return Number(self.b, trace.parameter(found, "i64"), UINT64)

        def locate(position: Number) -> Number:
            position, offset = position.to(UINT64), number(1)
            for dimension in range(kind.rank - 1, 0, -1):
                extent = number(2, dimension, 0)
                offset += position.signed_op("rem", extent) * number(2, dimension, 1)
                position = position.signed_op("div", extent)
            return offset + position * number(2, 0, 1)

        type_ = spell_array(kind.dtype, 1)
        memory = Operand(trace.parameter(compute(item(0), hull), type_), type_, kind.dtype)
        offsets = self._map_positions(span, locate, INT64)
        return self._adapt("permutation_iterator", [memory, offsets], kind.dtype, length)

    def _advanced(self, argument: Argument, span: Span, written: ItemType | None) -> Operand:
        offset = self.call.part(argument, "_offset").slot
        start = self.recording.compute(operator.add, span.start, offset) if span.start else offset
        return self.lower(
            self.call.part(argument, "_underlying"), replace(span, start=start), written
        )

    def _reverse(self, argument: Argument, span: Span, written: ItemType | None) -> Operand:
        base = self.call.part(argument, "_underlying")
        slot = self.call.read(base)
        start = self.recording.compute(_last_position, slot) if slot.array else fixed(0)
        if span.start:
            start = self.recording.compute(operator.sub, start, span.start)
        return self.lower(base, replace(span, start=start, backwards=not span.backwards), written)

    def _counting(self, argument: Argument, span: Span, _: ItemType | None) -> Operand:
        self._only_input(argument)
        start = to_number(self.b, self.call.host_value(self.call.part(argument, "_start")))
        if span.is_shifted or start.kind not in "iuf":
            return self._map_positions(span, lambda i: start + i.to(start.dtype), start.dtype)
        name = self.b.value(f"cccl.counting_iterator {start.name} : {start.type}")
        return Operand(name, self._iterator_type(start.dtype), start.dtype)

    def _repeat(self, value: Value, item_: ItemType) -> Operand:
        return self._map_positions(Span(None), lambda _: value, item_)

    def _constant(self, argument: Argument, _span: Span, _written: ItemType | None) -> Operand:
        self._only_input(argument)
        value = self.call.host_value(self.call.part(argument, "_value"))
        return self._repeat(value, type_of(value))

    def _discard(self, argument: Argument, _: Span, written: ItemType | None) -> Operand:
        if written is not None:
            type_ = self._iterator_type(written)
            return Operand(self.b.value(f"cccl.discard_iterator : {type_}"), type_, written)
        reference = self.call.part(argument, "_reference")
        item_ = value_type(self.call, reference) if self.call.is_given(reference) else _UINT8
        return self._repeat(_zero_of(item_), item_)

    def _cache_modified(self, argument: Argument, span: Span, _: ItemType | None) -> Operand:
        self._only_input(argument)
        base = self.lower(self.call.part(argument, "_underlying"), span)
        if not base.is_array:
            raise TypeError("a CacheModifiedInputIterator needs an array that is 1-d or contiguous")
        modifier = _CACHE_MODIFIERS[self.recording.ask(attribute("_modifier"), argument.slot)]
        return self._adapt(f"cache_modified_iterator {modifier}", [base], base.item, base.length)

    def _permutation(self, argument: Argument, span: Span, written: ItemType | None) -> Operand:
        values = self.lower(self.call.part(argument, "_values"), Span(None), written)
        indices = to_positions(self.call, self.call.part(argument, "_indices"), span)
        return self._adapt("permutation_iterator", [values, indices], values.item, indices.length)

    def _shuffle(self, argument: Argument, span: Span, _: ItemType | None) -> Operand:
        self._only_input(argument)
        b, size = self.b, self.call.part(argument, "_num_items").slot
        length = self._window(_check_window, size, size.value, span)
        seed = self.call.trace.parameter(self.call.part(argument, "_seed").slot, "i64")
        order = b.value(f"cccl.shuffle_iterator {self.call.index(size)}, {seed}")
        index, widen = b.name(), b.name()
        with b.region(f"cccl.lambda ({index}: index)", [widen]):
            b.emit(f"cccl.yield {Number.from_index(b, index).name} : i64")
        base = Operand(order, "!cccl.input_iterator<index>", INT64)
        numbers = self.map(base, Lambda(widen, "!cccl.operator<(index) -> i64>", INT64), INT64)
        positions = self._map_positions(span, lambda i: i, INT64)
        return self._adapt("permutation_iterator", [numbers, positions], INT64, length)

    def _transform(self, argument: Argument, span: Span, written: ItemType | None) -> Operand:
        call, base, op = self.call, *(self.call.part(argument, x) for x in ("_underlying", "_op"))
        if self.recording.ask(attribute("_is_input"), argument.slot) == self.is_output:
            raise TypeError(
                "a TransformIterator cannot be written to; use a TransformOutputIterator"
                if self.is_output
                else "a TransformOutputIterator cannot be read"
            )
        declared = declared_type(call, argument)
        if written is None:
            source = self.lower(base, span)
            made = call.operator(op, [source.item], declared)
            return self.map(source, made, made.result)
        taken = written if declared is None else declared
        made = call.operator(op, [taken], stored_type(call, base))
        return self.map(self.lower(base, span, made.result), made, taken)

    def _zip(self, argument: Argument, span: Span, written: ItemType | None) -> Operand:
        parts = zipped(self.call, argument)
        types: Sequence[ItemType | None] = [None] * len(parts)
        if written is not None and len(types := parts_of(written) or ()) != len(parts):
            raise TypeError(f"{describe_type(written)} cannot be written to a zip of {len(parts)}")
        bases = [self.lower(part, span, type_) for part, type_ in zip(parts, types, strict=True)]
        lengths = [base.length for base in bases if base.length]
        shortest = (
            functools.reduce(lambda a, b: self.recording.compute(min, a, b), lengths)
            if lengths
            else None
        )
        return self._adapt("zip_iterator", bases, tuple(base.item for base in bases), shortest)


_HANDLERS: dict[type, Callable[[Lowering, Argument, Span, ItemType | None], Operand]] = {
    _AdvancedIterator: Lowering._advanced,
    CacheModifiedInputIterator: Lowering._cache_modified,
    ConstantIterator: Lowering._constant,
    CountingIterator: Lowering._counting,
    DiscardIterator: Lowering._discard,
    PermutationIterator: Lowering._permutation,
    ReverseIterator: Lowering._reverse,
    ShuffleIterator: Lowering._shuffle,
    TransformIterator: Lowering._transform,
    ZipIterator: Lowering._zip,
}


def _first_of(first: object, *_: object) -> object:
    return first


def _zero_of(item_: ItemType) -> Value:
    parts = parts_of(item_)
    return Constant(0) if parts is None else Group(tuple(map(_zero_of, parts)))


def value_type(call: Call, argument: Argument) -> ItemType:
    if (stored := stored_type(call, argument)) is not None:
        return stored
    with call.b.diverted():
        return Lowering(call, is_output=False).lower(argument, Span(None)).item


def to_positions(call: Call, argument: Argument, span: Span) -> Operand:
    """Indices or offsets, as the signed integers that the IR takes."""
    inputs = Lowering(call, is_output=False)
    operand = inputs.lower(argument, span)
    if isinstance(operand.item, tuple) or operand.item.kind not in "iu":
        raise TypeError(f"expected integers, found {describe_type(operand.item)}")
    is_narrow = operand.item.kind == "u" and operand.item.itemsize < 8
    return inputs.converted(operand, INT64) if is_narrow else operand
