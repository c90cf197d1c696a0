"""Calls in CUDA graphs, on many threads, and in the caller's own context."""

import ctypes
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Barrier
from types import SimpleNamespace

import numpy as np
import pytest

from .capi import CApiError
from .programs import PIPELINE, POSITIVES, SORT_IN_PLACE, check_pipeline, draw

pytestmark = pytest.mark.devices("cuda")
SIZE = 300_007


@contextmanager
def capture(cupy):
    """In the strictest mode, which any unsafe call of the driver would spoil."""
    recording = SimpleNamespace(stream=cupy.cuda.Stream(non_blocking=True))
    cupy.cuda.Device().synchronize()
    recording.stream.begin_capture(cupy.cuda.runtime.streamCaptureModeGlobal)
    try:
        yield recording
    finally:
        recording.graph = recording.stream.end_capture()


def replay(cupy, recording, array, values):
    array.set(values)
    cupy.cuda.Device().synchronize()
    other = cupy.cuda.Stream(non_blocking=True)
    recording.graph.launch(other)
    other.synchronize()


def test_a_first_call_is_captured_with_its_results_in_the_scratch(api, device, xp):
    pipeline, x = api.compile(PIPELINE, device), xp.zeros(SIZE, np.int32)
    scratch = xp.empty(pipeline.get_scratch_size(x), np.uint8)
    with capture(xp) as recording:
        results = pipeline(x, stream=recording.stream.ptr, scratch=scratch)
    for seed in range(4):
        replay(xp, recording, x, draw(SIZE, seed))
        check_pipeline(results, draw(SIZE, seed))


def test_a_graph_owns_scratch_from_the_pool(api, device, xp):
    sort, x = api.compile(SORT_IN_PLACE, device), xp.zeros(SIZE, np.int32)
    with capture(xp) as recording:
        sort(x, stream=recording.stream.ptr)
    for seed in range(4):
        replay(xp, recording, x, draw(SIZE, seed))
        np.testing.assert_array_equal(x.get(), np.sort(draw(SIZE, seed)))


def test_a_refusal_keeps_the_capture_valid(api, device, xp):
    sort, pipeline = api.compile(SORT_IN_PLACE, device), api.compile(PIPELINE, device)
    positives = api.compile(POSITIVES, device)
    x, scratch = xp.zeros(1000, np.int32), xp.empty(1 << 20, np.uint8)
    with capture(xp) as recording:
        with pytest.raises(CApiError, match="cannot return an array from the pool"):
            pipeline(x, stream=recording.stream.ptr)
        with pytest.raises(CApiError, match="cannot read device memory on the host"):
            positives(x, stream=recording.stream.ptr, scratch=scratch)
        sort(x, stream=recording.stream.ptr)
    replay(xp, recording, x, draw(1000))
    np.testing.assert_array_equal(x.get(), np.sort(draw(1000)))


def test_other_streams_go_on_during_a_capture(api, device, xp):
    sort, pipeline = api.compile(SORT_IN_PLACE, device), api.compile(PIPELINE, device)
    x, other = xp.zeros(1000, np.int32), xp.cuda.Stream(non_blocking=True)
    with capture(xp) as recording:
        sort(x, stream=recording.stream.ptr)
        check_pipeline(pipeline(draw(SIZE), stream=other.ptr), draw(SIZE))
    replay(xp, recording, x, draw(1000))
    np.testing.assert_array_equal(x.get(), np.sort(draw(1000)))


@pytest.mark.devices("host", "sim", "cuda")
def test_8_threads_on_8_streams(api, device, xp):
    pipeline, start = api.compile(PIPELINE, device), Barrier(8)
    size, rounds = (SIZE, 10) if device == "cuda" else (2000, 2)

    def work(thread):
        inputs = [draw(size + thread, (thread, i)) for i in range(rounds)]
        on_device = [xp.asarray(x) for x in inputs]
        stream = xp.cuda.Stream(non_blocking=True) if device == "cuda" else None
        if stream:
            xp.cuda.Device().synchronize()
        start.wait(timeout=60)
        outputs = [pipeline(x, stream=stream and stream.ptr) for x in on_device]
        for results, x in zip(outputs, inputs, strict=True):
            check_pipeline(results, x)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, range(8)))


def test_two_contexts_at_once(api, device):
    driver, pipeline = ctypes.CDLL("libcuda.so.1"), api.compile(PIPELINE, device)
    context, stream = ctypes.c_void_p(), ctypes.c_void_p()
    assert driver.cuCtxCreate_v2(ctypes.byref(context), 0, 0) == 0
    assert driver.cuStreamCreate(ctypes.byref(stream), 1) == 0
    check_pipeline(pipeline(draw(SIZE)), draw(SIZE))
    assert driver.cuCtxPopCurrent_v2(ctypes.byref(context)) == 0

    def work(handle):
        for seed in range(5):
            check_pipeline(pipeline(draw(SIZE, seed), stream=handle), draw(SIZE, seed))

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(work, [None, stream.value]))
    pipeline.destroy()
    assert driver.cuCtxDestroy_v2(context) == 0


def test_every_gpu_at_once(api, device, xp):
    pipeline = api.compile(PIPELINE, device)

    def work(ordinal):
        with xp.cuda.Device(ordinal):
            results = pipeline(xp.asarray(draw(SIZE, ordinal)))
            assert api.c.ccclResultGetGpuOrdinal(results[0].handle) == ordinal
            check_pipeline(results, draw(SIZE, ordinal))

    with ThreadPoolExecutor() as pool:
        list(pool.map(work, range(xp.cuda.runtime.getDeviceCount())))
