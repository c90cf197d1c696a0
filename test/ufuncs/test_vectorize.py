"""`vectorize` and `reduce`, against NumPy."""

import pickle

import cloudpickle
import numpy as np
import pytest

import cccl_mlir
from cccl_mlir import vectorize

on_host = pytest.mark.devices("host")
RNG = np.random.default_rng(0)


def assert_same(found, expected):
    assert type(found) is type(expected)
    np.testing.assert_array_equal(found, expected, strict=True)


def draw(*shape, dtype="i4"):
    return RNG.integers(-99, 99, shape).astype(dtype)


@vectorize
def subtract(a, b):
    return a - b


@vectorize(["i4(i4, i4)", "float64(float64, float64)"], identity=0)
def add(a, b):
    return a + b


@pytest.mark.parametrize(
    "shapes",
    [
        ((3,), (2, 3)),
        ((5, 1, 3), (4, 1)),
        ((700, 9), (700, 9)),
        ((), (4,)),
        ((0, 3), (1, 1)),
        ((), ()),
    ],
)
def test_broadcasting(shapes):
    a, b = draw(*shapes[0], dtype="i2"), draw(*shapes[1], dtype="f4")
    assert_same(subtract(a, b), a - b)


def test_one_function_meets_other_broadcasts_in_turn():
    for rows, columns in (3, 3), (1, 3), (3, 1), (1, 1), (3, 3):
        a, b = draw(rows, columns), draw(3, 3).T[::-1]
        assert_same(subtract(a, b), a - b)
    with pytest.raises(ValueError, match=r"\(2, 3\), \(3, 3\) cannot be broadcast"):
        subtract(draw(2, 3), b)


def test_scalars_and_lists():
    x = draw(5, dtype="f4")
    assert_same(subtract(x, 0.1), x - 0.1)
    assert_same(subtract(np.float64(0.1), x), np.float64(0.1) - x)
    assert_same(subtract([[1], [2]], (10, 20)), np.array([[-9, -19], [-8, -18]]))
    assert_same(add(1.25, 2.5), np.float64(3.75))
    assert_same(add(np.int32([1, 2]), 5), np.int32([6, 7]))


def test_out():
    a, whole = draw(3), np.zeros((2, 6))
    out = whole[:, ::2]
    assert add(a, a, out=out) is out
    assert_same(whole[:, :2], np.array([[2 * a[0], 0.0]] * 2))
    b = draw(4, 5)
    expected = b + b
    assert_same(add(b, b, out=b), expected)


def test_outer():
    a, b = draw(3, 2), draw(4)
    assert_same(subtract.outer(a, b), np.subtract.outer(a, b))


@pytest.mark.parametrize(
    ("axis", "keepdims"), [(0, False), (-1, True), ((2, 0), True), (None, False), (None, True)]
)
def test_reduce(axis, keepdims):
    x = draw(7, 300, 5)[:, ::-1]
    assert_same(
        add.reduce(x, axis, keepdims=keepdims), np.add.reduce(x, axis, "i4", keepdims=keepdims)
    )


def test_reduce_and_accumulate_keep_the_order():
    last_positive = vectorize(lambda a, b: b if b > 0 else a)
    oracle = np.frompyfunc(last_positive.py_func, 2, 1)
    x = draw(3, 5000) - 90
    assert_same(last_positive.reduce(x, 1), oracle.reduce(x, 1).astype("i4"))
    assert_same(last_positive.accumulate(x, -1), oracle.accumulate(x, 1, object).astype("i4"))
    out = np.zeros(5000, "i4")
    last_positive.accumulate(x[0], out=out)
    assert_same(out, oracle.accumulate(x[0], dtype=object).astype("i4"))


def test_an_empty_reduction():
    assert_same(add.reduce(draw(0, 2)), np.int32([0, 0]))
    assert_same(subtract.reduce(draw(0), initial=7), np.int32(7))
    with pytest.raises(ValueError, match="needs an identity"):
        subtract.reduce(draw(0))


