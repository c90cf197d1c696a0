"""Runs the rows in turn, so that a fault, crash or hang costs only its own row."""

import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from . import BenchmarkError
from .report import Report
from .worker import Worker

# Preparing a row takes at most this share of the time that measuring it may.
_PREPARATION_SHARE = 0.1


def run_rows(
    open_session: Callable[[], object], names: Sequence[str], path: Path, timeout: float
) -> Report:
    """`open_session` makes a `Session`. A row may take `timeout` seconds."""
    worker = Worker(open_session)
    try:
        report = Report(worker.call("describe"), path)
        _prepare(worker, names, timeout * (1 + _PREPARATION_SHARE * len(names)))
        for name in names:
            try:
                worker.call("clean_up", timeout=timeout)
            except BenchmarkError:
                worker.close()
                worker = Worker(open_session)
            try:
                report.add(worker.call("measure", name, timeout=timeout))
            except BenchmarkError as error:
                report.add_error(name, str(error))
        return report
    finally:
        worker.close()


def _prepare(worker: Worker, names: Sequence[str], timeout: float) -> None:
    """Only saves time: the row that is to blame for a failure meets it again."""
    start = time.monotonic()
    try:
        worker.call("prepare", names, timeout=timeout)
        outcome = f"took {time.monotonic() - start:.0f} s"
    except BenchmarkError as error:
        outcome = f"failed: {error}"
    sys.stderr.write(f"compiling ahead {outcome}\n")
