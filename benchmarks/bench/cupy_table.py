"""CuPy's routines that reach its precompiled Thrust and CUB, and their inputs."""

import importlib
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

ALL = "?bBhHiIlLefdFD"
# CuPy gives CUB no bool.
NUMBERS = ALL[1:]
REALS = NUMBERS[:-2]
INTEGERS = REALS[:-3]


class Routine(NamedTuple):
    name: str
    entry: str
    dtypes: str
    # What `make_input` takes.
    input: str
    # Takes CuPy and a 1-d array.
    run: Callable[[Any, Any], Any]


def make_input(kind: str, dtype: np.dtype[Any], size: int) -> Any:
    """Floats of the kinds "sum" and "prod" give the same results in any order, even in float16."""
    rng = np.random.default_rng(0)
    if kind == "prod":
        return (rng.integers(0, 2, size, np.int8) * 2 - 1).astype(dtype)
    if kind == "sum":
        draws = rng.integers(0, 1024, size, np.int16)
        return ((draws == 0).astype(np.int8) - (draws == 1)).astype(dtype)
    if kind == "small" and dtype.kind != "f":
        return rng.integers(0, 128, size, np.int8).astype(dtype)
    if dtype.kind == "b":
        return rng.integers(0, 2, size, np.bool_)
    if dtype.kind in "iu":
        return np.frombuffer(rng.bytes(size * dtype.itemsize), dtype)
    if dtype.kind == "c":
        return make_input(kind, np.dtype(f"f{dtype.itemsize // 2}"), 2 * size).view(dtype)
    floats = rng.random(size, np.float64 if dtype == np.float64 else np.float32)
    return (floats * 127 if kind == "small" else floats - 0.5).astype(dtype)


def _sum_duplicates(cupy: Any, x: Any) -> Any:
    """The items give the indices, and each entry is 1."""
    side = 1 << 12
    indices = (x & (side - 1), (x >> 12) & (side - 1))
    sparse = importlib.import_module("cupyx.scipy.sparse")
    matrix = sparse.coo_matrix((cupy.ones(x.size, np.float32), indices), shape=(side, side))
    matrix.sum_duplicates()
    return matrix.data


_SHAPES = {"32": (-1, 32), "4096": (-1, 4096), "long": (16, -1)}
_UNEVEN = np.geomspace(0.25, 127, 101).astype(np.float16)


def _reduction(name: str, entry: str, shape: tuple[int, int] | None, suffix: str) -> Routine:
    accumulates = name in ("sum", "prod", "mean")
    # Otherwise CuPy widens the small integers, with a kernel of its own.
    keeps_dtype = name in ("sum", "prod")

    def run(cupy: Any, x: Any) -> Any:
        method = getattr(x.reshape(shape) if shape else x, name)
        return method(1 if shape else None, dtype=x.dtype if keeps_dtype else None)

    def run_plainly(cupy: Any, x: Any) -> Any:
        return getattr(x.reshape(shape), name)(1) if shape else getattr(x, name)()

    kind = "random" if not accumulates else "prod" if name == "prod" else "sum"
    dtypes = {"mean": "fdFD", "argmax": ALL}.get(name, NUMBERS)
    return Routine(name + suffix, entry, dtypes, kind, run if keeps_dtype else run_plainly)


def _sort(name: str, shape: tuple[int, ...], suffix: str) -> Routine:
    def run(cupy: Any, x: Any) -> Any:
        return getattr(cupy, name)(x.reshape(shape))

    return Routine(name + suffix, f"thrust.{name}", ALL, "random", run)


def _of_halves(name: str) -> Routine:
    def run(cupy: Any, x: Any) -> Any:
        return getattr(cupy, name)(x[: x.size // 2], x[x.size // 2 :])

    return Routine(name, "thrust.sort", ALL, "random", run)


def _scan(name: str) -> Routine:
    def run(cupy: Any, x: Any) -> Any:
        return getattr(x, f"cum{name}")(dtype=x.dtype)

    return Routine(f"cum{name}", "cub.device_scan", NUMBERS, name, run)


ROUTINES = [
    *(
        _reduction(name, "cub.device_reduce", None, "")
        for name in ("sum", "prod", "min", "max", "ptp", "argmin", "argmax", "mean")
    ),
    *(
        _reduction(name, "cub.device_segmented_reduce", shape, f"-rows-{label}")
        for name in ("sum", "prod", "min", "max")
        for label, shape in _SHAPES.items()
    ),
    *map(_scan, ("sum", "prod")),
    Routine(
        "histogram", "cub.device_histogram", REALS, "small", lambda cp, x: cp.histogram(x, 127)[0]
    ),
    Routine(
        "histogram-uneven",
        "cub.device_histogram",
        REALS,
        "small",
        lambda cp, x: cp.histogram(x, _UNEVEN)[0],
    ),
    Routine(
        "bincount", "cub.device_histogram", "?" + INTEGERS, "small", lambda cp, x: cp.bincount(x)
    ),
    *(_sort(name, (-1,), "") for name in ("sort", "argsort")),
    *(
        _sort(name, shape, f"-rows-{label}")
        for name in ("sort", "argsort")
        for label, shape in _SHAPES.items()
    ),
    Routine("lexsort", "thrust.lexsort", ALL, "random", lambda cp, x: cp.lexsort(x.reshape(2, -1))),
    Routine("unique", "thrust.sort", ALL, "random", lambda cp, x: cp.unique(x)),
    Routine("percentile", "thrust.sort", REALS, "random", lambda cp, x: cp.percentile(x, 30)),
    *map(_of_halves, ("isin", "union1d", "intersect1d", "setdiff1d", "setxor1d")),
    Routine("sum_duplicates", "thrust.lexsort", "il", "random", _sum_duplicates),
]
BY_NAME = {routine.name: routine for routine in ROUTINES}
