"""Sorts of a whole array, top-k, merge and search."""

import numpy as np
from numpy.typing import DTypeLike

from ..arrays import Array, Arrays, Maker, constant, empty, module_of, random_bits, resized, uniform
from ..row import Cub, Ir, Row

_TOP = 1000


def ascending(x: Array) -> Array:
    return module_of(x).sort(x)


def sorted_keys(arrays: Arrays, length: int) -> Array:
    return ascending(random_bits(np.uint32)(arrays, length))


def uniform_f64(arrays: Arrays, length: int) -> Array:
    return arrays.random.random(length, dtype=np.float64)


def sort_pairs(keys: Array, values: Array) -> Array:
    order = keys.argsort(kind="stable").astype(np.uint32)
    return keys[order], values[order]


def sort_masked(x: Array, mask: Array) -> Array:
    bits = mask[()]
    return ascending(x ^ bits) ^ bits


def largest(x: Array) -> Array:
    return ascending(x)[-_TOP:][::-1].copy()


def merge(a: Array, b: Array) -> Array:
    return ascending(module_of(a).concatenate([a, b]))


def lower_bounds(needles: Array, table: Array) -> Array:
    return module_of(table).searchsorted(table, needles).astype(np.uint32)


def _sort_keys(name: str, code: Ir, dtype: DTypeLike, keys: Maker, target: float | None) -> Row:
    return Row(
        f"sort-{name}",
        code,
        peers={Cub(f"sort{name.upper()}"): target},
        adapts_cub=np.issubdtype(dtype, np.floating),
        inputs=[keys],
        outputs=[empty(dtype)],
        reference=ascending,
    )


ROWS = [
    _sort_keys("u32", Ir("integers.mlir", "sort"), np.uint32, random_bits(np.uint32), 1.0),
    Row(
        "sort-pairs",
        Ir("sorting.mlir", "sort_pairs"),
        peers={Cub("sortPairsU32"): 1.0},
        inputs=[random_bits(np.uint32)] * 2,
        outputs=[empty(np.uint32)] * 2,
        reference=sort_pairs,
    ),
    _sort_keys(
        "u64", Ir("integers.mlir", "sort", item="i64"), np.uint64, random_bits(np.uint64), 1.0
    ),
    _sort_keys("f32", Ir("sorting.mlir", "sort_f32"), np.float32, uniform, None),
    _sort_keys("f64", Ir("sorting.mlir", "sort_f64"), np.float64, uniform_f64, None),
    Row(
        "sort-comparator",
        Ir("sorting.mlir", "sort_masked"),
        peers={Cub("sortMaskedU32"): 1.0},
        inputs=[random_bits(np.uint32), constant(np.uint32(0x9E3779B9))],
        outputs=[empty(np.uint32)],
        reference=sort_masked,
    ),
    Row(
        f"top-{_TOP}",
        Ir("sorting.mlir", "largest"),
        peers={Cub("largest"): None},
        adapts_cub=True,
        inputs=[uniform],
        outputs=[resized(empty(np.float32), lambda _: _TOP)],
        reference=largest,
    ),
    Row(
        "merge",
        Ir("sorting.mlir", "merge"),
        peers={Cub("mergeKeys"): None},
        inputs=[
            resized(sorted_keys, lambda items: items // 2),
            resized(sorted_keys, lambda items: items - items // 2),
        ],
        outputs=[empty(np.uint32)],
        reference=merge,
    ),
    Row(
        "lower-bound",
        Ir("sorting.mlir", "lower_bounds"),
        peers={Cub("lowerBounds", name="Thrust"): None},
        inputs=[random_bits(np.uint32), sorted_keys],
        outputs=[empty(np.uint32)],
        reference=lower_bounds,
        items=2**24,
    ),
]
