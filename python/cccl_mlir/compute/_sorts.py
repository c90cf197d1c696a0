"""Stable sorts. Floats are in NumPy's order."""

import operator
from collections.abc import Sequence
from typing import Any

from .._dispatch import fixed
from .._ir.types import (
    BOOL,
    ItemType,
    columns_of,
    without_records,
)
from ._algorithm import Algorithm, CompiledAlgorithm, ComputeCapability
from ._call import Argument, Call, Count
from ._double_buffer import DoubleBuffer, halves
from ._emission import (
    emit,
    lossless_sink,
    segments,
    shape,
    source,
)
from ._operands import Operand
from ._ordering import SortOrder, ordering
from .typing import Items, Operator, StreamLike


def _buffers(call: Call, d_in: Argument, d_out: Argument) -> tuple[Argument, Argument]:
    if not isinstance(call.read(d_in).value, DoubleBuffer):
        return d_in, d_out
    call.double_buffers.append(d_in.slot)
    return halves(call, d_in)


def _operands(
    call: Call,
    count: Count,
    results: Count,
    keys: tuple[Argument, Argument],
    values: tuple[Argument, Argument],
) -> tuple[list[Operand], list[Operand]]:
    """The inputs and the outputs."""
    keys, values = _buffers(call, *keys), _buffers(call, *values)
    pairs = [keys, values] if any(map(call.is_given, values)) else [keys]
    inputs = [source(call, d_in, count) for d_in, _ in pairs]
    return inputs, [
        lossless_sink(call, pair[1], results, x) for pair, x in zip(pairs, inputs, strict=True)
    ]


def _emit_ordered(
    call: Call,
    op: str,
    order: Argument,
    inputs: Sequence[Operand],
    outputs: Sequence[Operand],
    bits: str = "",
) -> None:
    direction = call.setting(order, SortOrder)
    clause_, decomposer = ordering(
        call, "d_in_keys", inputs[0].item, direction, whole_bytes=bool(bits)
    )
    emit(call, f"{op} {bits} {clause_}", inputs, outputs, decomposer)


def _read_bit(bit: Any, default: int) -> int:
    return default if bit is None else operator.index(bit)


def _check_bits(begin: int, end: int, width: int) -> int:
    if not 0 <= begin <= end <= width:
        name = "end_bit" if 0 <= begin <= width else "begin_bit"
        raise ValueError(
            f"{name}: the bits from {begin} to {end} are not a range of the keys' {width}"
        )
    return end


def _bit_range(call: Call, begin_bit: Argument, end_bit: Argument, key: ItemType) -> str:
    if not (call.is_made or call.is_given(begin_bit) or call.is_given(end_bit)):
        return ""
    compute = call.recording.compute
    width = fixed(sum(8 * x.itemsize for x in columns_of(without_records(key))))
    with call.about(begin_bit):
        begin = compute(_read_bit, begin_bit.slot, fixed(0))
    with call.about(end_bit):
        end = compute(_read_bit, end_bit.slot, width)
    end = compute(_check_bits, begin, end, width)
    return f"bits({call.index(begin)}, {call.index(end)})"


@Algorithm
def _merge_sort(
    call: Call,
    d_in_keys: Argument,
    d_in_values: Argument,
    d_out_keys: Argument,
    d_out_values: Argument,
    num_items: Argument,
    op: Argument,
) -> None:
    count = call.count(num_items)
    inputs, outputs = _operands(
        call, count, count, (d_in_keys, d_out_keys), (d_in_values, d_out_values)
    )
    emit(
        call,
        f"sort {shape(call, count)}",
        inputs,
        outputs,
        call.operator(op, [inputs[0].item] * 2, BOOL),
    )


def merge_sort(
    *,
    d_in_keys: Items,
    d_in_values: Items = None,
    d_out_keys: Items,
    d_out_values: Items = None,
    num_items: int,
    op: Operator,
    stream: StreamLike = None,
) -> None:
    """Sort by a strict weak order: `op(a, b)` is true if `a` must come before `b`."""
    _merge_sort.run(stream, d_in_keys, d_in_values, d_out_keys, d_out_values, num_items, op)


def make_merge_sort(
    *,
    d_in_keys: Items,
    d_in_values: Items = None,
    d_out_keys: Items,
    d_out_values: Items = None,
    op: Operator,
    compute_capability: ComputeCapability = None,
) -> CompiledAlgorithm:
    return _merge_sort.make(
        compute_capability,
        d_in_keys=d_in_keys,
        d_in_values=d_in_values,
        d_out_keys=d_out_keys,
        d_out_values=d_out_values,
        op=op,
    )


@Algorithm
def _radix_sort(
    call: Call,
    d_in_keys: Argument,
    d_out_keys: Argument,
    d_in_values: Argument,
    d_out_values: Argument,
    num_items: Argument,
    order: Argument,
    begin_bit: Argument,
    end_bit: Argument,
) -> None:
    count = call.count(num_items)
    inputs, outputs = _operands(
        call, count, count, (d_in_keys, d_out_keys), (d_in_values, d_out_values)
    )
    bits = _bit_range(call, begin_bit, end_bit, inputs[0].item)
    _emit_ordered(call, f"sort {shape(call, count)}", order, inputs, outputs, bits)


