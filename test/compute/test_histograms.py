import numpy as np
import pytest

from cccl_mlir import compute

from .support import out

HUGE = 1 << 62


def check_even(xp, samples, lower, upper, counts):
    xp.check(
        compute.histogram_even,
        d_samples=samples,
        d_histogram=out(counts, "i4"),
        num_output_levels=len(counts) + 1,
        lower_level=lower,
        upper_level=upper,
        num_samples=len(samples),
    )


def test_number_of_bins_is_not_compiled_in(xp, compiles):
    samples = np.arange(65536, dtype="i4")
    for bins in 128, 1000, 65536:
        check_even(xp, samples, 0, bins, np.ones(bins))
    assert len(compiles) <= 1


@pytest.mark.parametrize(
    ("samples", "lower", "upper", "counts"),
    [
        (np.int16([-32768, 0, 32766]), np.int16(-32768), np.int16(32767), np.bincount([0, 50, 99])),
        (np.uint8([0, 127, 128, 255]), 0, 256, [2, 2]),
        (np.int32([0, 1, 2, 3]), 0.5, 3, [1, 1]),
        (np.float32([np.nan, 0, 1, 2, -np.inf]), 0, 2, [1, 1]),
        (np.array([True, False, False]), False, True, [2]),
        (np.uint64([HUGE * 2, HUGE * 2 + 1, HUGE * 2 + 1]), HUGE * 2 - 1, HUGE * 2 + 2, [0, 1, 2]),
        (np.int64([HUGE, HUGE + 1, HUGE + 1, -1]), np.uint64(HUGE), np.uint64(HUGE + 2), [1, 2]),
    ],
)
def test_even_bins_are_exact(xp, samples, lower, upper, counts):
    check_even(xp, samples, lower, upper, counts)


@pytest.mark.parametrize(
    ("samples", "levels", "counts"),
    [
        (
            np.uint64([0, HUGE, HUGE + 1, 4 * HUGE - 2]),
            np.int64([-5, -1, HUGE + 1, HUGE + 2]),
            [0, 2, 1],
        ),
        (np.int64([-2, HUGE, HUGE + 1]), np.uint64([0, HUGE + 1, 4 * HUGE - 1]), [1, 1]),
        (np.int32([0, 1, 2]), np.float32([0.5, 1.5, np.inf]), [1, 1]),
    ],
)
def test_levels_of_another_type(xp, samples, levels, counts):
    xp.check(
        compute.histogram_range,
        d_samples=samples,
        d_histogram=out(counts, "i4"),
        num_output_levels=len(levels),
        d_levels=levels,
        num_samples=len(samples),
    )
