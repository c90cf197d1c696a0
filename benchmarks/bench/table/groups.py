"""Makes segments and runs, and sums over them. Segments cover all the items."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Array, Arrays, Maker, module_of, random_bits, scale_down


@dataclass(frozen=True)
class Segments:
    name: str
    # From the number of items to that of segments.
    count: Callable[[int], int]
    offsets: Maker


def even_segments(name: str, length: int) -> Segments:
    def count(items: int) -> int:
        return math.ceil(items / scale_down(length, items))

    def offsets(arrays: Arrays, items: int) -> Array:
        step = scale_down(length, items)
        result = arrays.module.arange(0, items + step, step, dtype=np.uint32)
        result[-1] = items
        return result

    return Segments(name, count, offsets)


def _count_power_law(items: int) -> int:
    """The m for which m // 1 + m // 2 + ... + m // m is about `items`."""
    count = float(items)
    for _ in range(10):
        count = items / (math.log(count) + 2 * np.euler_gamma - 1)
    return int(count)


def _power_law_offsets(arrays: Arrays, items: int) -> Array:
    """Zipf's lengths, shuffled. Sampled ones would vary too much between runs."""
    xp = arrays.module
    count = _count_power_law(items)
    ranks = random_bits(np.uint32)(arrays, count).argsort().astype(np.uint32) + np.uint32(1)
    ends = xp.floor_divide(np.uint32(count), ranks).cumsum(dtype=np.uint32)
    result = xp.zeros(count + 1, np.uint32)
    result[1:] = xp.minimum(ends, np.uint32(items))
    result[-1] = items
    return result


POWER_LAW = Segments("power-law", _count_power_law, _power_law_offsets)


def keys_in_runs_of_8(arrays: Arrays, length: int) -> Array:
    """Each item starts a new run with a probability of 1/8."""
    starts_run = random_bits(np.uint32)(arrays, length) < np.uint32(2**32 // 8)
    return starts_run.cumsum(dtype=np.uint32)


def run_offsets(keys: Array) -> Array:
    xp = module_of(keys)
    is_boundary = xp.ones(keys.size + 1, np.bool_)
    is_boundary[1:-1] = keys[1:] != keys[:-1]
    return xp.arange(keys.size + 1, dtype=np.uint32)[is_boundary]


def segment_numbers(x: Array, offsets: Array) -> Array:
    """The segment that holds each item."""
    xp = module_of(x)
    positions = xp.arange(x.size, dtype=np.uint32)
    return xp.searchsorted(offsets[1:], positions, side="right").astype(np.uint32)


def _sums_before(x: Array) -> Array:
    """Differences of these are exact only for items such as `small_odd_floats`."""
    sums = module_of(x).zeros(x.size + 1, x.dtype)
    sums[1:] = x.cumsum()
    return sums


def segment_sums(x: Array, offsets: Array) -> Array:
    sums = _sums_before(x)[offsets]
    return sums[1:] - sums[:-1]


def segment_prefix_sums(x: Array, offsets: Array) -> Array:
    sums = _sums_before(x)
    return sums[1:] - sums[offsets][segment_numbers(x, offsets)]
