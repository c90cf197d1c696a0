"""How a sweep's times become the tuning table."""

import pytest
from bench import BenchmarkError
from bench.harness import Timing
from bench.measure import Comparison
from bench.tuning import ENTRIES, Entry, Shape, rewrite_table

SMALL, LARGE = Shape(128, 8, 4, 0), Shape(512, 20, 2)
ENTRY = Entry("Scan", 8, 16, 8, ["a", "b"], [SMALL, LARGE])


def line(row, shape, ms, target=None):
    ours, peer = ms and Timing(ms, 0), Timing(1, 0)
    return Comparison(row, 1, shape.tuning, "CUB", target, 1, None, ours, peer, [])


@pytest.mark.parametrize(
    ("small", "large", "target", "best"),
    [
        ((1, 1), (0.25, 1.5), None, LARGE),
        ((1, 1), (0.25, 1.5), 0.9, SMALL),
        ((1, 1), (0.25, None), None, SMALL),
    ],
    ids=["fastest", "meets-targets", "was-right"],
)
def test_the_choice(small, large, target, best):
    lines = [
        line(row, shape, ms, target)
        for shape, times in [(SMALL, small), (LARGE, large)]
        for row, ms in zip("ab", times, strict=True)
    ]
    assert ENTRY.choose(lines) == best


def test_no_shape_was_right():
    with pytest.raises(BenchmarkError, match="no shape was right on all of a, b"):
        ENTRY.choose([line("a", SMALL, 1), line("b", LARGE, 1)])


def test_a_card_replaces_only_its_own_architecture():
    table = ""
    for sm, card, shape in [(90, "old", SMALL), (80, "other", SMALL), (90, "new", LARGE)]:
        table = rewrite_table(table, sm, card, [shape] * len(ENTRIES))
    assert [text for text in table.splitlines() if "Scan" in text and ", 8, 16, " in text] == [
        "{Family::Scan, 80, 8, 16, 128, 64, 8, 4, 0 * kMiB},",
        "{Family::Scan, 90, 8, 16, 512, 160, 20, 2, 4 * kMiB},",
    ]
    assert "old" not in table
