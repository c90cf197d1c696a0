"""Scans of all items, of segments and of runs."""

from typing import Any

from ._algorithm import Algorithm, CompiledAlgorithm, ComputeCapability
from ._call import Argument, Call
from ._emission import (
    key_count,
    segments,
    shape,
    source,
)
from ._fold import Fold
from .typing import Items, Operator, StreamLike


def _scan(call: Call, kind: str, init_value: Argument) -> str:
    if kind == "inclusive":
        return "scan"
    if not call.is_given(init_value):
        raise ValueError("init_value: an exclusive scan needs one")
    return "scan exclusive"


def _scan_runs(
    call: Call,
    kind: str,
    d_in_keys: Argument,
    d_in: Argument,
    d_out: Argument,
    op: Argument,
    init_value: Argument,
    num_items: Argument,
) -> None:
    count = call.count(num_items)
    keys = source(call, d_in_keys, count)
    fold = Fold(call, d_in, source(call, d_in, count), op, init_value)
    fold.emit(
        f"{_scan(call, kind, init_value)} {key_count(keys)} {shape(call, count)}",
        d_out,
        count,
        [keys],
    )


def _scan_items(
    call: Call,
    kind: str,
    d_in: Argument,
    d_out: Argument,
    op: Argument,
    init_value: Argument,
    num_items: Argument,
    table: str = "",
) -> None:
    count = call.count(num_items)
    fold = Fold(call, d_in, source(call, d_in, count), op, init_value)
    fold.emit(f"{_scan(call, kind, init_value)} {table} {shape(call, count)}", d_out, count)


@Algorithm
def _inclusive_scan(
    call: Call,
    d_in: Argument,
    d_out: Argument,
    op: Argument,
    init_value: Argument,
    num_items: Argument,
) -> None:
    _scan_items(call, "inclusive", d_in, d_out, op, init_value, num_items)


def inclusive_scan(
    *,
    d_in: Items,
    d_out: Items,
    op: Operator,
    init_value: Any = None,
    num_items: int,
    stream: StreamLike = None,
) -> None:
    """`d_out[i]` combines `init_value` and `d_in[:i + 1]`, in order.

    The accumulator has the type of `init_value`. That may be in GPU memory, even in `d_out`.
    """
    _inclusive_scan.run(stream, d_in, d_out, op, init_value, num_items)


def make_inclusive_scan(
    *,
    d_in: Items,
    d_out: Items,
    op: Operator,
    init_value: Any = None,
    compute_capability: ComputeCapability = None,
) -> CompiledAlgorithm:
    return _inclusive_scan.make(
        compute_capability, d_in=d_in, d_out=d_out, op=op, init_value=init_value
    )


@Algorithm
def _exclusive_scan(
    call: Call,
    d_in: Argument,
    d_out: Argument,
    op: Argument,
    init_value: Argument,
    num_items: Argument,
) -> None:
    _scan_items(call, "exclusive", d_in, d_out, op, init_value, num_items)


def exclusive_scan(
    *,
    d_in: Items,
    d_out: Items,
    op: Operator,
    init_value: Any,
    num_items: int,
    stream: StreamLike = None,
) -> None:
    """`d_out[i]` combines `init_value` and `d_in[:i]`, in order.

    The accumulator has the type of `init_value`. That may be in GPU memory, even in `d_out`.
    """
    _exclusive_scan.run(stream, d_in, d_out, op, init_value, num_items)


def make_exclusive_scan(
    *,
    d_in: Items,
    d_out: Items,
    op: Operator,
    init_value: Any,
    compute_capability: ComputeCapability = None,
) -> CompiledAlgorithm:
    return _exclusive_scan.make(
        compute_capability, d_in=d_in, d_out=d_out, op=op, init_value=init_value
    )


@Algorithm
def _inclusive_scan_by_key(
    call: Call,
    d_in_keys: Argument,
    d_in_values: Argument,
    d_out: Argument,
    op: Argument,
    init_value: Argument,
    num_items: Argument,
) -> None:
    _scan_runs(call, "inclusive", d_in_keys, d_in_values, d_out, op, init_value, num_items)


def inclusive_scan_by_key(
    *,
    d_in_keys: Items,
    d_in_values: Items,
    d_out: Items,
    op: Operator,
    init_value: Any = None,
    num_items: int,
    stream: StreamLike = None,
) -> None:
    """An `inclusive_scan` of each run of equal keys."""
    _inclusive_scan_by_key.run(stream, d_in_keys, d_in_values, d_out, op, init_value, num_items)


