#!/usr/bin/env python3
"""Runs the same Python programs on cccl_mlir.compute and on NVIDIA's cuda.compute.

The status is 1 if anything fails or is wrong. A missed target is only marked.
"""

import argparse
import importlib.metadata
import json
import os
import subprocess
import sys
import tempfile

from bench import BENCHMARKS
from bench.python_jobs import JOBS

# What the worker measures, with its heading and the factor from seconds.
COLUMNS = {
    "run": ("2^28 items, ms", 1e3),
    "first": ("first call, ms", 1e3),
    "call": ("each call, us", 1e6),
    "made": ("each made call, us", 1e6),
}


def measure(library: str, job: str) -> dict[str, float] | None:
    with tempfile.TemporaryDirectory() as cache:
        # Neither side may find anything in its own cache, or in the driver's.
        empty = dict.fromkeys(("CCCL_MLIR_CACHE_DIR", "XDG_CACHE_HOME"), cache)
        process = subprocess.run(
            [sys.executable, "-m", "bench.python_worker", library, job],
            cwd=BENCHMARKS,
            env=os.environ | empty | {"CUDA_CACHE_DISABLE": "1"},
            stdout=subprocess.PIPE,
            text=True,
            check=False,
        )
    if process.returncode != 0:
        print(f"error: {job} failed with {library}", file=sys.stderr)
        return None
    seconds: dict[str, float] = json.loads(process.stdout.splitlines()[-1])
    return seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", nargs="+", choices=JOBS, default=list(JOBS))
    jobs = parser.parse_args().jobs
    try:
        print(f"the peer is cuda-cccl {importlib.metadata.version('cuda-cccl')}")
    except importlib.metadata.PackageNotFoundError:
        sys.exit("error: the peer is missing; run `pip install 'cuda-cccl[cu13]'`")

    print(f"{'':<16}" + "".join(f"{heading:>26}" for heading, _ in COLUMNS.values()))
    print(f"{'job':<16}" + f"{'ours':>10}{'peer':>9}{'ratio':>7}" * len(COLUMNS))
    status, footer = 0, ""
    for job in jobs:
        ours, peer = (measure(library, job) for library in ("cccl_mlir.compute", "cuda.compute"))
        if ours is None or peer is None:
            status = 1
            continue
        cells = (
            f"{ours[key] * factor:>10.5g}{peer[key] * factor:>9.5g}{peer[key] / ours[key]:>7.2f}"
            for key, (_, factor) in COLUMNS.items()
        )
        print(f"{job:<16}" + "".join(cells), flush=True)
        if (target := ours.get("cupy.sum")) is not None:
            ratio = target / ours["call"]
            footer = f"cupy.sum takes {target * 1e6:.1f} us, which is {ratio:.2f} of our sum"
            footer += "; the target is 1" + ", so this is below" * (ratio < 1)
    print(footer)
    return status


if __name__ == "__main__":
    sys.exit(main())
