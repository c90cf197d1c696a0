"""Turns the command line's patterns into rows and tunings."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from itertools import product

from . import BenchmarkError
from .row import Row
from .table import ROWS


def select_rows(patterns: str) -> list[Row]:
    """The rows that match one of several globs, separated by commas."""
    names = set()
    for pattern in patterns.split(","):
        if not (found := {row.name for row in ROWS if fnmatchcase(row.name, pattern)}):
            known = ", ".join(row.name for row in ROWS)
            raise BenchmarkError(f"no row matches '{pattern}'; the rows are {known}")
        names |= found
    return [row for row in ROWS if row.name in names]


def expand_tunings(base: str, sweep: Sequence[str]) -> list[str]:
    """`base`, then each combination in each grid of `sweep`, laid over `base`."""
    defaults = _parse(base)
    if any(len(values) > 1 for values in defaults.values()):
        raise BenchmarkError("--tuning takes one value for each key; use --sweep")
    tunings = []
    for grid in ["", *sweep]:
        choices = defaults | _parse(grid)
        for values in product(*choices.values()):
            pairs = sorted(zip(choices, values, strict=True))
            tunings.append(",".join(f"{key}={value}" for key, value in pairs))
    return list(dict.fromkeys(tunings))


def _parse(grid: str) -> dict[str, list[str]]:
    choices = {}
    for setting in grid.split(",") if grid else ():
        key, _, text = setting.partition("=")
        values = text.split("/")
        if not key or not all(values):
            raise BenchmarkError(f"expected key=value in a tuning, found '{setting}'")
        choices[key.replace("_", "-")] = values
    return choices
