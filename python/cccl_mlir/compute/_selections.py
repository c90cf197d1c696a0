"""Algorithms that keep some items, in order. Each output has room for `num_items`."""

from collections.abc import Sequence

from .._ir.types import (
    BOOL,
    ItemType,
)
from .._operators.items import to_number
from .._operators.lambdas import Lambda, make_lambda
from .._operators.values import Group, Value
from ._algorithm import Algorithm, CompiledAlgorithm, ComputeCapability
from ._call import Argument, Call
from ._emission import (
    counts_to,
    emit,
    integer_sink,
    key_count,
    lossless_sink,
    shape,
    source,
)
from .op import OpKind
from .typing import DeviceArrayLike, Items, Operator, StreamLike


def _equality(call: Call, op: Argument, key: ItemType) -> Lambda | None:
    """The op's own comparison needs no operator."""
    slot = call.read(op)
    if isinstance(slot.value, OpKind) and call.recording.ask(None, slot) is OpKind.EQUAL_TO:
        return None
    return call.operator(op, [key, key], BOOL)


def _keep_firsts(
    call: Call,
    inputs: Sequence[Argument],
    outputs: Sequence[Argument],
    d_count: Argument,
    op: Argument,
    num_items: Argument,
) -> None:
    count = call.count(num_items)
    sources = [source(call, argument, count) for argument in inputs]
    sinks = [lossless_sink(call, out, count, x) for out, x in zip(outputs, sources, strict=True)]
    equal = _equality(call, op, sources[0].item)
    with counts_to(call, d_count) as kept:
        emit(
            call,
            f"unique {key_count(sources[0])} {shape(call, count)} {kept}",
            sources,
            sinks,
            equal,
        )


@Algorithm
def _select(
    call: Call,
    d_in: Argument,
    d_out: Argument,
    d_num_selected_out: Argument,
    cond: Argument,
    num_items: Argument,
) -> None:
    count = call.count(num_items)
    items = source(call, d_in, count)
    predicate = call.operator(cond, [items.item], BOOL)
    output = lossless_sink(call, d_out, count, items)
    with counts_to(call, d_num_selected_out) as kept:
        emit(call, f"select {shape(call, count)} {kept}", [items], [output], predicate)


def select(
    *,
    d_in: Items,
    d_out: Items,
    d_num_selected_out: Items,
    cond: Operator,
    num_items: int,
    stream: StreamLike = None,
) -> None:
    """Keep the items for which `cond` is true."""
    _select.run(stream, d_in, d_out, d_num_selected_out, cond, num_items)


def make_select(
    *,
    d_in: Items,
    d_out: Items,
    d_num_selected_out: Items,
    cond: Operator,
    compute_capability: ComputeCapability = None,
) -> CompiledAlgorithm:
    return _select.make(
        compute_capability, d_in=d_in, d_out=d_out, d_num_selected_out=d_num_selected_out, cond=cond
    )


@Algorithm
def _three_way_partition(
    call: Call,
    d_in: Argument,
    d_first_part_out: Argument,
    d_second_part_out: Argument,
    d_unselected_out: Argument,
    d_num_selected_out: Argument,
    select_first_part_op: Argument,
    select_second_part_op: Argument,
    num_items: Argument,
) -> None:
    count = call.count(num_items)
    items = source(call, d_in, count)

    def decide(op: Argument, value: Value) -> Value:
        with call.about(op):
            return to_number(call.b, call.apply(op, [value], BOOL), BOOL)

    predicates = make_lambda(
        call.b,
        [items.item],
        lambda x: Group((decide(select_first_part_op, x), decide(select_second_part_op, x))),
    )
    parts = [
        lossless_sink(call, out, count, items)
        for out in (d_first_part_out, d_second_part_out, d_unselected_out)
    ]
    with counts_to(call, d_num_selected_out, 2) as sizes:
        emit(call, f"partition {shape(call, count)} {sizes}", [items], parts, predicates)


def three_way_partition(
    *,
    d_in: Items,
    d_first_part_out: Items,
    d_second_part_out: Items,
    d_unselected_out: Items,
    d_num_selected_out: Items,
    select_first_part_op: Operator,
    select_second_part_op: Operator,
    num_items: int,
    stream: StreamLike = None,
) -> None:
    """Put each item in the first part whose operator is true for it, or else with the unselected.

    `d_num_selected_out` gets the sizes of the first two parts.
    """
    _three_way_partition.run(
        stream,
        d_in,
        d_first_part_out,
        d_second_part_out,
        d_unselected_out,
        d_num_selected_out,
        select_first_part_op,
        select_second_part_op,
        num_items,
    )


