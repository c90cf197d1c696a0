"""Checks and times cccl-mlir beside CUB. The command is `benchmarks/run.py`."""

from pathlib import Path

BENCHMARKS = Path(__file__).resolve().parent.parent
PROGRAMS = BENCHMARKS / "programs"
EXAMPLES = BENCHMARKS.parent / "examples"


class BenchmarkError(RuntimeError):
    """Something failed to build, to run, or to give the right result."""
