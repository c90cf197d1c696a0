"""The table and the JSON file."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

from .measure import Comparison

_LAYOUT = "{:<29}{:>9}  {:<7}{:>9}{:>8}{:>7}{:>9}{:>8}{:>7}{:>7}{:>9}{:>9}  {}"
_HEADING = [
    *("row", "ours ms", "peer", "peer ms", "ratio", "target"),
    *("floor ms", "x floor", "limit", "spread", "scratch", "peer's"),
]
_DERIVED = ("ratio", "floor_multiple", "misses_target", "exceeds_scratch")


class Report:
    """Prints and saves each row as it ends, so that a later hang loses nothing."""

    def __init__(self, setting: Mapping[str, object], path: Path) -> None:
        self.setting = setting
        self._path = path
        self.comparisons: list[Comparison] = []
        self.errors: list[str] = []
        self._save()
        print(", ".join(f"{key}: {value}" for key, value in setting.items()))
        print(_LAYOUT.format(*_HEADING, "").rstrip(), flush=True)

    def add(self, comparisons: Sequence[Comparison]) -> None:
        self.comparisons += comparisons
        for comparison in comparisons:
            print(_format(comparison), flush=True)
        for comparison in comparisons:
            for error in comparison.errors:
                self.add_error(f"{comparison.row} {comparison.tuning}".strip(), error)
        self._save()

    def add_error(self, subject: str, error: str) -> None:
        message = f"{subject}: {error}"
        if message not in self.errors:
            self.errors.append(message)
            print(f"FAILED {message}", flush=True)
            self._save()

    def _save(self) -> None:
        rows = [
            asdict(line) | {name: getattr(line, name) for name in _DERIVED}
            for line in self.comparisons
        ]
        document = {**self.setting, "rows": rows, "errors": self.errors}
        self._path.write_text(json.dumps(document, indent=2) + "\n")


def format_bytes(size: int) -> str:
    for unit, scale in ("GB", 1e9), ("MB", 1e6), ("kB", 1e3):
        if size >= 0.9995 * scale:
            return f"{size / scale:.3g}{unit}"
    return f"{size}B"


def _format(line: Comparison) -> str:
    def number(value: float | None, style: str) -> str:
        return "-" if value is None else format(value, style)

    marks = ["below" * line.misses_target, "scratch" * line.exceeds_scratch, line.tuning]
    sizes = line.our_scratch, line.peer_scratch
    spreads = [timing.spread for timing in (line.ours, line.peer) if timing]
    return _LAYOUT.format(
        line.row,
        number(line.ours.median_ms if line.ours else None, ".4f"),
        line.peer_name or "-",
        number(line.peer.median_ms if line.peer else None, ".4f"),
        number(line.ratio, ".3f"),
        number(line.target, ".2f"),
        number(line.floor_ms, ".4f"),
        number(line.floor_multiple, ".2f"),
        number(line.floor_target, ".2f"),
        number(max(spreads, default=None), ".1%"),
        *("-" if size is None else format_bytes(size) for size in sizes),
        " ".join(filter(None, marks)),
    ).rstrip()
