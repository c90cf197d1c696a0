"""Arrays on each device, and the check of one call against the results that it must give."""

from typing import NamedTuple

import numpy as np
import pytest
from numpy.testing import assert_array_equal

# Several tiles of any kernel, and a part of one more.
MANY = 20_011
SIZES = (0, 1, MANY)
# What an output holds until it is written.
BLANK = 77
_SPARE = 3

host_only = pytest.mark.devices("host")


class Out(NamedTuple):
    """An output that must start with `expected`. The algorithm may use `room` elements."""

    expected: np.ndarray
    room: int | None = None

    @property
    def size(self):
        return len(self.expected) if self.room is None else self.room


def out(values, dtype, room=None):
    return Out(np.array(values, dtype), room)


def blank(shape, dtype):
    array = np.zeros(shape, dtype)
    array[...] = BLANK
    return array


def records(dtype, *columns):
    array = np.zeros(len(columns[0]), dtype)
    for name, column in zip(array.dtype.names, columns, strict=True):
        array[name] = column
    return array


def is_input(name, value):
    return isinstance(value, np.ndarray) and name.startswith(("d_", "start_", "end_"))


class Arrays:
    """CuPy's on cuda, and otherwise NumPy's."""

    def __init__(self, device):
        self.on_gpu = device == "cuda"

    def put(self, array):
        """A contiguous copy. Take views of what this gives."""
        array = np.array(array, order="C")
        if not self.on_gpu:
            return array
        import cupy

        if array.dtype.names is None:
            return cupy.asarray(array)
        copy = cupy.empty(array.shape, array.dtype)
        if array.size:
            copy.set(array)
        return copy

    def get(self, array):
        return array.get() if self.on_gpu else array

    def blank(self, shape, dtype):
        return self.put(blank(shape, dtype))

    def assert_holds(self, array, expected):
        assert_array_equal(self.get(array), expected)

    def place(self, arguments, spare=0):
        """The arguments for the device. Each array is longer by `spare` than it need be."""
        placed = dict(arguments)
        for name, value in arguments.items():
            if isinstance(value, Out):
                placed[name] = self.blank(value.size + spare, value.expected.dtype)
            elif is_input(name, value):
                longer = blank(len(value) + spare, value.dtype)
                longer[: len(value)] = value
                placed[name] = self.put(longer)
        return placed

    def check(self, algorithm, **arguments):
        """Run it, and check each Out, what lies beyond its room, and that no input changed."""
        placed = self.place(arguments, _SPARE)
        algorithm(**placed)
        for name, value in arguments.items():
            if isinstance(value, Out):
                found = self.get(placed[name])
                assert_array_equal(found[: len(value.expected)], value.expected, err_msg=name)
                assert_array_equal(found[value.size :], blank(_SPARE, found.dtype), err_msg=name)
            elif is_input(name, value):
                assert_array_equal(self.get(placed[name])[: len(value)], value, err_msg=name)
