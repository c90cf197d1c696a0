#!/usr/bin/env python3
"""Checks each row's results, then times it beside CUB built by nvcc.

The status is 1 if anything fails or is wrong. A missed target is only marked.
"""

import argparse
import secrets
import sys
import time
from functools import partial
from pathlib import Path

from bench import BENCHMARKS, BenchmarkError, nvcc
from bench.library import find_library
from bench.options import expand_tunings, select_rows
from bench.session import Session
from bench.supervisor import run_rows


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--rows", default="*", help="names or globs, such as 'reduce-f32,scan-*'")
    add("--json", type=Path, help="the results (default: results.json in BUILD_DIR)")
    add("--backend", choices=("native", "cub"), default="native", help="the one to time")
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
    add(
        "--timeout",
        type=float,
        metavar="SECONDS",
        help="when to give up on a row (default: 15, and 2 for each tuning)",
    )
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


def run(options: argparse.Namespace) -> int:
    rows = select_rows(options.rows)
    tunings = expand_tunings(options.tuning, options.sweep)
    if options.build_only:
        print(nvcc.build(options.build_only, options.build_dir).harness)
        return 0

    start = time.monotonic()
    library = options.library or find_library()
    plan = {row.name: tunings for row in rows}
    report = run_rows(
        partial(Session, library, options.build_dir, options.seed, plan, options.backend),
        list(plan),
        options.json or options.build_dir / "results.json",
        options.timeout or 15 + 2 * len(tunings),
    )
    print(f"took {time.monotonic() - start:.0f} s")
    return 1 if report.errors else 0


if __name__ == "__main__":
    try:
        sys.exit(run(parse_arguments()))
    except (BenchmarkError, OSError) as error:
        sys.exit(f"error: {error}")
