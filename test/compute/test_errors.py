"""A bad argument is named, before anything is written."""

import re

import numpy as np
import pytest

import cccl_mlir
from cccl_mlir import compute
from cccl_mlir.compute import (
    CacheModifiedInputIterator,
    ConstantIterator,
    CountingIterator,
    Determinism,
    DiscardIterator,
    OpKind,
    PermutationIterator,
    ProxyArray,
    ReverseIterator,
    ShuffleIterator,
    TransformIterator,
    TransformOutputIterator,
    ZipIterator,
)

from .cases import CASES
from .support import Out, blank, host_only, is_input

pytestmark = host_only

N = 50
INTS, FLOATS, RECORDS = np.zeros(N, "i4"), np.zeros(N), np.zeros(N, "i4,f4")


class OnGpu:
    """It claims that FLOATS is in GPU memory."""

    @property
    def __cuda_array_interface__(self):
        return FLOATS.__array_interface__


def assert_refused(xp, name, changes, error, about):
    """`changes` has values, or is a function that makes them of the good arguments."""
    case = CASES[name](N)
    good = xp.place(case)
    # The good call first, so that the bad one is a repeated call.
    getattr(compute, name)(**xp.place(case))
    with pytest.raises(error) as caught:
        getattr(compute, name)(**good | (changes(good) if callable(changes) else changes))
    message = str(caught.value)
    assert about in message.partition(": ")[0].split(" or "), message
    assert not re.search(r"<python>|cccl\.|@", message), message
    for key, value in case.items():
        if isinstance(value, Out):
            xp.assert_holds(good[key], blank(value.size, value.expected.dtype))


def arrays_of(name):
    return {key: x for key, x in CASES[name](N).items() if isinstance(x, Out) or is_input(key, x)}


@pytest.mark.parametrize("name", CASES)
def test_short_arrays(xp, name):
    for key in arrays_of(name):
        # Only the offsets say how many items a segmented reduce needs.
        if (name, key) != ("segmented_reduce", "d_in"):
            assert_refused(xp, name, lambda good, key=key: {key: good[key][:-1]}, ValueError, key)


@pytest.mark.parametrize("name", CASES)
def test_things_that_are_not_arrays(xp, name):
    for key in arrays_of(name):
        for bad in [1, 2], None, np.zeros(300, "U2"), np.zeros(300, ">i4"), np.zeros(300, "V2000"):
            assert_refused(xp, name, {key: bad}, TypeError, key)


@pytest.mark.parametrize("name", CASES)
def test_outputs_that_cannot_be_written(xp, name):
    for key, value in arrays_of(name).items():
        if isinstance(value, Out):
            frozen = np.broadcast_to(np.zeros(1, value.expected.dtype), 300)
            assert_refused(xp, name, {key: frozen}, ValueError, key)
            assert_refused(xp, name, {key: CountingIterator(0)}, TypeError, key)
            assert_refused(xp, name, {key: np.zeros(300, "i4,i4")}, TypeError, key)


@pytest.mark.parametrize("name", CASES)
def test_bad_counts(xp, name):
    for key in CASES[name](N):
        if key.startswith("num_") or key == "k":
            for bad, error in (
                (-1, ValueError),
                (1 << 63, ValueError),
                (1.0, TypeError),
                (None, TypeError),
            ):
                assert_refused(xp, name, {key: bad}, error, key)


