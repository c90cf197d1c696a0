"""Results that stay on the GPU. These tests need no other GPU library."""

import ctypes
import gc

import numpy as np
import pytest
from python_programs import (
    INCREMENT,
    IOTA,
    OnlyCudaArrayInterface,
    OnlyDLPack,
    OnlyLegacyDLPack,
    assert_same,
    compile_copy,
)

import cccl_mlir

pytestmark = pytest.mark.devices("cuda")

FILL = """
func.func @fill(%value: ELEMENT) -> tensor<2x3xELEMENT> {
  %empty = tensor.empty() : tensor<2x3xELEMENT>
  %full = cccl.transform outs(%empty : tensor<2x3xELEMENT>)
    load (%i: index, %j: index) { cccl.yield %value : ELEMENT }
  return %full : tensor<2x3xELEMENT>
}
"""

UPLOAD = """
func.func @upload(%x: tensor<?xi32>, %on_gpu: tensor<?xindex>) -> tensor<?xi32> {
  %y = cccl.transform ins(%x : tensor<?xi32>) outs(%x : tensor<?xi32>)
  return %y : tensor<?xi32>
}
"""

protocols = pytest.mark.parametrize(
    "protocol", [lambda array: array, OnlyDLPack, OnlyLegacyDLPack, OnlyCudaArrayInterface]
)


@pytest.fixture
def iota(device):
    return cccl_mlir.compile(IOTA, device=device)


def fill(element, value):
    return cccl_mlir.compile(FILL.replace("ELEMENT", element), device="cuda")(value)


def test_attributes(device):
    array = fill("f32", 1.5)
    assert isinstance(array, cccl_mlir.DeviceArray)
    assert (array.shape, array.strides, array.dtype) == ((2, 3), (12, 4), np.float32)
    assert array.__dlpack_device__() == (2, 0)
    assert repr(array) == "DeviceArray(shape=(2, 3), dtype=float32)"
    assert_same(array.copy_to_host(), np.full((2, 3), 1.5, "f4"))


def test_cuda_array_interface(iota):
    array = iota(3)
    interface = array.__cuda_array_interface__
    address, read_only = interface.pop("data")
    assert address
    assert not read_only
    assert interface == {
        "version": 3,
        "shape": (3,),
        "strides": None,
        "typestr": "<i8",
        "descr": [("", "<i8")],
        "stream": 1,
    }
    assert iota(0).__cuda_array_interface__["data"] == (0, False)


def test_copy_to_host_is_explicit(iota):
    array = iota(3)
    with pytest.raises(TypeError, match="copy_to_host"):
        np.asarray(array)
    assert_same(np.array(array, "f4", copy=True), np.float32([0, 1, 2]))
    assert_same(np.from_dlpack(array, device="cpu"), np.arange(3))


@pytest.mark.parametrize(
    "options", [{"copy": True}, {"dl_device": (1, 0), "copy": False}, {"dl_device": (2, 99)}]
)
def test_dlpack_refuses(iota, options):
    with pytest.raises(BufferError):
        iota(3).__dlpack__(**options)


def test_dlpack_versions(iota):
    assert '"dltensor"' in repr(iota(3).__dlpack__())
    assert '"dltensor"' in repr(iota(3).__dlpack__(stream=-1, max_version=(0, 8)))
    assert '"dltensor_versioned"' in repr(iota(3).__dlpack__(max_version=(1, 0)))


def test_dlpack_marks_a_copy(iota):
    def get_flags(**options):
        capsule = iota(3).__dlpack__(max_version=(1, 0), **options)
        get_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
            ("PyCapsule_GetPointer", ctypes.pythonapi)
        )
        # They follow the version, the context and the deleter.
        return ctypes.c_uint64.from_address(get_pointer(capsule, b"dltensor_versioned") + 24).value

    assert (get_flags(), get_flags(dl_device=(1, 0))) == (0, 2)


@protocols
@pytest.mark.parametrize("size", [0, 1000])
def test_results_are_arguments(iota, protocol, size):
    copy = compile_copy("i64", "cuda")(protocol(iota(size)))
    assert_same(copy.copy_to_host(), np.arange(size))


@protocols
def test_one_gpu_argument_keeps_results_there(iota, protocol):
    array = cccl_mlir.compile(UPLOAD, device="cuda")(np.int32([1, 2]), iota(1))
    cccl_mlir.compile(INCREMENT, device="cuda")(protocol(array))
    assert_same(array.copy_to_host(), np.int32([2, 3]))


def test_structs_use_the_cuda_array_interface(device):
    element = "!cccl.struct<i8, f32>"
    array = fill(element, (1, 2.5))
    with pytest.raises(BufferError, match="struct"):
        array.__dlpack__()
    copy = compile_copy(element, device, rank=2)(OnlyCudaArrayInterface(array))
    assert copy.copy_to_host().tolist() == [[(1, 2.5)] * 3] * 2


def test_mismatches(iota):
    with pytest.raises(TypeError, match="expected float64, found int64"):
        compile_copy("f64", "cuda")(iota(1))
    with pytest.raises(ValueError, match="got one in CUDA memory"):
        compile_copy("i64", "host")(iota(1))


def test_array_outlives_its_program(device):
    array = cccl_mlir.compile(IOTA, device=device)(1000)
    gc.collect()
    assert_same(array.copy_to_host(), np.arange(1000))
