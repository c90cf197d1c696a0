"""NumPy arrays as arguments and results."""

import gc
import sys

import numpy as np
import pytest
from ml_dtypes import bfloat16
from python_programs import INCREMENT, IOTA, PADDED, PADDED_DTYPE, SUM, assert_same, compile_copy

import cccl_mlir

NESTED = "!cccl.struct<i8, !cccl.struct<i16, f64>>"
INNER_DTYPE = np.dtype({"names": ["f0", "f1"], "formats": ["i2", "f8"], "offsets": [0, 8]})
NESTED_DTYPE = np.dtype({"names": ["f0", "f1"], "formats": ["i1", INNER_DTYPE], "offsets": [0, 8]})


@pytest.mark.parametrize(
    ("element", "dtype"),
    [
        ("i1", "?"),
        ("i8", "i1"),
        ("i16", "i2"),
        ("i32", "i4"),
        ("i64", "i8"),
        ("index", "i8"),
        ("f16", "f2"),
        ("bf16", bfloat16),
        ("f32", "f4"),
        ("f64", "f8"),
        ("complex<f32>", "c8"),
        ("complex<f64>", "c16"),
        (PADDED, PADDED_DTYPE),
        (NESTED, NESTED_DTYPE),
    ],
)
def test_element_types(device, element, dtype):
    x = np.arange(5).astype(dtype)
    assert_same(compile_copy(element, device)(x), x)


def test_opaque(device):
    x = np.frombuffer(bytes(range(48)), "u4").copy().view("V12")
    assert_same(compile_copy("!cccl.opaque<size = 12, align = 4>", device)(x), x)


def test_integers_are_signless_and_results_signed(device):
    copy = compile_copy("i16", device)
    assert_same(copy(np.uint16([1, 65535])), np.int16([1, -1]))
    assert_same(copy(np.int16([1, -1])), np.int16([1, -1]))


def test_fields_match_by_position(device):
    x = np.array([(2**32 - 1, 2.5)], [("count", "u4"), ("mean", "f4")])
    expected = np.array([(-1, 2.5)], [("f0", "i4"), ("f1", "f4")])
    assert_same(compile_copy("!cccl.struct<i32, f32>", device)(x), expected)


@pytest.mark.parametrize(
    ("element", "expected", "found"),
    [
        ("f32", "f4", "f8"),
        ("f32", "f4", "i4"),
        ("f32", "f4", ">f4"),
        ("i32", "i4", ">u4"),
        ("i8", "i1", "?"),
        ("i1", "?", "u1"),
        ("i64", "i8", "O"),
        ("i64", "i8", "M8[s]"),
        ("f16", "f2", bfloat16),
        ("bf16", bfloat16, "V2"),
        ("complex<f32>", "c8", "f4,f4"),
        ("!cccl.opaque<size = 2, align = 2>", "V2", bfloat16),
        ("!cccl.opaque<size = 8, align = 8>", "V8", [("pointer", "O")]),
        ("!cccl.opaque<size = 8, align = 8>", "V8", "V16"),
        (PADDED, PADDED_DTYPE, "i4,f4"),
        (PADDED, PADDED_DTYPE, "V16"),
        (PADDED, PADDED_DTYPE, {"names": ["a", "b"], "formats": ["i4", "f4"], "itemsize": 16}),
        (PADDED, PADDED_DTYPE, "i4,i4,f4,i4"),
        (NESTED, NESTED_DTYPE, NESTED_DTYPE.newbyteorder()),
    ],
)
def test_dtype_mismatch(element, expected, found):
    copy = compile_copy(element, "host")
    copy(np.zeros(1, expected))
    with pytest.raises(TypeError) as error:
        copy(np.zeros(1, found))
    assert str(error.value).startswith("argument 0 of @copy: ")
    assert str(error.value).endswith(f"expected {np.dtype(expected)}, found {np.dtype(found)}")


@pytest.mark.parametrize(
    "view",
    [
        pytest.param(lambda x: x.T, id="transposed"),
        pytest.param(lambda x: x[1::2, 2::3], id="strided"),
        pytest.param(lambda x: x[::-1, ::-2], id="reversed"),
        pytest.param(lambda x: np.broadcast_to(x[1], (3, 7)), id="broadcast"),
        pytest.param(lambda x: x[:0], id="empty"),
    ],
)
def test_views(device, view):
    x = view(np.arange(35, dtype="f4").reshape(5, 7))
    assert_same(compile_copy("f32", device, rank=2)(x), x)