@pytest.mark.parametrize(
    ("name", "about", "bad", "error"),
    [
        ("reduce_into", "op", 2, TypeError),
        ("reduce_into", "op", OpKind.NEGATE, TypeError),
        ("reduce_into", "op", lambda a: a, TypeError),
        ("reduce_into", "op", lambda a, b: (a, b), TypeError),
        ("reduce_into", "h_init", "0", TypeError),
        ("reduce_into", "h_init", (0, INTS[:1].reshape(())), TypeError),
        ("reduce_into", "h_init", np.zeros(0), ValueError),
        ("reduce_into", "h_init", 128, ValueError),
        ("reduce_into", "h_init", 1 << 63, ValueError),
        ("reduce_into", "d_in", np.zeros(N, "c8"), TypeError),
        ("reduce_into", "d_in", RECORDS, TypeError),
        ("reduce_into", "d_in", ProxyArray("i1"), TypeError),
        ("reduce_into", "determinism", 7, ValueError),
        ("exclusive_scan", "init_value", None, ValueError),
        ("exclusive_scan_by_key", "init_value", -(1 << 31) - 1, ValueError),
        ("segmented_reduce", "start_offsets_in", FLOATS, TypeError),
        ("reduce_by_index", "d_indices", FLOATS, TypeError),
        ("radix_sort", "d_out_keys", np.zeros(N, "i1"), TypeError),
        ("radix_sort", "order", "up", ValueError),
        ("radix_sort", "begin_bit", -1, ValueError),
        ("radix_sort", "begin_bit", 1.5, TypeError),
        ("radix_sort", "end_bit", 17, ValueError),
        ("top_k", "k", N + 1, ValueError),
        ("select", "d_out", np.zeros(N, "u4"), TypeError),
        ("select", "d_num_selected_out", FLOATS, TypeError),
        ("select", "cond", lambda x: (x, x), TypeError),
        ("three_way_partition", "select_second_part_op", OpKind.LESS, TypeError),
        ("lower_bound", "d_out", np.zeros(2 * N), TypeError),
        ("lower_bound", "d_values", np.zeros(2 * N, "i4,i4"), TypeError),
        ("histogram_even", "num_output_levels", 1, ValueError),
        ("histogram_even", "lower_level", np.float32(64), ValueError),
        ("histogram_even", "upper_level", np.float32(np.inf), ValueError),
        ("histogram_even", "upper_level", 1j, TypeError),
        ("histogram_even", "upper_level", (1, 2), TypeError),
        ("histogram_even", "d_samples", RECORDS, TypeError),
        ("histogram_even", "d_histogram", FLOATS, TypeError),
        ("histogram_range", "d_levels", RECORDS, TypeError),
        ("histogram_range", "d_levels", np.int32([0, 1, 3, 2, 4, 5]), ValueError),
        ("unary_transform", "d_in", ReverseIterator(INTS) + 1, ValueError),
        ("unary_transform", "d_in", ReverseIterator(INTS) + -1, ValueError),
        ("unary_transform", "d_in", ShuffleIterator(N - 1), ValueError),
        ("unary_transform", "d_in", np.zeros((7, 9))[:, :7], ValueError),
        ("unary_transform", "d_in", ZipIterator(INTS, INTS[1:]), ValueError),
        ("unary_transform", "d_in", PermutationIterator(INTS, INTS[1:]), ValueError),
        ("unary_transform", "d_in", PermutationIterator(INTS, FLOATS), TypeError),
        ("unary_transform", "d_in", DiscardIterator(5), TypeError),
        ("unary_transform", "d_in", TransformIterator(INTS, 3), TypeError),
        ("unary_transform", "d_in", TransformOutputIterator(INTS, abs), TypeError),
        ("unary_transform", "d_in", CacheModifiedInputIterator(CountingIterator(0)), TypeError),
        ("unary_transform", "d_out", TransformIterator(INTS, abs), TypeError),
        ("unary_transform", "d_out", ConstantIterator(0), TypeError),
        ("unary_transform", "d_out", np.zeros(4 * N + 1, "u1")[1:].view("f4"), ValueError),
        ("unary_transform", "d_in", CountingIterator(0) + (1 << 70), ValueError),
        ("binary_transform", "d_in2", OnGpu(), ValueError),
    ],
)
def test_bad_argument(xp, name, about, bad, error):
    assert_refused(xp, name, {about: bad}, error, about)


def test_bad_combinations(xp):
    floats = {"h_init": 0.0, "determinism": Determinism.GPU_TO_GPU}
    assert_refused(xp, "reduce_into", floats, ValueError, "determinism")
    opaque = {"d_in_keys": np.zeros(N, "V4"), "d_out_keys": np.zeros(N, "V4")}
    assert_refused(xp, "radix_sort", opaque, TypeError, "d_in_keys")
    unsigned = {"d_samples": np.zeros(N, "u8"), "lower_level": -9, "upper_level": -1}
    assert_refused(xp, "histogram_even", unsigned, ValueError, "lower_level")
    assert_refused(xp, "segmented_reduce", {"d_in": INTS[1:]}, ValueError, "end_offsets_in")
    assert_refused(xp, "select", lambda good: {"d_in": good["d_out"]}, ValueError, "d_out")
    endless = {"d_in": CountingIterator(0), "d_out": DiscardIterator(), "num_items": 1 << 32}
    assert_refused(
        xp, "select", endless | {"d_num_selected_out": INTS}, ValueError, "d_num_selected_out"
    )


@pytest.mark.devices("host", "sim", "cuda")
def test_checked_mode_finds_bad_offsets(xp):
    arguments = xp.place(CASES["segmented_reduce"](N))
    arguments["d_in"] = arguments["d_in"][:-1]
    with cccl_mlir.settings(checked=True), pytest.raises(ValueError, match=r"offsets_in: segment"):
        compute.segmented_reduce(**arguments)


@pytest.mark.devices("host", "sim", "cuda")
def test_init_that_does_not_fit(xp):
    assert_refused(xp, "reduce_into", {"h_init": -129}, ValueError, "h_init")


@pytest.mark.parametrize(
    ("make", "error"),
    [
        (lambda: CacheModifiedInputIterator(INTS, "fast"), ValueError),
        (lambda: CountingIterator(INTS), TypeError),
        (lambda: CountingIterator(0) + 0.5, TypeError),
        (lambda: ShuffleIterator(0), ValueError),
        (ZipIterator, ValueError),
    ],
)
def test_bad_iterators(make, error):
    with pytest.raises(error):
        make()
