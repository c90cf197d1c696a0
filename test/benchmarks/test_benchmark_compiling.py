"""The benchmarks of first calls and of long chains."""

import subprocess
import sys

import numpy as np
import pytest
from bench import BENCHMARKS
from bench.chains import KINDS, list_steps, make_chain

import cccl_mlir

STEPS = {
    "map": lambda x: 1 - x,
    "scan": np.cumsum,
    "in-place": np.cumsum,
    "center": lambda x: x - (1 + x.sum()),
}


def run(script, *flags):
    return subprocess.check_output([sys.executable, BENCHMARKS / script, *flags], text=True)


@pytest.mark.devices("host", "sim")
@pytest.mark.parametrize("kind", KINDS)
def test_a_chain_that_is_long_enough_to_be_cut(device, kind):
    # With two items, every value stays exact.
    expected = x = np.array([3, 5], np.float32)
    for step in list_steps(kind, 35):
        expected = STEPS[step](expected)
    assert cccl_mlir.compile(make_chain(kind, 35), device=device)(x).tolist() == expected.tolist()
    assert x.tolist() == [3, 5]


def test_scaling_prints_a_row():
    printed = run("scaling.py", "--kinds", "mixed", "--archs", "host", "--lengths", "2", "4")
    assert printed.splitlines()[1].split()[:2] == ["mixed", "host"]


def test_latency_checks_every_job():
    rows = run("latency.py", "--device=host", "--rounds=1").splitlines()[1:]
    jobs = ("map", "reduce", "scan", "sort")
    assert [row.split()[:2] for row in rows] == [[j, c] for j in jobs for c in ("empty", "warm")]
