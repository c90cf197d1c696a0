"""`guvectorize`, against NumPy."""

import numpy as np
import pytest

from cccl_mlir import guvectorize, jit

from .test_vectorize import assert_same, draw, on_host


@guvectorize(["void(i4[:], i4[:], i4[:])", "(f8[:], f8[:], f8[:])"], "(n),(n)->()")
def dot(x, y, out):
    out[0] = 0
    for a, b in zip(x, y):  # noqa: B905
        out[0] += a * b


@guvectorize("void(f4[:, :], f4[:, :], f4[:, :])", " (m, n), (n, p) -> (m, p) ")
def matmul(a, b, c):
    for i in range(c.shape[0]):
        for j in range(c.shape[1]):
            total = 0
            for k in range(len(b)):
                total += a[i, k] * b[k, j]
            c[i, j] = total


@guvectorize([("i8[:]", "i8", "i8[:]", "i8[:]", "f8[:]")], "(n),(),()->(n),()")
def shift(x, by, scale, shifted, mean):
    for i, value in enumerate(x):
        shifted[i] = (value + by) * scale[0]
    mean[0] = sum(x) / len(x)


def test_loop_dimensions_broadcast():
    x, y = np.arange(6, dtype="i4").reshape(3, 1, 2), np.arange(8, dtype="i4").reshape(1, 4, 2)
    assert_same(dot(x, y), np.int32([[1, 3, 5, 7], [3, 13, 23, 33], [5, 23, 41, 59]]))
    assert_same(dot(x[1, 0], y[0, 1]), np.int32(13))


def test_matrices_of_any_strides():
    a, b = draw(300, 2, 4, dtype="f4"), draw(5, 4, dtype="f4").T
    assert_same(matmul(a, b), a @ b)
    out = np.zeros((5, 2, 300), "f4").T
    assert matmul(a, b, out) is out
    assert_same(out, a @ b)
    assert_same(matmul(a[:0], b), a[:0] @ b)


def test_inputs_are_cast_only_safely():
    x = draw(4, 3, dtype="f4") / 2
    assert_same(dot(x, draw(3) * 0 + 1), x.sum(1, "f8"))
    with pytest.raises(TypeError, match=r"matmul has no signature for \(float64, float32\)"):
        matmul(x.astype("f8"), x.T)
    with pytest.raises(TypeError, match=r"does not support \.astype\(\)"):
        matmul(x.astype("f8"), x.T)


def test_scalars_and_several_outputs():
    x = draw(2, 4, dtype="i8")
    shifted, mean = shift(x, [10, 20], 3)
    assert_same(shifted, (x + np.array([[10], [20]])) * 3)
    assert_same(mean, x.mean(1))
    out = np.zeros(4, "i8"), np.zeros(())
    shift(x[0], 1, [2], out=out)
    assert_same(out[0], (x[0] + 1) * 2)
    assert out[1] == x[0].mean()


def test_with_no_signatures():
    @guvectorize("(n)->(n)")
    def reverse(x, out):
        for i in range(len(x)):
            out[i] = x[-1 - i]

    x = draw(3, 4, dtype="u1")
    assert_same(reverse(x, np.zeros((3, 4))), x[:, ::-1].astype("f8"))
    with pytest.raises(TypeError, match="must be given its outputs"):
        reverse(x)


@on_host
def test_errors():
    x = draw(2, 3)
    dot(x, x)
    for arguments, message in [
        ((x, 1), "too few dimensions"),
        ((x, draw(2, 4)), "has 4 for n, which was 3"),
        ((x, draw(4, 3)), "cannot be broadcast"),
        ((x, x, draw(3)), "out has the shape"),
    ]:
        with pytest.raises(ValueError, match=message):
            dot(*arguments)
    with pytest.raises(TypeError, match="Got 1 positional argument"):
        dot(x)
    with pytest.raises(NameError, match="no input has the dimension m"):
        guvectorize("(n)->(m)")
    with pytest.raises(ValueError, match="is not a layout"):
        guvectorize("(n m)->()")
    with pytest.raises(TypeError, match="does not fit the layout"):
        guvectorize("void(f4, f4[:])", "(n)->()")(print)
    with pytest.raises(TypeError, match="cannot return values"):
        guvectorize("f4(f4[:], f4[:])", "(n)->()")(print)


def test_an_output_may_be_an_input():
    a, b = draw(3, 3, dtype="f4"), draw(3, 3, dtype="f4")
    expected = a @ b
    assert_same(matmul(a, b, out=b), expected)


@on_host
def test_a_result_that_is_not_stored():
    decorate = guvectorize("void(f8[:], f8[:])", "(n)->()")
    with pytest.raises(TypeError, match="a gufunc returns nothing"):
        decorate(lambda x, out: x[0] + x[1])(np.ones((2, 3)))

    @decorate
    def rebinds(x, out):
        out = x[0]  # noqa: F841

    for call in rebinds, lambda x: rebinds(x, out=np.ones(2)), jit(lambda x: rebinds(x)):
        with pytest.warns(RuntimeWarning, match="rebinds never stores to an output") as caught:
            call(np.ones((2, 3)))
        assert caught[0].filename == __file__
