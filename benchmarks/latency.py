#!/usr/bin/env python3
"""Times the first call in a new process, with an empty cache and then with the one that it filled.

The status is 1 if anything fails or is wrong. A missed target is only marked.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile

from bench import BENCHMARKS
from bench.first_call import JOBS, WARM_TARGET


def time_process(job: str, device: str, backend: str, cache: str, is_warm: bool) -> float:
    command = [sys.executable, "-m", "bench.first_call", job, device, backend]
    # The driver has a cache of its own.
    environment = os.environ | {"CCCL_MLIR_CACHE_DIR": cache, "CUDA_CACHE_DISABLE": "1"}
    process = subprocess.run(
        command, cwd=BENCHMARKS, env=environment, stdout=subprocess.PIPE, text=True, check=False
    )
    if process.returncode != 0:
        sys.exit(f"error: the first call of {job} failed")
    seconds, reused = process.stdout.split()
    if reused != str(is_warm):
        sys.exit(f"error: {job} was {'not ' * is_warm}found in the cache")
    return float(seconds)


def measure(job: str, device: str, backend: str, rounds: int) -> list[float]:
    """The median seconds with an empty cache, and with a warm one."""
    times = []
    for _ in range(rounds):
        with tempfile.TemporaryDirectory() as cache:
            times.append([time_process(job, device, backend, cache, w) for w in (False, True)])
    return [statistics.median(column) for column in zip(*times, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", nargs="+", choices=JOBS, default=list(JOBS))
    parser.add_argument("--device", choices=("cuda", "host", "sim"), default="cuda")
    parser.add_argument("--rounds", type=int, default=3, help="the peer gets one")
    options = parser.parse_args()

    layout = "{:<8}{:<7}{:>9}{:>11}{:>17}{:>8}  {}"
    print(layout.format("job", "cache", "ours ms", "target ms", "NVRTC on CUB ms", "ratio", ""))
    for job in options.jobs:
        ours = measure(job, options.device, "native", options.rounds)
        peer = measure(job, "cuda", "cub", 1) if options.device == "cuda" else None
        for i, (cache, target) in enumerate([("empty", JOBS[job].target), ("warm", WARM_TARGET)]):
            versus = (f"{peer[i] * 1e3:.1f}", f"{peer[i] / ours[i]:.1f}") if peer else ("-", "-")
            mark = "above" if ours[i] > target else ""
            cells = (job, cache, f"{ours[i] * 1e3:.1f}", f"{target * 1e3:.0f}", *versus, mark)
            print(layout.format(*cells).rstrip(), flush=True)


if __name__ == "__main__":
    main()
