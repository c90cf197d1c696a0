"""Reductions, scans and sorts of segments whose offsets are in an array."""

import numpy as np

from ..arrays import Array, empty, module_of, random_bits, resized, small_odd_floats
from ..row import Cub, Ir, Row
from .groups import (
    POWER_LAW,
    Segments,
    even_segments,
    segment_numbers,
    segment_prefix_sums,
    segment_sums,
)


def sort_segments(x: Array, offsets: Array) -> Array:
    numbers = segment_numbers(x, offsets).astype(np.uint64)
    return module_of(x).sort((numbers << np.uint64(32)) | x).astype(np.uint32)


def reduce_segments(
    segments: Segments, target: float | None, floor_target: float | None = None
) -> Row:
    return Row(
        f"segmented-reduce-{segments.name}",
        Ir("segmented.mlir", "sum_segments"),
        peers={Cub("sumSegments"): target},
        inputs=[small_odd_floats, segments.offsets],
        outputs=[resized(empty(np.float32), segments.count)],
        reference=segment_sums,
        floor_target=floor_target,
    )


def _scan_segments(segments: Segments) -> Row:
    """CUB has no segmented scan, so it scans by key, with each item's segment."""
    return Row(
        f"segmented-scan-{segments.name}",
        Ir("segmented.mlir", "prefix_sum_segments"),
        peers={Cub("prefixSumSegments"): None},
        adapts_cub=True,
        inputs=[small_odd_floats, segments.offsets],
        outputs=[empty(np.float32)],
        reference=segment_prefix_sums,
        peer_inputs=[segment_numbers],
    )


def sort_in_segments(segments: Segments, target: float) -> Row:
    return Row(
        f"segmented-sort-{segments.name}",
        Ir("segmented.mlir", "sort_segments"),
        peers={Cub("sortSegments"): target},
        inputs=[random_bits(np.uint32), segments.offsets],
        outputs=[empty(np.uint32)],
        reference=sort_segments,
    )


_OF_4 = even_segments("4", 4)
_OF_32 = even_segments("32", 32)
_OF_1K = even_segments("1k", 2**10)
_OF_1M = even_segments("1m", 2**20)
_OF_32M = even_segments("32m", 2**25)

ROWS = [
    reduce_segments(_OF_4, 70),
    reduce_segments(_OF_32, 14),
    reduce_segments(_OF_1K, 1.1),
    reduce_segments(_OF_1M, 0.85),
    reduce_segments(_OF_32M, 8),
    reduce_segments(POWER_LAW, None, floor_target=2),
    _scan_segments(_OF_32),
    _scan_segments(POWER_LAW),
    sort_in_segments(_OF_4, 1.0),
    sort_in_segments(_OF_32, 1.0),
    sort_in_segments(_OF_1K, 3),
    sort_in_segments(_OF_1M, 1.0),
]
