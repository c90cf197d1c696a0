"""The programs in `examples/`, beside themselves with fusion off."""

from dataclasses import replace

import numpy as np

from .. import EXAMPLES
from ..arrays import (
    Array,
    Arrays,
    Maker,
    constant,
    count_of,
    module_of,
    random_bits,
    resized,
    scale_down,
    small_odd_floats,
    uniform,
)
from ..row import Ir
from .basic import total, widen
from .groups import keys_in_runs_of_8, run_offsets, segment_sums
from .pipelines import compose_steps, fusion_row, rows_of
from .sorting import ascending

_GROUPS = 128
_STEPS = 4096
_SIDE = 2**14


def below(bound: int) -> Maker:
    """Random integers. `bound` is a power of two."""
    return lambda arrays, length: random_bits(np.uint32)(arrays, length) & np.uint32(bound - 1)


def _side(items: int) -> int:
    """Of the sparse matrix. It is small enough for many entries to be duplicates."""
    return scale_down(_SIDE, items)


def coordinates(arrays: Arrays, length: int) -> Array:
    return below(_side(length))(arrays, length)


def lists_of_8(arrays: Arrays, length: int) -> Array:
    return run_offsets(keys_in_runs_of_8(arrays, length))


def _offsets_of(sorted_keys: Array, bound: int) -> Array:
    xp = module_of(sorted_keys)
    return xp.searchsorted(sorted_keys, xp.arange(bound + 1, dtype=np.uint32)).astype(np.uint32)


def filter_aggregate(day: Array, price: Array, discount: Array, first: Array, last: Array) -> Array:
    keep = ~(day < np.uint32(first.item())) & (day < np.uint32(last.item()))
    savings = price[keep] * discount[keep]
    return total(savings), count_of(savings)


def group_by(key: Array, value: Array, groups: Array) -> Array:
    """For `small_odd_floats`, which fit in five bits below the key. No group may be empty."""
    packed = ascending(key * np.uint32(32) + (value + np.float32(15)).astype(np.uint32))
    values = (packed & np.uint32(31)).astype(np.float32) - np.float32(15)
    offsets = _offsets_of(packed // np.uint32(32), groups.item())
    starts, ends = offsets[:-1], offsets[1:]
    # Each group's values ascend, so their prefix sums outgrow a `float32`.
    counts, sums = ends - starts, segment_sums(widen(values), offsets)
    means = sums / counts.astype(np.float64)
    return counts, sums, values[starts], values[ends - np.uint32(1)], means


def coo_to_csr(row: Array, column: Array, value: Array, height: Array) -> Array:
    side = np.uint32(height.item())
    places = row * side + column
    order = places.argsort().astype(np.uint32)
    places = places[order]
    runs = run_offsets(places)
    entries = places[runs[:-1]]
    offsets = _offsets_of(entries // side, height.item())
    return offsets, entries & np.uint32(side - 1), segment_sums(value[order], runs)


def batched_recurrence(a: Array, b: Array, start: Array) -> Array:
    scale, shift = compose_steps(a, b)
    return scale * widen(start).reshape(-1, 1) + shift


def jagged_cut(offsets: Array, values: Array, cut: Array) -> Array:
    passes = (values > np.float32(cut.item())).astype(np.float64)
    return segment_sums(passes, offsets), segment_sums(widen(values) * passes, offsets)


def _code(name: str) -> Ir:
    return Ir(f"{name}.mlir", name, folder=EXAMPLES)


ROWS = [
    fusion_row(
        "example-filter-aggregate",
        _code("filter_aggregate"),
        [below(1024), uniform, uniform, constant(np.int32(256)), constant(np.int32(768))],
        filter_aggregate,
        results=[np.float32, np.uint64],
    ),
    fusion_row(
        "example-group-by",
        _code("group_by"),
        [below(_GROUPS), small_odd_floats, constant(np.int64(_GROUPS))],
        group_by,
        results=[np.uint32] + [np.float32] * 4,
        tolerance=3e-7,
    ),
    replace(
        fusion_row(
            "example-coo-to-csr",
            _code("coo_to_csr"),
            [
                coordinates,
                coordinates,
                small_odd_floats,
                lambda _, items: np.array(_side(items), np.int64),
            ],
            coo_to_csr,
            results=[np.uint32, np.uint32, np.float32],
            tolerance=0,
        ),
        items=2**26,
    ),
    fusion_row(
        "example-batched-recurrence",
        _code("batched_recurrence"),
        [
            rows_of(_STEPS),
            rows_of(_STEPS),
            resized(uniform, lambda items: items // scale_down(_STEPS, items)),
        ],
        batched_recurrence,
    ),
    fusion_row(
        "example-jagged-cut",
        _code("jagged_cut"),
        [lists_of_8, small_odd_floats, constant(np.float32(0))],
        jagged_cut,
        results=[np.uint32, np.float32],
        tolerance=0,
    ),
]
