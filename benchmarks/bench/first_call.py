"""One process of latency.py. It prints the seconds, and whether the cache had the program."""

import ctypes
import sys
import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import cccl_mlir

from . import BENCHMARKS

_Floats = NDArray[np.float32]

WARM_TARGET = 0.03


class Job(NamedTuple):
    file: str
    function: str
    num_inputs: int
    reference: Callable[..., _Floats | np.float32]
    target: float = 0.3


JOBS = {
    "map": Job("transform", "add_triple_f32", 2, lambda x, y: x + 3 * y),
    "reduce": Job("reduce", "sum_f32", 1, np.sum),
    "scan": Job("scan", "prefix_sum_f32", 1, np.cumsum),
    "sort": Job("sorting", "sort_f32", 1, np.sort, target=1.5),
}


def _start_cuda() -> None:
    driver = ctypes.CDLL("libcuda.so.1")
    context = ctypes.c_void_p()
    if (
        driver.cuInit(0)
        or driver.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0)
        or driver.cuCtxSetCurrent(context)
    ):
        sys.exit("error: CUDA did not start")


def _main(name: str, device: str, backend: str) -> None:
    job = JOBS[name]
    source = (BENCHMARKS / "programs" / f"{job.file}.mlir").read_text()
    inputs = np.random.default_rng().integers(-99, 99, (job.num_inputs, 1000)).astype(np.float32)
    expected = job.reference(*inputs)
    output = np.full_like(expected, np.nan)
    if device == "cuda":
        _start_cuda()

    start = time.perf_counter()
    program = cccl_mlir.compile(source, function=job.function, device=device, backend=backend)
    program(*inputs, output)
    seconds = time.perf_counter() - start

    np.testing.assert_array_equal(output, expected)
    print(seconds, program.reused)


if __name__ == "__main__":
    _main(*sys.argv[1:])
