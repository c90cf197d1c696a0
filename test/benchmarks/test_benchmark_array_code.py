"""array_code.py checks and times each side, and a side that fails costs only its own cells."""

import json
import os
import signal
import subprocess
import sys
from dataclasses import replace

import pytest
from bench import BENCHMARKS, BenchmarkError
from bench.array_code import frameworks, schedule
from bench.array_code.jobs import COPY, CUPY, JAX, JOBS, OURS, PIPELINES, TORCH
from bench.array_code.results import Results
from bench.array_code.runner import Cell, Runner


def test_every_job_is_right_on_the_host(tmp_path):
    path = tmp_path / "results.json"
    flags = ["--device=host", "--items=8192", f"--json={path}", "--timeout=600"]
    command = [sys.executable, BENCHMARKS / "array_code.py", *flags, "--sides", OURS, CUPY]
    printed = subprocess.check_output(command, text=True)
    rows = json.loads(path.read_text())["rows"]
    assert [row["row"] for row in rows] == [job.name for job in JOBS]
    assert all(all(row["ms"].values()) and f"| `{row['row']}` |" in printed for row in rows)


@pytest.mark.parametrize(
    ("function", "message"), [(lambda x, y: x[y < 0.5], "element 0"), (lambda x, y: x, "shape")]
)
def test_a_wrong_result_gets_no_time(function, message, monkeypatch):
    framework = frameworks.Framework("1", {"map-filter": function})
    monkeypatch.setitem(frameworks.LOADERS, CUPY, lambda _: framework)
    with pytest.raises(BenchmarkError, match=message):
        Runner(CUPY, on_gpu=False, seed=1, most_items=100).measure("map-filter")


class FakeRunner:
    """JAX does what a job's name says."""

    def __init__(self, side):
        self.misbehaves = side == JAX

    def prepare(self, name):
        if self.misbehaves and name == "hang":
            signal.pause()

    def measure(self, name):
        if self.misbehaves and name == "crash":
            os.kill(os.getpid(), signal.SIGKILL)
        return Cell(1.0)

    def rehearse_check(self, _):
        pass

    def describe(self):
        return {}

    def clean_up(self):
        pass


def test_a_crash_or_a_hang_leaves_the_other_cells():
    names = ["crash", "before", "after", "hang"]
    jobs = [replace(COPY, name=name, sides=[OURS, JAX]) for name in names]
    cells = {}
    schedule.run_cells(
        FakeRunner, jobs, 3, lambda name, side, cell, _: cells.update({(name, side): cell})
    )
    assert len(cells) == 8
    errors = {key: cell.error for key, cell in cells.items() if not cell.ms}
    assert errors.keys() == {("crash", JAX), ("hang", JAX)}
    assert errors["hang", JAX].startswith("while compiling: no result after")


def test_a_ratio_is_to_the_best_peer_that_ran():
    results = Results(PIPELINES, {})
    results.cells[COPY.name, CUPY] = Cell(1.0, 1000)
    for job in PIPELINES:
        results.cells |= {(job.name, side): Cell(9.0) for side in job.sides}
        results.cells[job.name, job.sides[-1]] = Cell(6.0)
        results.cells[job.name, OURS] = Cell(3.0, 2000)
    results.cells["statistics", TORCH] = Cell(error="no memory")
    document = results.to_document()
    assert document["geometric_mean"] == pytest.approx(2)
    assert document["errors"] == ["statistics: PyTorch: no memory"]
    assert {row["floor_multiple"] for row in document["rows"]} == {1.5}
    assert [row["misses_target"] for row in document["rows"]] == [True] * 6 + [False] * 3

    results.cells["argsort", OURS] = Cell(error="wrong")
    assert results.to_document()["geometric_mean"] is None
