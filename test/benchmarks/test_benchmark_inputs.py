"""The inputs have the shape that their rows' names claim."""

import numpy as np
import pytest
from bench.arrays import Arrays, scale_down, small_odd_floats
from bench.options import select_rows
from bench.row import Problem
from bench.table.groups import POWER_LAW, even_segments, keys_in_runs_of_8

ITEMS = 2**18


@pytest.fixture
def arrays():
    return Arrays(np, seed=1)


def expected_outputs(name, arrays):
    [row] = select_rows(name)
    return row.reference(*Problem(row, arrays, ITEMS).arguments[: len(row.inputs)])


def test_only_a_small_problem_scales_down():
    assert scale_down(2**25, items=2**28) == 2**25
    assert scale_down(2**25, items=2053) == 256


@pytest.mark.parametrize("items", [ITEMS, ITEMS + 5])
def test_even_segments_cover_the_items(items, arrays):
    segments = even_segments("32", 32)
    offsets = segments.offsets(arrays, items)
    assert offsets.tolist() == [*range(0, items, 32), items]
    assert segments.count(items) == offsets.size - 1


def test_power_law_segments_are_long_as_often_as_the_inverse_of_their_length(arrays):
    offsets = POWER_LAW.offsets(arrays, ITEMS).astype(np.int64)
    lengths = np.diff(offsets)
    assert (offsets[0], offsets[-1], lengths.size) == (0, ITEMS, POWER_LAW.count(ITEMS))
    assert lengths.min() >= 0
    for length in (1, 10, 100, 1000):
        assert np.mean(lengths >= length) == pytest.approx(1 / length, rel=0.1)


def test_runs_have_about_8_items(arrays):
    runs = np.unique(keys_in_runs_of_8(arrays, ITEMS)).size
    assert ITEMS / runs == pytest.approx(8, rel=0.02)


def test_small_odd_floats_are_never_zero_and_cancel(arrays):
    assert np.unique(small_odd_floats(arrays, ITEMS)).tolist() == list(range(-15, 16, 2))


@pytest.mark.parametrize(
    ("name", "share"),
    [
        ("select", 0.5),
        ("vary-select-1b", 0.5),
        ("vary-select-16b", 0.5),
        ("vary-select-1-percent", 0.01),
        ("vary-select-99-percent", 0.99),
    ],
)
def test_select_keeps_its_share(name, share, arrays):
    _, count = expected_outputs(name, arrays)
    assert count / ITEMS == pytest.approx(share, abs=0.004)


@pytest.mark.parametrize("width", [1, 2, 8, 16])
def test_items_have_their_width(width, arrays):
    for row in select_rows(f"vary-*-{width}b"):
        assert row.inputs[0](arrays, 10).nbytes == 10 * width


@pytest.mark.parametrize("name", ["histogram-256-one-bin", "histogram-16m-one-bin"])
def test_one_bin_gets_every_item(name, arrays):
    assert expected_outputs(name, arrays).max() == ITEMS