def test_zero_dimensions(device):
    copy = compile_copy("f32", device, rank=0)
    for x in (np.array(2.5, "f4"), np.float32(2.5), 2.5):
        result = copy(x)
        assert type(result) is np.ndarray
        assert_same(result, np.array(2.5, "f4"))


def test_written_argument_must_be_an_array():
    ir = """
    func.func @clear(%x: memref<i32>) {
      %zero = arith.constant 0 : i32
      memref.store %zero, %x[] : memref<i32>
      return
    }
    """
    with pytest.raises(TypeError, match=r"expected an array .* found int"):
        cccl_mlir.compile(ir, device="host")(1)


def test_writes_reach_only_the_view(device):
    x = np.zeros(6, "i4")
    assert cccl_mlir.compile(INCREMENT, device=device)(x[::-2]) is None
    assert_same(x, np.int32([0, 1, 0, 1, 0, 1]))


def test_read_only(device):
    x = np.int32([1, 2])
    x.flags.writeable = False
    assert_same(compile_copy("i32", device)(x), x)
    with pytest.raises(ValueError, match="read-only"):
        cccl_mlir.compile(INCREMENT, device=device)(x)
    assert_same(x, np.int32([1, 2]))


@pytest.mark.devices("host", "sim")
def test_arguments_are_not_copied(device):
    # A copy would need 4 TB.
    x = np.lib.stride_tricks.as_strided(np.float32([7]), (2**40,), (0,))
    ir = """
    func.func @first(%x: tensor<?xf32>) -> f32 {
      %c0 = arith.constant 0 : index
      %first = tensor.extract %x[%c0] : tensor<?xf32>
      return %first : f32
    }
    """
    assert cccl_mlir.compile(ir, device=device)(x) == 7


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ((), TypeError, "@sum: expected 1 argument, got 0"),
        ((np.ones(1, "f4"),) * 2, TypeError, "@sum: expected 1 argument, got 2"),
        (([1.0],), TypeError, "argument 0 of @sum: expected an array.*list"),
        ((np.ma.ones(1, "f4"),), TypeError, "masked arrays"),
        ((None,), TypeError, "found NoneType"),
        ((np.ones((2, 2), "f4"),), ValueError, "argument 0"),
    ],
)
def test_bad_arguments(arguments, error, message):
    with pytest.raises(error, match=message):
        cccl_mlir.compile(SUM, device="host")(*arguments)


def test_calls_keep_no_reference(device):
    program = cccl_mlir.compile(SUM, device=device)
    good, bad = np.ones(3, "f4"), np.ones((3, 3), "f4")
    before = sys.getrefcount(good), sys.getrefcount(bad)
    program(good)
    with pytest.raises(ValueError, match="argument 0"):
        program(bad)
    assert (sys.getrefcount(good), sys.getrefcount(bad)) == before


def test_several_results(device):
    ir = """
    func.func @main(%x: tensor<2xf32>, %n: i32) -> (i32, tensor<2xf32>) {
      return %n, %x : i32, tensor<2xf32>
    }
    """
    x = np.float32([1, 2])
    results = cccl_mlir.compile(ir, device=device)(x, 3)
    assert [type(results), *map(type, results)] == [tuple, np.int32, np.ndarray]
    del x
    assert results[0] == 3
    assert_same(results[1], np.float32([1, 2]))


@pytest.mark.devices("host", "sim")
def test_results_own_their_memory(device):
    program = cccl_mlir.compile(IOTA, device=device)
    first, second = program(1000), program(1000)
    assert not first.flags.owndata, "NumPy made a copy"
    tail = second[500:]
    del program, second
    gc.collect()
    first[:] = -1
    assert_same(tail, np.arange(500, 1000))


def test_out_of_memory(device):
    program = cccl_mlir.compile(IOTA, device=device)
    with pytest.raises(MemoryError):
        program(2**50)
    assert program(3).shape == (3,)
