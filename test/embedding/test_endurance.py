"""Many calls leak nothing, and kernels end on a card that others keep full."""

import ctypes
import gc
import os
import sys
import time
from contextlib import contextmanager
from functools import cache, partial
from itertools import cycle, product
from pathlib import Path

import numpy as np
import pytest

import cccl_mlir

from .programs import OVERLAPPING, PIPELINE, SORT_IN_PLACE, ZEROS_FOR_SUM, check_pipeline, draw

MIB = 1 << 20
CALLS_PER_WINDOW = 2000
load_library = cache(ctypes.CDLL)


def call_driver(name, output_type, *arguments, output_last=False):
    output = output_type()
    reference = ctypes.byref(output)
    arguments = (*arguments, reference) if output_last else (reference, *arguments)
    assert getattr(load_library("libcuda.so.1"), name)(*arguments) == 0, name
    return output.value


def to_host(array):
    return array.copy_to_host() if isinstance(array, cccl_mlir.DeviceArray) else array


class Workload:
    """Rounds of calls of several programs, at several lengths, of which some fail."""

    def __init__(self, device, backends, xp):
        self.xp, self.on_gpu = xp, device == "cuda"
        self.streams = [None, xp.cuda.Stream(non_blocking=True)] if self.on_gpu else [None]
        lengths = (2, 1000, 40_001, 300_007) if self.on_gpu else (2, 300)
        self.calls = []
        for backend in backends:
            pipeline, select, sort, zeros = (
                cccl_mlir.compile(ir, device=device, backend=backend)
                for ir in (PIPELINE, OVERLAPPING, SORT_IN_PLACE, ZEROS_FOR_SUM)
            )
            for length, stream in product(lengths, self.streams):
                self.add_calls(pipeline, select, sort, zeros, draw(length, length), stream)
        self.make_result = partial(pipeline, xp.asarray(draw(lengths[-1])))
        self.wait()

    def add_calls(self, pipeline, select, sort, zeros, x, stream):
        on_device, in_place = self.xp.asarray(x), self.xp.array(x)
        negative = self.xp.asarray(np.full_like(x, -1))

        def run_pipeline(array, check):
            results = pipeline(array, stream=stream)
            if check:
                check_pipeline([np.asarray(to_host(result)) for result in results], x)

        def run_chain(check):
            totals, _ = pipeline(on_device, stream=stream)
            _, kept = select(totals, stream=stream)
            if check:
                totals = to_host(totals)
                np.testing.assert_array_equal(to_host(kept), totals[totals > 0])

        def run_sort(check):
            sort(in_place, stream=stream)
            if check:
                self.wait()
                np.testing.assert_array_equal(
                    in_place.get() if self.on_gpu else in_place, np.sort(x)
                )

        def fail_after_a_kernel(_):
            with pytest.raises(cccl_mlir.ExecutionError, match=f"not negative, got -{len(x)}$"):
                zeros(negative, stream=stream)

        def fail_at_once(_):
            with pytest.raises(TypeError, match="expected int32, found float32"):
                pipeline(x.view(np.float32), stream=stream)

        self.calls += [
            partial(run_pipeline, on_device),
            partial(run_pipeline, x),
            run_chain,
            run_sort,
            fail_after_a_kernel,
            fail_at_once,
        ]

    def wait(self):
        if self.on_gpu:
            self.xp.cuda.Device().synchronize()

    def run(self, num_calls):
        """Makes at least so many calls, and checks the results of the last round."""
        for remaining in reversed(range(-(-num_calls // len(self.calls)))):
            for call in self.calls:
                call(remaining == 0)
            self.wait()


class MallocInfo(ctypes.Structure):
    _fields_ = (
        ("unused", ctypes.c_size_t * 4),
        ("mapped", ctypes.c_size_t),
        ("also_unused", ctypes.c_size_t * 2),
        ("in_heap", ctypes.c_size_t),
        ("rest", ctypes.c_size_t * 2),
    )


def measure_host():
    """A small leak hides from the resident size in memory that earlier tests freed."""
    mallinfo2 = load_library("libc.so.6").mallinfo2
    mallinfo2.restype = MallocInfo
    gc.collect()
    # It holds the names of attributes, and fills up slowly.
    (getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache)()
    info = mallinfo2()
    resident_pages = int(Path("/proc/self/statm").read_text().split()[1])
    return {
        "malloc": info.mapped + info.in_heap,
        "objects": sys.getallocatedblocks(),
        "resident": resident_pages * os.sysconf("SC_PAGE_SIZE"),
    }


def find_pool(result):
    mempool_handle = 17
    address = ctypes.c_uint64(result.__cuda_array_interface__["data"][0])
    pool = call_driver("cuPointerGetAttribute", ctypes.c_void_p, mempool_handle, address)
    assert pool
    return ctypes.c_void_p(pool)


def measure_pool(pool):
    """Unlike the card's free memory, these do not count what other processes take."""
    return {
        name: call_driver("cuMemPoolGetAttribute", ctypes.c_uint64, pool, number, output_last=True)
        for name, number in (("reserved", 5), ("used", 7))
    }


@pytest.mark.devices("host", "cuda")
def test_mixed_calls_leave_memory_flat(device, backend, xp):
    workload = Workload(device, sorted({"native", backend}), xp)
    pool = find_pool(workload.make_result()[0]) if workload.on_gpu else None

    samples = []
    for _warm_up_and_five_windows in range(6):
        workload.run(CALLS_PER_WINDOW)
        sample = measure_host()
        workload.wait()
        samples.append(sample | (measure_pool(pool) if pool else {}))
    print(*samples, sep="\n")
    series = {name: np.array([sample[name] for sample in samples]) for name in samples[0]}

    # A leak grows in every window, and a table that is resized in one or two.
    assert np.median(np.diff(series["malloc"])) <= 4 * CALLS_PER_WINDOW
    assert np.median(np.diff(series["objects"])) <= CALLS_PER_WINDOW // 20
    if pool:
        assert series["resident"][-1] - series["resident"][0] <= 32 * MIB
        assert series["reserved"][-1] - series["reserved"][0] <= 128 * MIB
        assert series["used"].max() == series["used"][0]
        # More than a program keeps for reuse.
        held = [workload.make_result()[0] for _ in range(9)]
        workload.wait()
        assert measure_pool(pool)["used"] >= series["used"][-1] + np.prod(held[0].shape) * 4


STARTED, STOP, RAN_OUT = range(3)
OCCUPY = f"""
__device__ unsigned long long now() {{
  unsigned long long nanoseconds;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanoseconds));
  return nanoseconds;
}}

extern "C" __global__ void __launch_bounds__(1024, 1)
occupy(volatile int *flags, unsigned long long nanoseconds) {{
  if (threadIdx.x == 0) {{
    if (blockIdx.x == 0) {{
      flags[{STARTED}] = 1;
      __threadfence_system();
    }}
    unsigned long long end = now() + nanoseconds;
    while (!flags[{STOP}] && now() < end)
      __nanosleep(50000);
    if (blockIdx.x == gridDim.x - 1 && !flags[{STOP}])
      flags[{RAN_OUT}] = 1;
  }}
  __syncthreads();
}}
"""
# That kernel is stopped as soon as ours have ended, so only a failure takes this long.
PATIENCE_SECONDS = 20


@contextmanager
def occupy_card(cupy, how):
    """Keeps a kernel running on another stream, which must outlast the body."""
    from cupyx import zeros_pinned

    attributes = cupy.cuda.Device().attributes
    multiprocessors = attributes["MultiProcessorCount"]
    kernel, flags = cupy.RawKernel(OCCUPY, "occupy"), zeros_pinned(3, np.int32)
    if how == "all but two multiprocessors":
        # A block that has all the shared memory leaves no room for another.
        shared_bytes = attributes["MaxSharedMemoryPerBlockOptin"]
        kernel.max_dynamic_shared_size_bytes = shared_bytes
        blocks, nanoseconds = multiprocessors - 2, PATIENCE_SECONDS * 10**9
    else:
        waves, shared_bytes = 4000, 0
        blocks, nanoseconds = 2 * multiprocessors * waves, PATIENCE_SECONDS * 10**9 // waves

    arguments = np.uint64(flags.ctypes.data), np.uint64(nanoseconds)
    with cupy.cuda.Stream(non_blocking=True) as stream:
        kernel((blocks,), (1024,), arguments, shared_mem=shared_bytes)
    try:
        while not flags[STARTED] and not stream.done:
            time.sleep(0.001)
        yield
    finally:
        flags[STOP] = 1
        stream.synchronize()
    assert flags[STARTED]
    assert not flags[RAN_OUT], "the calls did not end while the other kernel ran"


@pytest.fixture
def urgent_stream(xp):
    """Its blocks take each place that comes free, before those of an ordinary stream."""
    xp.cuda.Device().synchronize()
    non_blocking, priority = 1, -1
    stream = call_driver("cuStreamCreateWithPriority", ctypes.c_void_p, non_blocking, priority)
    yield stream
    assert load_library("libcuda.so.1").cuStreamDestroy_v2(ctypes.c_void_p(stream)) == 0


@pytest.mark.devices("cuda")
@pytest.mark.parametrize("how", ["all but two multiprocessors", "waves of blocks"])
def test_scans_selections_and_sorts_end_on_a_full_card(api, device, xp, urgent_stream, how):
    pipeline, select = api.compile(PIPELINE, device), api.compile(OVERLAPPING, device)
    inputs = [draw(length, length) for length in (3_000_017, 70_001, 1_048_576)]
    arrays = [xp.asarray(x) for x in inputs]

    def run_all():
        results = [
            (pipeline(x, stream=urgent_stream), select(x, stream=urgent_stream)) for x in 2 * arrays
        ]
        api.check("ccclProgramSynchronize", pipeline.program, ctypes.c_void_p(urgent_stream))
        return results

    # Loading a kernel, growing the pool or destroying a program may wait for the whole card.
    xp.cuda.Device().synchronize()
    run_all()
    gc.collect()
    xp.cuda.Device().synchronize()

    with occupy_card(xp, how):
        results = run_all()
    for (folded, (_, kept)), x in zip(results, cycle(inputs)):
        check_pipeline(folded, x)
        np.testing.assert_array_equal(kept.read(np.int32), x[x > 0])
