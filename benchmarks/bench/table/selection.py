"""Selection and partition by a predicate, and differences of neighbours."""

import numpy as np

from ..arrays import Array, count_of, empty, random_bits, scalar
from ..row import Cub, Ir, Row

_HALF = np.uint32(2**31)
_THIRD = np.uint32(0x55555555)
_TWO_THIRDS = np.uint32(0xAAAAAAAA)


def keep_lower_half(x: Array) -> Array:
    kept = x[x < _HALF]
    return kept, count_of(kept)


def split_in_thirds(x: Array) -> Array:
    is_low, is_not_high = x < _THIRD, x < _TWO_THIRDS
    low, middle, high = x[is_low], x[is_not_high & ~is_low], x[~is_not_high]
    return low, middle, high, count_of(low), count_of(middle)


def differences(x: Array) -> Array:
    result = x.copy()
    result[1:] = x[1:] - x[:-1]
    return result


ROWS = [
    Row(
        "select",
        Ir("selection.mlir", "keep_lower_half"),
        peers={Cub("keepLowerHalf"): 1.05},
        inputs=[random_bits(np.uint32)],
        outputs=[empty(np.uint32), scalar(np.uint32)],
        reference=keep_lower_half,
    ),
    Row(
        "partition-three-way",
        Ir("selection.mlir", "split_in_thirds"),
        peers={Cub("splitInThirds"): None},
        inputs=[random_bits(np.uint32)],
        outputs=[empty(np.uint32)] * 3 + [scalar(np.uint32)] * 2,
        reference=split_in_thirds,
    ),
    Row(
        "adjacent-difference",
        Ir("selection.mlir", "differences"),
        peers={Cub("differences"): None},
        adapts_cub=True,
        inputs=[random_bits(np.uint32)],
        outputs=[empty(np.uint32)],
        reference=differences,
    ),
]
