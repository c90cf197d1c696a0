"""Updates in place, and indices that are out of bounds."""

import numpy as np
import pytest

import cccl_mlir
from cccl_mlir import jit

from .test_against_numpy import RNG, assert_alike, draw

on_host = pytest.mark.devices("host")

# Each has copies of the arguments of `draw`, and gives `x`, `m` and `r`.
UPDATES = {
    "operators": "r = x[1:]; x += a; r *= 2; m //= c; m[m > 3] = -1",
    "elements": "x[0] = 7; x[-1] += a; m[1, c] = x[0]; r = x[k.argmax()]; x[k.argmax()] = 0",
    "slices": "x[1:] += x[:-1]; m[::-2, 1:] = k[1:]; m[1] = c; r = np.zeros(()); r[...] = a",
    "views": "r = m.T[::2]; r -= 1; m[0] = 9; x.reshape(1, -1)[0, 2] = 5; m[k.min() % 4].fill(3)",
    "masks": "x[k > 4] *= 2; m[:, k > 6] = 0; m[m[:, 0] > 0] = 1; r = x * 0; r[k > 2] = y[k > 2]",
    "repeats": "x[i] = np.arange(11); m[i % 4, i] = i; x[i] += 1; r = m * 0; r[i % 2] = i[:, None]",
    "permutation": "r = np.empty(len(x), int); r[np.argsort(x)] = np.arange(len(x)); x.sort()",
    "out": "np.divide(y, k, out=x, where=k > 0); r = m.cumsum(1, out=m); np.add(r, 1, r)",
    "at": "np.add.at(m, k % 4, k); np.maximum.at(x, i, a); r = k + 1; np.subtract.at(r, i, 1)",
    "scalars": "r = t = k.sum(); t += 1; t /= 2; u = x[0]; u -= t; x[1] = u",
    "others": "np.copyto(x, y, where=k > 3); r = m.argmax(0)[None]; np.put_along_axis(m, r, 0, 0)",
}  # fmt: skip


@pytest.mark.parametrize("case", UPDATES)
def test_update(case):
    scope = {"np": np}
    body = f"x, m = x.copy(), m.copy(); {UPDATES[case]}; return x, m, r"
    exec(f"def f({', '.join(draw(1))}): {body}", scope)
    compiled = jit(scope["f"])
    for n in 37, 700:
        arguments = draw(n)
        assert_alike(compiled(**arguments), scope["f"](**arguments))


@on_host
@pytest.mark.parametrize(
    ("body", "kind", "message"),
    [
        ("x[1:] += 1", cccl_mlir.UnsupportedError, "updating an argument"),
        ("y = x + 1; z = y.ravel(); z += 1", cccl_mlir.UnsupportedError, "reshape"),
        ("y = x * 1j; y.real[0] = 1", cccl_mlir.UnsupportedError, "real part"),
        ("y = np.broadcast_to(x + 1, (2, 2, 3)); y += 1", ValueError, "read-only"),
        ("y = x + 1; y += 0.5", TypeError, "float64"),
        ("y = x + 1; y[0] = x", ValueError, "size"),
        ("y = x + 1; y[x] = 0", IndexError, "out of bounds"),
        ("y = x.astype('i1'); y[0] = 300", OverflowError, "int8"),
    ],
)
def test_bad_update(body, kind, message):
    scope = {"np": np}
    exec(f"def f(x): {body}", scope)
    with pytest.raises(kind, match=message):
        jit(scope["f"])(np.arange(6).reshape(2, 3))


@pytest.mark.parametrize(
    "function",
    [
        lambda x, i: x[i].sum(),
        lambda x, i: np.take_along_axis(x[None], i[None], 1),
        lambda x, i: x[i[i != 1]],
        lambda x, i: np.add.reduceat(x, abs(i)),
    ],
)
def test_an_index_out_of_bounds_is_an_error(function):
    x, compiled = RNG.random(5), jit(function)
    for bad in 5, -6:
        with pytest.raises(IndexError, match="out of bounds"):
            compiled(x, np.array([0, bad, 1]))
    assert_alike(compiled(x, good := np.array([4, -4, 1])), function(x, good))


@on_host
def test_known_indices_are_known_only_for_lengths_that_hold_them():
    f = jit(lambda x, y: x[np.argsort(y)])
    assert_alike(f(np.arange(3), np.array([2, 1])), np.array([1, 0]))
    with pytest.raises(IndexError):
        f(np.arange(3), np.arange(4))


@pytest.mark.devices("sim")
def test_indices_that_are_known_to_be_in_bounds_need_no_wait():
    def f(x, i):
        n = len(x)
        known = np.argsort(x)[::-1], np.arange(n) - 1, x.argmax(), i % n, i.clip(0, n - 1), [0, 2]
        found = np.minimum(np.searchsorted(x, i), n - 1)
        return [x[j] for j in (*known, found)], x.take(i, mode="clip"), x.take(i, mode="wrap")

    x, i = np.arange(9.0), RNG.integers(-20, 20, 50)
    assert "waits" not in jit(f).explain(x, i)
    assert_alike(jit(f)(x, i), f(x, i))
    assert jit(lambda x, i: x[i]).explain(x, i).count("waits") == 1
