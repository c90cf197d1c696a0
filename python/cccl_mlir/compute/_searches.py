"""Algorithms on sequences that are already sorted."""

import numpy as np

from .._ir.builder import clause
from .._ir.types import BOOL, ItemType, as_record, is_number, parts_of, promote
from .._operators.lambdas import Lambda
from ._algorithm import Algorithm, CompiledAlgorithm, ComputeCapability
from ._call import Argument, Call, Count
from ._emission import converted, emit, integer_sink, lossless_sink, shape, source
from ._operands import Operand
from ._ordering import SortOrder, ordering
from .typing import DeviceArrayLike, Items, Operator, StreamLike


def _common_type(a: ItemType, b: ItemType) -> ItemType:
    """Where there is none it is `a`, and converting `b` says why."""
    first, second = parts_of(a), parts_of(b)
    if first and second and len(first) == len(second):
        common = tuple(map(_common_type, first, second))
        if common in (first, second):
            return a if common == first else b
        if isinstance(a, tuple):
            return common
        return np.dtype(list(zip(a.names or (), map(as_record, common), strict=True)), align=True)
    if isinstance(a, tuple) or isinstance(b, tuple):
        return a
    return promote(a, b) if is_number(a) and is_number(b) else a


def _emit_with_table(
    call: Call,
    op: str,
    keyword: str,
    comp: Argument,
    items: Operand,
    table: Operand,
    length: Count,
    output: Operand,
) -> None:
    key = items.item
    operator: Lambda | None
    if call.is_given(comp):
        order, operator = "", call.operator(comp, [key, key], BOOL)
    else:
        order, operator = ordering(
            call, "d_data" if keyword == "within" else "d_in1", key, SortOrder.ASCENDING
        )
    table_clauses = f"{clause(keyword, [table])} table_length({call.index(length.slot)})"
    emit(call, f"{op} {order} {table_clauses}", [items], [output], operator)


def _alike(call: Call, *given: tuple[Argument, Count]) -> list[Operand]:
    """Two inputs, with one type of item."""
    first, second = sources = [source(call, *pair) for pair in given]
    item = _common_type(first.item, second.item)
    return [converted(call, pair[0], x, item) for pair, x in zip(given, sources, strict=True)]


def _search(
    call: Call,
    op: str,
    d_data: Argument,
    num_items: Argument,
    d_values: Argument,
    num_values: Argument,
    d_out: Argument,
    comp: Argument,
) -> None:
    length, count = call.count(num_items), call.count(num_values)
    table, needles = _alike(call, (d_data, length), (d_values, count))
    positions = integer_sink(call, d_out, count)
    _emit_with_table(
        call, f"{op} {shape(call, count)}", "within", comp, needles, table, length, positions
    )


@Algorithm
def _lower_bound(
    call: Call,
    d_data: Argument,
    num_items: Argument,
    d_values: Argument,
    num_values: Argument,
    d_out: Argument,
    comp: Argument,
) -> None:
    _search(call, "search", d_data, num_items, d_values, num_values, d_out, comp)


def lower_bound(
    *,
    d_data: Items,
    num_items: int,
    d_values: Items,
    num_values: int,
    d_out: DeviceArrayLike,
    comp: Operator | None = None,
    stream: StreamLike = None,
) -> None:
    """For each value, the number of items of `d_data` that come before it."""
    _lower_bound.run(stream, d_data, num_items, d_values, num_values, d_out, comp)


def make_lower_bound(
    *,
    d_data: Items,
    d_values: Items,
    d_out: DeviceArrayLike,
    comp: Operator | None = None,
    compute_capability: ComputeCapability = None,
) -> CompiledAlgorithm:
    return _lower_bound.make(
        compute_capability, d_data=d_data, d_values=d_values, d_out=d_out, comp=comp
    )


@Algorithm
def _upper_bound(
    call: Call,
    d_data: Argument,
    num_items: Argument,
    d_values: Argument,
    num_values: Argument,
    d_out: Argument,
    comp: Argument,
) -> None:
    _search(call, "search upper", d_data, num_items, d_values, num_values, d_out, comp)


def upper_bound(
    *,
    d_data: Items,
    num_items: int,
    d_values: Items,
    num_values: int,
    d_out: DeviceArrayLike,
    comp: Operator | None = None,
    stream: StreamLike = None,
) -> None:
    """For each value, the number of items of `d_data` that do not come after it."""
    _upper_bound.run(stream, d_data, num_items, d_values, num_values, d_out, comp)


def make_upper_bound(
    *,
    d_data: Items,
    d_values: Items,
    d_out: DeviceArrayLike,
    comp: Operator | None = None,
    compute_capability: ComputeCapability = None,
) -> CompiledAlgorithm:
    return _upper_bound.make(
        compute_capability, d_data=d_data, d_values=d_values, d_out=d_out, comp=comp
    )


@Algorithm
def _merge(
    call: Call,
    d_in1: Argument,
    num_items1: Argument,
    d_in2: Argument,
    num_items2: Argument,
    d_out: Argument,
    comp: Argument,
) -> None:
    count, length = call.count(num_items1), call.count(num_items2)
    first, second = _alike(call, (d_in1, count), (d_in2, length))
    total = Count("the merge", call.recording.compute(int.__add__, count.slot, length.slot))
    output = lossless_sink(call, d_out, total, first)
    _emit_with_table(
        call, f"merge {shape(call, count)}", "with", comp, first, second, length, output
    )


def merge(
    *,
    d_in1: Items,
    num_items1: int,
    d_in2: Items,
    num_items2: int,
    d_out: Items,
    comp: Operator | None = None,
    stream: StreamLike = None,
) -> None:
    """Merge two sorted sequences. Of equal items, those of `d_in1` come first."""
    _merge.run(stream, d_in1, num_items1, d_in2, num_items2, d_out, comp)


def make_merge(
    *,
    d_in1: Items,
    d_in2: Items,
    d_out: Items,
    comp: Operator | None = None,
    compute_capability: ComputeCapability = None,
) -> CompiledAlgorithm:
    return _merge.make(compute_capability, d_in1=d_in1, d_in2=d_in2, d_out=d_out, comp=comp)
