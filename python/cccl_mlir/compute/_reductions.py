"""Reductions of all items, of segments and of runs."""

from typing import Any

from .._ir.types import ItemType, columns_of, kind_of, without_records
from ._algorithm import Algorithm, CompiledAlgorithm, ComputeCapability
from ._call import Argument, Call
from ._emission import (
    counts_to,
    key_count,
    lossless_sink,
    segments,
    shape,
    source,
    whole_source,
)
from ._fold import Fold
from ._operands import Span, to_positions
from .determinism import Determinism
from .typing import Items, Operator, StreamLike


def _reduce(call: Call, commutative: Argument) -> str:
    return "reduce commutative" if call.setting(commutative, bool) else "reduce"


def _check_determinism(call: Call, determinism: Argument, accumulator: ItemType) -> None:
    rounds = any(kind_of(x) in "fc" for x in columns_of(without_records(accumulator)))
    if call.setting(determinism, Determinism) is Determinism.GPU_TO_GPU and rounds:
        raise ValueError(
            "determinism: GPU_TO_GPU is not available for floats, whose order depends on the GPU"
        )


@Algorithm
def _reduce_into(
    call: Call,
    d_in: Argument,
    d_out: Argument,
    num_items: Argument,
    op: Argument,
    h_init: Argument,
    determinism: Argument,
    commutative: Argument,
) -> None:
    count = call.count(num_items)
    fold = Fold(call, d_in, source(call, d_in, count), op, h_init)
    _check_determinism(call, determinism, fold.accumulator)
    fold.emit(f"{_reduce(call, commutative)} {shape(call, count)}", d_out, None)


def reduce_into(
    *,
    d_in: Items,
    d_out: Items,
    num_items: int,
    op: Operator,
    h_init: Any = None,
    determinism: Determinism = Determinism.RUN_TO_RUN,
    commutative: bool = False,
    stream: StreamLike = None,
) -> None:
    """Combine `h_init` and the items, in order, into `d_out[0]`.

    The accumulator has the type of `h_init`, or of the items if there is none. `commutative`
    promises that the order of `op`'s operands does not matter.
    """
    _reduce_into.run(stream, d_in, d_out, num_items, op, h_init, determinism, commutative)


def make_reduce_into(
    *,
    d_in: Items,
    d_out: Items,
    op: Operator,
    h_init: Any = None,
    determinism: Determinism = Determinism.RUN_TO_RUN,
    commutative: bool = False,
    compute_capability: ComputeCapability = None,
) -> CompiledAlgorithm:
    return _reduce_into.make(
        compute_capability,
        fixed={"determinism": determinism, "commutative": commutative},
        d_in=d_in,
        d_out=d_out,
        op=op,
        h_init=h_init,
    )


@Algorithm
def _segmented_reduce(
    call: Call,
    d_in: Argument,
    d_out: Argument,
    num_segments: Argument,
    start_offsets_in: Argument,
    end_offsets_in: Argument,
    op: Argument,
    h_init: Argument,
    max_segment_size: Argument,
    commutative: Argument,
) -> None:
    count = call.count(num_segments)
    items, domain = whole_source(call, d_in)
    table = segments(call, start_offsets_in, end_offsets_in, count)
    Fold(call, d_in, items, op, h_init).emit(
        f"{_reduce(call, commutative)} {domain} {table}", d_out, count
    )


def segmented_reduce(
    *,
    d_in: Items,
    d_out: Items,
    num_segments: int,
    start_offsets_in: Items,
    end_offsets_in: Items,
    op: Operator,
    h_init: Any,
    max_segment_size: int | None = None,
    commutative: bool = False,
    stream: StreamLike = None,
) -> None:
    """Reduce `d_in[start_offsets_in[i]:end_offsets_in[i]]` into `d_out[i]`.

    Segments may overlap or leave gaps. The kernels adapt to each segment's length, so they do not
    use the hint `max_segment_size`.
    """
    _segmented_reduce.run(
        stream,
        d_in,
        d_out,
        num_segments,
        start_offsets_in,
        end_offsets_in,
        op,
        h_init,
        max_segment_size,
        commutative,
    )


