"""Inputs, and as much of CuPy as the entries use, on NumPy's arrays."""

from types import SimpleNamespace

import numpy as np

DTYPES = [np.dtype(code) for code in "?bBhHiIlLefdFD"]
OPS = ["sum", "min", "max", "argmin", "argmax", "cumsum", "cumprod", "prod"]


class HostArray(np.ndarray):
    data = property(lambda self: SimpleNamespace(ptr=self.ctypes.data))
    _c_contiguous = property(lambda self: self.flags.c_contiguous)
    _f_contiguous = property(lambda self: self.flags.f_contiguous)


def allocate(size):
    owner = np.full(size, 0xA5, np.uint8)
    return SimpleNamespace(ptr=owner.ctypes.data, owner=owner)


HOST_CUPY = SimpleNamespace(
    ndarray=HostArray,
    array=lambda x: np.array(x).view(HostArray),
    asnumpy=np.asarray,
    ascontiguousarray=lambda x: x.copy(order="C"),
    _core=SimpleNamespace(elementwise_copy=lambda x, out: np.copyto(out, x, casting="unsafe")),
    cuda=SimpleNamespace(
        alloc=allocate,
        get_device_id=lambda: 0,
        get_current_stream=lambda gpu: SimpleNamespace(ptr=0),
        cub=SimpleNamespace(**{f"CUPY_CUB_{op.upper()}": i for i, op in enumerate(OPS)}),
    ),
)


def draw(shape, dtype, seed=0):
    """Many ties, the type's extremes, and for floats both zeros, infinities and both NaNs."""
    rng, dtype = np.random.default_rng(seed), np.dtype(dtype)
    if dtype.kind == "b":
        return rng.random(shape) < 0.5
    if dtype.kind == "c":
        z = np.empty(shape, dtype)
        z.real, z.imag = (draw(shape, z.real.dtype, 2 * seed + part) for part in (1, 2))
        return z
    if dtype.kind == "f":
        special = [0.0, -0.0, np.inf, -np.inf, np.nan, -np.nan, np.finfo(dtype).smallest_subnormal]
        usual = rng.normal(size=60)
    else:
        info = np.iinfo(dtype)
        special = [info.min, info.max, 0]
        usual = rng.integers(info.min, info.max, 60, dtype)
    return rng.choice(np.concatenate([np.array(special, dtype), usual.astype(dtype)]), shape)


def draw_exact(shape, dtype, op):
    """Items whose sums or products do not depend on the order."""
    rng, dtype = np.random.default_rng(1), np.dtype(dtype)
    if dtype.kind in "iu":
        return draw(shape, dtype) | dtype.type("prod" in op)
    if dtype.kind == "b":
        return (rng.random(shape) < 0.01) ^ ("prod" in op)
    values = [1, -1, 1j, -1j] if dtype.kind == "c" else [1, -1]
    return rng.choice(values, shape).astype(dtype)


def assert_same(actual, expected):
    np.testing.assert_array_equal(actual, expected, strict=True)


def assert_same_bits(actual, expected):
    assert_same(actual.view(np.uint8), expected.view(np.uint8))
