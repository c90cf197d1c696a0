"""Kernels that are compiled on demand, in place of CuPy's precompiled Thrust and CUB."""

import contextlib
import functools
import importlib
import threading
from collections import Counter
from typing import Any, Self

from ._entries import Entries

__all__ = ["ENTRIES", "call_counts", "install", "uninstall"]

# The functions that are replaced, within `cupy.cuda`. CuPy looks them up at each call.
ENTRIES = (
    "thrust.sort",
    "thrust.argsort",
    "thrust.lexsort",
    "cub.device_reduce",
    "cub.device_segmented_reduce",
    "cub.device_scan",
    "cub.device_histogram",
)

_lock = threading.Lock()
_calls = dict.fromkeys(ENTRIES, 0)
_installations: set["_Installation"] = set()
# While there are any: a module, a name in it, and CuPy's own function.
_stock: list[tuple[Any, str, Any]] = []


@functools.cache
def _get_entries() -> Entries:
    return Entries(importlib.import_module("cupy"), "cuda", _calls)


def _replace() -> None:
    entries = _get_entries()
    places = [f"cupy.cuda.{entry}".rsplit(".", 1) for entry in ENTRIES]
    modules = [(importlib.import_module(module), name) for module, name in places]
    _stock[:] = [(module, name, getattr(module, name)) for module, name in modules]
    for module, name in modules:
        setattr(module, name, getattr(entries, name))


def _restore() -> None:
    while _stock:
        setattr(*_stock.pop())


class _Installation:
    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        with _lock:
            _installations.discard(self)
            if not _installations:
                _restore()


def install() -> contextlib.AbstractContextManager[object]:
    """Replace CuPy's `ENTRIES`, for every thread, until `uninstall`.

    In a `with` statement, it lasts until the end of the block, or longer if another `install`
    is still in force.
    """
    installation = _Installation()
    with _lock:
        if not _installations:
            _replace()
        _installations.add(installation)
    return installation


def uninstall() -> None:
    """Undo every `install`. The compiled kernels are kept for the next."""
    with _lock:
        _installations.clear()
        _restore()


def call_counts() -> Counter[str]:
    """How many calls have reached each of `ENTRIES` in this process. Subtract two to compare."""
    return Counter(_calls)