def radix_sort(
    *,
    d_in_keys: Items,
    d_out_keys: Items = None,
    d_in_values: Items = None,
    d_out_values: Items = None,
    num_items: int,
    order: SortOrder,
    begin_bit: int | None = None,
    end_bit: int | None = None,
    stream: StreamLike = None,
) -> None:
    """Sort by the keys, or by a range of their bits. A DoubleBuffer needs no output."""
    _radix_sort.run(
        stream,
        d_in_keys,
        d_out_keys,
        d_in_values,
        d_out_values,
        num_items,
        order,
        begin_bit,
        end_bit,
    )


def make_radix_sort(
    *,
    d_in_keys: Items,
    d_out_keys: Items = None,
    d_in_values: Items = None,
    d_out_values: Items = None,
    order: SortOrder,
    compute_capability: ComputeCapability = None,
) -> CompiledAlgorithm:
    return _radix_sort.make(
        compute_capability,
        fixed={"order": order, "begin_bit": None, "end_bit": None},
        d_in_keys=d_in_keys,
        d_out_keys=d_out_keys,
        d_in_values=d_in_values,
        d_out_values=d_out_values,
    )


@Algorithm
def _segmented_sort(
    call: Call,
    d_in_keys: Argument,
    d_out_keys: Argument,
    d_in_values: Argument,
    d_out_values: Argument,
    num_items: Argument,
    num_segments: Argument,
    start_offsets_in: Argument,
    end_offsets_in: Argument,
    order: Argument,
) -> None:
    count = call.count(num_items)
    inputs, outputs = _operands(
        call, count, count, (d_in_keys, d_out_keys), (d_in_values, d_out_values)
    )
    table = segments(call, start_offsets_in, end_offsets_in, call.count(num_segments))
    _emit_ordered(call, f"sort {shape(call, count)} {table}", order, inputs, outputs)


def segmented_sort(
    *,
    d_in_keys: Items,
    d_out_keys: Items = None,
    d_in_values: Items = None,
    d_out_values: Items = None,
    num_items: int,
    num_segments: int,
    start_offsets_in: Items,
    end_offsets_in: Items,
    order: SortOrder,
    stream: StreamLike = None,
) -> None:
    """Sort each segment. They must not overlap, and gaps are not written."""
    _segmented_sort.run(
        stream,
        d_in_keys,
        d_out_keys,
        d_in_values,
        d_out_values,
        num_items,
        num_segments,
        start_offsets_in,
        end_offsets_in,
        order,
    )


def make_segmented_sort(
    *,
    d_in_keys: Items,
    d_out_keys: Items = None,
    d_in_values: Items = None,
    d_out_values: Items = None,
    start_offsets_in: Items,
    end_offsets_in: Items,
    order: SortOrder,
    compute_capability: ComputeCapability = None,
) -> CompiledAlgorithm:
    return _segmented_sort.make(
        compute_capability,
        fixed={"order": order},
        d_in_keys=d_in_keys,
        d_out_keys=d_out_keys,
        d_in_values=d_in_values,
        d_out_values=d_out_values,
        start_offsets_in=start_offsets_in,
        end_offsets_in=end_offsets_in,
    )


def _check_k(k: int, num_items: int) -> int:
    if k > num_items:
        raise ValueError(f"k: {k} is more than num_items, which is {num_items}")
    return k


@Algorithm
def _top_k(
    call: Call,
    d_in_keys: Argument,
    d_out_keys: Argument,
    d_in_values: Argument,
    d_out_values: Argument,
    num_items: Argument,
    k: Argument,
    order: Argument,
) -> None:
    count, kept = call.count(num_items), call.count(k)
    kept = kept._replace(slot=call.recording.compute(_check_k, kept.slot, count.slot))
    inputs, outputs = _operands(
        call, count, kept, (d_in_keys, d_out_keys), (d_in_values, d_out_values)
    )
    _emit_ordered(
        call, f"top_k {shape(call, count)} k({call.index(kept.slot)})", order, inputs, outputs
    )


def top_k(
    *,
    d_in_keys: Items,
    d_out_keys: Items,
    d_in_values: Items = None,
    d_out_values: Items = None,
    num_items: int,
    k: int,
    order: SortOrder = SortOrder.DESCENDING,
    stream: StreamLike = None,
) -> None:
    """Give the first `k` items of a `radix_sort`, which by default are the largest."""
    _top_k.run(stream, d_in_keys, d_out_keys, d_in_values, d_out_values, num_items, k, order)


def make_top_k(
    *,
    d_in_keys: Items,
    d_out_keys: Items,
    d_in_values: Items = None,
    d_out_values: Items = None,
    order: SortOrder = SortOrder.DESCENDING,
    compute_capability: ComputeCapability = None,
) -> CompiledAlgorithm:
    return _top_k.make(
        compute_capability,
        fixed={"order": order},
        d_in_keys=d_in_keys,
        d_out_keys=d_out_keys,
        d_in_values=d_in_values,
        d_out_values=d_out_values,
    )
