"""A row that fails, faults, crashes or hangs leaves the other rows their results."""

import json
import os
import signal

import pytest
from bench import BenchmarkError
from bench.harness import Timing
from bench.measure import Comparison
from bench.supervisor import run_rows


class FakeSession:
    """A row does what its name says. A result's `items` is the process's id."""

    is_spoiled = False

    def describe(self):
        return {"card": "fake"}

    def prepare(self, names):
        if "crash-ahead" in names:
            os.kill(os.getpid(), signal.SIGKILL)

    def measure(self, name):
        if name == "fault":
            self.is_spoiled = True
        self.clean_up()
        if name == "raise":
            raise ValueError("no such shape")
        if name.startswith("crash"):
            os.kill(os.getpid(), signal.SIGKILL)
        if name == "hang":
            signal.pause()
        return [Comparison(name, os.getpid(), "", None, None, 1.0, None, Timing(2, 0), None, [])]

    def clean_up(self):
        if self.is_spoiled:
            raise BenchmarkError("illegal address")


@pytest.mark.parametrize(
    ("name", "error", "processes"),
    [
        ("raise", "ValueError: no such shape", 1),
        ("fault", "illegal address", 2),
        ("crash", "the process died: Killed", 2),
        ("crash-ahead", "the process died: Killed", 2),
        ("hang", "no result after 3 s", 2),
    ],
)
def test_a_bad_row_costs_only_itself(name, error, processes, tmp_path):
    path = tmp_path / "results.json"
    timeout = 3 if name == "hang" else 600
    report = run_rows(FakeSession, ["before", name, "after"], path, timeout)
    document = json.loads(path.read_text())
    assert [line["row"] for line in document["rows"]] == ["before", "after"]
    assert document["errors"] == report.errors == [f"{name}: {error}"]
    assert len({line["items"] for line in document["rows"]}) == processes
