#!/usr/bin/env python3
"""Checks and times array code in cccl_mlir.jit, CuPy, PyTorch, torch.compile, JAX and Numba.

The status is 1 if anything fails or is wrong. A missed target is only marked.
"""

import argparse
import json
import secrets
import sys
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

from bench import BENCHMARKS
from bench.array_code.jobs import COPY, JOBS, SIDES
from bench.array_code.results import Results
from bench.array_code.runner import Cell, Runner
from bench.array_code.schedule import run_cells
from bench.markdown import to_markdown


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add, names = parser.add_argument, [job.name for job in JOBS]
    add("--rows", nargs="+", choices=names, default=names, metavar="ROW", help=", ".join(names))
    add("--sides", nargs="+", choices=SIDES, default=SIDES, metavar="SIDE", help=", ".join(SIDES))
    add("--json", type=Path, default=BENCHMARKS / "build" / "array-code.json", help="the results")
    add("--seed", type=int, default=secrets.randbits(32), help="for the random data")
    add("--timeout", type=float, default=60, metavar="SECONDS", help="for all the compiling")
    add("--device", choices=("cuda", "host"), default="cuda", help="host has NumPy for CuPy")
    add("--items", type=int, default=COPY.items, help="the most that a row has")
    return parser.parse_args()


def main(options: argparse.Namespace) -> int:
    start = time.monotonic()
    jobs = [
        replace(
            job,
            sides=[side for side in job.sides if side in options.sides],
            items=min(job.items, options.items),
        )
        for job in JOBS
        if job.name in options.rows
    ]
    results = Results(jobs, {"seed": options.seed})
    options.json.parent.mkdir(parents=True, exist_ok=True)

    def record(name: str, side: str, cell: Cell, setting: dict[str, object]) -> None:
        outcome = f"FAILED {cell.error}" if cell.error else f"{cell.ms:.4f} ms"
        sys.stderr.write(f"{time.monotonic() - start:3.0f} s  {name}, {side}: {outcome[:300]}\n")
        results.cells[name, side] = cell
        results.setting |= setting
        options.json.write_text(json.dumps(results.to_document(), indent=2) + "\n")

    on_gpu = options.device == "cuda"
    make_runner = partial(Runner, on_gpu=on_gpu, seed=options.seed, most_items=options.items)
    run_cells(make_runner, [COPY, *jobs], options.timeout, record)
    document = results.to_document()
    print(to_markdown(document))
    return 1 if document["errors"] else 0


if __name__ == "__main__":
    try:
        sys.exit(main(parse_arguments()))
    except OSError as error:
        sys.exit(f"error: {error}")
