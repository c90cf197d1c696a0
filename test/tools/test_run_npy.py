"""cccl-run on .npy files that NumPy wrote, and on damaged ones."""

import io

import ml_dtypes
import numpy as np
import pytest
from numpy.lib import format as npy
from tool_programs import copy, identity, tensor

pytestmark = pytest.mark.filterwarnings("ignore:Stored array in format")

VECTOR = identity(tensor("f32"))
PAIR = '!cccl.struct<"a": i8, "b": f64>'
TRIPLE = "!cccl.struct<f32, f32, f32>"


def saved(array, version=None):
    file = io.BytesIO()
    npy.write_array(file, array, version)
    return file.getvalue()


def with_header(header, data=b""):
    return b"\x93NUMPY\1\0" + len(header).to_bytes(2, "little") + header.encode() + data


def with_fields(descr="'<f4'", shape="(1,)", data=b""):
    return with_header(f"{{'descr': {descr}, 'fortran_order': False, 'shape': {shape}}}", data)


def numbered(dtype, length=3):
    """Records whose scalars all differ."""
    records = np.zeros(length, dtype)
    numbers = iter(range(1, 128))

    def fill(array):
        for name in array.dtype.names or ():
            fill(array[name])
        if not array.dtype.names:
            array.flat = [next(numbers) for _ in range(array.size)]

    fill(records)
    return records


def scalars(value):
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return [scalar for item in value for scalar in scalars(item)]
    return [value]


@pytest.fixture
def through(cccl_run, tmp_path):
    """The contents of the file that the identity function makes from an array."""

    def run(element, array, version=None):
        (tmp_path / "x.npy").write_bytes(saved(array, version))
        cccl_run(identity(tensor(element, array.ndim)), "--input=@x.npy", "--output=@y.npy")
        return np.load(tmp_path / "y.npy", max_header_size=2**20)

    return run


@pytest.fixture
def reject(cccl_run, tmp_path):
    def run(contents, program=VECTOR):
        (tmp_path / "x.npy").write_bytes(contents)
        error = cccl_run.fail(program, "--input=@x.npy")
        assert error.startswith("cccl-run: error: input 1 (")
        assert "'x.npy'" in error
        return error

    return run


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize(
    ("element", "code", "result"),
    [
        ("i1", "?", "?"),
        *[(f"i{8 * n}", f"{sign}{n}", f"i{n}") for n in (1, 2, 4, 8) for sign in "iu"],
        ("index", "i8", "i8"),
        *[(f"f{8 * n}", f"f{n}", f"f{n}") for n in (2, 4, 8)],
        ("complex<f32>", "c8", "c8"),
        ("complex<f64>", "c16", "c16"),
    ],
)
def test_dtypes(through, element, code, result, order):
    values = np.array([0, 1, -2, 300, -70000])
    x = (values / 8 + 1j if code[0] == "c" else values / 8 if code[0] == "f" else values).astype(
        order + code
    )
    np.testing.assert_array_equal(through(element, x), x.astype(result), strict=True)


@pytest.mark.parametrize("order", "<>")
def test_bfloat16(cccl_run, through, order):
    native = np.array([1.5, -3, 0.25], ml_dtypes.bfloat16)
    x = native.view("u2").astype(order + "u2").view(native.dtype.newbyteorder(order))
    assert through("bf16", x).view(native.dtype).tolist() == native.tolist()
    assert cccl_run(identity(tensor("bf16")), "--input=@x.npy") == "3xbf16=1.5 -3 0.25\n"


def test_opaque(through):
    x = np.frombuffer(bytes(range(48)), "V24")
    y = through("!cccl.opaque<size = 24, align = 8>", x)
    np.testing.assert_array_equal(y, x, strict=True)


def test_any_nonzero_byte_is_true(through):
    assert through("i1", np.uint8([0, 1, 2, 255]).view(bool)).tobytes() == b"\0\1\1\1"


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
def test_versions(through, version):
    assert through("f32", np.float32([1, 2]), version).tolist() == [1, 2]


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("shape", [(), (0,), (1,), (3, 0, 2), (2, 3), (4, 1, 3, 5), (300, 70)])
def test_shapes_and_orders(through, tmp_path, shape, order):
    x = np.arange(np.prod(shape), dtype=np.int32).reshape(shape)
    through("i32", x.copy(order))
    assert (tmp_path / "y.npy").read_bytes()[:8] == b"\x93NUMPY\1\0"
    y = np.load(tmp_path / "y.npy", mmap_mode="r")
    assert y.offset % 64 == 0
    np.testing.assert_array_equal(y, x, strict=True)


def test_a_scalar_from_a_file(cccl_run, tmp_path):
    np.save(tmp_path / "x.npy", np.float32(2.5))
    assert cccl_run(identity("f32"), "--input=@x.npy") == "f32=2.5\n"


