"""Each case is a function that gives the same with `jit` and without."""

import numpy as np
import pytest

import cccl_mlir

RNG = np.random.default_rng(0)


def draw(n):
    """The arguments of every case."""
    special = RNG.choice([np.nan, -np.inf, 0.0, -0.0, 1.5, 2.0], n)
    return {
        "x": RNG.random(n, "f4"),
        "y": RNG.random(2 * n)[::-2],
        "k": RNG.integers(0, 9, n, "u1"),
        "i": RNG.integers(-n, n, 11, "i4"),
        "s": special,
        "m": RNG.integers(-50, 50, (4, n), "i2"),
        "t": RNG.random((n, 2, 3)).T,
        "a": float(RNG.random()),
        "c": int(RNG.integers(2, 5)),
    }


CASES = {
    "ufuncs": (
        "x * y + a", "k + c", "-k", "x * np.float64(a)", "k / c", "x ** 2", "divmod(m, c)",
        "np.add(k, k, dtype='f4')",
    ),
    "broadcasting": (
        "m * x", "m[:, :1] + t[0, :1]", "t.T[:, :, None] - np.array([[1], [2]])", "x * [True]",
    ),
    "where": (
        "np.where(x < a, k, 300.5)", "np.where(k, 1, 0)", "np.clip(m, -c, 9)", "x.clip(max=a)",
        "(y * 9).astype('i1')",
    ),
    "creation": (
        "x * np.arange(len(x))", "np.arange(c, -9, -2)", "np.arange(0, a, 0.125)",
        "np.zeros((2, len(x)))", "np.ones_like(k)", "np.full(c, a)", "np.full_like(x, c)",
        "np.linspace(0, a, c + 3)", "np.arange(0, 5, c - 0.5, dtype=int)",
        "np.arange(c, 0, -1, dtype='u1')",
    ),
    "scalars": (
        "len(x) // 2", "x / np.sqrt(len(x))", "np.float32(a) * k", "x.size + m.shape[0]",
        "min(a, 0.5)", "x.ndim",
    ),
    "slices": (
        "x[1:]", "x[::-1]", "y[-5:-1:2]", "m[1]", "m[:, ::-c]", "t[..., 2, None]", "m[-1, c]",
        "x[99999:]", "np.flip(m)",
    ),
    "reshaping": (
        "m.T", "m.ravel()", "t.reshape(6, -1)", "x.reshape(1, -1, 1)", "np.moveaxis(t, 0, -1)",
        "m.reshape(2, 2, len(x)).swapaxes(0, 2)", "m[:1].squeeze(0)",
        "np.broadcast_to(k, (2, len(k)))",
    ),
    "joining": (
        "np.concatenate([x, k, [1, 2]])", "np.concatenate((m, m[:, :2]), 1)",
        "np.stack([x, y], -1)", "np.diff(m)", "np.diff(k > 4)", "np.diff(x, 2, prepend=0)",
    ),
    "gathers": (
        "x[i]", "m[:, i]", "m[[0, 3], i[:2]]", "t[0, :, i]", "t[[1], :, i[:, None]]",
        "x[k.argmax()]", "np.take(m, i)", "m.take([1], 0)", "np.take_along_axis(m, m[:1] % 3, 1)",
    ),
    "masks": (
        "x[k > 4]", "(x[x < a] * y[x < a]).sum()", "m[m > 0]", "m[:, k > 4]", "len(x[k > 99])",
        "x[k > 2][1:]", "x[k > 2].mean()",
    ),
    "counts": (
        "x / (len(x[k > 4]) + 1)", "x * float(y.max())", "x[: int(k.max())]",
        "k.sum().item() + k[:1] / 2", "x - x[x == x.max()]", "x[k > 4] * y[x == x.min()]",
    ),
    "python": (
        "np.maximum.reduce([x, y])", "np.float32([1, c])", "x.dtype.type(2)", "divmod(len(x), c)",
        "np.iinfo(k.dtype).max", "np.zeros(1, np.result_type(x, a))", "np.sqrt(a).astype('f4')",
        "np.clip(k, -c, 100 * c)", "np.sum(x[0], 0)", "np.less(k, c, dtype=bool)",
    ),
    "huge-integers": (
        "x * 10**20", "y / 2**(70 + c)", "k / 2**70", "k < 2**70", "np.where(k, y, -(10**20))",
        "x.clip(0, 10**20)", "np.full_like(y, 10**20 * c)",
    ),
    "parameters": (
        "x.astype('f8', order='C', casting='safe')", "m.copy(order='C')", "np.copy(m, 'F')",
        "m.reshape(2, -1, order='F')", "t.flatten('F')", "np.sum(m, 0, None, None, True)",
        "m.max(0, None, True)", "np.unique(m, axis=None)", "np.zeros(m.shape, order='C')",
        "np.arange(stop=c)", "np.ones(np.array([c, 2]))", "m.reshape(np.array([-1, 2]))",
        "np.add.reduce(m, 1, None, None, True)", "k.sum(initial=None)", "(k > 4) ** 2",
        "np.take(x, i, 0, None, 'clip')", "np.round(y, 2, None)",
        "np.linspace(0, 1, c, False, False)",
        "np.stack([y, x], dtype=int, casting='unsafe')", "np.add(x, y, order='C')",
    ),
    "complex": ("(m + 1j * x).max(1)", "np.minimum(s + 1j, y)", "np.fmax(s + 1j, y)"),
    "composites": (
        "m @ x.astype(int)", "np.dot(t[0], t[1].T)", "np.outer(k[:2], y)", "np.roll(m, c, 1)",
        "np.roll(m, (c, -1), (0, 1))", "np.roll(m, 1, (0, 1))",
        "np.repeat(k, c)", "np.hstack([x, c])", "np.vstack([x, y])", "np.append(k, c)",
        "np.subtract.outer(k[:3], m)", "np.linalg.norm(m, 1, 0)",
    ),
    "einsum": (
        "np.einsum('ij,ij->i', m, m)", "np.einsum('j, Aj', k, m)", "np.einsum('bca', t)",
        "np.einsum('...j,j->...', t, y)", "np.einsum('i...,...', t, x)",
        "np.einsum('i,i', k > 4, k < 2)", "np.einsum('i,,j->ji', k[:2], c, y[:3])",
    ),
    "membership": (
        "np.isin(m, k)", "np.isin(s, s[:9], invert=True)", "np.isin(k, k[:0])",
        "np.isin(c, [2, 3])", "np.eye(9, dtype='f4')[k]", "np.eye(c, 4, -1)",
    ),
    "partitions": (
        "np.sort(np.partition(x, c)[:c])", "np.argpartition(-y, c)[c]",
        "np.partition(m, (0, -1), 0)[::3]", "x.argpartition(-1)[-1]",
    ),
    "nonzero": (
        "np.nonzero(m > 40)", "np.where(k == 1)", "np.flatnonzero(s)", "np.count_nonzero(m, 1)",
        "np.argwhere(m > 40)",
    ),
    "sums": (
        "k.sum()", "x.sum()", "m.sum(0)", "t.sum((0, 2), keepdims=True)", "k.sum(dtype='u1')",
        "(k > 3).sum()", "t.prod(1)", "np.sum(x, where=k > 3, initial=a)", "x[:0].sum()",
    ),
    "extremes": (
        "x.min()", "m.max(-1)", "s.max()", "(k > 7).any()", "(m > -50).all(0)",
        "x[:0].max(initial=3)",
    ),
    "arg-extremes": (
        "s.argmin()", "s.argmax()", "k.argmax()", "m.argmin()", "m.argmax(0, keepdims=True)",
    ),
    "moments": (
        "k.mean()", "t.mean(-1)", "x.var()", "m.std(1, ddof=1, keepdims=True)",
        "(y + 1j * x).var()", "x.astype('f2').mean()", "m.mean(1, where=k > 2)",
        "np.full(70000, 2**-7, 'f2').mean(dtype='f2')",
        "x.std(where=k > 2, ddof=1)", "t.var(-1, where=t > 0.1, keepdims=True)",
    ),
    "scans": (
        "np.sqrt(np.cumsum(x * y))", "k.cumsum()", "m.cumsum(0)", "m.cumsum()", "t.cumprod(1)",
        "np.maximum.accumulate(k)",
    ),
    "ufunc-methods": (
        "np.bitwise_xor.reduce(m)", "np.logaddexp.reduce(y)", "np.add.reduceat(k, [0, 4, 2, 2, 9])",
        "np.minimum.reduceat(m, [1, 3], axis=0)",
    ),
    "sorts": (
        "np.sort(s)", "np.argsort(abs(x - a), stable=True)", "np.sort(m, 0)",
        "np.argsort(m, stable=True)", "np.sort(m, None)", "np.lexsort((m[0], k))",
    ),
    "searches": (
        "np.searchsorted(np.sort(x), t)", "np.sort(k).searchsorted(c, 'right')",
    ),
    "unique": (
        "np.unique(m, True, True, True)", "np.unique(abs(s), return_counts=True)",
        "np.unique(k[:0])",
    ),
    "bincount": (
        "np.bincount(k)", "np.bincount(k, y, 20)",
    ),
    "histogram": (
        "np.histogram(y)", "np.histogram(k, c, (1, 7))",
        "np.histogram(m, [-9, 0, 5, 49], density=True)", "np.histogram(x, 4, (0, 1), weights=y)",
        "np.histogram(np.linspace(0.1, 0.7, 31), 30, (0.1, 0.7))", "np.histogram(s, 4, (0, 2))",
    ),
}  # fmt: skip


def assert_alike(found, expected):
    if isinstance(expected, tuple | list):
        assert len(found) == len(expected)
        for pair in zip(found, expected, strict=True):
            assert_alike(*pair)
        return
    found, expected = np.asarray(found), np.asarray(expected)
    assert (found.dtype, found.shape) == (expected.dtype, expected.shape)
    if expected.dtype.kind in "fc":
        np.testing.assert_allclose(found, expected, 64 * np.finfo(expected.dtype).eps)
    else:
        np.testing.assert_array_equal(found, expected)


@pytest.mark.parametrize("case", CASES)
def test_case(case):
    function = eval(f"lambda {', '.join(draw(1))}: ({', '.join(CASES[case])})", {"np": np})
    compiled, texts = cccl_mlir.jit(function), set()
    for n in 37, 700:
        arguments = draw(n)
        with np.errstate(all="ignore"):
            expected = function(**arguments)
        assert_alike(compiled(**arguments), expected)
        texts.add(compiled.mlir(**arguments))
    assert len(texts) == 1