def test_numbas_reduce():
    total, x = cccl_mlir.reduce(lambda a, b: a + b), draw(5000, dtype="f8")
    assert_same(total(x), x.sum())
    assert_same(total(x, size=10, init=3), x[:10].sum() + 3)
    assert_same(total(x[:0]), np.float64(0))
    res = np.zeros(2)
    assert total(x, res=res) is None
    assert_same(res, np.array([x.sum(), 0]))
    with pytest.raises(ValueError, match="size is 5001"):
        total(x, size=5001)


@pytest.mark.devices("cuda")
def test_results_stay_on_the_device():
    cupy = pytest.importorskip("cupy")
    x = draw(4, 3)
    assert_same(add(cupy.asarray(x), x[0]).copy_to_host(), x + x[0])
    unsigned, into = x.view("u4"), np.zeros((4, 3), "u4")
    assert subtract(cupy.asarray(unsigned), 1).copy_to_host(into) is into
    assert_same(into, unsigned - 1)
    assert_same(add.reduce(cupy.asarray(x), None), x.sum(dtype="i4"))


@on_host
def test_state_is_read_at_each_call_and_pickles():
    scale = [2]
    scaled = vectorize("i8(i8)")(lambda x: x * scale[0])
    assert scaled(3) == 6
    scale[0] = 5
    assert scaled(3) == pickle.loads(cloudpickle.dumps(scaled))(3) == 15
    assert add.__name__ == "add"


@on_host
def test_errors():
    x = draw(3)
    with pytest.raises(TypeError, match=r"add has no signature for \(int32, float64\)"):
        add(x, x / 2)
    with pytest.raises(TypeError, match="no signature"):
        add(x, 0.5)
    with pytest.raises(TypeError, match="more than one signature"):
        add(1, 2)
    with pytest.raises(TypeError, match="takes 2 arguments"):
        add(x)
    with pytest.raises(ValueError, match="out has the shape"):
        add(x, x, out=draw(1))
    with pytest.raises(TypeError, match="float64 cannot be stored as int32"):
        subtract(x, 0.5, out=x)
    with pytest.raises(np.exceptions.AxisError):
        add.reduce(x, 1)
    with pytest.raises(TypeError, match="found str"):
        add(x, "1")


@on_host
@pytest.mark.parametrize(
    "text", ["f8(", "f8", "f8(thing)", "f8(f8[1])", "f8(void)", "f8(f8[:])", "f8(O)"]
)
def test_bad_signatures(text):
    with pytest.raises(TypeError, match=r"signature|type|void|guvectorize"):
        vectorize(text)


def test_an_unsigned_result():
    x = np.uint8([0, 200])
    assert_same(subtract(x, 1), x - 1)


def test_out_may_overlap_the_inputs():
    m = draw(40, 40)
    for other in (lambda: m.T), (lambda: m[0]), (lambda: m[::-1]), (lambda: m):
        expected = m + other()
        assert_same(add(m, other(), out=m), expected)
    expected = m.sum(0, "i4")
    assert_same(add.reduce(m, out=m[0]), expected)


@on_host
def test_scalars_keep_their_values():
    x = draw(3)
    add(x, 1)
    with pytest.raises(OverflowError, match="out of bounds for int32"):
        add(x, 1 << 40)
    with pytest.raises(OverflowError, match="300"):
        subtract.reduce(np.uint8([1]), initial=300)
    with pytest.raises(TypeError, match=r"0\.5 cannot be converted"):
        cccl_mlir.reduce(max)(x, init=0.5)
    add.reduce(x, [0])
    with pytest.raises(TypeError, match="float"):
        add.reduce(x, 0.0)


@on_host
def test_called_from_an_operator_and_pickled_by_name():
    assert_same(vectorize(lambda v: add(v, 1) * subtract(v, 1))(np.int32([3])), np.int32([8]))
    assert pickle.loads(pickle.dumps(add)) is add


def test_nopython_is_redundant_as_in_numba():
    with pytest.warns(RuntimeWarning, match="nopython kwarg for cuda target is redundant"):
        cccl_mlir.vectorize(nopython=True)