def test_a_header_from_python_2(cccl_run, tmp_path):
    contents = with_fields("[(u'a', '|i1')]", "(2L,)", b"\1\2")
    (tmp_path / "x.npy").write_bytes(contents)
    program = identity(tensor('!cccl.struct<"a": i8>'))
    assert cccl_run(program, "--input=@x.npy") == "2xstruct<i8>=(1) (2)\n"


def test_only_the_first_of_several_arrays_is_read(cccl_run, tmp_path):
    (tmp_path / "x.npy").write_bytes(saved(np.float32([1])) + saved(np.float32([2])))
    assert cccl_run(VECTOR, "--input=@x.npy") == "1xf32=1\n"


RECORDS = {
    "packed": (PAIR, [("a", "i1"), ("b", "f8")]),
    "aligned": (PAIR, np.dtype([("a", "i1"), ("b", "f8")], align=True)),
    "padded": (
        PAIR,
        {"names": ["a", "b"], "formats": ["i1", "f8"], "offsets": [3, 5], "itemsize": 16},
    ),
    "packed in the IR": ("!cccl.struct<i8, i64 at 1, align = 1>", np.dtype("i1,i8", align=True)),
    "mixed byte order": ("!cccl.struct<i16, f32, complex<f32>>", ">u2,<f4,>c8"),
    "titles": (PAIR, [(("First, (x)", "a"), "i1"), ((1.5, "b"), "f8")]),
    "default names": (PAIR, "i1,f8"),
    "unnamed in the IR": ("!cccl.struct<i8, f64>", [("x", "i1"), ("y", "f8")]),
    "nested": (
        f'!cccl.struct<"n": i16, "p": {PAIR}>',
        [("n", "i2"), ("p", [("a", "u1"), ("b", ">f8")])],
    ),
    "sub-array as a struct": (f"!cccl.struct<i8, {TRIPLE}>", [("n", "i1"), ("v", ">f4", 3)]),
    "sub-array as fields": ("!cccl.struct<f32, f32, i8>", [("v", "f4", 2), ("n", "i1")]),
    "matrix as rows": (f"!cccl.struct<{TRIPLE}, {TRIPLE}>", [("m", "f4", (2, 3))]),
    "matrix as a struct": (
        f"!cccl.struct<!cccl.struct<{TRIPLE}, {TRIPLE}>>",
        [("m", "f4", (2, 3))],
    ),
    "sub-array of sub-arrays": (f"!cccl.struct<{TRIPLE}, {TRIPLE}>", [("m", ("f4", 3), 2)]),
    "sub-array of records": (f"!cccl.struct<{PAIR}, {PAIR}>", [("p", "i1,f8", 2)]),
    "sub-array of one record": (f"!cccl.struct<{PAIR}>", [("p", "i1,f8", 1)]),
    "Latin-1 names": ('!cccl.struct<"é": i8>', [("é", "i1")]),
    "UTF-8 names": ('!cccl.struct<"日本": i8>', [("日本", "i1")]),
    "escaped names": ('!cccl.struct<"\'\\22\\\\\\0A\u200b": i8>', [("'\"\\\n\u200b", "i1")]),
}


@pytest.mark.parametrize(("element", "dtype"), RECORDS.values(), ids=RECORDS)
def test_records(through, element, dtype):
    x = numbered(dtype)
    assert scalars(through(element, x)) == scalars(x)


@pytest.mark.parametrize(("element", "dtype"), RECORDS.values(), ids=RECORDS)
def test_a_written_argument_keeps_its_dtype(cccl_run, tmp_path, element, dtype):
    x = numbered(dtype)
    np.save(tmp_path / "x.npy", x)
    np.save(tmp_path / "y.npy", np.zeros(x.shape, x.dtype))
    cccl_run(copy(element), "--input=@x.npy", "--input=@y.npy", "--output=@y.npy")
    np.testing.assert_array_equal(np.load(tmp_path / "y.npy"), x, strict=True)


def test_a_written_argument_stays_unsigned(cccl_run, tmp_path):
    np.save(tmp_path / "x.npy", np.zeros(1, ">u2"))
    for target, dtype in [("@x.npy", ">u2"), ("1xui16", "=u2")]:
        inputs = ["--input=1xi16=-2", f"--input={target}"]
        assert cccl_run(copy("i16"), *inputs) == "1xui16=65534\n"
        cccl_run(copy("i16"), *inputs, "--output=@y.npy")
        expected = np.array([65534], dtype)
        np.testing.assert_array_equal(np.load(tmp_path / "y.npy"), expected, strict=True)


def test_a_struct_result_has_the_layout_and_names_of_the_ir(through):
    y = through('!cccl.struct<"it\'s": i32, "日本": f32 at 8, size = 16>', numbered("u4,f4"))
    layout = {"names": ["it's", "日本"], "formats": ["i4", "f4"], "offsets": [0, 8], "itemsize": 16}
    assert y.dtype == np.dtype(layout)


