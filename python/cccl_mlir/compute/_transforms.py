"""Algorithms whose results depend on one item, or on two neighbours."""

from collections.abc import Sequence

from .._operators.items import convert, type_of
from .._operators.lambdas import make_lambda
from .._operators.values import Value
from ._algorithm import Algorithm, CompiledAlgorithm, ComputeCapability
from ._call import Argument, Call
from ._emission import (
    emit,
    shape,
    sink,
    source,
)
from ._inspection import stored_type
from .op import OpKind
from .typing import Items, Operator, StreamLike


def _transform(
    call: Call, inputs: Sequence[Argument], d_out: Argument, op: Argument, num_items: Argument
) -> None:
    count = call.count(num_items)
    sources = [source(call, argument, count) for argument in inputs]
    stored = stored_type(call, d_out)

    def compute(*items: Value) -> Value:
        with call.about(op):
            value = call.apply(op, items, stored)
            found = type_of(value)
        with call.about(d_out):
            return convert(call.b, value, found if stored is None else stored)

    made = make_lambda(call.b, [x.item for x in sources], compute, stored)
    emit(
        call,
        f"transform {shape(call, count)}",
        sources,
        [sink(call, d_out, count, made.result)],
        made,
    )


@Algorithm
def _unary_transform(
    call: Call, d_in: Argument, d_out: Argument, op: Argument, num_items: Argument
) -> None:
    _transform(call, [d_in], d_out, op, num_items)


def unary_transform(
    *,
    d_in: Items,
    d_out: Items,
    op: Operator,
    num_items: int,
    stream: StreamLike = None,
) -> None:
    """`d_out[i] = op(d_in[i])`."""
    _unary_transform.run(stream, d_in, d_out, op, num_items)


def make_unary_transform(
    *,
    d_in: Items,
    d_out: Items,
    op: Operator,
    compute_capability: ComputeCapability = None,
) -> CompiledAlgorithm:
    return _unary_transform.make(compute_capability, d_in=d_in, d_out=d_out, op=op)


@Algorithm
def _binary_transform(
    call: Call, d_in1: Argument, d_in2: Argument, d_out: Argument, op: Argument, num_items: Argument
) -> None:
    _transform(call, [d_in1, d_in2], d_out, op, num_items)


def binary_transform(
    *,
    d_in1: Items,
    d_in2: Items,
    d_out: Items,
    op: Operator,
    num_items: int,
    stream: StreamLike = None,
) -> None:
    """`d_out[i] = op(d_in1[i], d_in2[i])`."""
    _binary_transform.run(stream, d_in1, d_in2, d_out, op, num_items)


def make_binary_transform(
    *,
    d_in1: Items,
    d_in2: Items,
    d_out: Items,
    op: Operator,
    compute_capability: ComputeCapability = None,
) -> CompiledAlgorithm:
    return _binary_transform.make(compute_capability, d_in1=d_in1, d_in2=d_in2, d_out=d_out, op=op)


@Algorithm
def _adjacent_difference(
    call: Call, d_in: Argument, d_out: Argument, op: Argument, num_items: Argument
) -> None:
    count = call.count(num_items)
    items = source(call, d_in, count)
    item = items.item
    with call.about(op):
        made = make_lambda(call.b, [item, item], lambda a, b: call.apply(op, [b, a], item), item)
    emit(
        call,
        f"adjacent_difference {shape(call, count)}",
        [items],
        [sink(call, d_out, count, item)],
        made,
    )


def adjacent_difference(
    *,
    d_in: Items,
    d_out: Items,
    op: Operator = OpKind.MINUS,
    num_items: int,
    stream: StreamLike = None,
) -> None:
    """`d_out[i] = op(d_in[i], d_in[i - 1])`, in the items' type. The first item is copied."""
    _adjacent_difference.run(stream, d_in, d_out, op, num_items)


def make_adjacent_difference(
    *,
    d_in: Items,
    d_out: Items,
    op: Operator = OpKind.MINUS,
    compute_capability: ComputeCapability = None,
) -> CompiledAlgorithm:
    return _adjacent_difference.make(compute_capability, d_in=d_in, d_out=d_out, op=op)
