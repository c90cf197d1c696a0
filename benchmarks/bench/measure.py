"""Compiles, checks and times rows."""

import os
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from pathlib import Path
from types import ModuleType

import numpy as np

from . import BenchmarkError
from .arrays import Arrays, empty, random_bits
from .harness import Contender, Harness, Timing
from .library import Library
from .row import Cub, Ir, Problem, Row
from .scratch import scratch_limit

_COPY_BYTES = 2**30
_REHEARSAL_ITEMS = 2**20
_REHEARSAL_THREADS = 8


@dataclass(frozen=True)
class Comparison:
    """One tuning of ours beside one peer, or none. A side that failed has no timing."""

    row: str
    items: int
    tuning: str
    peer_name: str | None
    target: float | None
    floor_ms: float
    floor_target: float | None
    ours: Timing | None
    peer: Timing | None
    errors: Sequence[str]
    # In bytes. Only a peer in CUB sets a limit.
    our_scratch: int | None = None
    peer_scratch: int | None = None
    scratch_limit: int | None = None

    @property
    def ratio(self) -> float | None:
        if self.ours and self.peer:
            return self.peer.median_ms / self.ours.median_ms
        return None

    @property
    def floor_multiple(self) -> float | None:
        return self.ours.median_ms / self.floor_ms if self.ours else None

    @property
    def misses_target(self) -> bool:
        if self.ratio and self.target and self.ratio < self.target:
            return True
        multiple, limit = self.floor_multiple, self.floor_target
        return bool(multiple and limit and multiple > limit)

    @property
    def exceeds_scratch(self) -> bool:
        return self.scratch_limit is not None and (self.our_scratch or 0) > self.scratch_limit


@dataclass
class _Side:
    name: str
    code: Cub | Ir
    tuning: str
    timing: Timing | None = None
    scratch: int | None = None
    error: str | None = None

    @contextmanager
    def blame(self) -> Iterator[None]:
        """Keeps a failure to this side, so that the others are still timed."""
        try:
            yield
        except RuntimeError as error:
            self.timing, self.error = None, f"{self.name}: {error}"


def measure_copy(harness: Harness, arrays: Arrays) -> float:
    """The bytes that a device copy reads and writes in a millisecond."""
    arguments = [make(arrays, _COPY_BYTES) for make in (random_bits(np.uint8), empty(np.uint8))]
    [timing] = harness.time([harness.find_peer("copyBytes")], arguments)
    return 2 * _COPY_BYTES / timing.median_ms


def _list_sides(row: Row, tunings: Sequence[str]) -> tuple[list[_Side], list[_Side]]:
    """Ours with each tuning, and the peers. A peer in IR gets the first tuning."""
    ours = [_Side("ours", row.ours, tuning) for tuning in tunings]
    return ours, [_Side(code.name, code, tunings[0]) for code in row.peers]


@dataclass(frozen=True)
class Bench:
    library: Library
    harness: Harness
    ltoir: Mapping[str, Path]
    module: ModuleType
    seed: int
    copy_bytes_per_ms: float
    backend: str = "native"
    _compiled: dict[tuple[Ir, str], Future[Contender]] = field(default_factory=dict)

    def prepare(self, rows: Sequence[Row], tunings: Mapping[str, Sequence[str]]) -> None:
        """Compiles our programs and CuPy's kernels at once. Failures wait for `measure`."""

        def rehearse(row: Row) -> None:
            with suppress(Exception):
                arrays = Arrays(self.module, self.seed)
                Problem(row, arrays, min(row.items, _REHEARSAL_ITEMS)).rehearse()

        with self._compiling(rows, tunings), ThreadPoolExecutor(_REHEARSAL_THREADS) as pool:
            # The first runs alone, while CuPy imports and sets up its compiler.
            for batch in rows[:1], rows[1:]:
                list(pool.map(rehearse, batch))

    def measure(self, row: Row, tunings: Sequence[str]) -> list[Comparison]:
        """Compares each tuning with each peer."""
        with self._compiling([row], {row.name: tunings}):
            problem = Problem(row, Arrays(self.module, self.seed), row.items)
        ours, peers = _list_sides(row, tunings)
        self._race([*ours, *peers], problem)

        def compare(side: _Side, peer: _Side | None) -> Comparison:
            limit = None
            if peer and isinstance(peer.code, Cub) and peer.scratch is not None:
                limit = scratch_limit(peer.scratch, problem.input_bytes)
            return Comparison(
                row=row.name,
                items=row.items,
                tuning=side.tuning,
                peer_name=peer.name if peer else None,
                target=row.peers[peer.code] if peer else None,
                floor_ms=problem.fewest_bytes / self.copy_bytes_per_ms,
                floor_target=row.floor_target,
                ours=side.timing,
                peer=peer.timing if peer else None,
                errors=[each.error for each in (side, peer) if each and each.error],
                our_scratch=side.scratch,
                peer_scratch=peer.scratch if peer else None,
                scratch_limit=limit,
            )

        if not peers:
            return [compare(side, None) for side in ours]
        return [compare(side, peer) for side in ours for peer in peers]

    @contextmanager
    def _compiling(
        self, rows: Sequence[Row], tunings: Mapping[str, Sequence[str]]
    ) -> Iterator[None]:
        """Compiles in other threads during the block, and so never while timing."""
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            for row in rows:
                for side in chain(*_list_sides(row, tunings[row.name])):
                    code, tuning = side.code, side.tuning
                    if isinstance(code, Ir) and (code, tuning) not in self._compiled:
                        self._compiled[code, tuning] = pool.submit(self._compile, code, tuning)
            yield

    def _compile(self, code: Ir, tuning: str) -> Contender:
        settings = {"device": "cuda", "backend": self.backend, **code.settings} | (
            {"tuning": tuning} if tuning else {}
        )
        link = [self.ltoir[name] for name in code.link]
        function = self.library.compile(code, settings, link)
        return Contender(function=function)

    def _race(self, sides: Sequence[_Side], problem: Problem) -> None:
        def check(side: _Side, contender: Contender) -> None:
            checker = problem.check_cub if isinstance(side.code, Cub) else problem.check
            checker(partial(self.harness.call, contender))

        arguments = problem.arguments + problem.peer_results
        correct, contenders = [], []
        for side in sides:
            with side.blame():
                contender = self._load(side)
                check(side, contender)
                correct.append(side)
                contenders.append(contender)
        try:
            timings = self.harness.time(contenders, arguments)
        except BenchmarkError as error:
            # A fault spoils the GPU for every side. The one that caused it keeps its error.
            for side in correct:
                side.error = f"{side.name}: not timed: {error}"
            return
        for side, contender, timing in zip(correct, contenders, timings, strict=True):
            # State that one call leaves behind could spoil only the later ones.
            with side.blame():
                check(side, contender)
                side.timing = timing
        for side, contender in zip(correct, contenders, strict=True):
            try:
                if isinstance(side.code, Cub):
                    side.scratch = self.harness.get_scratch_size(contender, arguments)
                else:
                    side.scratch = self.library.measure_scratch(
                        contender.function, problem.arguments
                    )
            except BenchmarkError as error:
                side.error = side.error or f"{side.name}: scratch not measured: {error}"

    def _load(self, side: _Side) -> Contender:
        if isinstance(side.code, Cub):
            return self.harness.find_peer(side.code.symbol)
        return self._compiled[side.code, side.tuning].result()