def test_records_in_fortran_order(through):
    x = np.asfortranarray(numbered("i1,>f8", 6).reshape(2, 3))
    assert through(PAIR, x).tolist() == x.tolist()


def test_a_header_too_long_for_version_1(through, tmp_path):
    name = "n" * 70000
    assert through(f'!cccl.struct<"{name}": i8>', numbered([(name, "i1")])).dtype.names == (name,)
    assert (tmp_path / "y.npy").read_bytes()[6] == 2


@pytest.mark.parametrize(
    ("element", "dtype", "message"),
    [
        ("f32", "f8", "expected f32, but found f64"),
        ("f32", "i4", "expected f32, but found i32"),
        ("i32", "u8", "expected i32, but found ui64"),
        ("i8", "?", "expected i8, but found i1"),
        ("bf16", "f2", "expected bf16, but found f16"),
        ("f64", "c8", "expected f64, but found complex<f32>"),
        ("f32", "U1", "but found '<U1'"),
        ("i64", "M8[ns]", "but found '<M8[ns]'"),
        ("f32", object, "pickled Python objects"),
        ("f32", [("a", "f4")], "expected f32, but found struct<f32>"),
        ("!cccl.opaque<size = 4, align = 4>", "V8", "expected opaque<4>, but found opaque<8>"),
        (PAIR, "V16", "expected struct<i8,f64>, but found opaque<16>"),
        (PAIR, [("a", "i1")], "expected struct<i8,f64>, but found struct<i8>"),
        (PAIR, "i1,f8,f8", "expected struct<i8,f64>, but found struct<i8,f64,f64>"),
        (PAIR, [("a", "i1"), ("b", "f4")], "field 'b': expected f64, but found f32"),
        (PAIR, [("a", "i1"), ("b", object)], "field 'b': the array holds pickled"),
        (PAIR, [("a", "i1"), ("c", "f8")], "field 'c': expected the name 'b'"),
        (TRIPLE, [("v", "f4", 4)], "expected struct<f32,f32,f32>, but found struct<4xf32>"),
    ],
)
def test_nothing_is_cast(reject, element, dtype, message):
    assert message in reject(saved(np.zeros(2, dtype)), identity(tensor(element)))


def test_a_wrong_shape(reject):
    error = reject(saved(np.zeros((4, 2), np.float32)), identity("tensor<?x3xf32>"))
    assert "expected shape [?, 3], but found shape [4, 2]" in error


@pytest.mark.parametrize("length", [6, 7, 9, 10, 60, 127, 128, 139])
def test_a_truncated_file(reject, length):
    assert "the file is truncated" in reject(saved(np.float32([1, 2, 3]))[:length])


DAMAGED = {
    "empty": (b"", "the file is empty"),
    "text": (b"1,2,3\n", "not a .npy file"),
    "newer version": (b"\x93NUMPY\4\0", "but found 4.0"),
    "huge header": (b"\x93NUMPY\2\0\xff\xff\xff\xff", "the header claims 4294967295 bytes"),
    "open string": (with_header("{'descr"), "the header is damaged"),
    "open escape": (with_header("{'descr\\"), "the header is damaged"),
    "deep nesting": (with_header("[" * 60000), "the header is damaged"),
    "not a dict": (with_header("[1]"), "the header is damaged"),
    "missing key": (with_header("{'descr': '<f4', 'shape': ()}"), "'fortran_order'"),
    "negative size": (with_fields(shape="(-1,)"), "invalid shape (-1,)"),
    "size over 64 bits": (with_fields(shape=f"({2**64},)"), "invalid shape"),
    "bytes overflow": (with_fields(shape=f"({2**62},)"), "is too large"),
    "more than there is": (with_fields(shape=f"({2**50},)"), f"expected {2**52} bytes of data"),
    "dtype is a number": (with_fields("4"), "invalid dtype 4"),
    "dtype is empty": (with_fields("''"), "but found ''"),
    "field has no type": (with_fields("[('a',)]"), "invalid field ('a',)"),
    "huge sub-array": (with_fields(f"[('a', '<f4', ({2**62}, 8))]"), "is too large"),
    "huge record": (with_fields(str([("", f"|V{2**30}")] * 2)), "is too large"),
}


@pytest.mark.parametrize(("contents", "message"), DAMAGED.values(), ids=DAMAGED)
def test_a_damaged_file(reject, contents, message):
    assert message in reject(contents)


def test_an_archive(reject):
    file = io.BytesIO()
    np.savez(file, x=np.float32([1]))
    assert ".npz" in reject(file.getvalue())


@pytest.mark.parametrize(
    ("path", "message"),
    [("missing.npy", "No such file"), (".", "Is a directory"), ("/dev/null", "is a device")],
)
def test_a_path_that_is_no_file(cccl_run, path, message):
    error = cccl_run.fail(VECTOR, f"--input=@{path}")
    assert f"cannot read '{path}'" in error
    assert message in error
