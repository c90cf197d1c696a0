"""The programs in examples/ agree with NumPy, fuse, and print what their headers say."""

import os
import re
import shlex
import subprocess
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

import cccl_mlir

from .support import SIZES, SMALL, check, f32, i32, i64

ROOT = Path(__file__).resolve().parents[2]

# For each example: the ops that launch kernels, and how often the host waits.
PLANS = {
    "filter_aggregate": (["linalg.reduce"], 0),
    "group_by": (["cccl.reduce_by_index"], 0),
    "coo_to_csr": (["cccl.sort", "cccl.reduce", "cccl.search"], 1),
    "batched_recurrence": (["cccl.scan"], 0),
    "jagged_cut": (["cccl.reduce"], 0),
}


def read(name):
    return (ROOT / "examples" / f"{name}.mlir").read_text()


@pytest.fixture(params=[True, False], ids=["fused", "unfused"])
def load(request, device):
    return lambda name: cccl_mlir.compile(
        read(name), device=device, tuning=SMALL.tuning, fuse=request.param
    )


def test_filter_aggregate(load, draw, rng):
    program = load("filter_aggregate")
    for n in SIZES:
        day, price, discount = rng.integers(-5, 20, n, i32), draw(f32, n), draw(f32, n)
        for first, last in [(3, 11), (7, 7), (-5, 20)]:
            keep = (first <= day) & (day < last)
            expected = (price[keep] * discount[keep]).sum(), i64(keep.sum())
            check(program(day, price, discount, first, last), expected, f"{n} items")


def test_group_by(load, draw, rng):
    program = load("group_by")
    for n, groups in [(0, 0), *((n, 7) for n in SIZES), (1500, 1), (1500, 5000)]:
        key, value = rng.integers(groups, size=n, dtype=i32), draw(f32, n)
        count = np.bincount(key, minlength=groups).astype(i32)
        total = np.bincount(key, value, groups).astype(f32)
        least, most = np.full(groups, np.inf, f32), np.full(groups, -np.inf, f32)
        np.minimum.at(least, key, value)
        np.maximum.at(most, key, value)
        with np.errstate(invalid="ignore"):
            mean = total / count.astype(f32)
        check(program(key, value, groups), (count, total, least, most, mean), f"{n} items")


def test_coo_to_csr(load, draw, rng):
    program = load("coo_to_csr")
    for n, height, width in [(0, 0, 1), *((n, 30, 20) for n in SIZES), (700, 1, 1)]:
        row, column = (rng.integers(bound, size=n, dtype=i32) for bound in (height, width))
        value = draw(f32, n)
        dense, is_stored = np.zeros((height, width), f32), np.zeros((height, width), bool)
        np.add.at(dense, (row, column), value)
        is_stored[row, column] = True
        offsets = np.append(0, is_stored.sum(axis=1).cumsum())
        expected = offsets, is_stored.nonzero()[1], dense[is_stored]
        check(program(row, column, value, height), expected, f"{n} items")


def test_batched_recurrence(load, draw, rng):
    program = load("batched_recurrence")
    for shape in [(0, 0), (0, 5), (3, 0), (1, 1), (300, 3), (7, 257), (2, 1500)]:
        # Scales of 1 and -1 keep every step exact, and forget none.
        a, b, start = rng.choice(f32([-1, 1]), shape), draw(f32, shape), draw(f32, shape[0])
        expected, h = np.empty(shape, f32), start
        for t in range(shape[1]):
            expected[:, t] = h = a[:, t] * h + b[:, t]
        check(program(a, b, start), expected, f"shape {shape}")


def test_jagged_cut(load, draw, rng):
    program = load("jagged_cut")
    for lengths in [[], [0, 0], [1], rng.integers(6, size=400), [3, 0, 1500, 0, 257, 0]]:
        offsets = np.cumsum([0, *lengths], dtype=i32)
        values = draw(f32, offsets[-1])
        lists = [values[start:end] for start, end in pairwise(offsets)]
        for cut in (-9.0, 2.0, 8.0):
            kept = [each[each > cut] for each in lists]
            expected = i32([each.size for each in kept]), f32([each.sum() for each in kept])
            check(program(offsets, values, cut), expected, f"{len(lists)} lists, cut {cut}")


@pytest.mark.devices("sim", "cuda")
@pytest.mark.parametrize("name", PLANS)
def test_passes_and_waits(name, device):
    source = read(name)
    remarks = cccl_mlir.compile(source, device=device, backend="native").remarks
    # An op may have several kernels, for its setup or for inputs of different shapes.
    lines = {int(remark.split(":")[1]) for remark in remarks if "remark: kernel " in remark}
    ops = [re.search(r"= ([\w.]+)", source.splitlines()[line - 1])[1] for line in sorted(lines)]
    waits = sum("the host waits" in remark for remark in remarks)
    assert (ops, waits) == PLANS[name], "\n".join(remarks)


@pytest.mark.parametrize("name", PLANS)
def test_the_command_in_the_header_prints_what_follows_it(name, device):
    header = re.sub(r"(?m)^// ?", "", read(name).split("\n\n")[0]).replace("\\\n", "")
    command, *output = header[header.index("build/bin/") :].splitlines()
    tool, *arguments = shlex.split(command)
    tool = Path(os.environ.get("CCCL_MLIR_BIN_DIR", ""), Path(tool).name)
    done = subprocess.run(
        [tool, *arguments, f"--device={device}"], cwd=ROOT, capture_output=True, text=True
    )
    assert (done.returncode, done.stdout.splitlines()) == (0, output), done.stderr
