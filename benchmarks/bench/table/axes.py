"""Reductions and scans along one axis of a row-major matrix."""

from collections.abc import Callable
from functools import partial
from math import isqrt, prod
from typing import TypeAlias

import numpy as np

from ..arrays import Array, Arrays, Maker, empty, module_of, resized, small_odd_floats
from ..row import Cub, Ir, Row
from .groups import segment_prefix_sums, segment_sums

# From the number of items to the numbers of rows and columns.
Shape: TypeAlias = Callable[[int], tuple[int, int]]

_SHAPES: dict[str, Shape] = {
    "square": lambda items: (isqrt(items), isqrt(items)),
    "tall": lambda items: (items // 4, 4),
}
_AXES = {"columns": 0, "rows": 1}


def matrix(make: Maker, shape: Shape) -> Maker:
    def make_matrix(arrays: Arrays, items: int) -> Array:
        return make(arrays, prod(shape(items))).reshape(shape(items))

    return make_matrix


def _as_segments(x: Array, axis: int) -> tuple[Array, Array]:
    offsets = module_of(x).arange(0, x.size + 1, x.shape[axis], dtype=np.uint32)
    return x.swapaxes(axis, 1).ravel(), offsets


def sum_along(x: Array, axis: int) -> Array:
    return segment_sums(*_as_segments(x, axis))


def prefix_sum_along(x: Array, axis: int) -> Array:
    lines = segment_prefix_sums(*_as_segments(x, axis)).reshape(-1, x.shape[axis])
    return lines.swapaxes(axis, 1).ravel()


def _reduce(shape_name: str, lines: str) -> Row:
    shape, axis = _SHAPES[shape_name], _AXES[lines]
    return Row(
        f"axis-reduce-{shape_name}-{lines}",
        Ir("axes.mlir", f"sum_{lines}"),
        peers={Cub(f"sum{lines.title()}"): None},
        inputs=[matrix(small_odd_floats, shape)],
        outputs=[resized(empty(np.float32), lambda items: shape(items)[1 - axis])],
        reference=partial(sum_along, axis=axis),
        floor_target=2,
    )


def _scan(shape_name: str, lines: str) -> Row:
    shape = _SHAPES[shape_name]
    return Row(
        f"axis-scan-{shape_name}-{lines}",
        Ir("axes.mlir", f"prefix_sum_{lines}"),
        peers={},
        inputs=[matrix(small_odd_floats, shape)],
        outputs=[matrix(empty(np.float32), shape)],
        reference=partial(prefix_sum_along, axis=_AXES[lines]),
    )


ROWS = [
    _reduce("square", "rows"),
    _reduce("square", "columns"),
    _reduce("tall", "rows"),
    _reduce("tall", "columns"),
    _scan("square", "rows"),
    _scan("square", "columns"),
]
