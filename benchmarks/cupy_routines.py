#!/usr/bin/env python3
"""Times CuPy's routines with its own Thrust and CUB, and with cccl_mlir.cupy installed.

The status is 1 if anything fails or is wrong. A missed target is only marked.
"""

import argparse
import fnmatch
import importlib
import json
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from bench import BENCHMARKS, cupy_report
from bench.cupy_measure import SIDES, folder_bytes, measure, warm
from bench.cupy_table import ROUTINES, Routine, make_input

from cccl_mlir.cupy import ENTRIES

Cells = list[tuple[Routine, str]]


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--rows", default="*", help="patterns of routines, such as 'sort*,sum'")
    add("--dtypes", default="*", help="patterns of dtypes, such as 'int8,float*'")
    add("--log2-items", type=int, default=24, choices=range(16, 31), metavar="N")
    add("--budget", type=float, default=30, help="ms for each side of a cell")
    add("--jobs", type=int, default=min(len(os.sched_getaffinity(0)), 16))
    add("--cache", help="the folder for our kernels; by default a new one")
    add("--no-first-calls", action="store_true")
    add("--json", type=Path, default=Path("cupy_routines.json"), help="where the results go")
    add("--markdown", type=Path, metavar="JSON", help="only print an earlier run's tables")
    return parser.parse_args()


def matches(name: str, patterns: str) -> bool:
    return any(fnmatch.fnmatchcase(name, pattern) for pattern in patterns.split(","))


def run_first_call(entry: str, side: str) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as ours, tempfile.TemporaryDirectory() as cupys:
        empty = {"CCCL_MLIR_CACHE_DIR": ours, "CUPY_CACHE_DIR": cupys, "CUDA_CACHE_DISABLE": "1"}
        process = subprocess.run(
            [sys.executable, "-m", "bench.cupy_measure", entry, side],
            cwd=BENCHMARKS,
            env=os.environ | empty,
            stdout=subprocess.PIPE,
            text=True,
            check=False,
        )
    seconds, size = ("nan", "nan") if process.returncode else process.stdout.split()[-2:]
    return {"seconds": float(seconds), "bytes": float(size)}


def run_first_calls(jobs: int) -> dict[str, Any]:
    with ThreadPoolExecutor(jobs) as pool:
        runs = {x: {side: pool.submit(run_first_call, x, side) for side in SIDES} for x in ENTRIES}
    return {x: {side: run.result() for side, run in runs[x].items()} for x in ENTRIES}


def prepare(cupy: Any, cells: Cells, size: int, jobs: int) -> dict[tuple[str, str], Any]:
    """Compiles in other processes, and meanwhile makes the inputs."""
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn")) as pool:
        for routine, code in cells:
            pool.submit(warm, routine.name, code)
        return {
            (kind, code): cupy.array(make_input(kind, np.dtype(code), size))
            for kind, code in {(routine.input, code) for routine, code in cells}
        }


def run(options: argparse.Namespace, cells: Cells, results: dict[str, Any]) -> None:
    cupy, start = importlib.import_module("cupy"), time.perf_counter()

    def note(phase: str) -> None:
        print(f"{phase} after {time.perf_counter() - start:.0f} s", file=sys.stderr)

    results["cupy"] = cupy.__version__
    results["gpu"] = cupy.cuda.runtime.getDeviceProperties(cupy.cuda.Device().id)["name"].decode()
    for name in "thrust", "cub":
        results["bytes"][f"CuPy's {name}"] = os.path.getsize(getattr(cupy.cuda, name).__file__)
    if not options.no_first_calls:
        results["first_calls"] = run_first_calls(options.jobs)
        note("timed the first calls")
    inputs = prepare(cupy, cells, results["items"], options.jobs)
    results["bytes"]["our cache"] = folder_bytes(os.environ["CCCL_MLIR_CACHE_DIR"])
    note("compiled")
    for routine, code in cells:
        cell: dict[str, Any] = {"routine": routine.name, "dtype": np.dtype(code).name}
        try:
            cell |= measure(cupy, routine, inputs[routine.input, code], options.budget / 1e3)
        except Exception as error:
            cell["error"] = f"{type(error).__name__}: {error}"
        results["cells"].append(cell)
    note(f"timed {len(cells)} cells")


def main() -> int:
    options = parse_options()
    if options.markdown:
        print(*cupy_report.markdown(json.loads(options.markdown.read_text())), sep="\n")
        return 0
    cells = [
        (routine, code)
        for routine in ROUTINES
        for code in routine.dtypes
        if matches(routine.name, options.rows) and matches(np.dtype(code).name, options.dtypes)
    ]
    if not cells:
        sys.exit(f"error: nothing matches; the rows are {', '.join(x.name for x in ROUTINES)}")
    results: dict[str, Any] = {"items": 1 << options.log2_items, "cells": []}
    results |= {"first_calls": {}, "bytes": {}}
    with tempfile.TemporaryDirectory() as cache:
        os.environ["CCCL_MLIR_CACHE_DIR"] = os.path.abspath(options.cache or cache)
        try:
            run(options, cells, results)
        finally:
            # An interrupted run keeps what it has.
            options.json.write_text(json.dumps(results, indent=1))
            print(*cupy_report.summary(results), sep="\n")
    firsts = [side["seconds"] for x in results["first_calls"].values() for side in x.values()]
    return int(any("error" in cell for cell in results["cells"]) or np.isnan(firsts).any())


if __name__ == "__main__":
    sys.exit(main())
