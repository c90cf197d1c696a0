#!/usr/bin/env python3
"""Checks each row's results, then times it beside CUB built by nvcc.

The status is 1 if anything fails or is wrong. A missed target is only marked.
"""

import argparse
import importlib
import os
import platform
import secrets
import sys
from pathlib import Path
from types import ModuleType

from bench import BENCHMARKS, BenchmarkError, nvcc
from bench.arrays import Arrays
from bench.harness import Harness
from bench.library import Library, find_library
from bench.measure import Bench, measure_copy
from bench.options import expand_tunings, select_rows
from bench.report import Report


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--rows", default="*", help="names or globs, such as 'reduce-f32,scan-*'")
    add("--json", type=Path, help="the results (default: results.json in BUILD_DIR)")
    add("--tuning", default="", help="such as block-threads=256,items-per-thread=16")
    add(
        "--sweep",
        action="extend",
        nargs="+",
        default=[],
        metavar="TUNING",
        help="more tunings to time; a value such as 8/16/32 tries each",
    )
    add("--seed", type=int, default=secrets.randbits(32), help="for the random data")
    add("--library", type=Path, help="libcccl-mlir.so (default: cccl_mlir's)")
    add("--build-dir", type=Path, default=BENCHMARKS / "build", help="nvcc's outputs")
    add(
        "--build-only",
        nargs="?",
        const="sm_90",
        metavar="ARCH",
        help="only run nvcc, which needs no GPU (default: sm_90)",
    )
    return parser.parse_args()


def open_gpu() -> tuple[ModuleType, str, str]:
    """CuPy, and the name and architecture of its first GPU."""
    try:
        cupy = importlib.import_module("cupy")
        gpu = cupy.cuda.runtime.getDeviceProperties(0)
    except (ImportError, RuntimeError) as error:
        raise BenchmarkError(f"the benchmarks need CuPy and a GPU: {error}") from error
    return cupy, gpu["name"].decode(), f"sm_{gpu['major']}{gpu['minor']}"


def run(options: argparse.Namespace) -> int:
    rows = select_rows(options.rows)
    tunings = expand_tunings(options.tuning, options.sweep)
    if options.build_only:
        print(nvcc.build(options.build_only, options.build_dir).harness)
        return 0

    library = Library(options.library or find_library())
    cupy, card, arch = open_gpu()
    build = nvcc.build(arch, options.build_dir)
    harness = Harness(build.harness)
    arrays = Arrays(cupy, options.seed)
    bench = Bench(library, harness, build.ltoir, arrays, measure_copy(harness, arrays))
    driver = cupy.cuda.runtime.driverGetVersion()
    setting = {
        "card": card,
        "arch": arch,
        "copy_tb_per_s": round(bench.copy_bytes_per_ms / 1e9, 3),
        "cccl_mlir": library.version,
        "backend": os.environ.get("CCCL_MLIR_BACKEND", "auto"),
        "cub": harness.cub_version,
        "nvcc": build.nvcc_release,
        "driver_cuda": f"{driver // 1000}.{driver % 1000 // 10}",
        "cupy": cupy.__version__,
        "python": platform.python_version(),
        "seed": options.seed,
    }
    report = Report(setting, options.json or options.build_dir / "results.json")
    for row in rows:
        try:
            report.add(bench.measure(row, tunings))
        except (RuntimeError, MemoryError) as error:
            report.add_error(row.name, str(error))
    return 1 if report.errors else 0


if __name__ == "__main__":
    try:
        sys.exit(run(parse_arguments()))
    except (BenchmarkError, OSError) as error:
        sys.exit(f"error: {error}")
