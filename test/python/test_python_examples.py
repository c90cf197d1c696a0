"""The Python examples."""

import importlib.util
import itertools
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from python_programs import assert_same

ROOT = Path(__file__).parents[2]


def load_example(name):
    spec = importlib.util.spec_from_file_location(name, ROOT / "examples" / f"{name}.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.fixture
def xp(device, monkeypatch):
    monkeypatch.setenv("CCCL_MLIR_DEVICE", device)
    return pytest.importorskip("cupy") if device == "cuda" else np


def to_numpy(array):
    return np.array(array) if isinstance(array, np.ndarray) else array.get()


def test_bulk_prints_from_a_prompt(xp):
    code = f"""
import {xp.__name__}, cccl_mlir
d_input = {xp.__name__}.array([8, 6, 7, 5, 3, 0, 9])
print("before")
cccl_mlir.bulk(3, lambda i, d_input=d_input: print(d_input[i]))
print("after")
"""
    lines = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert [lines[0], *sorted(lines[1:-1]), lines[-1]] == ["before", "6", "7", "8", "after"]


def test_streaming_scan(xp):
    x = np.random.default_rng(0).integers(0, 1 << 31, 30_000, "i4")
    chunks = np.split(x, [10_000, 10_000, 10_001, 20_001])
    totals = load_example("streaming_scan").running_totals(chunks, 10_000, xp)
    assert_same(np.concatenate([to_numpy(part) for part in totals]), x.cumsum())


@pytest.mark.devices("host", "cuda")
def test_dask(xp):
    distributed = pytest.importorskip("distributed")
    example = load_example("dask_reduce_and_scan")
    x = np.random.default_rng(0).integers(1, 1 << 62, 20_000, "u8")
    shift = np.uint64(32)

    def compose(f, g):
        """Each half-word pair is a map h -> a * h + b. The order of the partitions matters."""
        a, b, c, d = np.uint32(f >> shift), np.uint32(f), np.uint32(g >> shift), np.uint32(g)
        return np.uint64(a * c) << shift | np.uint64(b * c + d)

    x |= np.uint64(1) << shift
    with np.errstate(over="ignore"):
        expected = np.array(list(itertools.accumulate(x, compose)))
    array = example.da.from_array(xp.asarray(x), chunks=((7000, 0, 1, 12_999),), asarray=False)
    options = {"n_workers": 2, "threads_per_worker": 2, "host": "127.0.0.1", "scheduler_port": 0}
    with distributed.Client(dashboard_address=None, **options) as client:
        total, scan = example.reduce_and_scan(client, array, example.Fold(compose, x.dtype))
        assert_same(total, expected[-1:])
        assert_same(to_numpy(scan.compute()), expected)
