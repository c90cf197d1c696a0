"""Algorithms over runs of equal keys."""

import numpy as np

from ..arrays import Array, count_of, empty, random_bits, scalar, small_odd_floats
from ..row import Cub, Ir, Row
from .groups import keys_in_runs_of_8, run_offsets, segment_prefix_sums, segment_sums


def first_of_runs(keys: Array, values: Array) -> Array:
    starts = run_offsets(keys)[:-1]
    return keys[starts], values[starts], count_of(starts)


def sum_runs(keys: Array, values: Array) -> Array:
    offsets = run_offsets(keys)
    starts = offsets[:-1]
    return keys[starts], segment_sums(values, offsets), count_of(starts)


def encode_runs(keys: Array) -> Array:
    offsets = run_offsets(keys)
    starts = offsets[:-1]
    return keys[starts], offsets[1:] - starts, count_of(starts)


def prefix_sum_runs(keys: Array, values: Array) -> Array:
    return segment_prefix_sums(values, run_offsets(keys))


ROWS = [
    Row(
        "unique-by-key",
        Ir("keyed.mlir", "first_of_runs"),
        peers={Cub("firstOfRunsU32"): 1.0},
        inputs=[keys_in_runs_of_8, random_bits(np.uint32)],
        outputs=[empty(np.uint32), empty(np.uint32), scalar(np.uint32)],
        reference=first_of_runs,
    ),
    Row(
        "reduce-by-key",
        Ir("keyed.mlir", "sum_runs"),
        peers={Cub("sumRunsU32"): 1.0},
        inputs=[keys_in_runs_of_8, small_odd_floats],
        outputs=[empty(np.uint32), empty(np.float32), scalar(np.uint32)],
        reference=sum_runs,
    ),
    Row(
        "run-length-encode",
        Ir("keyed.mlir", "encode_runs"),
        peers={Cub("encodeRuns"): None},
        inputs=[keys_in_runs_of_8],
        outputs=[empty(np.uint32), empty(np.uint32), scalar(np.uint32)],
        reference=encode_runs,
    ),
    Row(
        "scan-by-key",
        Ir("keyed.mlir", "prefix_sum_runs"),
        peers={Cub("prefixSumRuns"): None},
        inputs=[keys_in_runs_of_8, small_odd_floats],
        outputs=[empty(np.float32)],
        reference=prefix_sum_runs,
    ),
]
