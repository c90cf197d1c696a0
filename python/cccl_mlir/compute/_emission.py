"""What the algorithms' emitters share."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np

from .._dispatch import fixed
from .._ir.builder import clause, typed
from .._ir.number import Number
from .._ir.types import (
    INT64,
    DType,
    ItemType,
    columns_of,
    describe_type,
    is_number,
    parts_of,
    python_zero,
    spell_array,
    spell_columns,
    without_records,
)
from .._operators.items import to_columns, type_of
from .._operators.lambdas import Lambda, make_lambda
from .._operators.values import Group, Value
from ._call import Argument, Call, Count
from ._inspection import stored_type
from ._operands import Lowering, Operand, Span, to_positions
from ._proxies import ProxyArray
from .iterators import IteratorBase

# The domain of items that have no end.
_ENDLESS = 1 << 62


def _single(position: int = 0) -> Span:
    return Span(
        Count("the algorithm", fixed(1)), fixed(position) if position else None, is_single=True
    )


def source(call: Call, argument: Argument, count: Count | None) -> Operand:
    with call.about(argument):
        operand = Lowering(call, is_output=False).lower(argument, Span(count))
        call.expect(argument, operand.item)
        return operand


def converted(call: Call, argument: Argument, operand: Operand, item: ItemType) -> Operand:
    with call.about(argument):
        return Lowering(call, is_output=False).converted(operand, item)


def whole_source(call: Call, argument: Argument) -> tuple[Operand, str]:
    """All the items that there are, and the clause that says how many."""
    with call.b.diverted():
        length = source(call, argument, None).length
    if length is None:
        return source(call, argument, None), f"shape({call.b.index(_ENDLESS)})"
    count = Count(argument.name, length)
    return source(call, argument, count), shape(call, count)


def sink(call: Call, argument: Argument, count: Count | None, written: ItemType) -> Operand:
    """With no count it takes one result."""
    with call.about(argument):
        call.expect(argument, stored_type(call, argument) or written)
        return Lowering(call, is_output=True).lower(
            argument, Span(count) if count else _single(), written
        )


def _holds(target: ItemType, item: ItemType, casting: Literal["safe", "same_kind"]) -> bool:
    targets, items = parts_of(target), parts_of(item)
    if targets is not None and items is not None:
        pairs = zip(targets, items, strict=False)
        return len(targets) == len(items) and all(_holds(*pair, casting) for pair in pairs)
    if isinstance(target, tuple) or isinstance(item, tuple):
        return False
    are_integers = item.kind in "iu" and target.kind in "iu"
    return np.can_cast(item, target, casting) or (are_integers and casting == "same_kind")


def lossless_sink(call: Call, argument: Argument, count: Count, moved: Operand) -> Operand:
    """An output for items that are only moved. Those of an array must keep their values."""
    stored = stored_type(call, argument)
    if stored is not None and not _holds(
        stored, moved.item, "safe" if moved.is_array else "same_kind"
    ):
        raise TypeError(
            f"{argument.name}: expected {describe_type(moved.item)}, found {describe_type(stored)}"
        )
    return sink(call, argument, count, moved.item)


def _integer_type(call: Call, output: Argument) -> DType:
    stored = stored_type(call, output) or INT64
    if isinstance(stored, tuple) or stored.kind not in "iu":
        raise TypeError(f"{output.name}: expected integers, found {describe_type(stored)}")
    return stored


def integer_sink(call: Call, argument: Argument, count: Count) -> Operand:
    """An output for positions or tallies, which keep their low bits."""
    return sink(call, argument, count, _integer_type(call, argument))


def _allocate(call: Call, item: ItemType) -> list[Operand]:
    types = [(column, spell_array(column, 0)) for column in columns_of(item)]
    return [
        Operand(call.b.value(f"memref.alloc() : {type_}"), type_, column) for column, type_ in types
    ]


def _copy_one(call: Call, inputs: Sequence[Operand], outputs: Sequence[Operand]) -> None:
    """`cccl.reduce` moves one item between iterators and 0-d arrays."""
    item = tuple(x.item for x in inputs)
    first = make_lambda(call.b, [item, item], lambda a, _: a, item)
    emit(call, f"reduce commutative shape({call.b.index(1)})", inputs, outputs, first)


@contextlib.contextmanager
def counts_to(call: Call, argument: Argument, number: int = 1) -> Iterator[str]:
    """The clause with which an algorithm writes how many results it has."""
    stored = _integer_type(call, argument)
    call.expect(argument, stored)
    with call.about(argument):
        outputs = [
            Lowering(call, is_output=True).lower(argument, _single(i), stored)
            for i in range(number)
        ]
    if stored.itemsize >= 4 and all(x.is_array for x in outputs):
        yield clause("out_count", outputs)
        return
    held = _allocate(call, (INT64,) * number)
    yield clause("out_count", held)
    for count, output in zip(held, outputs, strict=True):
        _copy_one(call, [count], [Lowering(call, is_output=True).converted(output, INT64)])


def _accumulator_for(value: Value, item: ItemType) -> ItemType:
    """A number of Python's own takes the items' dtype, as in NumPy."""
    if isinstance(value, Number) and value.weak and isinstance(item, np.dtype) and is_number(item):
        return np.result_type(item, python_zero(value.dtype))
    if (
        isinstance(value, Group)
        and value.names is None
        and len(parts := parts_of(item) or ()) == len(value.parts)
    ):
        found = tuple(map(_accumulator_for, value.parts, parts))
        return item if found == parts else found
    return type_of(value)


def _numbers_in(value: Value) -> list[Number]:
    if isinstance(value, Group):
        return [number for part in value.parts for number in _numbers_in(part)]
    assert isinstance(value, Number)
    return [value]


def initial(call: Call, argument: Argument, item: ItemType) -> tuple[ItemType, str]:
    """The type of a fold's accumulator, and its `init` clause."""
    slot = call.read(argument)
    if slot.value is None:
        return item, ""
    if isinstance(argument.slot.value, IteratorBase | ProxyArray) or (
        slot.array and slot.array.on_gpu
    ):
        given = source(call, argument, Count("the algorithm", fixed(1)))
        flat = without_records(given.item)
        # A copy, since the output may be where the last call left its total.
        held = _allocate(call, flat)
        _copy_one(call, [converted(call, argument, given, flat)], held)
        return given.item, clause("init", held)
    value = call.host_value(argument)
    accumulator = _accumulator_for(value, item)
    call.expect(argument, accumulator)
    flat = without_records(accumulator)
    for number, dtype in zip(_numbers_in(value), columns_of(flat), strict=True):
        call.require_fit(argument, number, dtype)
    return accumulator, f"init({typed(to_columns(call.b, value, flat), spell_columns(flat))})"


def segments(call: Call, starts: Argument, ends: Argument, count: Count) -> str:
    bounds = []
    for argument in starts, ends:
        with call.about(argument):
            bounds.append(to_positions(call, argument, Span(count)))
            call.expect(argument, bounds[-1].item)
    return f"{clause('segments', bounds)} table_length({call.index(count.slot)})"


def shape(call: Call, count: Count) -> str:
    return f"shape({call.index(count.slot)})"


def emit(
    call: Call,
    op: str,
    inputs: Sequence[Operand],
    outputs: Sequence[Operand],
    operator: Lambda | None = None,
) -> None:
    """`op` is the name, and the clauses but for the operands'."""
    words = [
        f"cccl.{op}",
        clause("ins", inputs),
        clause("outs", outputs),
        operator.clause if operator else "",
    ]
    call.b.emit(" ".join(filter(None, words)))


def key_count(keys: Operand) -> str:
    return f"keys {len(columns_of(keys.item))}"
