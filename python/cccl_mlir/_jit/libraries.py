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
_PLAIN = frozenset((np.ndarray, bool, int, float, type(None)))


def _adopter_for_cupy(cupy: Any) -> Callable[[Any], Any]:
    """The call ran on CuPy's stream, so a result needs none of the steps of DLPack."""
    cuda = cupy.cuda

    def adopt(result: Any) -> Any:
        if type(result) is not DeviceArray or not (block := result._as_block()):
            return cupy.from_dlpack(result)
        address, size, gpu, shape, dtype = block
        memory = cuda.UnownedMemory(address, size, result, gpu)
        return cupy.ndarray(shape, dtype, cuda.MemoryPointer(memory, 0))

    return adopt


@functools.cache
def _load(package: str) -> Library | None:
    if package not in ("cupy", "torch", "jax", "jaxlib"):
        return None
    xp = importlib.import_module("jax.numpy" if package.startswith("jax") else package)
    streams: dict[str, Callable[[Any], int | None]] = {
        "cupy": lambda _: xp.cuda.get_current_stream().ptr,
        "torch": lambda x: xp.cuda.current_stream(x.device).cuda_stream if x.is_cuda else None,
    }
    adopt = _adopter_for_cupy(xp) if package == "cupy" else xp.from_dlpack
    return Library(streams.get(package, _NUMPY.current_stream), adopt)


@functools.lru_cache(64)
def _library_of(kind: type) -> Library | None:
    """A subclass of the library's array may be anyone's."""
    packages = (base.__module__.partition(".")[0] for base in kind.__mro__)
    return next(filter(None, map(_load, packages)), None)


def find_library(args: Iterable[Any]) -> tuple[Library, int | None]:
    """That of the first array that is CuPy's, PyTorch's or JAX's, and its current stream."""
    for value in args:
        if (kind := type(value)) in _PLAIN:
            continue
        if hasattr(kind, "__dlpack__") and (library := _library_of(value.__class__)):
            return library, library.current_stream(value) or None
        if isinstance(value, tuple | list | dict):
            found = find_library(value.values() if isinstance(value, dict) else value)
            if found[0] is not _NUMPY:
                return found
    return _NUMPY, None