def make_three_way_partition(
    *,
    d_in: Items,
    d_first_part_out: Items,
    d_second_part_out: Items,
    d_unselected_out: Items,
    d_num_selected_out: Items,
    select_first_part_op: Operator,
    select_second_part_op: Operator,
    compute_capability: ComputeCapability = None,
) -> CompiledAlgorithm:
    return _three_way_partition.make(
        compute_capability,
        d_in=d_in,
        d_first_part_out=d_first_part_out,
        d_second_part_out=d_second_part_out,
        d_unselected_out=d_unselected_out,
        d_num_selected_out=d_num_selected_out,
        select_first_part_op=select_first_part_op,
        select_second_part_op=select_second_part_op,
    )


@Algorithm
def _unique(
    call: Call,
    d_in: Argument,
    d_out: Argument,
    d_num_selected_out: Argument,
    op: Argument,
    num_items: Argument,
) -> None:
    _keep_firsts(call, [d_in], [d_out], d_num_selected_out, op, num_items)


def unique(
    *,
    d_in: Items,
    d_out: Items,
    d_num_selected_out: Items,
    op: Operator = OpKind.EQUAL_TO,
    num_items: int,
    stream: StreamLike = None,
) -> None:
    """Drop each item that `op` finds equal to the one before it."""
    _unique.run(stream, d_in, d_out, d_num_selected_out, op, num_items)


def make_unique(
    *,
    d_in: Items,
    d_out: Items,
    d_num_selected_out: Items,
    op: Operator = OpKind.EQUAL_TO,
    compute_capability: ComputeCapability = None,
) -> CompiledAlgorithm:
    return _unique.make(
        compute_capability, d_in=d_in, d_out=d_out, d_num_selected_out=d_num_selected_out, op=op
    )


@Algorithm
def _unique_by_key(
    call: Call,
    d_in_keys: Argument,
    d_in_items: Argument,
    d_out_keys: Argument,
    d_out_items: Argument,
    d_out_num_selected: Argument,
    op: Argument,
    num_items: Argument,
) -> None:
    _keep_firsts(
        call, [d_in_keys, d_in_items], [d_out_keys, d_out_items], d_out_num_selected, op, num_items
    )


def unique_by_key(
    *,
    d_in_keys: Items,
    d_in_items: Items,
    d_out_keys: Items,
    d_out_items: Items,
    d_out_num_selected: Items,
    op: Operator,
    num_items: int,
    stream: StreamLike = None,
) -> None:
    """Drop each key that `op` finds equal to the one before it, and its item."""
    _unique_by_key.run(
        stream, d_in_keys, d_in_items, d_out_keys, d_out_items, d_out_num_selected, op, num_items
    )


def make_unique_by_key(
    *,
    d_in_keys: Items,
    d_in_items: Items,
    d_out_keys: Items,
    d_out_items: Items,
    d_out_num_selected: Items,
    op: Operator,
    compute_capability: ComputeCapability = None,
) -> CompiledAlgorithm:
    return _unique_by_key.make(
        compute_capability,
        d_in_keys=d_in_keys,
        d_in_items=d_in_items,
        d_out_keys=d_out_keys,
        d_out_items=d_out_items,
        d_out_num_selected=d_out_num_selected,
        op=op,
    )


@Algorithm
def _run_length_encode(
    call: Call,
    d_in: Argument,
    d_out_unique: Argument,
    d_out_counts: Argument,
    d_num_runs_out: Argument,
    num_items: Argument,
) -> None:
    count = call.count(num_items)
    items = source(call, d_in, count)
    outputs = [
        lossless_sink(call, d_out_unique, count, items),
        integer_sink(call, d_out_counts, count),
    ]
    with counts_to(call, d_num_runs_out) as runs:
        emit(call, f"run_length_encode {shape(call, count)} {runs}", [items], outputs)


def run_length_encode(
    *,
    d_in: Items,
    d_out_unique: Items,
    d_out_counts: DeviceArrayLike,
    d_num_runs_out: Items,
    num_items: int,
    stream: StreamLike = None,
) -> None:
    """Give the item and the length of each run of equal items, and the number of runs."""
    _run_length_encode.run(stream, d_in, d_out_unique, d_out_counts, d_num_runs_out, num_items)


def make_run_length_encode(
    *,
    d_in: Items,
    d_out_unique: Items,
    d_out_counts: DeviceArrayLike,
    d_num_runs_out: Items,
    compute_capability: ComputeCapability = None,
) -> CompiledAlgorithm:
    return _run_length_encode.make(
        compute_capability,
        d_in=d_in,
        d_out_unique=d_out_unique,
        d_out_counts=d_out_counts,
        d_num_runs_out=d_num_runs_out,
    )
