"""What a function under `jit` may use, what compiles again, and what fuses."""

import collections
import functools
import gc
import math
import os
import pickle
import random
import sys
import time
import types
import weakref
from datetime import datetime, timedelta
from typing import NamedTuple

import numpy as np
import pytest
from numpy import arange

import cccl_mlir
from cccl_mlir import associative_reduce, associative_scan, jit, top_k
from cccl_mlir._jit import libraries

from .test_against_numpy import RNG, assert_alike

on_host = pytest.mark.devices("host")
X, Y = RNG.random((2, 3000), "f4")
SCALE = 2.0


def scaled(x):
    return x * SCALE


class Model:
    def __init__(self, weights):
        self.weights, self.options = weights, {"axis": 0}

    @jit
    def score(self, x, *, bias=1):
        return (x * self.weights).sum(self.options["axis"]) + bias


class Moments(NamedTuple):
    mean: float
    spread: dict


@jit
def centred(x):
    return x - x.mean()


@on_host
def test_what_is_captured_is_read_at_each_call(monkeypatch):
    f = jit(lambda x: scaled(x) * arange(len(x)) / math.sqrt(len(x)))
    text = f.mlir(X)
    monkeypatch.setitem(globals(), "SCALE", 5.0)
    assert_alike(f(X[:7]), f.py_func(X[:7]))
    assert f.mlir(X[:7]) == text

    model, m = Model(np.float64([1, 2])), np.float64([[1, 2], [3, 4]])
    assert_alike(model.score(m), np.float64([5, 13]))
    model.weights, model.options["axis"] = np.float64([10, 1]), 1
    assert_alike(model.score(m, bias=0.5), np.float64([12.5, 34.5]))


