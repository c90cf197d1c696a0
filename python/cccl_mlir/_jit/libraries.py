"""The array library of a call: its stream, and its kind of result."""

import functools
import importlib
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

from .._native import DeviceArray


class Library(NamedTuple):
    # Takes one of its arrays. None is the legacy default stream.
    current_stream: Callable[[Any], int | None]
    adopt: Callable[[Any], Any]


def _to_scalar(result: Any) -> Any:
    return result[()] if type(result) is np.ndarray and not result.ndim else result


_NUMPY = Library(lambda _: None, _to_scalar)
_CONTAINERS = tuple, list, dict
_PLAIN = frozenset((np.ndarray, bool, int, float, type(None)))


@functools.cache
def _load(package: str) -> Library | None:
    if package not in ("cupy", "torch", "jax", "jaxlib"):
        return None
    xp = importlib.import_module("jax.numpy" if package.startswith("jax") else package)
    streams: dict[str, Callable[[Any], int | None]] = {
        "cupy": lambda _: xp.cuda.get_current_stream().ptr,
        "torch": lambda x: xp.cuda.current_stream(x.device).cuda_stream if x.is_cuda else None,
    }
    take = xp.from_dlpack

    def take_capsule(result: Any) -> Any:
        """The call ran on CuPy's stream, so it need not look for a device or ask for a wait."""
        return take(result.__dlpack__(stream=-1) if type(result) is DeviceArray else result)

    return Library(
        streams.get(package, _NUMPY.current_stream), take_capsule if package == "cupy" else take
    )


@functools.lru_cache(64)
def _library_of(kind: type) -> Library | None:
    """A subclass of the library's array may be anyone's."""
    packages = (base.__module__.partition(".")[0] for base in kind.__mro__)
    return next(filter(None, map(_load, packages)), None)


def _search(values: Iterable[Any]) -> tuple[Library, int | None] | None:
    for value in values:
        if (kind := type(value)) in _PLAIN:
            continue
        if isinstance(value, _CONTAINERS):
            if found := _search(value.values() if isinstance(value, dict) else value):
                return found
        elif hasattr(kind, "__dlpack__") and (library := _library_of(kind)):
            return library, library.current_stream(value) or None
    return None


def find_library(args: Iterable[Any]) -> tuple[Library, int | None]:
    """That of the first array that is CuPy's, PyTorch's or JAX's, and its current stream."""
    return _search(args) or (_NUMPY, None)
