"""The arrays and streams of CuPy, PyTorch, JAX and Numba, where those are installed."""

import gc
import os

import numpy as np
import pytest
from ml_dtypes import bfloat16
from python_programs import (
    INCREMENT,
    IOTA,
    PADDED_DTYPE,
    SUM,
    OnlyCudaArrayInterface,
    OnlyDLPack,
    assert_same,
    compile_copy,
)

import cccl_mlir
from cccl_mlir import compute

only_on_cuda = pytest.mark.devices("cuda")

# Keeps a stream busy until long after the host has queued the rest of a test, so
# that work which fails to wait sees the old values.
BUSY_CYCLES = 300_000_000
SLOW_FILL = """
extern "C" __global__ void slow_fill(int *x, long long cycles) {
  for (long long start = clock64(); clock64() - start < cycles;) {}
  x[threadIdx.x] = 7;
}
"""
SEVENS = np.full(32, 7, "i4")


def address(array):
    return array.__cuda_array_interface__["data"][0]


@pytest.fixture
def cupy(device):
    return pytest.importorskip("cupy")


@pytest.fixture
def torch(device):
    torch = pytest.importorskip("torch")
    if device == "cuda" and not torch.cuda.is_available():
        pytest.skip("this PyTorch has no CUDA")
    return torch


@pytest.fixture
def torch_device(device):
    return "cuda" if device == "cuda" else "cpu"


@pytest.fixture
def jax(device):
    # Otherwise JAX takes most of the GPU's memory from the other tests.
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    jax = pytest.importorskip("jax")
    if device == "cuda" and jax.default_backend() != "gpu":
        pytest.skip("this JAX has no CUDA")
    with jax.default_device(jax.devices("gpu" if device == "cuda" else "cpu")[0]):
        yield jax


@pytest.fixture
def numba_cuda(device):
    return pytest.importorskip("numba.cuda")


@pytest.fixture
def start_slow_fill(cupy):
    """Gives 32 zeros that become sevens later, on the current stream."""
    kernel = cupy.RawKernel(SLOW_FILL, "slow_fill")

    def start():
        x = cupy.zeros(32, "i4")
        cupy.cuda.Device().synchronize()
        kernel((1,), (32,), (x, np.int64(BUSY_CYCLES)))
        return x

    yield start
    cupy.cuda.Device().synchronize()


@pytest.fixture
def warm_copy(device):
    """Copies i32 arrays. It has run once, because loading a kernel may wait for the GPU."""
    program = compile_copy("i32", device)
    program(SEVENS)
    return program


@only_on_cuda
@pytest.mark.parametrize("protocol", [lambda array: array, OnlyCudaArrayInterface])
def test_cupy_view_is_written_in_place(cupy, protocol):
    x = cupy.zeros(6, "i4")
    cccl_mlir.compile(INCREMENT, device="cuda")(protocol(x[::-2]))
    assert_same(x.get(), np.int32([0, 1, 0, 1, 0, 1]))


@only_on_cuda
def test_cupy_empty_and_managed(cupy):
    program = cccl_mlir.compile(SUM, device="cuda")
    assert program(cupy.zeros(0, "f4")).copy_to_host() == 0
    with cupy.cuda.using_allocator(cupy.cuda.malloc_managed):
        x = cupy.ones(5, "f4")
    assert program(x).copy_to_host() == 5


@only_on_cuda
@pytest.mark.parametrize("convert", ["from_dlpack", "asarray"])
def test_cupy_shares_a_result(cupy, convert):
    iota = cccl_mlir.compile(IOTA, device="cuda")
    result = iota(1000)
    shared = getattr(cupy, convert)(result)
    assert shared.data.ptr == address(result)
    del result
    gc.collect()
    assert address(iota(1000)) != shared.data.ptr
    assert_same(shared.get(), np.arange(1000))


