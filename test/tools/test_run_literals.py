"""cccl-run's text form of arrays, as input and as output."""

import ml_dtypes
import numpy as np
import pytest
from tool_programs import identity, tensor

PAIR = '!cccl.struct<"a": i8, "b": f64>'
NESTED = "!cccl.struct<i1, !cccl.struct<i16, complex<f32>>>"
BLOB = "!cccl.opaque<size = 3, align = 1>"


@pytest.mark.parametrize(
    ("type_", "literal", "expected"),
    [
        (tensor("f32"), "4xf32=1,2.5,-3e2,.5", np.float32([1, 2.5, -300, 0.5])),
        (tensor("f32"), " 3xf32 = 1, 2\n+3., ", np.float32([1, 2, 3])),
        (tensor("f32"), "3xf32=[1,2,3]", np.float32([1, 2, 3])),
        (tensor("f32"), "3xf32=7", np.float32([7, 7, 7])),
        (tensor("f32"), "3xf32", np.float32([0, 0, 0])),
        (tensor("f32"), "3xf32=", np.float32([0, 0, 0])),
        (tensor("f32"), "0xf32", np.float32([])),
        (tensor("f32"), "0xf32=[]", np.float32([])),
        (tensor("f64"), "4xf64=NaN -inf +Infinity -0", np.array([np.nan, -np.inf, np.inf, -0.0])),
        (tensor("f16"), "3xf16=0.1 65504 6e-8", np.float16([0.1, 65504, 6e-8])),
        (tensor("i32", 2), "2x2xi32=[1 2][3 4]", np.int32([[1, 2], [3, 4]])),
        (tensor("i32", 2), "2x2xi32=[[1, 2], [3, 4]]", np.int32([[1, 2], [3, 4]])),
        (tensor("i32", 2), "2x3xi32=1,2,3,4,5,6", np.int32([[1, 2, 3], [4, 5, 6]])),
        (tensor("i32", 3), "2x1x2xi32=[[1 2]][[3 4]]", np.int32([[[1, 2]], [[3, 4]]])),
        (tensor("i8"), "5xi8=-128 255 010 0x7f -0x1", np.int8([-128, -1, 10, 127, -1])),
        (tensor("i64"), "1xui64=18446744073709551615", np.int64([-1])),
        (tensor("i64"), "1xsi64=-9223372036854775808", np.int64([-(2**63)])),
        (tensor("i16"), "1xu16=65535", np.int16([-1])),
        (tensor("index"), "2xindex=1 -2", np.int64([1, -2])),
        (tensor("i1"), "4xi1=1 0 true False", np.array([True, False, True, False])),
        (tensor("i1"), "2xbool=true", np.array([True, True])),
        (tensor("complex<f32>"), "2xcomplex<f32>=(1,2) ( 3 , -4 )", np.complex64([1 + 2j, 3 - 4j])),
        ("tensor<f32>", "f32=2.5", np.float32(2.5)),
        ("f32", "f32=2.5", np.float32(2.5)),
        ("f32", "2.5", np.float32(2.5)),
        ("f64", "inf", np.float64(np.inf)),
        ("i32", "-3", np.int32(-3)),
        ("i32", "0xff", np.int32(255)),
        ("i1", "true", np.True_),
        ("complex<f64>", "(1,-2)", np.complex128(1 - 2j)),
        (tensor(BLOB), "2xopaque=0x0a0B0c 0x010203", np.array([b"\n\v\f", b"\1\2\3"], "V3")),
    ],
)
def test_input(cccl_run, tmp_path, type_, literal, expected):
    cccl_run(identity(type_), f"--input={literal}", "--output=@y.npy")
    actual = np.load(tmp_path / "y.npy")
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
    assert actual.tobytes() == expected.tobytes()


@pytest.mark.parametrize("spelling", ["struct", "struct<i8,f64>", "struct<ui8, f64>"])
def test_struct_input(cccl_run, tmp_path, spelling):
    cccl_run(identity(tensor(PAIR)), f"--input=2x{spelling}=(1,2.5) (3 4)", "--output=@y.npy")
    assert np.load(tmp_path / "y.npy").tolist() == [(1, 2.5), (3, 4.0)]


@pytest.mark.parametrize(
    ("type_", "literal"),
    [
        (tensor("f32"), "6xf32=0.1 -0 100000 1e+30 1e-45 3.4028235e+38"),
        (tensor("f64"), "4xf64=0.30000000000000004 nan inf -inf"),
        (tensor("f16"), "2xf16=0.1 3.14"),
        (tensor("bf16"), "2xbf16=0.1 1e+38"),
        (tensor("i32", 2), "2x2xi32=[1 -2][3 4]"),
        (tensor("i32", 3), "2x1x2xi32=[[1 2]][[3 4]]"),
        (tensor("i32", 2), "1000000000000x0xi32"),
        (tensor("i1"), "2xi1=true false"),
        (tensor("complex<f64>"), "1xcomplex<f64>=(1,-2.5)"),
        (tensor(NESTED), "1xstruct<i1,struct<i16,complex<f32>>>=(true,(-2,(3,4)))"),
        (tensor(BLOB), "1xopaque<3>=0x0a0b0c"),
        ("tensor<i64>", "i64=-9223372036854775808"),
        ("f32", "f32=2.5"),
    ],
)
def test_output_is_printed_as_it_is_typed(cccl_run, type_, literal):
    assert cccl_run(identity(type_), f"--input={literal}") == literal + "\n"