@on_host
def test_python_may_branch_on_a_length_or_a_number():
    f = jit(lambda x, k: x[: len(x) // 2] if len(x) > k else -x)
    for n, k in (6, 3), (2, 3), (8, 9), (8, 1):
        assert_alike(f(X[:n], k), f.py_func(X[:n], k))


@on_host
def test_broadcasting_follows_each_calls_shapes():
    add = jit(lambda a, b: a + b)
    for n, m in (3, 3), (1, 3), (3, 1), (1, 1), (0, 1):
        assert_alike(add(X[:n], Y[:m]), X[:n] + Y[:m])
    with pytest.raises(ValueError, match="sizes 2 and 3"):
        add(X[:2], Y[:3])


@on_host
def test_nothing_is_kept():
    def run():
        x, weights = X.copy(), Y.copy()
        f = jit(lambda v: v * weights)
        f(x)
        return f._calls, weakref.ref(x), weakref.ref(weights)

    gc.disable()
    try:
        _calls, *references = run()
        assert [reference() for reference in references] == [None, None]
    finally:
        gc.enable()


@on_host
def test_nesting_structures_and_pickles():
    f = jit(lambda pair: Moments(pair[0].mean(), {"most": abs(centred(pair[1])).max(), "no": None}))
    found = f([X, Y])
    assert_alike((found.mean, found.spread["most"]), (X.mean(), abs(Y - Y.mean()).max()))
    assert type(found.mean) is np.float32
    assert found.spread["no"] is None
    assert pickle.loads(pickle.dumps(centred)) is centred
    assert_alike(jit(functools.partial(np.sum, dtype=float))(X), X.sum(dtype=float))


@on_host
def test_captured_objects_may_grow():
    terms, options = collections.deque([1]), types.SimpleNamespace()
    f = jit(lambda x: x * sum(terms) + getattr(options, "bias", 0))
    assert_alike(f(X), X)
    terms.append(2)
    assert_alike(f(X), X * 3)
    options.bias = 1
    assert_alike(f(X), X * 3 + 1)


def compose(earlier, later):
    return earlier[0] * later[0], later[0] * earlier[1] + later[1]


def test_associative_scan():
    f, x = np.int64([2, 3, 4]), np.int64([1, 1, 1])
    assert_alike(associative_scan(compose, (f, x))[1], np.int64([1, 4, 17]))
    assert_alike(associative_scan(compose, (f, x), reverse=True)[1], np.int64([9, 4, 1]))
    capped = jit(lambda m, cap: associative_scan(lambda a, b: min(a + b, cap), m, axis=1))
    m = RNG.integers(0, 9, (3, 500))
    for cap in 100, 2000:
        assert_alike(capped(m, cap), np.minimum(m.cumsum(1), cap))


def test_associative_reduce():
    assert associative_reduce(np.add, np.arange(3), 0.5) == 3.5
    assert associative_reduce(compose, ([2, 3, 4], np.int64([1, 1, 1])), (1, 0)) == (24, 17)
    assert_alike(
        associative_reduce(np.maximum, X.reshape(3, -1), 0.99),
        X.reshape(3, -1).max(0, initial=0.99),
    )


@pytest.mark.parametrize("shape", [(3000,), (3, 1000)])
def test_top_k(shape):
    x = (X * 50).astype("u2").reshape(shape)
    order = np.argsort(~x, stable=True)[..., :40]
    assert_alike(top_k(x, 40), (np.take_along_axis(x, order, -1), order))


def test_vectorized_functions():
    larger = cccl_mlir.vectorize(lambda a, b: a if a > b else b)
    f = jit(
        lambda x, y: (larger.accumulate(larger(x, y) * 2), larger.reduce(x), larger.outer(x[:3], y))
    )
    assert_alike(
        f(X, Y), (np.maximum.accumulate(np.maximum(X, Y) * 2), X.max(), np.maximum.outer(X[:3], Y))
    )


def test_guvectorized_functions():
    @cccl_mlir.guvectorize(["void(f8[:], f8[:], f8[:], f8[:])"], "(n),(n)->(),(n)")
    def dot(x, y, total, products):
        total[0] = 0
        for i in range(len(x)):
            products[i] = x[i] * y[i]
            total[0] += products[i]

    def f(x, y):
        total, products = dot(x[:, None] + 1, y.T)
        outputs = np.zeros(()), np.zeros(len(y))
        dot(x[0], y[:, 0], out=outputs)
        return total * 2, products.max(-1), *outputs

    x, y = X[:12].reshape(3, 4), Y[:20].reshape(4, 5)
    assert_alike(jit(f)(x, y), f(x, y))
    with pytest.raises(ValueError, match="size for n"):
        jit(f)(x, y[1:])


@pytest.mark.devices("sim")
def test_vectorized_functions_fuse():
    add = cccl_mlir.vectorize(lambda a, b: a + b)
    for f in lambda x: add.reduce(add.outer(x, x * 2)), lambda x: -add.accumulate(add(x, 1)):
        kernels = [line for line in jit(f).explain(X).splitlines() if "remark: kernel" in line]
        assert all("_with_transform" in line for line in kernels), kernels


@pytest.mark.devices("sim")
def test_even_bins_are_not_searched():
    explanation = jit(lambda x: np.histogram(x, 50, (0, 1))).explain(X)
    assert "search" not in explanation
    assert "waits" not in explanation


def masked_sum(x, y):
    keep = (x < 0.5) & (y > 0.2)
    return (x[keep] * y[keep]).sum()


@pytest.mark.devices("sim")
@pytest.mark.parametrize(
    "function",
    [
        lambda x, y: ((x - y) ** 2).sum(),
        lambda x, _: (x.min(), x.max(), x.sum(), (x * x).sum()),
        lambda x, y: np.sqrt(np.cumsum(x * y)),
        masked_sum,
        lambda x, y: (x * 2)[y < 0.5],
        lambda x, y: associative_scan(compose, (x, y))[1],
    ],
)
def test_one_kernel(function):
    explanation = jit(function).explain(X, Y)
    assert explanation.count("remark: kernel") == 1, explanation


@pytest.mark.devices("cuda")
@pytest.mark.parametrize("library", ["cupy", "torch", "jax.numpy"])
def test_results_are_the_callers_librarys(library, monkeypatch):
    monkeypatch.setenv("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    xp = pytest.importorskip(library)
    x = xp.asarray(np.uint8([1, 200, 3]), **({"device": "cuda"} if library == "torch" else {}))
    doubled = jit(lambda v: v + v // 4)(x)
    assert (type(doubled), doubled.dtype) == (type(x), x.dtype)
    assert doubled.tolist() == [1, 250, 3]


@pytest.mark.devices("cuda")
@pytest.mark.parametrize("library", ["cupy", "torch"])
def test_work_goes_on_the_librarys_current_stream(library):
    xp = pytest.importorskip(library)
    is_torch = library == "torch"
    stream = xp.cuda.Stream() if is_torch else xp.cuda.Stream(non_blocking=True)
    f = jit(lambda v: v.cumsum())
    with xp.cuda.stream(stream) if is_torch else stream:
        for i in range(20):
            x = xp.full((1 << 24,), i, **({"device": "cuda"} if is_torch else {}))
            assert libraries.find_library([x])[1] == (
                stream.cuda_stream if is_torch else stream.ptr
            )
            totals = f(x)
            x[:] = -1
            assert int(totals[-1]) == i << 24


@on_host
def test_the_stream_is_read_at_each_call(monkeypatch):
    stream = types.SimpleNamespace(ptr=0)
    cuda = types.SimpleNamespace(get_current_stream=lambda: stream)
    monkeypatch.setitem(sys.modules, "cupy", types.SimpleNamespace(cuda=cuda, from_dlpack=list))
    monkeypatch.setattr(libraries, "_load", libraries._load.__wrapped__)
    x = X.view(type("ndarray", (np.ndarray,), {"__module__": "cupy"}))
    assert libraries.find_library([1, {"x": x}])[1] is None
    stream.ptr = 64
    assert libraries.find_library([1, {"x": x}])[1] == 64
    assert jit(lambda v: v[:2])(x) == list(X[:2])


# As much of one as a refusal looks at.
SERIES = type("Series", (), {"__module__": "pandas.core.series", "sum": lambda self: 0})()


def update(x):
    x += 1


@on_host
@pytest.mark.parametrize(
    ("function", "kind", "message"),
    [
        (lambda x: x if x[0] > 0 else -x, cccl_mlir.UnsupportedError, "branch on an array's value"),
        (lambda x: np.fft.fft(x), cccl_mlir.UnsupportedError, "numpy.fft.fft"),
        (lambda x: x + np.random.rand(), cccl_mlir.UnsupportedError, "rand"),  # noqa: NPY002
        (lambda x: x.tolist(), cccl_mlir.UnsupportedError, "ndarray.tolist"),
        (lambda x: np.subtract.reduce(x), cccl_mlir.UnsupportedError, "not associative"),
        (lambda x: np.sum(x, out=x), cccl_mlir.UnsupportedError, "updating an argument"),
        (update, cccl_mlir.UnsupportedError, "updating an argument"),
        (lambda x: x[3000], IndexError, "out of bounds"),
        (lambda x: x[x[1:] > 0], IndexError, "boolean index"),
        (lambda x: x[x], IndexError, "float32"),
        (lambda x: x.sum(1), np.exceptions.AxisError, "axis 1"),
        (lambda x: x.reshape(7, -1), ValueError, "cannot reshape"),
        (lambda x: x[x > 2].max(), ValueError, "no identity"),
        (lambda x: np.bincount((x - 2).astype(int)), ValueError, "negative"),
        (lambda x: x[x < 0.5] + x[x < 0.2], ValueError, "broadcast"),
        (lambda x: x.astype("u1") + len(x), OverflowError, "uint8"),
        (lambda x: x.astype(int) ** -len(x), ValueError, "negative integer powers"),
        (lambda x: np.ldexp(x, len(x) << 32), OverflowError, "int32"),
        (lambda x: x.astype(int).max(initial=np.nan), ValueError, "NaN to integer"),
        (lambda x: x.astype(int).fill(-np.inf), OverflowError, "infinity to integer"),
        (lambda x: np.array(len(x) * 1e9, "i4"), OverflowError, "int32"),
        (lambda x: np.lexsort((x, x[:1])), ValueError, "same shape"),
        (lambda x: np.histogram(x / 0), ValueError, "finite"),
        (lambda x: np.histogram(x, 9, (1, 1 + 1e-7)), ValueError, "Too many bins"),
        (lambda x: x["id"], IndexError, "float32 has no fields, such as 'id'"),
        (lambda x: np.partition(x, 3000), ValueError, "kth is out of bounds"),
        (lambda x: np.einsum("ij", x), ValueError, "too many subscripts"),
        (lambda x: np.einsum("i,i", x, x[1:]), ValueError, "sizes 3000 and 2999 differ"),
        (lambda x: np.einsum("ii", x[:4].reshape(2, 2)), cccl_mlir.UnsupportedError, "diagonal"),
        (lambda x: x * RNG.random(), cccl_mlir.UnsupportedError, "pass in random numbers"),
        (lambda x: x * random.random(), cccl_mlir.UnsupportedError, "pass in random numbers"),
        (lambda x: x + time.time(), cccl_mlir.UnsupportedError, "pass in its result"),
        (lambda x: x + datetime.now().second, cccl_mlir.UnsupportedError, "pass in its result"),
        (lambda x: x + os.urandom(1)[0], cccl_mlir.UnsupportedError, "pass in its result"),
        (lambda x: np.arange(len(x) * 1.0, 3002, dtype="i1"), OverflowError, "int8"),
        (lambda x: np.unique(x, axis=0), cccl_mlir.UnsupportedError, "numpy.unique with 'axis'"),
        (lambda x: np.r_[0, x], cccl_mlir.UnsupportedError, "use np.concatenate"),
        (lambda x: os.environ[x], cccl_mlir.UnsupportedError, "indexing a _Environ by an array"),
        (lambda x: np.sort(SERIES), cccl_mlir.UnsupportedError, "Series as an array .pass in its"),
        (lambda x: 2 * SERIES, cccl_mlir.UnsupportedError, "operator on a Series .pass in its"),
        (lambda x: SERIES.sum(), cccl_mlir.UnsupportedError, "pass in its columns"),
        (3, TypeError, "expected a callable, found int"),
        (lambda x: np.where(x > 0, x.astype("u1"), 300), OverflowError, "uint8"),
        (lambda x: associative_scan(math.hypot, x.astype(int)), TypeError, "convert the items"),
        (lambda x: associative_reduce(max, x.astype("u1"), 300), OverflowError, "uint8"),
        (lambda x: np.add.reduceat(x, x), TypeError, "indices: expected integers"),
        (lambda x: np.concatenate([x, [1]], dtype=int), TypeError, "same_kind"),
        (lambda x: x.astype(int, casting="safe"), TypeError, "safe"),
        (lambda x: np.searchsorted(x, 1, sorter=[0]), ValueError, "sorter"),
        (lambda x: x.sum(where=x.astype(int)), TypeError, "array of bool"),
        (lambda x: np.add(x, x, out=-x, where=x), TypeError, "array of bool"),
        (lambda x: np.add.reduce(x[:0], initial=None), ValueError, "no identity"),
        (lambda x: x.astype(int) + 2**70, OverflowError, "64 bits"),
        (lambda x: setattr(-x, "dtype", "i4"), cccl_mlir.UnsupportedError, "array's dtype"),
        (lambda x: np.errstate(divide="raise"), cccl_mlir.UnsupportedError, "errstate"),
        (lambda x: x[None].ravel("K"), cccl_mlir.UnsupportedError, "order 'K'"),
        (lambda x: f"{x[0]}", cccl_mlir.UnsupportedError, "value in a string"),
        (lambda x: x << 1, TypeError, "left_shift"),
    ],
)
def test_errors(function, kind, message):
    with pytest.raises(kind, match=message):
        jit(function)(X)


@on_host
def test_calls_that_read_no_clock():
    def f(x):
        return x * timedelta(hours=1).total_seconds() + os.cpu_count()

    assert_alike(jit(f)(X), f(X))