@only_on_cuda
@pytest.mark.parametrize("protocol", [OnlyDLPack, OnlyCudaArrayInterface])
@pytest.mark.parametrize("on_default_stream", [False, True])
def test_call_waits_for_the_producer(cupy, start_slow_fill, warm_copy, protocol, on_default_stream):
    stream = None if on_default_stream else cupy.cuda.Stream(non_blocking=True)
    with cupy.cuda.Stream(non_blocking=True) as producer:
        x = start_slow_fill()
        result = warm_copy(protocol(x), stream=stream)
    assert_same(result.copy_to_host(), SEVENS)
    assert producer.done


@only_on_cuda
def test_call_uses_its_stream(cupy, start_slow_fill, warm_copy):
    with cupy.cuda.Stream(non_blocking=True) as stream:
        x = start_slow_fill()
    # Version 2 names no stream, so only running on this one gives the right order.
    result = warm_copy(OnlyCudaArrayInterface(x, version=2, stream=None), stream=stream)
    assert_same(result.copy_to_host(), SEVENS)


@only_on_cuda
@pytest.mark.parametrize("consumer", ["dlpack", "call"])
def test_consumer_waits_for_the_call(cupy, start_slow_fill, warm_copy, consumer):
    other = cupy.cuda.Stream(non_blocking=True)
    with cupy.cuda.Stream(non_blocking=True) as stream:
        x = start_slow_fill()
        result = warm_copy(x, stream=stream)
    if consumer == "call":
        assert_same(warm_copy(result, stream=other).copy_to_host(), SEVENS)
    else:
        with other:
            assert_same(cupy.from_dlpack(result).get(), SEVENS)


@only_on_cuda
def test_result_outlives_its_stream(cupy, start_slow_fill, warm_copy):
    with cupy.cuda.Stream(non_blocking=True) as stream:
        x = start_slow_fill()
        result = warm_copy(x, stream=stream)
    del stream
    gc.collect()
    assert_same(cupy.asarray(result).get(), SEVENS)


@only_on_cuda
def test_synchronize(cupy, start_slow_fill, warm_copy):
    with cupy.cuda.Stream(non_blocking=True) as stream:
        x = start_slow_fill()
    warm_copy.synchronize(stream)
    assert stream.done
    assert_same(x.get(), SEVENS)


def test_torch_view_is_written_in_place(device, torch, torch_device):
    x = torch.zeros(6, dtype=torch.int32, device=torch_device)
    cccl_mlir.compile(INCREMENT, device=device)(x[1::2])
    assert x.tolist() == [0, 1, 0, 1, 0, 1]


def test_torch_bfloat16(device, torch, torch_device):
    x = torch.arange(6, dtype=torch.bfloat16, device=torch_device).reshape(2, 3).T
    result = compile_copy("bf16", device, rank=2)(x)
    assert_same(np.array(result, copy=True), np.arange(6).astype(bfloat16).reshape(2, 3).T)


def test_torch_pending_conjugation(device, torch, torch_device):
    x = torch.tensor([1j], dtype=torch.complex64, device=torch_device)
    copy = compile_copy("complex<f32>", device)
    assert_same(np.array(copy(x), copy=True), np.complex64([1j]))
    with pytest.raises(ValueError, match="resolve_conj"):
        copy(x.conj())
    with pytest.raises(ValueError, match="resolve_neg"):
        cccl_mlir.compile(SUM, device=device)(x.conj().imag)


def test_torch_shares_a_result(device, torch):
    result = cccl_mlir.compile(IOTA, device=device)(3)
    torch.from_dlpack(result).mul_(2)
    assert_same(np.array(result, copy=True), np.int64([0, 2, 4]))


