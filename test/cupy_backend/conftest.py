import functools
import importlib
import math
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from cccl_mlir.cupy._entries import Entries

from .support import HOST_CUPY


def pytest_collection_modifyitems(config, items):
    def is_left_out(item):
        if not item.path.is_relative_to(Path(__file__).parent) or "device" not in item.fixturenames:
            return False
        # The entries always use the native back end.
        device = item.callspec.params["device"]
        return device == "cub" or (device == "sim" and item.get_closest_marker("skip_on_sim"))

    config.hook.pytest_deselected(items=[item for item in items if is_left_out(item)])
    items[:] = [item for item in items if not is_left_out(item)]


def pytest_configure(config):
    config.addinivalue_line("markers", "skip_on_sim: a case that the simulator leaves to others")


class Caller:
    """Calls the entries as CuPy does. It takes and gives NumPy's arrays."""

    def __init__(self, device):
        self.xp = importlib.import_module("cupy") if device == "cuda" else HOST_CUPY
        self.entries = Entries(self.xp, device, Counter())

    def code(self, op):
        return getattr(self.xp.cuda.cub, f"CUPY_CUB_{op.upper()}")

    def sort(self, x):
        x = self.xp.array(x)
        self.entries.sort(x.dtype, x.data.ptr, 0, x.shape)
        return self.xp.asnumpy(x)

    def argsort(self, x):
        x, order = self.xp.array(x), self.xp.ndarray(x.shape, np.intp)
        self.entries.argsort(x.dtype, order.data.ptr, x.data.ptr, 0, x.shape)
        return self.xp.asnumpy(order)

    def lexsort(self, keys):
        keys, order = self.xp.array(keys), self.xp.ndarray(keys.shape[1:], np.intp)
        self.entries.lexsort(keys.dtype, order.data.ptr, keys.data.ptr, *keys.shape)
        return self.xp.asnumpy(order)

    def reduce(self, op, x, axes=None, out=None, keepdims=False):
        axes = tuple(range(x.ndim)) if axes is None else axes
        others = tuple(axis for axis in range(x.ndim) if axis not in axes)
        arguments = self.xp.array(x), self.code(op), axes, others, out, keepdims
        if not others:
            return self.xp.asnumpy(self.entries.device_reduce(*arguments))
        length = math.prod(x.shape[axis] for axis in axes)
        return self.xp.asnumpy(self.entries.device_segmented_reduce(*arguments, length))

    def scan(self, op, x):
        x = self.xp.array(x)
        self.entries.device_scan(x, self.code(op))
        return self.xp.asnumpy(x)

    def bincount(self, x, bins):
        counts = self.xp.array(np.zeros(bins, np.intp))
        return self.xp.asnumpy(self.entries.device_histogram(self.xp.array(x), counts, bins + 1))

    def histogram(self, x, edges):
        moved = edges.astype(x.dtype if x.dtype.kind == "f" else float)
        last = moved[-1]
        moved[-1] = np.nextafter(last, last + 1) if x.dtype.kind == "f" else last + 1
        x, counts, moved = map(self.xp.array, (x, np.zeros(len(edges) - 1, np.intp), moved))
        return self.xp.asnumpy(self.entries.device_histogram(x, counts, moved))


get_caller = functools.cache(Caller)


@pytest.fixture
def call(device):
    return get_caller(device)
