#!/usr/bin/env python3
"""Tries tile shapes for many kernels on this GPU, and writes the best into the tuning table."""

import argparse
import secrets
import sys
from functools import partial
from pathlib import Path

from bench import BENCHMARKS, BenchmarkError
from bench.library import find_library
from bench.session import Session
from bench.supervisor import run_rows
from bench.tuning import ENTRIES, TABLE, plan_sweep, rewrite_table

_ROW_TIMEOUT = 40


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--table", type=Path, default=TABLE, help="the file to update (default: the source's)")
    add("--json", type=Path, help="all the times (default: tuning.json in BUILD_DIR)")
    add("--build-dir", type=Path, default=BENCHMARKS / "build", help="nvcc's outputs")
    return parser.parse_args()


def tune(options: argparse.Namespace) -> None:
    if not options.table.parent.is_dir():
        raise BenchmarkError(f"there is no folder for {options.table}; give --table")
    plan = plan_sweep(ENTRIES)
    report = run_rows(
        partial(Session, find_library(), options.build_dir, secrets.randbits(32), plan, "native"),
        list(plan),
        options.json or options.build_dir / "tuning.json",
        _ROW_TIMEOUT,
    )
    shapes = [entry.choose(report.comparisons) for entry in ENTRIES]
    sm, card = int(str(report.setting["arch"]).removeprefix("sm_")), str(report.setting["card"])
    old = options.table.read_text() if options.table.exists() else ""
    options.table.write_text(rewrite_table(old, sm, card, shapes))
    print(f"wrote the entries for sm_{sm} to {options.table}")


if __name__ == "__main__":
    try:
        tune(parse_arguments())
    except (BenchmarkError, OSError) as error:
        sys.exit(f"error: {error}")
