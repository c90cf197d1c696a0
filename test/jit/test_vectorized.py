"""`vectorize`, `guvectorize` and `reduce` give the same under `jit` as outside it."""

import math

import numpy as np
import pytest

from cccl_mlir import guvectorize, jit, reduce, vectorize

from .test_against_numpy import assert_alike


@guvectorize(["void(f8[:], f8[:])"], "(n)->()")
def median(x, out):
    for i in range(1, len(x)):
        while i > 0 and x[i - 1] > x[i]:
            x[i - 1], x[i] = x[i], x[i - 1]
            i -= 1
    out[0] = x[len(x) // 2]


def test_a_gufunc_may_store_to_its_input():
    def f(x):
        y, z = x * 2, x * 2
        return median(x), x - median(x.copy())[:, None], median(y[1:]), y, z

    x = np.float64(rows := [[3, 1, 2], [9, 7, 8]])
    medians, doubled = np.float64([2, 8]), np.float64([[6, 2, 4], [14, 16, 18]])
    assert_alike(jit(f)(x), (medians, x - medians[:, None], medians[1:] * 2, doubled, x * 2))
    assert x.tolist() == rows


def plus(a, b):
    return a + b


def into(res, x):
    return total(x, res=res), res


add, add_f4, add_i1 = (vectorize(x)(plus) for x in (None, "f4(f4, f4)", "i1(i1, i1)"))
hypot, hypot_i8 = (vectorize(x)(lambda a, b: math.hypot(a, b)) for x in (None, "f8(i8, i8)"))
below, total = vectorize(lambda a, b: a < b), reduce(plus)
F4, I1, I8 = (np.arange(1, 4, dtype=x) for x in ("f4", "i1", "i8"))


@pytest.mark.devices("host")
@pytest.mark.parametrize(
    ("function", "args", "expected"),
    [
        (add_f4, (F4, np.float64(2)), F4 + 2),
        (lambda x: add_f4(x, I8.sum(), stream=0), (F4,), F4 + 6),
        (add_f4, (F4, np.array(2.0)), TypeError),
        (add_i1, (I1, 300), OverflowError),
        (lambda x: add_i1(x, I8.sum() * 50), (I1,), OverflowError),
        (add, (I1, 100), I1 + 100),
        (add, (I1, 300), OverflowError),
        (lambda x: add(x, 300), (I1,), OverflowError),
        (below, (I1, 300), I1 < 300),
        (lambda x: hypot.reduce(x), (I8,), TypeError),
        (lambda x: hypot.accumulate(x), (I8,), TypeError),
        (lambda x: hypot_i8.reduce(x), (I8,), TypeError),
        (lambda x: add.reduce(x, initial=0.5), (I8,), TypeError),
        (lambda x: add.accumulate(x, stream=0), (I8,), I8.cumsum()),
        (lambda x: reduce(plus)(x * 2), (F4,), np.float32(12)),
        (total, (I1, 2, None, 10), np.int8(13)),
        (total, (I1, 4), ValueError),
        (lambda x: into(np.ones(2, "f4"), x)[1], (F4,), np.float32([6, 1])),
    ],
)
def test_inside_and_outside(function, args, expected):
    for f in function, jit(function):
        if isinstance(expected, type):
            with pytest.raises(expected):
                f(*args)
        else:
            assert_alike(f(*args), expected)


@pytest.mark.devices("sim")
def test_reduce_fuses():
    assert jit(lambda x: total(x * x)).explain(F4).count("remark: kernel") == 1