def make_segmented_reduce(
    *,
    d_in: Items,
    d_out: Items,
    start_offsets_in: Items,
    end_offsets_in: Items,
    op: Operator,
    h_init: Any,
    commutative: bool = False,
    compute_capability: ComputeCapability = None,
) -> CompiledAlgorithm:
    return _segmented_reduce.make(
        compute_capability,
        fixed={"max_segment_size": None, "commutative": commutative},
        d_in=d_in,
        d_out=d_out,
        start_offsets_in=start_offsets_in,
        end_offsets_in=end_offsets_in,
        op=op,
        h_init=h_init,
    )


@Algorithm
def _reduce_by_key(
    call: Call,
    d_in_keys: Argument,
    d_in_values: Argument,
    d_out_keys: Argument,
    d_out_values: Argument,
    d_num_runs_out: Argument,
    op: Argument,
    num_items: Argument,
    h_init: Argument,
) -> None:
    count = call.count(num_items)
    keys = source(call, d_in_keys, count)
    fold = Fold(call, d_in_values, source(call, d_in_values, count), op, h_init)
    run_keys = lossless_sink(call, d_out_keys, count, keys)
    with counts_to(call, d_num_runs_out) as runs:
        fold.emit(
            f"reduce {key_count(keys)} {shape(call, count)} {runs}",
            d_out_values,
            count,
            [keys],
            [run_keys],
        )


def reduce_by_key(
    *,
    d_in_keys: Items,
    d_in_values: Items,
    d_out_keys: Items,
    d_out_values: Items,
    d_num_runs_out: Items,
    op: Operator,
    num_items: int,
    h_init: Any = None,
    stream: StreamLike = None,
) -> None:
    """Give the key and the reduction of each run of equal keys, and the number of runs."""
    _reduce_by_key.run(
        stream,
        d_in_keys,
        d_in_values,
        d_out_keys,
        d_out_values,
        d_num_runs_out,
        op,
        num_items,
        h_init,
    )


def make_reduce_by_key(
    *,
    d_in_keys: Items,
    d_in_values: Items,
    d_out_keys: Items,
    d_out_values: Items,
    d_num_runs_out: Items,
    op: Operator,
    h_init: Any = None,
    compute_capability: ComputeCapability = None,
) -> CompiledAlgorithm:
    return _reduce_by_key.make(
        compute_capability,
        d_in_keys=d_in_keys,
        d_in_values=d_in_values,
        d_out_keys=d_out_keys,
        d_out_values=d_out_values,
        d_num_runs_out=d_num_runs_out,
        op=op,
        h_init=h_init,
    )


@Algorithm
def _reduce_by_index(
    call: Call,
    d_indices: Argument,
    d_in: Argument,
    d_out: Argument,
    num_items: Argument,
    num_bins: Argument,
    op: Argument,
    h_init: Argument,
) -> None:
    count, bins = call.count(num_items), call.count(num_bins)
    with call.about(d_indices):
        indices = to_positions(call, d_indices, Span(count))
    fold = Fold(call, d_in, source(call, d_in, count), op, h_init)
    fold.emit(
        f"reduce_by_index {shape(call, count)} bins({call.index(bins.slot)})",
        d_out,
        bins,
        [indices],
    )


def reduce_by_index(
    *,
    d_indices: Items,
    d_in: Items,
    d_out: Items,
    num_items: int,
    num_bins: int,
    op: Operator,
    h_init: Any,
    stream: StreamLike = None,
) -> None:
    """Reduce `h_init` and the items whose index is `i` into `d_out[i]`.

    `op` must commute. An index that is not below `num_bins` is ignored.
    """
    _reduce_by_index.run(stream, d_indices, d_in, d_out, num_items, num_bins, op, h_init)


def make_reduce_by_index(
    *,
    d_indices: Items,
    d_in: Items,
    d_out: Items,
    op: Operator,
    h_init: Any,
    compute_capability: ComputeCapability = None,
) -> CompiledAlgorithm:
    return _reduce_by_index.make(
        compute_capability, d_indices=d_indices, d_in=d_in, d_out=d_out, op=op, h_init=h_init
    )
