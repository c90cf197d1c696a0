"""One process of python_calls.py. It prints the seconds of one job in one library, as JSON."""

import functools
import importlib
import json
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

from .python_jobs import JOBS, Job, check

SMALL, LARGE = 1000, 1 << 28


def _make(compute: Any, cupy: Any, job: Job, n: int) -> Callable[[], object]:
    """The call of a made algorithm, with scratch memory that is allocated once."""
    made = getattr(compute, f"make_{job.algorithm}")(**job.arguments)
    arguments = {name: x for name, x in job.arguments.items() if name != "order"}
    call = functools.partial(made, **arguments, num_items=n)
    if job.algorithm.endswith("transform"):
        return call
    return functools.partial(call, temp_storage=cupy.empty(call(temp_storage=None), "u1"))


def _time(cupy: Any, calls: dict[str, Callable[[], object]], repeats: int) -> dict[str, float]:
    """The median seconds of each call, which take turns."""
    rounds: dict[str, list[float]] = {name: [] for name in calls}
    for _ in range(9):
        for name, call in calls.items():
            cupy.cuda.Device().synchronize()
            start = time.perf_counter()
            for _ in range(repeats):
                call()
            cupy.cuda.Device().synchronize()
            rounds[name].append((time.perf_counter() - start) / repeats)
    return {name: statistics.median(times[2:]) for name, times in rounds.items()}


def _main(library: str, name: str) -> None:
    cupy, compute = map(importlib.import_module, ("cupy", library))
    job = JOBS[name](compute, cupy, SMALL)
    run = functools.partial(getattr(compute, job.algorithm), **job.arguments, num_items=SMALL)
    cupy.cuda.Device().synchronize()
    start = time.perf_counter()
    run()
    cupy.cuda.Device().synchronize()
    seconds = {"first": time.perf_counter() - start}
    check(job, cupy)

    calls: dict[str, Callable[[], object]] = {"call": run, "made": _make(compute, cupy, job, SMALL)}
    if name == "sum":
        calls["cupy.sum"] = functools.partial(cupy.sum, job.arguments["d_in"])
    seconds |= _time(cupy, calls, 500)
    check(job, cupy)

    job = JOBS[name](compute, cupy, LARGE)
    seconds |= _time(cupy, {"run": _make(compute, cupy, job, LARGE)}, 5)
    check(job, cupy)
    print(json.dumps(seconds))


if __name__ == "__main__":
    _main(*sys.argv[1:])
