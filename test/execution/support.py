"""Types, tile shapes, sizes and comparisons that the execution tests share."""

from dataclasses import asdict, dataclass

import ml_dtypes
import numpy as np
import pytest

i1, i8, i16, i32, i64 = np.bool_, np.int8, np.int16, np.int32, np.int64
f16, bf16, f32, f64 = np.float16, ml_dtypes.bfloat16, np.float32, np.float64

INTEGERS = {"i8": i8, "i16": i16, "i32": i32, "i64": i64}
FLOATS = {"f16": f16, "bf16": bf16, "f32": f32, "f64": f64}
COMPLEXES = {"complex<f32>": np.complex64, "complex<f64>": np.complex128}
DTYPES = {"i1": i1, **INTEGERS, "index": i64, **FLOATS, **COMPLEXES}


def around(edges):
    return sorted({edge + step for edge in edges for step in (-1, 0, 1)})


@dataclass(frozen=True)
class Tiling:
    block_threads: int
    items_per_thread: int
    tree_radix: int
    max_blocks: int
    tree_levels: int

    @property
    def tuning(self):
        return {key: value for key, value in asdict(self).items() if key != "tree_levels"}

    @property
    def sizes(self):
        """Around the end of each vector, warp, tile, pass of the grid and level of the tree."""
        tile = self.block_threads * self.items_per_thread
        warp = 32 * self.items_per_thread
        edges = [1, 4, 8, 16, 32, self.items_per_thread, *range(warp, tile + warp + 1, warp)]
        edges += [tile * self.max_blocks * passes for passes in (1, 2)]
        for level in range(1, self.tree_levels + 1):
            span = tile * self.tree_radix**level
            edges += [span, span + span // self.tree_radix]
        return around(edges)

    def __str__(self):
        return f"{self.block_threads}x{self.items_per_thread}"


class DefaultTiling:
    """The tuning table's own choice, which depends on the algorithm and its types."""

    tuning = None
    sizes = (0, 1, 33, *around([512, 1024, 1280, 2048, 4096, 8192, 10240, 20480]), 700_001)

    def __str__(self):
        return "default"


TINY = Tiling(32, 2, tree_radix=2, max_blocks=3, tree_levels=5)
SMALL = Tiling(64, 4, tree_radix=2, max_blocks=3, tree_levels=3)
ODD = Tiling(96, 3, tree_radix=4, max_blocks=2, tree_levels=2)
LONG = Tiling(32, 16, tree_radix=8, max_blocks=1, tree_levels=1)
MANY = Tiling(32, 1, tree_radix=32, max_blocks=70, tree_levels=2)
DEFAULT = DefaultTiling()

every_tiling = pytest.mark.parametrize("tiling", [TINY, SMALL, ODD, LONG, MANY, DEFAULT], ids=str)
small_and_default = pytest.mark.parametrize("tiling", [SMALL, DEFAULT], ids=str)

# With SMALL: nothing, part of a warp, a warp, about one tile, and more tiles than blocks.
SIZES = (0, 1, 5, 128, 255, 256, 257, 1500)
NONEMPTY = SIZES[1:]


def check(actual, expected, note=""):
    """Asserts equal shapes and values, through tuples and struct fields. NaN equals NaN."""
    __tracebackhide__ = True
    if isinstance(expected, tuple):
        for position, pair in enumerate(zip(actual, expected, strict=True)):
            check(*pair, f"{note} result {position}")
        return
    actual, expected = np.asarray(actual), np.asarray(expected)
    assert actual.shape == expected.shape, f"shape {actual.shape}, not {expected.shape} {note}"
    if expected.dtype.names:
        for ours, theirs in zip(actual.dtype.names, expected.dtype.names, strict=True):
            check(actual[ours], expected[theirs], f"{note} field {theirs}")
    elif actual.dtype == bf16:
        np.testing.assert_array_equal(actual.astype(f32), expected.astype(f32), note)
    else:
        np.testing.assert_array_equal(actual, expected, note)


def total(x):
    """A sum that wraps as the IR's does."""
    return x.sum(dtype=x.dtype)


def running_total(x):
    return x.cumsum(dtype=x.dtype).reshape(x.shape)
