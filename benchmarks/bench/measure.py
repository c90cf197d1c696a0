"""Checks and times one row."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from . import PROGRAMS, BenchmarkError
from .arrays import Arrays, empty, random_bits
from .harness import Contender, Harness, Timing
from .library import Library
from .row import Cub, Ir, Problem, Row

_COPY_BYTES = 2**30


@dataclass(frozen=True)
class Comparison:
    """One tuning of ours beside one peer. A side that failed has no timing."""

    row: str
    items: int
    tuning: str
    peer_name: str
    target: float | None
    floor_ms: float
    ours: Timing | None
    peer: Timing | None
    errors: Sequence[str]

    @property
    def ratio(self) -> float | None:
        if self.ours and self.peer:
            return self.peer.median_ms / self.ours.median_ms
        return None


@dataclass
class _Side:
    name: str
    code: Cub | Ir
    tuning: str
    timing: Timing | None = None
    error: str | None = None

    @contextmanager
    def blame(self) -> Iterator[None]:
        """Keeps a failure to this side, so that the others are still timed."""
        try:
            yield
        except BenchmarkError as error:
            self.timing, self.error = None, f"{self.name}: {error}"


def measure_copy(harness: Harness, arrays: Arrays) -> float:
    """The bytes that a device copy reads and writes in a millisecond."""
    arguments = [make(arrays, _COPY_BYTES) for make in (random_bits(np.uint8), empty(np.uint8))]
    [timing] = harness.time([harness.find_peer("copyBytes")], arguments)
    return 2 * _COPY_BYTES / timing.median_ms


@dataclass(frozen=True)
class Bench:
    library: Library
    harness: Harness
    ltoir: Mapping[str, Path]
    arrays: Arrays
    copy_bytes_per_ms: float

    def measure(self, row: Row, tunings: Sequence[str]) -> list[Comparison]:
        """Compares each tuning with each peer. A peer in IR gets the first."""
        ours = [_Side("ours", row.ours, tuning) for tuning in tunings]
        peers = [
            _Side("CUB" if isinstance(code, Cub) else "IR", code, tunings[0]) for code in row.peers
        ]
        problem = Problem(row, self.arrays, row.items)
        self._race([*ours, *peers], problem)
        self.library.destroy_programs()
        return [
            Comparison(
                row=row.name,
                items=row.items,
                tuning=side.tuning,
                peer_name=peer.name,
                target=row.peers[peer.code],
                floor_ms=problem.fewest_bytes / self.copy_bytes_per_ms,
                ours=side.timing,
                peer=peer.timing,
                errors=[error for error in (side.error, peer.error) if error],
            )
            for side in ours
            for peer in peers
        ]

    def _race(self, sides: Sequence[_Side], problem: Problem) -> None:
        correct, contenders = [], []
        for side in sides:
            with side.blame():
                contender = self._load(side.code, side.tuning)
                problem.check(partial(self.harness.call, contender))
                correct.append(side)
                contenders.append(contender)
        timings = self.harness.time(contenders, problem.arguments)
        for side, contender, timing in zip(correct, contenders, timings, strict=True):
            # State that one call leaves behind could spoil only the later ones.
            with side.blame():
                problem.check(partial(self.harness.call, contender))
                side.timing = timing

    def _load(self, code: Cub | Ir, tuning: str) -> Contender:
        if isinstance(code, Cub):
            return self.harness.find_peer(code.symbol)
        settings = {"device": "cuda"} | ({"tuning": tuning} if tuning else {})
        link = [self.ltoir[name] for name in code.link]
        function = self.library.compile(PROGRAMS / code.file, code.function, settings, link)
        return Contender(function=function)