@only_on_cuda
@pytest.mark.parametrize("on_torch_stream", [False, True])
def test_torch_stream(torch, warm_copy, on_torch_stream):
    x = torch.zeros(32, dtype=torch.int32, device="cuda")
    torch.cuda.synchronize()
    stream = torch.cuda.Stream()
    with torch.cuda.stream(stream):
        torch.cuda._sleep(BUSY_CYCLES)
        x.fill_(7)
        result = warm_copy(x, stream=stream if on_torch_stream else None)
    assert_same(result.copy_to_host(), SEVENS)


def test_jax(device, jax):
    x = jax.numpy.arange(6, dtype="float32").reshape(2, 3) * 2
    result = compile_copy("f32", device, rank=2)(x)
    assert isinstance(result, cccl_mlir.DeviceArray if device == "cuda" else np.ndarray)
    assert jax.numpy.from_dlpack(result).tolist() == [[0, 2, 4], [6, 8, 10]]


@only_on_cuda
def test_numba(numba_cuda):
    stream = numba_cuda.stream()
    x = numba_cuda.to_device(np.arange(5, dtype="i4"), stream=stream)
    cccl_mlir.compile(INCREMENT, device="cuda")(x, stream=stream)
    result = compile_copy("i32", "cuda")(x)
    shared = numba_cuda.as_cuda_array(result)
    assert address(shared) == address(result)
    assert_same(shared.copy_to_host(), np.arange(1, 6, dtype="i4"))


@only_on_cuda
def test_numba_records(numba_cuda):
    x = np.array([(1, 2.5), (3, 4.5)], "i4,f4")
    on_gpu = numba_cuda.to_device(x)
    assert_same(compile_copy("!cccl.struct<i32, f32>", "cuda")(on_gpu).copy_to_host(), x)


def test_jax_arrays_are_never_written(device, jax):
    x = jax.numpy.arange(4, dtype="int32")
    with pytest.raises(ValueError, match="read-only"):
        cccl_mlir.compile(INCREMENT, device=device)(x)
    with cccl_mlir.settings(device=device):
        with pytest.raises(ValueError, match=r"d_out: .*read-only"):
            compute.unary_transform(d_in=x, d_out=x, op=abs, num_items=4)
        with pytest.raises(ValueError, match="read-only"):
            cccl_mlir.bulk(4, lambda i: cccl_mlir.atomic.add(x, i, 1))
    assert x.tolist() == [0, 1, 2, 3]


@only_on_cuda
def test_one_call_takes_every_librarys_arrays(cupy, torch, jax, numba_cuda):
    indices = torch.tensor([[2, 9], [0, 9], [1, 9]], device="cuda")[:, 0]
    table = jax.numpy.array([10, 20, 30], dtype="bfloat16")
    records = numba_cuda.to_device(np.array([(1, 0.5)] * 3, PADDED_DTYPE))
    out = cupy.zeros(6, "f4")
    compute.binary_transform(
        d_in1=indices,
        d_in2=records,
        d_out=out[::-2],
        op=lambda i, record: np.float32(table[i]) + record[1],
        num_items=3,
    )
    assert_same(out.get(), np.float32([0, 20.5, 0, 10.5, 0, 30.5]))


@only_on_cuda
@pytest.mark.parametrize("protocol", [OnlyDLPack, OnlyCudaArrayInterface])
def test_an_operator_waits_for_its_states_producer(cupy, start_slow_fill, protocol):
    stream, out = cupy.cuda.Stream(non_blocking=True), cupy.zeros(32, "i4")

    def copy(x):
        counting = compute.CountingIterator(0)
        compute.unary_transform(
            d_in=counting, d_out=out, op=lambda i: x[i], num_items=32, stream=stream
        )

    copy(protocol(cupy.ones(32, "i4")))
    with cupy.cuda.Stream(non_blocking=True):
        copy(protocol(start_slow_fill()))
    stream.synchronize()
    assert_same(out.get(), SEVENS)


