"""Programs for `cuda.compute`. Each takes that module or ours, and is the same for both."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np


class Job(NamedTuple):
    algorithm: str
    arguments: dict[str, Any]
    # The outputs, and what they must hold.
    check: Callable[[], list[tuple[Any, Any]]]
    tolerance: float = 0


def _add(a: Any, b: Any) -> Any:
    return a + b


def _floats(xp: Any, n: int) -> Any:
    return xp.random.default_rng(n).random(n, np.float32)


def _integers(xp: Any, n: int) -> Any:
    return xp.random.default_rng(n).integers(0, 1 << 31, n, np.int32)


def _sum(_: Any, xp: Any, n: int) -> Job:
    x, out = _floats(xp, n), xp.zeros(1, np.float32)
    arguments = {"d_in": x, "d_out": out, "op": _add, "h_init": np.zeros(1, np.float32)}
    return Job("reduce_into", arguments, lambda: [(out[0], x.sum(dtype=np.float64))], 1e-4)


def _sum_of_squares(compute: Any, xp: Any, n: int) -> Job:
    job = _sum(compute, xp, n)
    x, out = job.arguments["d_in"], job.arguments["d_out"]
    job.arguments["d_in"] = compute.TransformIterator(x, lambda v: v * v)
    return job._replace(check=lambda: [(out[0], (x * x).sum(dtype=np.float64))])


def _argmax(compute: Any, xp: Any, n: int) -> Job:
    best = compute.gpu_struct({"index": np.int32, "value": np.int32})
    x, out = _integers(xp, n), xp.zeros(2, np.int32).view(best.dtype)

    def better(a: Any, b: Any) -> Any:
        return b if b[1] > a[1] or (b[1] == a[1] and b[0] < a[0]) else a

    items = compute.ZipIterator(compute.CountingIterator(np.int32(0)), x)
    arguments = {"d_in": items, "d_out": out, "op": better, "h_init": best(-1, -1)}
    return Job("reduce_into", arguments, lambda: [(out.view(np.int32)[0], x.argmax())])


def _running_maximum(_: Any, xp: Any, n: int) -> Job:
    x = xp.arange(n, dtype=np.int32) // 8 * 8
    out, peaks = xp.zeros_like(x), x.copy()
    x[1::2] = 0
    arguments = {"d_in": x, "d_out": out, "op": lambda a, b: a if a > b else b, "init_value": None}
    return Job("inclusive_scan", arguments, lambda: [(out, peaks)])


def _look_up(_: Any, xp: Any, n: int) -> Job:
    x, table, out = _integers(xp, n), _floats(xp, 256), xp.zeros(n, np.float32)

    # cuda.compute cannot compile a lambda that captures an array.
    def look_up(v: Any) -> Any:
        return table[v & 255]

    arguments = {"d_in": x, "d_out": out, "op": look_up}
    return Job("unary_transform", arguments, lambda: [(out, table[x & 255])])


def _select(_: Any, xp: Any, n: int) -> Job:
    x, out, count = _integers(xp, n), xp.zeros(n, np.int32), xp.zeros(2, np.int64)
    arguments = {"d_in": x, "d_out": out, "d_num_selected_out": count, "cond": lambda v: v % 2 == 0}
    return Job("select", arguments, lambda: [(out[: int(count[0])], x[x % 2 == 0])])


def _merge_sort(_: Any, xp: Any, n: int) -> Job:
    x, out = _integers(xp, n), xp.zeros(n, np.int32)
    keys = {"d_in_keys": x, "d_out_keys": out, "d_in_values": None, "d_out_values": None}
    arguments = keys | {"op": lambda a, b: (a ^ 0x5555) < (b ^ 0x5555)}
    return Job("merge_sort", arguments, lambda: [(out, xp.sort(x ^ 0x5555) ^ 0x5555)])


def _radix_sort(compute: Any, xp: Any, n: int) -> Job:
    job = _merge_sort(compute, xp, n)
    del job.arguments["op"]
    x, out = job.arguments["d_in_keys"], job.arguments["d_out_keys"]
    arguments = job.arguments | {"order": compute.SortOrder.ASCENDING}
    return Job("radix_sort", arguments, lambda: [(out, xp.sort(x))])


# Each takes the module, CuPy or NumPy, and the number of items.
JOBS: dict[str, Callable[[Any, Any, int], Job]] = {
    "sum": _sum,
    "sum-of-squares": _sum_of_squares,
    "argmax": _argmax,
    "running-maximum": _running_maximum,
    "look-up": _look_up,
    "select": _select,
    "merge-sort": _merge_sort,
    "radix-sort": _radix_sort,
}


def check(job: Job, xp: Any) -> None:
    for found, expected in job.check():
        is_near = job.tolerance and xp.allclose(found, expected, rtol=job.tolerance, atol=0)
        if not is_near and not xp.array_equal(found, expected):
            raise AssertionError(f"{job.algorithm} gave {found}, and not {expected}")
