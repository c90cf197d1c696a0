"""What to try for each measured entry of the tuning table, and how the best is written."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from . import BENCHMARKS, BenchmarkError
from .measure import Comparison

TABLE = BENCHMARKS.parent / "lib" / "Conversion" / "CCCLToGPU" / "MeasuredTunings.inc"

_HEADING = """\
// Written by benchmarks/tune.py. A line is an `Entry` of Tuning.cpp.
"""


@dataclass(frozen=True)
class Shape:
    threads: int
    items: int
    resident: int
    prefetch_mib: int = 4

    @property
    def tuning(self) -> str:
        return (
            f"block-threads={self.threads},items-per-thread={self.items},"
            f"prefetch-bytes={self.prefetch_mib << 20},resident-blocks={self.resident}"
        )


@dataclass(frozen=True)
class Entry:
    """A key of the table, the rows that stand for it, and the shapes to try on them."""

    family: str
    most_held_bytes: int
    most_loaded_bytes: int
    # What an item of these rows occupies. Wider items get fewer to a thread.
    item_bytes: int
    rows: Sequence[str]
    shapes: Sequence[Shape]

    def format(self, sm: int, shape: Shape) -> str:
        key = f"Family::{self.family}, {sm}, {self.most_held_bytes}, {self.most_loaded_bytes}"
        tile = f"{shape.threads}, {shape.items * self.item_bytes}, {shape.items}"
        return f"{{{key}, {tile}, {shape.resident}, {shape.prefetch_mib} * kMiB}},"

    def choose(self, comparisons: Sequence[Comparison]) -> Shape:
        """Of the shapes that miss the fewest targets, the fastest in total."""
        scores = {}
        for shape in self.shapes:
            lines = [
                line
                for line in comparisons
                if line.row in self.rows and line.tuning == shape.tuning
            ]
            times = {line.row: line.ours.median_ms for line in lines if line.ours}
            if len(times) == len(self.rows):
                misses = sum(line.misses_target for line in lines)
                scores[shape] = misses, sum(times.values())
        if not scores:
            raise BenchmarkError(f"no shape was right on all of {', '.join(self.rows)}")
        return min(scores, key=scores.__getitem__)


def _entry(family: str, held: int, loaded: int, item: int, rows: str, shapes: str) -> Entry:
    """A shape is written as threads x items x resident blocks, and perhaps x MiB ahead."""
    parsed = [Shape(*map(int, text.split("x"))) for text in shapes.split()]
    return Entry(family, held, loaded, item, rows.split(), parsed)


# The first entry that fits an algorithm is used. Shapes that spill more than a few words are
# left out, and so are those that leave no registers for a costlier operator.
ENTRIES = [
    _entry("Scan", 4, 4, 4, "scan-f32 vary-scan-1m", "512x40x2 512x32x2 512x40x2x2 256x40x4"),
    _entry(
        "Scan",
        4,
        16,
        8,
        "pipeline-root-of-cumsum",
        "512x20x2 512x20x2x8 256x20x4 256x28x3 256x40x2",
    ),
    _entry("Scan", 8, 16, 8, "scan-u64 pipeline-recurrence", "256x40x2 256x40x2x2 512x20x2"),
    _entry(
        *("Staged", 4, 4, 4, "select vary-select-1m vary-select-64k"),
        "512x40x2 512x32x2 512x48x2 256x40x4 512x24x3",
    ),
    _entry(
        "Staged",
        4,
        16,
        8,
        "pipeline-map-filter",
        "512x24x2 512x24x2x8 256x32x3 256x32x3x8 384x32x2",
    ),
    _entry(
        *("Staged", 8, 8, 8, "reduce-by-key unique-by-key vary-reduce-by-key-1m"),
        "256x48x2 512x24x2 512x24x2x2 384x32x2 512x20x2 256x32x3 512x16x3 384x20x3",
    ),
    _entry(
        *("Staged", 16, 16, 12, "vary-reduce-by-key-8b vary-unique-by-key-8b"),
        "512x16x2 256x32x2 384x20x2 256x20x3",
    ),
    _entry("Radix", 4, 4, 4, "sort-u32 vary-sort-1m", "512x32x2 384x40x2 512x28x2 384x24x3"),
    _entry(
        *("Radix", 4, 16, 8, "sort-pairs pipeline-argsort vary-pairs-1m vary-pairs-64k"),
        "512x20x2 512x18x2 1024x22x1 1024x18x1 1024x20x1 1024x16x1",
    ),
    _entry("Radix", 8, 8, 8, "vary-sort-8b sort-f64", "512x20x2 512x18x2 384x24x2 1024x18x1"),
    _entry("Radix", 8, 16, 16, "vary-pairs-8b", "512x12x2 512x10x2 384x16x2 1024x12x1"),
    _entry("Radix", 16, 32, 16, "vary-sort-16b", "384x12x2 512x8x2 256x16x2 768x12x1"),
    _entry(
        *("MergeSort", 4, 4, 4, "sort-comparator vary-merge-sort-1m"),
        "256x21x5 256x23x4 256x23x4x0 256x27x4 256x33x3 256x33x3x0 384x23x3 384x23x3x0",
    ),
]


def plan_sweep(entries: Iterable[Entry]) -> dict[str, list[str]]:
    """The tunings of each row."""
    return {
        row: [shape.tuning for shape in entry.shapes] for entry in entries for row in entry.rows
    }


def rewrite_table(old: str, sm: int, card: str, shapes: Sequence[Shape]) -> str:
    """`shapes` has one for each of `ENTRIES`. Other architectures keep their lines."""
    sections = {
        int(number): text
        for text, number in re.findall(r"(^// sm_(\d+), on .*\n(?:\{.*\n)*)", old, re.MULTILINE)
    }
    lines = (f"{entry.format(sm, shape)}\n" for entry, shape in zip(ENTRIES, shapes, strict=True))
    sections[sm] = f"// sm_{sm}, on an {card}\n{''.join(lines)}"
    return "\n".join([_HEADING, *(sections[number] for number in sorted(sections))])
