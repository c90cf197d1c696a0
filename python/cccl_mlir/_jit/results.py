"""From what a traced function returns, to what its caller gets."""

import importlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from .array import TracedArray, refuse
from .graph import Tensor
from .maps import dense, to_array
from .scalar import NUMBERS, Scalar

# Takes the compiled function's results, and gives what the traced one returned.
Rebuild = Callable[[Iterator[Any]], Any]

_LIBRARIES = {"cupy": "cupy", "torch": "torch", "jax": "jax.numpy", "jaxlib": "jax.numpy"}


def flatten(value: Any, tensors: list[Tensor]) -> Rebuild:
    """Add the arrays in `value` to `tensors`."""
    if isinstance(value, (TracedArray, Scalar, np.ndarray, *NUMBERS)):
        tensors.append(dense(to_array(value)))
        return next
    if value is None or isinstance(value, str):
        return lambda _: value
    if isinstance(value, dict):
        entries = {key: flatten(part, tensors) for key, part in value.items()}
        return lambda results: {key: part(results) for key, part in entries.items()}
    if isinstance(value, tuple | list):
        make, parts = (
            getattr(type(value), "_make", type(value)),
            [flatten(x, tensors) for x in value],
        )
        return lambda results: make([part(results) for part in parts])
    raise refuse(f"returning a {type(value).__name__}")


def _find_library(args: Sequence[Any]) -> str | None:
    for arg in args:
        if isinstance(arg, tuple | list | dict):
            found = _find_library(list(arg.values()) if isinstance(arg, dict) else arg)
        else:
            found = _LIBRARIES.get(type(arg).__module__.partition(".")[0])
        if found:
            return found
    return None


def in_callers_library(results: Sequence[Any], args: Sequence[Any]) -> Iterator[Any]:
    """That of the first argument that is CuPy's, PyTorch's or JAX's, with no copy."""
    if (library := _find_library(args)) is not None:
        return map(importlib.import_module(library).from_dlpack, results)
    return (x[()] if isinstance(x, np.ndarray) and not x.ndim else x for x in results)
