"""show.py makes tables and a chart of saved results."""

import subprocess
import sys
from xml.etree import ElementTree

import pytest
from bench import BENCHMARKS
from bench.harness import Timing
from bench.measure import Comparison
from bench.report import Report


@pytest.fixture
def show(tmp_path):
    def line(name, ours, scratch):
        timings = ours and Timing(ours, 0), Timing(3, 0)
        errors = [] if ours else ["ours: wrong result"]
        return Comparison(name, 1, "", "CUB", 0.97, 1, None, *timings, errors, scratch, 1000, 1100)

    path = tmp_path / "results.json"
    lines = [line("fast", 2, 5e6), line("slow", 4, 8), line("wrong", None, None)]
    Report({"card": "fake"}, path).add(lines)
    command = [sys.executable, BENCHMARKS / "show.py", path]
    return lambda *flags: subprocess.run([*command, *flags], capture_output=True, text=True)


def test_markdown_has_misses_in_bold(show):
    assert show("--markdown").stdout.splitlines()[4:] == [
        "| `fast` | 2.00 | 3.00 | 1.50 | 0.97 | 2.00 | **5MB** | 1kB |",
        "| `slow` | 4.00 | 3.00 | **0.750** | 0.97 | 4.00 | 8B | 1kB |",
        "| `wrong` |  | 3.00 |  | 0.97 |  |  | 1kB |",
        "",
        "These failed:",
        "",
        "- wrong: ours: wrong result",
    ]


def test_rows_that_match_nothing_are_an_error(show):
    assert show("--rows=typo").stderr == "error: no row matches 'typo'\n"


def test_chart_names_each_row_with_a_ratio(show, tmp_path):
    pytest.importorskip("matplotlib")
    show("--chart", tmp_path / "chart.svg").check_returncode()
    texts = set(ElementTree.parse(tmp_path / "chart.svg").getroot().itertext())
    assert {"fast", "1.50 / 0.97", "slow", "1 of 2 ratios meet their targets"} <= texts
