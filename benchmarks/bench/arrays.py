"""A row's arguments, in NumPy or CuPy, and how its results are checked."""

import ctypes
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike

from . import BenchmarkError

# A contiguous array of NumPy's or of CuPy's, which has no type annotations.
Array: TypeAlias = Any

# Stands for two u64, as CuPy has no other type of 16 bytes. Only its bits matter.
WIDE = np.dtype(np.complex128)


class Arrays:
    """Where arrays come from: `numpy` or `cupy`, and its random numbers."""

    def __init__(self, module: ModuleType, seed: int) -> None:
        self.module = module
        self.random = module.random.default_rng(seed)


# Makes one argument for a row with the given number of items.
Maker: TypeAlias = Callable[[Arrays, int], Array]


def uniform(arrays: Arrays, length: int) -> Array:
    return arrays.random.random(length, dtype=np.float32)


def random_bits(dtype: DTypeLike) -> Maker:
    def make(arrays: Arrays, length: int) -> Array:
        size = length * np.dtype(dtype).itemsize
        # CuPy's words have four bytes, and NumPy's eight.
        words = arrays.random.bit_generator.random_raw(size // 4 + 1)
        return words.view(np.uint8)[:size].view(dtype)

    return make


def small_odd_floats(arrays: Arrays, length: int) -> Array:
    """From -15 to 15. Their sums are exact in any order, and show one lost item."""
    even = random_bits(np.uint32)(arrays, length) & np.uint32(30)
    return even.astype(np.float32) - np.float32(15)


def empty(dtype: DTypeLike) -> Maker:
    return lambda arrays, length: arrays.module.empty(length, dtype)


def scalar(dtype: DTypeLike) -> Maker:
    return lambda arrays, _: arrays.module.empty((), dtype)


def constant(value: np.generic) -> Maker:
    """The C API takes a scalar as a 0-d array in host memory."""
    return lambda _arrays, _length: np.array(value)


def unaligned(make: Maker) -> Maker:
    """A view that starts one element into its allocation."""
    return lambda arrays, length: make(arrays, length + 1)[1:]


def resized(make: Maker, size: Callable[[int], int]) -> Maker:
    """An array whose length is a function of the row's number of items."""
    return lambda arrays, length: make(arrays, size(length))


def scale_down(size: int, items: int) -> int:
    """A power of two that suits the full row, made to suit a test's few items."""
    return min(size, 2 ** (items.bit_length() - 1) // 8)


def is_on_host(array: Array) -> bool:
    return isinstance(array, np.ndarray | np.generic)


def module_of(array: Array) -> ModuleType:
    return np if is_on_host(array) else sys.modules["cupy"]


def count_of(array: Array) -> Array:
    """The length of an array, as a 0-d array in the same memory."""
    return module_of(array).asarray(np.array(array.size, np.uint32))


def address(array: Array) -> int:
    return int(array.ctypes.data if is_on_host(array) else array.data.ptr)


def poison(array: Array) -> None:
    """Sets every bit, which makes a float NaN."""
    if is_on_host(array):
        ctypes.memset(address(array), 0xFF, array.nbytes)
    else:
        array.data.memset(0xFF, array.nbytes)


def compare(output: Array, expected: Array, tolerance: float, margin: float = 0.0) -> None:
    """Requires that `output` starts with `expected`; its tail may be undefined.

    Integers must be equal, modulo the output's range. `tolerance` bounds the
    relative error of each float, beyond an absolute `margin`.
    """
    expected = expected.reshape(-1)
    found = output.reshape(-1)[: expected.size]
    if found.dtype == WIDE:
        found, expected = found.view(np.uint64), expected.view(np.uint64)
    if found.dtype.kind == "f" and tolerance:
        agrees = abs(found - expected) <= abs(expected) * tolerance + margin
    else:
        expected = expected.astype(found.dtype, copy=False)
        agrees = found == expected
    # CuPy ships a kernel for the least byte, but takes seconds to compile `all`.
    agrees = agrees.view(np.uint8)
    if not agrees.min():
        index = int(agrees.argmin())
        raise BenchmarkError(
            f"wrong result: element {index} is {found[index].item()}, "
            f"expected {expected[index].item()}"
        )
