"""`vectorize`, `guvectorize` and `reduce` give the same under `jit` as outside it."""

import numpy as np

from cccl_mlir import guvectorize, jit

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
