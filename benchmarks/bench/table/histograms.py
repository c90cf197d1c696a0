"""Histograms with even bins from 0 to 1, and a weighted bincount."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from ..arrays import (
    Array,
    Arrays,
    Maker,
    empty,
    module_of,
    random_bits,
    resized,
    scale_down,
    small_odd_floats,
    uniform,
)
from ..row import Cub, Ir, Row
from .groups import segment_sums

_WEIGHTED_BINS = 256


def one_value(arrays: Arrays, length: int) -> Array:
    return arrays.module.full(length, 0.7, np.float32)


def bin_numbers(arrays: Arrays, length: int) -> Array:
    return random_bits(np.uint32)(arrays, length) & np.uint32(_WEIGHTED_BINS - 1)


def count_in_bins(x: Array, bins: int) -> Array:
    """Exact, because `bins` is a power of two that a float can count to."""
    xp = module_of(x)
    edges = xp.arange(bins + 1, dtype=np.float32) * np.float32(1 / bins)
    offsets = xp.searchsorted(xp.sort(x), edges).astype(np.uint32)
    return offsets[1:] - offsets[:-1]


def weigh_bins(bins: Array, weights: Array) -> Array:
    xp = module_of(bins)
    order = bins.argsort().astype(np.uint32)
    offsets = xp.searchsorted(bins[order], xp.arange(_WEIGHTED_BINS + 1, dtype=np.uint32))
    return segment_sums(weights[order], offsets.astype(np.uint32))


def _histogram(name: str, bins: int, items: Maker, peers: Mapping[Cub | Ir, float | None]) -> Row:
    count_bins = partial(scale_down, bins)
    return Row(
        f"histogram-{name}",
        Ir("histogram.mlir", "count_in_bins"),
        peers=peers,
        inputs=[items],
        outputs=[resized(empty(np.uint32), count_bins)],
        reference=lambda x: count_in_bins(x, count_bins(x.size)),
    )


_CUB = Cub("countInBins")

ROWS = [
    _histogram("256", 256, uniform, {_CUB: 0.95}),
    _histogram("256-one-bin", 256, one_value, {_CUB: None}),
    _histogram("2", 2, uniform, {_CUB: None}),
    # CUB gives each block a copy of the bins, at an `int` offset that would overflow.
    _histogram("16m", 2**24, uniform, {}),
    _histogram("16m-one-bin", 2**24, one_value, {}),
    Row(
        "bincount-weighted",
        Ir("histogram.mlir", "weigh_bins"),
        peers={},
        inputs=[bin_numbers, small_odd_floats],
        outputs=[resized(empty(np.float32), lambda _: _WEIGHTED_BINS)],
        reference=weigh_bins,
    ),
]
