"""Python and NumPy scalars as arguments and results."""

import math
from functools import cache

import numpy as np
import pytest
from ml_dtypes import bfloat16
from python_programs import PADDED, PADDED_DTYPE, compile_echo

OPAQUE = "!cccl.opaque<size = 4, align = 2>"
NESTED = "!cccl.struct<i8, !cccl.struct<i8, i1>>"

get_echo = cache(compile_echo)


def record(values, dtype):
    return np.array(values, dtype)[()]


@pytest.mark.parametrize(
    ("element", "value", "expected"),
    [
        ("i1", True, np.True_),
        ("i1", np.False_, np.False_),
        ("i1", 1, np.True_),
        ("i8", -128, np.int8(-128)),
        ("i8", 127, np.int8(127)),
        ("i8", 255, np.int8(-1)),
        ("i8", np.uint8(128), np.int8(-128)),
        ("i32", np.int32(-5), np.int32(-5)),
        ("i32", np.int64(7), np.int32(7)),
        ("i32", np.array(7, ">i4"), np.int32(7)),
        ("i32", True, np.int32(1)),
        ("i64", -(2**63), np.int64(-(2**63))),
        ("i64", 2**64 - 1, np.int64(-1)),
        ("index", 2**40, np.int64(2**40)),
        ("f16", 0.1, np.float16(0.1)),
        ("bf16", 0.1, bfloat16(0.1)),
        ("bf16", bfloat16(3), bfloat16(3)),
        ("f32", 0.1, np.float32(0.1)),
        ("f32", 3, np.float32(3)),
        ("f32", -math.inf, np.float32("-inf")),
        ("f32", np.float64(0.1), np.float32(0.1)),
        ("f32", bfloat16(3), np.float32(3)),
        ("f64", 0.1, np.float64(0.1)),
        ("complex<f32>", 1 - 2j, np.complex64(1 - 2j)),
        ("complex<f64>", 1.5, np.complex128(1.5)),
        (PADDED, (-1, 2.5), record((-1, 2.5), PADDED_DTYPE)),
        (PADDED, record((3, 4), PADDED_DTYPE), record((3, 4), PADDED_DTYPE)),
        (NESTED, (1, (255, True)), record((1, (-1, True)), [("f0", "i1"), ("f1", "i1,?")])),
        (OPAQUE, b"ab\0d", np.void(b"ab\0d")),
        (OPAQUE, np.void(b"abcd"), np.void(b"abcd")),
    ],
)
def test_round_trip(device, element, value, expected):
    result = get_echo(element, device)(value)
    assert type(result) is type(expected)
    assert result.dtype == expected.dtype
    assert result == expected


@pytest.mark.parametrize("value", [-0.0, math.nan, np.uint32(0x7FC01234).view("f4")])
def test_floats_keep_their_bits(device, value):
    assert get_echo("f32", device)(value).tobytes() == np.float32(value).tobytes()


@pytest.mark.parametrize(
    ("element", "value", "message"),
    [
        ("i1", 2, "expected 0 to 1, found 2"),
        ("i1", -1, "expected 0 to 1, found -1"),
        ("i8", 256, "expected -128 to 255, found 256"),
        ("i8", -129, "expected -128 to 255, found -129"),
        ("i32", np.int64(2**32), "found 4294967296"),
        ("i64", 2**64, "found 18446744073709551616"),
        ("i64", -(2**63) - 1, "found -9223372036854775809"),
        ("f16", 1e5, "out of range for float16"),
        ("bf16", 1e39, "out of range for bfloat16"),
        ("f32", -1e39, "out of range for float32"),
        pytest.param("f64", 10**400, "out of range for float64", id="huge"),
        ("complex<f32>", 1e39j, "out of range for complex64"),
        (NESTED, (1, (256, True)), "found 256"),
    ],
)
def test_out_of_range(element, value, message):
    with pytest.raises(ValueError, match=f"^argument 0 of @echo: .*{message}"):
        get_echo(element, "host")(value)


@pytest.mark.parametrize(
    ("element", "value", "message"),
    [
        ("i32", 1.0, "expected an integer, found float"),
        ("i32", np.float32(1), "expected an integer, found float32"),
        ("i32", np.int32([1]), "expected an integer, found ndarray"),
        ("i64", np.timedelta64(1, "s"), "expected an integer, found timedelta64"),
        ("f32", "1", "expected a real number, found str"),
        ("f32", None, "expected a real number, found NoneType"),
        ("f32", np.complex64(1j), "expected a real number, found complex64"),
        ("complex<f32>", (1, 2), "expected a number, found tuple"),
        (PADDED, 1, "expected a tuple or .*, found int"),
        (PADDED, (1,), "expected 2 fields, found 1"),
        (PADDED, record((1, 2), "i4,f4"), r"'itemsize': 16}, found \[\('f0'"),
        (OPAQUE, b"abc", "expected 4 bytes, found 3"),
        (OPAQUE, np.void(b"abc"), r"expected bytes or \|V4, found \|V3"),
    ],
)
def test_wrong_type(element, value, message):
    with pytest.raises(TypeError, match=f"^argument 0 of @echo: .*{message}"):
        get_echo(element, "host")(value)