@only_on_cuda
def test_an_algorithm_waits_for_torchs_current_stream(torch):
    x, total = (torch.zeros(n, dtype=torch.int32, device="cuda") for n in (32, 1))
    arguments = {"d_in": x, "d_out": total, "op": np.add, "num_items": 32}
    compute.reduce_into(**arguments)
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(BUSY_CYCLES)
        x.fill_(7)
        compute.reduce_into(**arguments)
    assert total.item() == 7 * 32


def run_in_a_graph(cupy, make, items, names, op):
    """Captures an algorithm while its input is zeros, and launches the graph on `items`."""
    x, out = (cupy.zeros(len(items), items.dtype) for _ in names)
    arguments = dict(zip(names, (x, out), strict=True), op=op)
    algorithm = make(**arguments)
    scratch = cupy.empty(algorithm(temp_storage=None, num_items=len(x), **arguments), "u1")
    cupy.cuda.Device().synchronize()
    with cupy.cuda.Stream(non_blocking=True) as stream:
        stream.begin_capture()
        algorithm(temp_storage=scratch, num_items=len(x), stream=stream, **arguments)
        graph = stream.end_capture()
        x.set(items)
        graph.launch(stream)
        return out.get()


@only_on_cuda
def test_a_made_algorithm_in_a_graph(cupy):
    x, names = np.full(100_000, 3, "i4"), ("d_in", "d_out")
    sums = run_in_a_graph(cupy, compute.make_inclusive_scan, x, names, lambda a, b: a + b)
    assert_same(sums, 3 * np.arange(1, len(x) + 1, dtype="i4"))


@only_on_cuda
def test_a_merge_sort_in_a_graph(cupy):
    # On CUB, its kernels start before the earlier ones end.
    keys = np.random.default_rng(0).permutation(1_000_000).astype("i4")
    names = "d_in_keys", "d_out_keys"
    result = run_in_a_graph(cupy, compute.make_merge_sort, keys, names, lambda a, b: a < b)
    assert_same(result, np.sort(keys))


@only_on_cuda
def test_the_interfaces_stream_waits_for_the_call(cupy, start_slow_fill):
    own, other = (cupy.cuda.Stream(non_blocking=True) for _ in range(2))
    increment = cccl_mlir.compile(INCREMENT, device="cuda")
    x = cupy.zeros(32, "i4")
    increment(x)
    with other:
        start_slow_fill()
    with own:
        increment(OnlyCudaArrayInterface(x), stream=other)
        assert_same(x.get(), np.full(32, 2, "i4"))


@only_on_cuda
def test_the_interfaces_stream_waits_for_a_call_that_fails(cupy, start_slow_fill):
    own, other = (cupy.cuda.Stream(non_blocking=True) for _ in range(2))
    ir = INCREMENT.replace("%x: !view", "%x: !view, %ok: i1")
    increment = cccl_mlir.compile(
        ir.replace("return", 'cf.assert %ok, "late"\nreturn'), device="cuda"
    )
    x = cupy.zeros(32, "i4")
    increment(x, True)
    with other:
        start_slow_fill()
    with own:
        with pytest.raises(cccl_mlir.ExecutionError, match="late"):
            increment(OnlyCudaArrayInterface(x), False, stream=other)
        assert_same(x.get(), np.full(32, 2, "i4"))


@only_on_cuda
def test_an_array_of_another_stream_keeps_a_capture_valid(cupy):
    increment = cccl_mlir.compile(INCREMENT, device="cuda")
    x = cupy.zeros(32, "i4")
    elsewhere = OnlyCudaArrayInterface(x, stream=1)
    cupy.cuda.Device().synchronize()
    with cupy.cuda.Stream(non_blocking=True) as stream:
        stream.begin_capture()
        try:
            with pytest.raises(ValueError, match="cannot wait for one that is not"):
                increment(elsewhere, stream=stream)
            increment(x, stream=stream)
        finally:
            graph = stream.end_capture()
        graph.launch(stream)
        assert_same(x.get(), np.ones(32, "i4"))
