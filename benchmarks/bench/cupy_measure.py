"""Times one routine, or one entry's first call, with CuPy's own kernels and with ours."""

import contextlib
import importlib
import os
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

import cccl_mlir.cupy

from . import BenchmarkError
from .cupy_table import BY_NAME, Routine, make_input

SIDES: dict[str, Callable[[], contextlib.AbstractContextManager[object]]] = {
    "stock": contextlib.nullcontext,
    "ours": cccl_mlir.cupy.install,
}
# Large enough for every shape, and for the kernels that CuPy picks at full size.
_WARM_SIZE = 1 << 17
_FEWEST_CALLS, _MOST_CALLS, _CALLS_IN_A_TURN = 2, 150, 10
_CLOSE_FACTOR = 10


def folder_bytes(folder: str) -> int:
    return sum(path.stat().st_size for path in Path(folder).rglob("*") if path.is_file())


def warm(name: str, code: str) -> None:
    """Fill the disk caches, ours and CuPy's."""
    cupy, routine = importlib.import_module("cupy"), BY_NAME[name]
    # The measurement reports any failure.
    with contextlib.suppress(Exception), cccl_mlir.cupy.install():
        x = cupy.array(make_input(routine.input, np.dtype(code), _WARM_SIZE))
        result = routine.run(cupy, x)
        bool(cupy.array_equal(result, result))


def _check(cupy: Any, routine: Routine, x: Any) -> None:
    expected, before = routine.run(cupy, x), cccl_mlir.cupy.call_counts()
    with cccl_mlir.cupy.install():
        actual = routine.run(cupy, x)
    if not (cccl_mlir.cupy.call_counts() - before)[routine.entry]:
        raise BenchmarkError(f"it did not reach {routine.entry}")
    if actual.dtype != expected.dtype or not cupy.array_equal(actual, expected):
        raise BenchmarkError("the results differ")


def measure(cupy: Any, routine: Routine, x: Any, budget: float) -> dict[str, float]:
    """Each side's median, in seconds. The slower side gets about `budget` of them."""
    _check(cupy, routine, x)
    times = _race(cupy, routine, x, budget, _MOST_CALLS)
    if times["stock"] < times["ours"]:
        # So near the target, the host's noise would decide.
        times = _race(cupy, routine, x, _CLOSE_FACTOR * budget, _CLOSE_FACTOR * _MOST_CALLS)
    return times


def _race(cupy: Any, routine: Routine, x: Any, budget: float, most_calls: int) -> dict[str, float]:
    wait = cupy.cuda.get_current_stream().synchronize
    times: dict[str, list[float]] = {side: [] for side in SIDES}
    calls, turn = 0, 1
    while calls < _FEWEST_CALLS or (calls < most_calls and max(map(sum, times.values())) < budget):
        for side, context in SIDES.items():
            with context():
                for _ in range(turn):
                    wait()
                    start = time.perf_counter()
                    routine.run(cupy, x)
                    wait()
                    times[side].append(time.perf_counter() - start)
        calls += turn
        slowest = max(samples[-1] for samples in times.values())
        turn = min(max(int(budget / slowest / 8), 1), _CALLS_IN_A_TURN)
    return {side: statistics.median(samples) for side, samples in times.items()}


def first_call(entry: str, side: str) -> float:
    """Of the entry itself on 1024 floats, so that CuPy compiles nothing around it."""
    cupy = importlib.import_module("cupy")
    thrust, cub = cupy.cuda.thrust, cupy.cuda.cub
    x, y = cupy.array(np.arange(1024, dtype="f4")), cupy.array(np.zeros(1024, np.int64))
    edges, rows = cupy.array(np.arange(1025, dtype="f4")), x.reshape(32, 32)
    calls = {
        "thrust.sort": lambda: thrust.sort(x.dtype, x.data.ptr, 0, x.shape),
        "thrust.argsort": lambda: thrust.argsort(x.dtype, y.data.ptr, x.data.ptr, 0, x.shape),
        "thrust.lexsort": lambda: thrust.lexsort(x.dtype, y.data.ptr, x.data.ptr, 2, 512),
        "cub.device_reduce": x.sum,
        "cub.device_segmented_reduce": lambda: rows.sum(axis=1),
        "cub.device_scan": lambda: cub.device_scan(x, cub.CUPY_CUB_CUMSUM),
        "cub.device_histogram": lambda: cub.device_histogram(x, y, edges),
    }
    with SIDES[side]():
        cupy.cuda.Device().synchronize()
        start = time.perf_counter()
        calls[entry]()
        cupy.cuda.Device().synchronize()
        return time.perf_counter() - start


if __name__ == "__main__":
    print(first_call(*sys.argv[1:]), folder_bytes(os.environ["CCCL_MLIR_CACHE_DIR"]))
