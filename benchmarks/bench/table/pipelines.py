"""Array code of several ops, beside the same program with fusion off."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import DTypeLike

from ..arrays import Array, Maker, module_of, scale_down, small_odd_floats, uniform
from ..row import Cub, Ir, Row, camel_case
from .axes import matrix, sum_along
from .basic import prefix_sum, total, widen
from .histograms import count_in_bins
from .sorting import ascending

_HALF, _FIFTH = np.float32(0.5), np.float32(0.2)
# CUB's look-back rounds once for each link in a long chain of tiles.
_SCAN_TOLERANCE = 1e-4
_ONE_PASS_LIMIT = 1.25
_EXPERT_TARGET = 0.97


def rows_of(width: int, make: Maker = uniform) -> Maker:
    def shape(items: int) -> tuple[int, int]:
        return items // scale_down(width, items), scale_down(width, items)

    return matrix(make, shape)


def masked_sum(x: Array, y: Array) -> Array:
    keep = (x < _HALF) & (y > _FIFTH)
    return total(x[keep] * y[keep])


def compose_steps(a: Array, b: Array) -> tuple[Array, Array]:
    """The scales and shifts of each prefix of the maps h -> a * h + b, along the last axis."""
    scale, shift = widen(a), widen(b)
    step = 1
    while step < a.shape[-1]:
        shift[..., step:] = scale[..., step:] * shift[..., :-step] + shift[..., step:]
        scale[..., step:] = scale[..., step:] * scale[..., :-step]
        step *= 2
    return scale, shift


def _row_sums(x: Array) -> Array:
    """Differences of prefix sums, whose rounding in `float64` is far below the tolerances."""
    return sum_along(x, axis=1).reshape(-1, 1)


def softmax(x: Array) -> Array:
    powers = module_of(x).exp(widen(x))
    return powers / _row_sums(powers)


def z_score(x: Array) -> Array:
    share = 1 / x.shape[1]
    centred = widen(x) - _row_sums(widen(x)) * share
    return centred / module_of(x).sqrt(_row_sums(centred * centred) * share)


def fusion_row(
    name: str,
    code: Ir,
    inputs: Sequence[Maker],
    reference: Callable[..., Array],
    results: Sequence[DTypeLike] = (np.float32,),
    tolerance: float = 2e-5,
) -> Row:
    return Row(
        name,
        code,
        peers={replace(code, fuse=False): None},
        inputs=inputs,
        outputs=[],
        results=results,
        reference=reference,
        tolerance=tolerance,
    )


def _code(function: str) -> Ir:
    return Ir("pipelines.mlir", function)


def _beside_an_expert(row: Row) -> Row:
    peers = {Cub(camel_case(row.ours.function)): _EXPERT_TARGET, **row.peers}
    return replace(row, peers=peers, floor_target=_ONE_PASS_LIMIT)


_ONE_PASS = [
    fusion_row(
        "pipeline-squared-distance",
        _code("squared_distance"),
        [uniform] * 2,
        lambda x, y: total((x - y) * (x - y)),
    ),
    fusion_row(
        "pipeline-statistics",
        _code("statistics"),
        [uniform],
        lambda x: (x.min(), x.max(), total(x), total(x * x)),
        results=[np.float32] * 4,
    ),
    fusion_row(
        "pipeline-root-of-cumsum",
        _code("root_of_cumsum"),
        [uniform] * 2,
        lambda x, y: module_of(x).sqrt(prefix_sum(x * y)),
        tolerance=_SCAN_TOLERANCE,
    ),
    fusion_row("pipeline-masked-sum", _code("masked_sum"), [uniform] * 2, masked_sum),
    fusion_row(
        "pipeline-map-filter",
        _code("map_filter"),
        [uniform] * 2,
        lambda x, y: (x + x)[y < _HALF],
        tolerance=0,
    ),
    fusion_row(
        "pipeline-recurrence",
        _code("recurrence"),
        [uniform] * 2,
        lambda x, y: compose_steps(x, y)[1],
    ),
]

_SORTS = [
    fusion_row(
        "pipeline-argsort",
        _code("argsort"),
        [uniform],
        lambda x: abs(x - _HALF).argsort(kind="stable"),
        results=[np.int64],
    ),
    fusion_row("pipeline-sort-rows", _code("sort_rows"), [rows_of(1024)], ascending, tolerance=0),
    fusion_row(
        "pipeline-top-1000",
        _code("largest"),
        [uniform],
        lambda x: ascending(x)[-1000:].copy(),
        tolerance=0,
    ),
]

_WIDTHS = {"32": 32, "1k": 1024, "16k": 16384}

_ROW_BY_ROW = [
    *(
        fusion_row(f"rows-softmax-{name}", _code("softmax"), [rows_of(width)], softmax)
        for name, width in _WIDTHS.items()
    ),
    *(
        replace(
            fusion_row(f"rows-z-score-{name}", _code("z_score"), [rows_of(width)], z_score),
            margin=2e-5,
        )
        for name, width in _WIDTHS.items()
    ),
]

_SHARED = [
    fusion_row(
        "shared-product-sum",
        _code("product_and_sum"),
        [small_odd_floats] * 2,
        lambda x, y: (x * y, total(x * y)),
        results=[np.float32] * 2,
        tolerance=0,
    ),
    fusion_row(
        "shared-sum-histogram",
        _code("sum_and_histogram"),
        [uniform],
        lambda x: (total(x), count_in_bins(x, 256)),
        results=[np.float32, np.uint32],
    ),
    fusion_row(
        "shared-cumsum-max",
        _code("cumsum_and_max"),
        [small_odd_floats],
        lambda x: (x.cumsum(), x.max()),
        results=[np.float32] * 2,
        tolerance=0,
    ),
]

ROWS = [
    *map(_beside_an_expert, _ONE_PASS),
    *_SORTS,
    *_ROW_BY_ROW,
    *_SHARED,
]
