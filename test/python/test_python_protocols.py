"""DLPack, __cuda_array_interface__ and streams, as far as they can go with no GPU."""

import sys
from types import SimpleNamespace

import numpy as np
import pytest
from python_programs import (
    INCREMENT,
    PADDED,
    PADDED_DTYPE,
    SUM,
    OnlyDLPack,
    OnlyLegacyDLPack,
    assert_same,
    compile_copy,
)

import cccl_mlir

producers = pytest.mark.parametrize("producer", [OnlyDLPack, OnlyLegacyDLPack])


@producers
def test_dlpack_views(device, producer):
    x = np.arange(35, dtype="f8").reshape(5, 7)[::-2, 1::3].T
    assert_same(compile_copy("f64", device, rank=2)(producer(x)), x)


@producers
def test_dlpack_writes_in_place(device, producer):
    x = np.zeros(4, "u4")
    cccl_mlir.compile(INCREMENT, device=device)(producer(x[1::2]))
    assert_same(x, np.uint32([0, 1, 0, 1]))


@producers
def test_dlpack_gives_the_array_back(producer):
    array = producer(np.ones(3, "f4"))
    before = sys.getrefcount(array.array)
    cccl_mlir.compile(SUM, device="host")(array)
    with pytest.raises(TypeError, match="expected int32, found float32"):
        cccl_mlir.compile(INCREMENT, device="host")(array)
    after = sys.getrefcount(array.array)
    assert after == before


@pytest.mark.parametrize(
    ("element", "dtype"), [("i1", "?"), ("index", "i8"), ("f16", "f2"), ("complex<f64>", "c16")]
)
def test_dlpack_element_types(element, dtype):
    x = np.arange(3).astype(dtype)
    assert_same(compile_copy(element, "host")(OnlyDLPack(x)), x)


@pytest.mark.parametrize(
    ("element", "found"),
    [("i8", "bool"), ("i32", "uint16"), ("bf16", "float16"), (PADDED, "complex128")],
)
def test_dlpack_mismatch(element, found):
    with pytest.raises(TypeError, match=f"expected .*, found {found}$"):
        compile_copy(element, "host")(OnlyDLPack(np.zeros(1, found)))


def test_dlpack_read_only():
    x = np.int32([1])
    x.flags.writeable = False
    assert_same(compile_copy("i32", "host")(OnlyDLPack(x)), x)
    with pytest.raises(ValueError, match="read-only"):
        cccl_mlir.compile(INCREMENT, device="host")(OnlyDLPack(x))


def test_dlpack_copy_is_not_written():
    class Copying(OnlyDLPack):
        def __dlpack__(self, **options):
            return super().__dlpack__(copy=True, **options)

    with pytest.raises(ValueError, match="read-only"):
        cccl_mlir.compile(INCREMENT, device="host")(Copying(np.int32([1])))


def test_dlpack_host_array_gets_no_stream():
    array = OnlyDLPack(np.ones(1, "f4"))
    cccl_mlir.compile(SUM, device="host")(array, stream=1234)
    assert array.requests == [{"stream": None, "max_version": (1, 0)}]


class RefusingProducer:
    """Claims to be on a device, and raises the stream that it is asked for."""

    def __init__(self, device_type):
        self.device_type = device_type

    def __dlpack_device__(self):
        return self.device_type, 0

    def __dlpack__(self, *, stream, max_version):
        raise BufferError(stream)


@pytest.mark.parametrize(
    ("stream", "expected"),
    [
        (None, 1),
        (0, 1),
        (2, 2),
        (2**63 + 8, 2**63 + 8),
        (np.int64(1234), 1234),
        (SimpleNamespace(__cuda_stream__=lambda: (0, 1234)), 1234),
        (SimpleNamespace(__cuda_stream__=(0, 1234)), 1234),
        (SimpleNamespace(ptr=1234), 1234),
        (SimpleNamespace(cuda_stream=0), 1),
    ],
)
def test_dlpack_gpu_array_gets_the_stream(stream, expected):
    with pytest.raises(BufferError) as error:
        cccl_mlir.compile(SUM, device="host")(RefusingProducer(2), stream=stream)
    assert error.value.args == (expected,)


@pytest.mark.parametrize(
    ("stream", "error"),
    [("default", TypeError), (True, TypeError), (-1, ValueError), (2**64, ValueError)],
)
def test_bad_stream(stream, error):
    with pytest.raises(error, match="stream"):
        cccl_mlir.compile(SUM, device="host")(np.ones(1, "f4"), stream=stream)


def test_dlpack_foreign_device():
    with pytest.raises(ValueError, match="host or CUDA memory, found DLPack device type 10"):
        cccl_mlir.compile(SUM, device="host")(RefusingProducer(10))


def test_dlpack_without_a_tensor():
    array = SimpleNamespace(__dlpack__=lambda **_: None, __dlpack_device__=lambda: (1, 0))
    with pytest.raises(TypeError, match="__dlpack__ did not return"):
        cccl_mlir.compile(SUM, device="host")(array)


def claim_gpu_array(**entries):
    interface = {"version": 3, "shape": (4,), "typestr": "<f4", "data": (4096, False)}
    return SimpleNamespace(__cuda_array_interface__=interface | entries)


@pytest.mark.devices("host", "sim")
def test_gpu_array_is_refused(device):
    with pytest.raises(ValueError, match="got one in CUDA memory"):
        cccl_mlir.compile(SUM, device=device)(claim_gpu_array(stream=1234))


@pytest.mark.parametrize(
    ("entries", "error", "message"),
    [
        ({"typestr": ">f4"}, TypeError, "expected float32, found >f4"),
        ({"mask": claim_gpu_array()}, TypeError, "masked arrays"),
        ({"strides": (4, 4)}, ValueError, "differ in length"),
        ({"shape": (1.5,)}, TypeError, "float"),
    ],
)
def test_bad_cuda_array_interface(entries, error, message):
    with pytest.raises(error, match=f"^argument 0 of @sum: .*{message}"):
        cccl_mlir.compile(SUM, device="host")(claim_gpu_array(**entries))


def test_cuda_array_interface_describes_structs():
    copy = compile_copy(PADDED, "host")
    with pytest.raises(TypeError, match=r"found \|V16"):
        copy(claim_gpu_array(typestr="|V16", descr=[("", "|V16")]))

    # Getting as far as the place of the memory shows that the layout matched.
    with pytest.raises(ValueError, match="got one in CUDA memory"):
        copy(claim_gpu_array(typestr="|V16", descr=PADDED_DTYPE.descr))
    with_dtype = claim_gpu_array(typestr="|V16")
    with_dtype.dtype = PADDED_DTYPE
    with pytest.raises(ValueError, match="got one in CUDA memory"):
        copy(with_dtype)