def make_inclusive_scan_by_key(
    *,
    d_in_keys: Items,
    d_in_values: Items,
    d_out: Items,
    op: Operator,
    init_value: Any = None,
    compute_capability: ComputeCapability = None,
) -> CompiledAlgorithm:
    return _inclusive_scan_by_key.make(
        compute_capability,
        d_in_keys=d_in_keys,
        d_in_values=d_in_values,
        d_out=d_out,
        op=op,
        init_value=init_value,
    )


@Algorithm
def _exclusive_scan_by_key(
    call: Call,
    d_in_keys: Argument,
    d_in_values: Argument,
    d_out: Argument,
    op: Argument,
    init_value: Argument,
    num_items: Argument,
) -> None:
    _scan_runs(call, "exclusive", d_in_keys, d_in_values, d_out, op, init_value, num_items)


def exclusive_scan_by_key(
    *,
    d_in_keys: Items,
    d_in_values: Items,
    d_out: Items,
    op: Operator,
    init_value: Any,
    num_items: int,
    stream: StreamLike = None,
) -> None:
    """An `exclusive_scan` of each run of equal keys."""
    _exclusive_scan_by_key.run(stream, d_in_keys, d_in_values, d_out, op, init_value, num_items)


def make_exclusive_scan_by_key(
    *,
    d_in_keys: Items,
    d_in_values: Items,
    d_out: Items,
    op: Operator,
    init_value: Any,
    compute_capability: ComputeCapability = None,
) -> CompiledAlgorithm:
    return _exclusive_scan_by_key.make(
        compute_capability,
        d_in_keys=d_in_keys,
        d_in_values=d_in_values,
        d_out=d_out,
        op=op,
        init_value=init_value,
    )


@Algorithm
def _segmented_inclusive_scan(
    call: Call,
    d_in: Argument,
    d_out: Argument,
    op: Argument,
    init_value: Argument,
    num_items: Argument,
    num_segments: Argument,
    start_offsets_in: Argument,
    end_offsets_in: Argument,
) -> None:
    table = segments(call, start_offsets_in, end_offsets_in, call.count(num_segments))
    _scan_items(call, "inclusive", d_in, d_out, op, init_value, num_items, table)


def segmented_inclusive_scan(
    *,
    d_in: Items,
    d_out: Items,
    op: Operator,
    init_value: Any = None,
    num_items: int,
    num_segments: int,
    start_offsets_in: Items,
    end_offsets_in: Items,
    stream: StreamLike = None,
) -> None:
    """An `inclusive_scan` of each segment. They must not overlap, and gaps are not written."""
    _segmented_inclusive_scan.run(
        stream,
        d_in,
        d_out,
        op,
        init_value,
        num_items,
        num_segments,
        start_offsets_in,
        end_offsets_in,
    )


def make_segmented_inclusive_scan(
    *,
    d_in: Items,
    d_out: Items,
    op: Operator,
    init_value: Any = None,
    start_offsets_in: Items,
    end_offsets_in: Items,
    compute_capability: ComputeCapability = None,
) -> CompiledAlgorithm:
    return _segmented_inclusive_scan.make(
        compute_capability,
        d_in=d_in,
        d_out=d_out,
        op=op,
        init_value=init_value,
        start_offsets_in=start_offsets_in,
        end_offsets_in=end_offsets_in,
    )


@Algorithm
def _segmented_exclusive_scan(
    call: Call,
    d_in: Argument,
    d_out: Argument,
    op: Argument,
    init_value: Argument,
    num_items: Argument,
    num_segments: Argument,
    start_offsets_in: Argument,
    end_offsets_in: Argument,
) -> None:
    table = segments(call, start_offsets_in, end_offsets_in, call.count(num_segments))
    _scan_items(call, "exclusive", d_in, d_out, op, init_value, num_items, table)


def segmented_exclusive_scan(
    *,
    d_in: Items,
    d_out: Items,
    op: Operator,
    init_value: Any,
    num_items: int,
    num_segments: int,
    start_offsets_in: Items,
    end_offsets_in: Items,
    stream: StreamLike = None,
) -> None:
    """An `exclusive_scan` of each segment. They must not overlap, and gaps are not written."""
    _segmented_exclusive_scan.run(
        stream,
        d_in,
        d_out,
        op,
        init_value,
        num_items,
        num_segments,
        start_offsets_in,
        end_offsets_in,
    )


def make_segmented_exclusive_scan(
    *,
    d_in: Items,
    d_out: Items,
    op: Operator,
    init_value: Any,
    start_offsets_in: Items,
    end_offsets_in: Items,
    compute_capability: ComputeCapability = None,
) -> CompiledAlgorithm:
    return _segmented_exclusive_scan.make(
        compute_capability,
        d_in=d_in,
        d_out=d_out,
        op=op,
        init_value=init_value,
        start_offsets_in=start_offsets_in,
        end_offsets_in=end_offsets_in,
    )
