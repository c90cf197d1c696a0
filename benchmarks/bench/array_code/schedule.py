"""Has every framework compile at once, and then times them one at a time."""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from .. import BenchmarkError
from ..worker import Worker
from .jobs import COMPILE, CUPY, JAX, SIDES, Job
from .runner import Cell

# These compile slowly, so several processes share their jobs.
_PROCESSES = {COMPILE: 3, JAX: 2}
_CELL_SECONDS = 15


class _Process:
    """Some of one side's jobs."""

    def __init__(self, side: str, names: Sequence[str], create: Callable[[], object]) -> None:
        self.side = side
        self.setting: dict[str, object] = {}
        self.worker = Worker(create)
        self._names = names
        self._create = create
        self._failures: dict[str, str] = {}

    def prepare(self, seconds: float, method: str = "prepare") -> None:
        deadline = time.monotonic() + seconds
        for name in self._names:
            if (left := deadline - time.monotonic()) <= 0:
                self._failures[name] = f"not compiled after {seconds:g} s"
            elif not self.worker.has_ended:
                try:
                    self.worker.call(method, name, timeout=left)
                except BenchmarkError as error:
                    self._failures[name] = f"while compiling: {error}"

    def measure(self) -> Iterator[tuple[str, Cell]]:
        for name in self._names:
            if failure := self._failures.get(name):
                yield name, Cell(error=failure)
                continue
            try:
                self._recover()
                self.setting = self.worker.call("describe", timeout=_CELL_SECONDS)
                cell = self.worker.call("measure", name, timeout=_CELL_SECONDS)
            except BenchmarkError as error:
                cell = Cell(error=str(error))
            yield name, cell
        # The next process needs the memory.
        self.worker.kill()

    def _recover(self) -> None:
        try:
            self.worker.call("clean_up", timeout=_CELL_SECONDS)
        except BenchmarkError:
            self.worker.kill()
            self.worker = Worker(self._create)


def run_cells(
    make_runner: Callable[[str], object],
    jobs: Sequence[Job],
    seconds: float,
    record: Callable[[str, str, Cell, dict[str, object]], None],
) -> None:
    """Compiling may take `seconds`. `record` gets each job, side, cell and `describe`."""
    start = time.monotonic()
    timed = []
    for side in SIDES:
        names = [job.name for job in jobs if side in job.sides]
        count = min(_PROCESSES.get(side, 1), len(names))
        create = partial(make_runner, side)
        timed += [_Process(side, names[i::count], create) for i in range(count)]
    checkers = [
        _Process(CUPY, [job.name for job in jobs[i::2]], partial(make_runner, CUPY)) for i in (0, 1)
    ]
    try:
        with ThreadPoolExecutor(len(timed) + len(checkers)) as pool:
            futures = [pool.submit(process.prepare, seconds) for process in timed]
            futures += [pool.submit(each.prepare, seconds, "rehearse_check") for each in checkers]
            for future in futures:
                future.result()
        for process in checkers:
            process.worker.kill()
        sys.stderr.write(f"compiling took {time.monotonic() - start:.0f} s\n")
        for process in timed:
            for name, cell in process.measure():
                record(name, process.side, cell, process.setting)
    finally:
        for process in timed + checkers:
            process.worker.kill()
