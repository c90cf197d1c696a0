"""Checks and times jobs in one framework. A `Worker` keeps it in a process of its own."""

import platform
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from .. import BenchmarkError
from ..arrays import Array, Arrays, compare, poison
from ..harness import count_rounds
from ..session import open_gpu
from .frameworks import LOADERS
from .jobs import COPY, JOBS, OURS, Job

# Enough for a job to keep its shape, and for CuPy to choose the kernels of a full one.
_REHEARSAL_ITEMS = 2**20
_MIN_ROUNDS, _MAX_ROUNDS = 3, 25


@dataclass(frozen=True)
class Cell:
    """One job in one framework: its time, or why it has none."""

    ms: float | None = None
    # Of the inputs and the results.
    fewest_bytes: int = 0
    error: str | None = None


class Runner:
    def __init__(self, side: str, on_gpu: bool, seed: int, most_items: int) -> None:
        self._side, self._seed = side, seed
        self._xp, self._card, _ = open_gpu() if on_gpu else (np, "none", "")
        self._framework = LOADERS[side](self._xp)
        self._jobs = {job.name: job for job in (COPY, *JOBS)}
        self._most_items = most_items

    def describe(self) -> Mapping[str, object]:
        return {
            "card": self._card,
            "python": platform.python_version(),
            self._side: self._framework.version,
        }

    def prepare(self, name: str) -> None:
        """Compiles the job, and holds on to no memory."""
        job, framework = self._jobs[name], self._framework
        if framework.compile:
            inputs = self._make_arguments(job, job.items)
            shapes = [array.shape for array in inputs]
            del inputs
            self.clean_up()
            framework.compile(name, shapes)
        else:
            arguments = self._make_arguments(job, _REHEARSAL_ITEMS)
            framework.functions[name](*map(framework.adopt, arguments))
        self.clean_up()

    def rehearse_check(self, name: str) -> None:
        """Leaves the kernels of a check in CuPy's disk cache, where every process finds them."""
        job = self._jobs[name]
        with suppress(Exception):
            for part in _expect(job, self._make_arguments(job, _REHEARSAL_ITEMS)):
                found = part.astype(np.float32) if part.dtype.kind == "f" else part
                compare(found, part, job.tolerance)
        self.clean_up()

    def measure(self, name: str) -> Cell:
        job, framework = self._jobs[name], self._framework
        arrays = self._make_arguments(job, job.items)
        expected = _expect(job, arrays)
        self.clean_up()
        function, arguments = framework.functions[name], list(map(framework.adopt, arrays))

        def check() -> int:
            for output in arrays[len(job.inputs) :]:
                poison(output)
            self._synchronize()
            result = function(*arguments)
            framework.wait(result)
            self._synchronize()
            found = list(map(self._xp.asarray, _as_tuple(result)))
            for array, wanted in zip(found, expected, strict=True):
                if array.shape != wanted.shape:
                    raise BenchmarkError(f"the shape is {array.shape}, expected {wanted.shape}")
                compare(array, wanted, job.tolerance)
            return sum(array.nbytes for array in arrays[: len(job.inputs)] + found)

        fewest_bytes = check()
        milliseconds = self._time(function, arguments, job.calls)
        # A peer may have spoiled its input, as Numba's `reduce` does.
        if self._side == OURS:
            check()
        return Cell(milliseconds, fewest_bytes)

    def clean_up(self) -> None:
        """Frees the last job's arrays. Raises if a fault has spoiled the GPU."""
        self._synchronize()
        self._framework.release()
        if self._xp is not np:
            self._xp.get_default_memory_pool().free_all_blocks()

    def _make_arguments(self, job: Job, most_items: int) -> list[Array]:
        arrays, items = Arrays(self._xp, self._seed), min(job.items, most_items, self._most_items)
        return [make(arrays, items) for make in (*job.inputs, *job.outputs)]

    def _synchronize(self) -> None:
        if self._xp is not np:
            self._xp.cuda.runtime.deviceSynchronize()

    def _time(self, function: Callable[..., Any], arguments: Sequence[Any], calls: int) -> float:
        def sample() -> float:
            # The last result is freed by now, outside the time.
            self._synchronize()
            start = time.perf_counter()
            for _ in range(calls):
                result = function(*arguments)
            self._framework.wait(result)
            self._synchronize()
            return (time.perf_counter() - start) * 1e3

        rounds = min(max(count_rounds(sample()), _MIN_ROUNDS), _MAX_ROUNDS)
        warm_up = rounds // 4
        return float(np.median([sample() for _ in range(warm_up + rounds)][warm_up:])) / calls


def _as_tuple(result: Any) -> tuple[Any, ...]:
    return result if isinstance(result, tuple) else (result,)


def _expect(job: Job, arguments: Sequence[Array]) -> tuple[Array, ...]:
    return _as_tuple(job.reference(*arguments[: len(job.inputs)]))
