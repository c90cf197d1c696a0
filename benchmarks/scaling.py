#!/usr/bin/env python3
"""Measures how the time and the memory of a compilation grow with a chain of ops. Needs no GPU."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from bench.chains import KINDS, make_chain


def measure(tool: str, source: str, arch: str) -> tuple[float, float]:
    """Seconds, and the most resident megabytes."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "chain.mlir")
        path.write_text(source)
        start = time.perf_counter()
        command = [tool, str(path), f"--arch={arch}", "--emit=object", f"-o={folder}/chain.o"]
        _, status, usage = os.wait4(subprocess.Popen(command).pid, 0)
        if status != 0:
            sys.exit(f"error: {tool} failed")
        return time.perf_counter() - start, usage.ru_maxrss / 1024


def _find_tool() -> str:
    found = shutil.which("cccl-compile", path=os.environ.get("CCCL_MLIR_BIN_DIR"))
    return found or "build/bin/cccl-compile"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=KINDS)
    parser.add_argument("--archs", nargs="+", default=["host", "sm_90"])
    parser.add_argument("--lengths", nargs=2, type=int, default=[100, 1000])
    parser.add_argument("--tool", default=_find_tool())
    options = parser.parse_args()

    short, long = options.lengths
    layout = "{:<10}{:<7}" + "{:>10}" * 6
    units = [f"{short} s", f"{long} s", "growth", f"{short} MB", f"{long} MB", "growth"]
    print(layout.format("chain", "arch", *units))
    for kind in options.kinds:
        for arch in options.archs:
            few, many = (measure(options.tool, make_chain(kind, n), arch) for n in (short, long))
            cells = (f"{x:.2f}" for a, b in zip(few, many, strict=True) for x in (a, b, b / a))
            print(layout.format(kind, arch, *cells), flush=True)


if __name__ == "__main__":
    main()
