"""Calls and times contenders through `native/Harness.cu`."""

import ctypes
from collections.abc import Sequence
from ctypes import POINTER, byref, c_bool, c_char_p, c_size_t, c_void_p
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from . import BenchmarkError
from .arrays import Array
from .library import CcclArray, take_result, to_c_arrays

_USUAL_ROUNDS, _MAX_ROUNDS = 11, 1001
_USUAL_MILLISECONDS, _MAX_MILLISECONDS = 25, 240


class Contender(ctypes.Structure):
    """One side of a comparison: a compiled `function`, or a native `peer`."""

    _fields_ = (("function", c_void_p), ("peer", c_void_p))


@dataclass(frozen=True)
class Timing:
    median_ms: float
    # The interquartile range over the median.
    spread: float


def count_rounds(slowest_ms: float) -> int:
    """More rounds for a fast row, which is noisy, and fewer for a very slow one."""
    wanted = max(_USUAL_MILLISECONDS / slowest_ms, _USUAL_ROUNDS)
    return max(int(min(wanted, _MAX_MILLISECONDS / slowest_ms, _MAX_ROUNDS)), 1)


class Harness:
    """The native library, which can only be loaded after a `Library`."""

    def __init__(self, path: Path) -> None:
        self._native = ctypes.CDLL(str(path.resolve()))
        arguments = (POINTER(CcclArray), c_size_t)
        self._call = self._native.benchmarkCall
        self._call.argtypes = [POINTER(Contender), *arguments]
        self._time = self._native.benchmarkTime
        self._time.argtypes = [POINTER(Contender), c_size_t, *arguments, c_size_t, c_void_p]
        self._get_result = self._native.benchmarkGetResult
        self._get_result.argtypes = [c_size_t, POINTER(CcclArray)]
        self._get_result.restype = c_bool
        self._free_results = self._native.benchmarkFreeResults
        self._call.restype = self._time.restype = self._free_results.restype = c_char_p
        self._get_scratch = self._native.benchmarkGetScratchSize
        self._get_scratch.argtypes = [c_void_p, POINTER(CcclArray), POINTER(c_size_t)]
        self._get_scratch.restype = c_char_p
        version = self._native.benchmarkGetCubVersion()
        self.cub_version = f"{version // 100000}.{version // 100 % 1000}.{version % 100}"

    def find_peer(self, symbol: str) -> Contender:
        if not hasattr(self._native, symbol):
            raise BenchmarkError(f"no file in native/ exports '{symbol}'")
        return Contender(peer=ctypes.cast(self._native[symbol], c_void_p))

    def call(self, contender: Contender, arguments: Sequence[Array]) -> list[Array]:
        """Returns copies of the results, as `take_result` makes them."""
        arrays = to_c_arrays(arguments)
        _check(self._call(byref(contender), arrays, len(arrays)))
        results: list[Array] = []
        view = CcclArray()
        while self._get_result(len(results), byref(view)):
            results.append(take_result(view))
        _check(self._free_results())
        return results

    def get_scratch_size(self, contender: Contender, arguments: Sequence[Array]) -> int:
        """What a native peer asks for."""
        size = c_size_t()
        _check(self._get_scratch(contender.peer, to_c_arrays(arguments), byref(size)))
        return size.value

    def time(self, contenders: Sequence[Contender], arguments: Sequence[Array]) -> list[Timing]:
        """Times the contenders in turn."""
        if not contenders:
            return []
        rounds = count_rounds(float(self._sample(contenders, arguments, 1).max()))
        warm_up = rounds // 2
        samples = self._sample(contenders, arguments, warm_up + rounds)[warm_up:]
        return [
            Timing(float(median), float((upper - lower) / median))
            for lower, median, upper in np.percentile(samples, [25, 50, 75], axis=0).T
        ]

    def _sample(
        self, contenders: Sequence[Contender], arguments: Sequence[Array], rounds: int
    ) -> NDArray[np.float32]:
        sides = (Contender * len(contenders))(*contenders)
        arrays = to_c_arrays(arguments)
        times = np.empty((rounds, len(sides)), np.float32)
        _check(self._time(sides, len(sides), arrays, len(arrays), rounds, times.ctypes.data))
        return times


def _check(failure: bytes | None) -> None:
    if failure is not None:
        raise BenchmarkError(failure.decode(errors="replace"))
