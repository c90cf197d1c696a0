"""The programs of examples/ that sample, cluster and join, against plain loops."""

import runpy
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import cccl_mlir

EXAMPLES = Path(__file__).parents[2] / "examples"


@cache
def load(name):
    return runpy.run_path(EXAMPLES / f"{name}.py")


@pytest.fixture
def xp(device):
    return pytest.importorskip("cupy") if device == "cuda" else np


def to_numpy(array):
    return array.get() if hasattr(array, "get") else array


def draw_token(logits, uniform, p):
    """None if rounding could change the token."""
    order = np.argsort(-logits, stable=True)
    totals = np.exp(logits[order].astype(float)).cumsum()
    totals /= totals[-1]
    mass = totals[np.searchsorted(totals, p)]
    if min(abs(totals - p).min(), abs(totals - uniform * mass).min()) < 1e-5:
        return None
    return order[np.searchsorted(totals, uniform * mass)]


def test_top_p_sampling(xp):
    sample, rng = load("top_p_sampling")["sample"], np.random.default_rng(0)
    for rows, tokens, p, temperature in (16, 50, 0.9, 1.0), (4, 3000, 0.5, 0.5), (9, 2, 0.01, 2.0):
        logits = rng.normal(0, 2, (rows, tokens)).astype("f4")
        uniforms = rng.random(rows, "f4")
        found = to_numpy(sample(xp.asarray(logits), xp.asarray(uniforms), p, temperature))
        expected = [draw_token(*row, p) for row in zip(logits / temperature, uniforms, strict=True)]
        assert found.tolist() == expected


def test_k_means(xp):
    step, rng = load("k_means")["step"], np.random.default_rng(0)
    for n, k, width in (2000, 7, 3), (5, 9, 40):
        # Whole numbers keep the distances exact, and give ties.
        points, centres = (rng.integers(-9, 9, (rows, width)).astype("f4") for rows in (n, k))
        moved, labels, inertia = map(to_numpy, step(xp.asarray(points), xp.asarray(centres)))
        distances = np.array([((centres - point) ** 2).sum(1) for point in points])
        assert labels.tolist() == distances.argmin(1).tolist()
        assert inertia == distances.min(1).sum()
        expected = [points[labels == j].mean(0) if j in labels else centres[j] for j in range(k)]
        np.testing.assert_allclose(moved, np.array(expected), rtol=1e-6, strict=True)


def key_columns():
    rng = np.random.default_rng(0)
    for lengths in (900, 1300), (0, 4), (4, 0), (1, 1):
        yield tuple(rng.integers(-200, 200, n, "i4") for n in lengths)
    yield np.zeros(40, "i4"), np.zeros(60, "i4")


def test_join(xp):
    join = load("join")["join"]
    for a, b in key_columns():
        left, right = {"id": a, "x": np.arange(len(a)) / 2}, {"y": np.arange(len(b)), "id": b}
        frames = [{name: xp.asarray(x) for name, x in frame.items()} for frame in (left, right)]
        joined, (i, j) = join(*frames, on="id"), np.nonzero(a[:, None] == b)
        assert list(joined) == ["id", "x", "y"]
        for found, expected in zip(joined.values(), (a[i], i / 2, j), strict=True):
            np.testing.assert_array_equal(to_numpy(found), expected, strict=True)


def test_join_in_ir(device):
    join = cccl_mlir.compile((EXAMPLES / "join.mlir").read_text(), device=device)
    for a, b in key_columns():
        np.testing.assert_array_equal(join(a, b), np.nonzero(a[:, None] == b), strict=True)
    assert sum("the host waits" in remark for remark in join.remarks) == (device != "host")
