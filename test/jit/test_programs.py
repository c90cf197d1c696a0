"""Whole programs, as a user of NumPy writes them."""

import numpy as np
import pytest

import cccl_mlir

from .test_against_numpy import RNG, assert_alike


def softmax(x):
    e = np.exp(x - x.max(-1, keepdims=True))
    e /= e.sum(-1, keepdims=True)
    return e


def top_p(points, keys):
    p = softmax(points.T)
    order = np.argsort(-p)
    ranked = np.take_along_axis(p, order, -1)
    ranked[np.cumsum(ranked, -1) - ranked > 0.9] = 0
    totals = ranked.cumsum(-1)
    choice = (totals < 0.4 * totals[:, -1:]).sum(-1)
    return order[np.arange(len(order)), choice]


def k_means_step(points, keys):
    centres = points[:4]
    labels = np.linalg.norm(points[:, None] - centres, axis=2).argmin(1)
    sums = np.zeros_like(centres)
    np.add.at(sums, labels, points)
    return sums / np.maximum(np.bincount(labels, minlength=len(centres)), 1)[:, None]


def join(points, keys):
    left, right = keys[::2], keys[1::2]
    order = np.argsort(right, kind="stable")
    first, last = (np.searchsorted(right[order], left, side) for side in ("left", "right"))
    counts = last - first
    rows = np.repeat(np.arange(len(left)), counts)
    within = np.arange(int(counts.sum())) - np.repeat(counts.cumsum() - counts, counts)
    return np.column_stack([rows, order[first[rows] + within]])


def normalise(points, keys):
    with np.errstate(divide="ignore"):
        scaled = points / np.sqrt(points.var(0) + np.finfo(points.dtype).eps)
    return scaled.T @ scaled / (len(points) - 1)


def group_means(points, keys):
    names, groups, counts = np.unique(keys, return_inverse=True, return_counts=True)
    means = np.bincount(groups, points[:, 0]) / counts
    return names, points[:, 0] + means[groups], means[: min(3, len(names))]


@pytest.mark.parametrize("program", [top_p, k_means_step, join, normalise, group_means])
def test_program(program):
    compiled = cccl_mlir.jit(program)
    for n in 30, 200:
        points, keys = RNG.random((n, 3)), RNG.integers(0, 20, n)
        assert_alike(compiled(points, keys), program(points, keys))
