"""Counts of samples in bins. A bin holds its lower bound, and not its upper."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from .._ir.builder import clause, typed
from .._ir.number import Number
from .._ir.types import BOOL, INT64, UINT64, DType, ItemType, describe_type, kind_of, promote, spell
from .._operators.items import to_number, type_of
from .._operators.lambdas import make_lambda
from ._algorithm import Algorithm, CompiledAlgorithm, ComputeCapability
from ._call import Argument, Call, Count
from ._emission import (
    converted,
    emit,
    integer_sink,
    shape,
    source,
)
from ._operands import Lowering, Operand
from .typing import DeviceArrayLike, Items, StreamLike


def _bins_between(levels: int) -> int:
    if levels < 2:
        raise ValueError(f"num_output_levels: expected at least 2, found {levels}")
    return levels - 1


def _count_bins(call: Call, num_output_levels: Argument) -> Count:
    levels = call.count(num_output_levels).slot
    bins = call.recording.compute(_bins_between if call.has_data else abs, levels)
    return Count("num_output_levels", bins)


def _real_type(argument: Argument, item: ItemType) -> DType:
    if isinstance(item, tuple) or kind_of(item) not in "biuf":
        raise TypeError(f"{argument.name}: expected real numbers, found {describe_type(item)}")
    return np.dtype(np.uint8) if item == BOOL else item


def _samples(
    call: Call, d_samples: Argument, num_samples: Argument, levels: Sequence[DType]
) -> tuple[Operand, DType, str]:
    """The samples, the dtype that they are compared with the levels in, and the op."""
    count = call.count(num_samples)
    samples = source(call, d_samples, count)
    item = _real_type(d_samples, samples.item)
    dtype = functools.reduce(promote, levels, item)
    # NumPy mixes uint64 and signed integers in float64, whose bins would not be exact.
    if dtype.kind == "f" and all(x.kind in "iu" for x in (item, *levels)):
        dtype = UINT64 if item.kind == "u" else INT64
    if samples.item == BOOL or kind_of(item) != kind_of(dtype):
        samples = converted(call, d_samples, samples, dtype)
    return samples, dtype, f"histogram {'unsigned' * (dtype.kind == 'u')} {shape(call, count)}"


@Algorithm
def _histogram_even(
    call: Call,
    d_samples: Argument,
    d_histogram: Argument,
    num_output_levels: Argument,
    lower_level: Argument,
    upper_level: Argument,
    num_samples: Argument,
) -> None:
    levels = [(x, call.host_value(x)) for x in (lower_level, upper_level)]
    types = [_real_type(argument, type_of(value)) for argument, value in levels]
    samples, dtype, op = _samples(call, d_samples, num_samples, types)
    for argument, value in levels:
        call.require_fit(argument, to_number(call.b, value), dtype)
    bounds = typed([to_number(call.b, x, dtype).name for _, x in levels], [spell(dtype)] * 2)
    bins = _count_bins(call, num_output_levels)
    emit(
        call,
        f"{op} range({bounds}) bins({call.index(bins.slot)})",
        [samples],
        [integer_sink(call, d_histogram, bins)],
    )


def histogram_even(
    *,
    d_samples: Items,
    d_histogram: DeviceArrayLike,
    num_output_levels: int,
    lower_level: Any,
    upper_level: Any,
    num_samples: int,
    stream: StreamLike = None,
) -> None:
    """Count the samples in `num_output_levels - 1` even bins between the two levels."""
    _histogram_even.run(
        stream, d_samples, d_histogram, num_output_levels, lower_level, upper_level, num_samples
    )


def make_histogram_even(
    *,
    d_samples: Items,
    d_histogram: DeviceArrayLike,
    h_lower_level: Any,
    h_upper_level: Any,
    h_num_output_levels: Any = None,
    num_samples: int | None = None,
    compute_capability: ComputeCapability = None,
) -> CompiledAlgorithm:
    """The code does not depend on the counts. A call may name the levels with `h_` or without."""
    return _histogram_even.make(
        compute_capability,
        d_samples=d_samples,
        d_histogram=d_histogram,
        lower_level=h_lower_level,
        upper_level=h_upper_level,
    )


def _edges(call: Call, d_levels: Argument, levels: Operand, dtype: DType) -> Operand:
    given = levels.item
    if isinstance(given, tuple) or dtype.kind not in "iu" or np.can_cast(given, dtype):
        return converted(call, d_levels, levels, dtype)

    def clamp(level: Number) -> Number:
        """One that does not fit is beyond all samples, and must not wrap."""
        if dtype == UINT64:
            return level.unless(level < 0, 0).to(dtype)
        return level.to(dtype).unless(level.to(dtype) < 0, np.iinfo(np.int64).max)

    return Lowering(call, is_output=False).map(levels, make_lambda(call.b, [given], clamp), dtype)


@Algorithm
def _histogram_range(
    call: Call,
    d_samples: Argument,
    d_histogram: Argument,
    num_output_levels: Argument,
    d_levels: Argument,
    num_samples: Argument,
) -> None:
    levels = source(call, d_levels, call.count(num_output_levels))
    samples, dtype, op = _samples(call, d_samples, num_samples, [_real_type(d_levels, levels.item)])
    bins = _count_bins(call, num_output_levels)
    edges = clause("edges", [_edges(call, d_levels, levels, dtype)])
    emit(
        call,
        f"{op} {edges} table_length({call.index(bins.slot)})",
        [samples],
        [integer_sink(call, d_histogram, bins)],
    )


def histogram_range(
    *,
    d_samples: Items,
    d_histogram: DeviceArrayLike,
    num_output_levels: int,
    d_levels: Items,
    num_samples: int,
    stream: StreamLike = None,
) -> None:
    """Count the samples between each two neighbours of `d_levels`, which must not decrease."""
    _histogram_range.run(stream, d_samples, d_histogram, num_output_levels, d_levels, num_samples)


def make_histogram_range(
    *,
    d_samples: Items,
    d_histogram: DeviceArrayLike,
    d_levels: Items,
    compute_capability: ComputeCapability = None,
) -> CompiledAlgorithm:
    return _histogram_range.make(
        compute_capability, d_samples=d_samples, d_histogram=d_histogram, d_levels=d_levels
    )
