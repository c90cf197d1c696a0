"""Transforms, and reductions and scans of a whole array."""

from dataclasses import replace

import numpy as np

from ..arrays import Array, Arrays, empty, random_bits, scalar, unaligned, uniform
from ..row import Cub, Ir, Row


def widen(x: Array) -> Array:
    return x.astype(np.float64 if x.dtype.kind == "f" else np.uint64)


def add_triple(a: Array, b: Array) -> Array:
    return widen(a) + widen(b) * 3


def total(x: Array) -> Array:
    return widen(x).sum()


def prefix_sum(x: Array) -> Array:
    return widen(x).cumsum()


def affine_maps(arrays: Arrays, length: int) -> Array:
    """Pairs of u32, each in a u64. Odd scales never erase the earlier items."""
    return random_bits(np.uint64)(arrays, length) | 1


def compose_affine(maps: Array) -> Array:
    result = maps.copy()
    words = result.view(np.uint32)
    scale, shift = words[0::2], words[1::2]
    step = 1
    while step < maps.size:
        shift[step:] = scale[step:] * shift[:-step] + shift[step:]
        scale[step:] = scale[step:] * scale[:-step]
        step *= 2
    return result


# An unaligned row holds integers, so that one lost item changes its result.
ODD_LENGTH = 2**28 - 3

_REDUCE_F32 = Row(
    "reduce-f32",
    Ir("reduce.mlir", "sum_f32"),
    peers={Cub("sumF32"): 0.97},
    inputs=[uniform],
    outputs=[scalar(np.float32)],
    reference=total,
    tolerance=5e-6,
)

ROWS = [
    Row(
        "transform-f32",
        Ir("transform.mlir", "add_triple_f32"),
        peers={Cub("addTripleF32"): 0.97},
        inputs=[uniform, uniform],
        outputs=[empty(np.float32)],
        reference=add_triple,
        tolerance=3e-7,
    ),
    Row(
        "transform-u8",
        Ir("integers.mlir", "add_triple", item="i8"),
        peers={Cub("addTripleU8"): None},
        inputs=[random_bits(np.uint8), random_bits(np.uint8)],
        outputs=[empty(np.uint8)],
        reference=add_triple,
    ),
    _REDUCE_F32,
    replace(_REDUCE_F32, name="reduce-1m", peers={Cub("sumF32"): 1.2}, items=2**20),
    replace(_REDUCE_F32, name="reduce-64k", peers={Cub("sumF32"): 1.2}, items=2**16),
    replace(
        _REDUCE_F32,
        name="reduce-ltoir",
        ours=Ir("reduce-extern.mlir", "sum_f32", link=("add.cu",)),
        peers={Cub("sumF32"): None, _REDUCE_F32.ours: 0.97},
    ),
    Row(
        "reduce-unaligned",
        Ir("integers.mlir", "sum"),
        peers={Cub("sumU32"): None},
        inputs=[unaligned(random_bits(np.uint32))],
        outputs=[scalar(np.uint32)],
        reference=total,
        items=ODD_LENGTH,
    ),
    Row(
        "reduce-u8",
        Ir("reduce.mlir", "sum_u8"),
        peers={Cub("sumBytes"): None},
        inputs=[random_bits(np.uint8)],
        outputs=[scalar(np.uint64)],
        reference=total,
    ),
    Row(
        "scan-f32",
        Ir("scan.mlir", "prefix_sum_f32"),
        peers={Cub("prefixSumF32"): 1.08},
        inputs=[uniform],
        outputs=[empty(np.float32)],
        reference=prefix_sum,
        # CUB's look-back rounds once for each link in a long chain of tiles.
        tolerance=1e-4,
    ),
    Row(
        "scan-u64",
        Ir("integers.mlir", "prefix_sum", item="i64"),
        peers={Cub("prefixSumU64"): 1.0},
        inputs=[random_bits(np.uint64)],
        outputs=[empty(np.uint64)],
        reference=prefix_sum,
    ),
    Row(
        "scan-pairs",
        Ir("scan.mlir", "compose_affine"),
        peers={Cub("composeAffine"): None},
        inputs=[affine_maps],
        outputs=[empty(np.uint64)],
        reference=compose_affine,
    ),
    Row(
        "scan-unaligned",
        Ir("integers.mlir", "prefix_sum"),
        peers={Cub("prefixSumU32"): None},
        inputs=[unaligned(random_bits(np.uint32))],
        outputs=[unaligned(empty(np.uint32))],
        reference=prefix_sum,
        items=ODD_LENGTH,
    ),
    Row(
        "scan-u8",
        Ir("integers.mlir", "prefix_sum", item="i8"),
        peers={Cub("prefixSumU8"): None},
        inputs=[random_bits(np.uint8)],
        outputs=[empty(np.uint8)],
        reference=prefix_sum,
    ),
]