@pytest.mark.parametrize(
    ("element", "dtype"),
    [("f16", np.float16), ("bf16", ml_dtypes.bfloat16), ("f32", np.float32), ("f64", np.float64)],
)
def test_printed_floats_keep_their_bits(cccl_run, tmp_path, element, dtype):
    x = np.frombuffer(np.random.default_rng(0).bytes(8000), dtype)
    with np.errstate(invalid="ignore"):
        x = x[~np.isnan(x)]
    np.save(tmp_path / "x.npy", x)
    program = identity(tensor(element))
    printed = cccl_run(program, "--input=@x.npy", "--print-limit=0")
    assert np.array(printed.split("=")[1].split(), float).astype(dtype).tobytes() == x.tobytes()
    cccl_run(program, f"--input={printed}", "--output=@y.npy")
    assert np.load(tmp_path / "y.npy").tobytes() == x.tobytes()


def test_long_arrays_are_visibly_elided(cccl_run, tmp_path):
    np.save(tmp_path / "x.npy", np.arange(1025, dtype=np.int32))
    program = identity(tensor("i32"))
    printed = cccl_run(program, "--input=@x.npy")
    assert printed == "1025xi32=0 1 2 3 4 5 6 7 ... 1017 1018 1019 1020 1021 1022 1023 1024\n"
    assert "found '...'" in cccl_run.fail(program, f"--input={printed}")
    assert cccl_run(program, "--input=@x.npy", "--print-limit=4") == "1025xi32=0 1 ... 1023 1024\n"
    assert len(cccl_run(program, "--input=@x.npy", "--print-limit=1025").split()) == 1025


@pytest.mark.parametrize(
    ("type_", "literal", "message"),
    [
        (tensor("f32"), "4xf32=1,2,3", "expected 4 values, but found 3"),
        (tensor("f32"), "2xf32=1,2,3", "expected 2 values, but found 3"),
        (tensor("f32"), "0xf32=1", "expected 0 values, but found 1"),
        (tensor("f32"), "4xf32=[1]", "expected 4 values in brackets, but found 1"),
        (tensor("f32"), "3xf32=1,,2", "expected a number, but found ','"),
        (tensor("f32"), "2xf32=1;2", "expected a number, but found '1;2'"),
        (tensor("f32"), "2xf32=[1 2", "a '[' is not closed"),
        (tensor("f32"), "2xf32=1 2]", "a ']' closes nothing"),
        (tensor("f32"), "2xf32=[[1 2]]", "nested deeper than the rank"),
        (tensor("i8", 2), "2x3xi8=[1 2][3 4][5 6]", "expected 3 values in brackets, but found 2"),
        (tensor("i8", 2), "2x2xi8=1 [2 3] 4", "a '[' is in the middle of a row"),
        (tensor("f32"), "2xf64=1 2", "expected f32, but found 'f64'"),
        (tensor("f32"), "2xfloat", "expected f32, but found 'float'"),
        (tensor("i1"), "2xi16", "expected i1, but found 'i16'"),
        (tensor("f32"), "2x2xf32=1", "expected shape [?], but found shape [2, 2]"),
        ("tensor<3xf32>", "2xf32=1", "expected shape [3], but found shape [2]"),
        ("f32", "1xf32=1", "expected shape [], but found shape [1]"),
        (tensor("f32"), "1,2,3", "a shape and type as in 2xf32="),
        (tensor("f32"), "x.npy", "to read a file, write @x.npy"),
        (tensor("f32"), "99999999999999999999xf32", "is too large"),
        (tensor("f32", 2), "4000000000x4000000000xf32", "is too large"),
        (tensor("f32"), "1000000000000000xf32=1", "needs 4000000000000000 bytes"),
        ("f32", "", "expected a value, but found nothing"),
        ("f32", "2,5", "expected 1 value, but found 2"),
        ("f32", "1e", "expected a number, but found '1e'"),
        ("f32", "1e39", "1e39 is out of range for f32"),
        ("f64", "1e99999999999999999999", "is out of range for f64"),
        ("f16", "65520", "65520 is out of range for f16"),
        ("i32", "1.5", "expected an integer, but found '1.5'"),
        ("i8", "256", "256 is out of range for i8, which holds -128 to 255"),
        ("i8", "-129", "-129 is out of range for i8"),
        ("i8", "si8=128", "128 is out of range for si8, which holds -128 to 127"),
        ("i8", "ui8=-1", "-1 is out of range for ui8, which holds 0 to 255"),
        ("i64", "18446744073709551616", "is out of range for i64"),
        ("i1", "2", "expected true, false, 1 or 0, but found '2'"),
        ("complex<f32>", "1+2j", "expected 2 values in parentheses for complex<f32>"),
        (tensor(PAIR), "1xstruct=(1)", "expected 2 values in parentheses for struct<i8,f64>"),
        (tensor(PAIR), "1xstruct=(1,2,3)", "but found '3'"),
        (tensor(PAIR), "1xstruct=(1,2", "but found nothing"),
        (tensor(PAIR), "1xstruct<i8,f32>", "expected struct<i8,f64>, but found 'struct<i8,f32>'"),
        (tensor(BLOB), "1xopaque=0x0a0b", "expected 0x and 6 hex digits"),
    ],
)
def test_bad_input(cccl_run, type_, literal, message):
    error = cccl_run.fail(identity(type_), f"--input={literal}")
    assert error.startswith("cccl-run: error: input 1 (")
    assert message in error
