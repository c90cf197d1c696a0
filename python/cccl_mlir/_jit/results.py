"""From what a traced function returns, to what its caller gets."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from .._ir.types import NUMBERS
from .array import TracedArray
from .graph import Tensor
from .maps import dense, to_array
from .registry import refuse
from .scalar import Scalar

# Takes the compiled function's results, and gives what the traced one returned.
Rebuild = Callable[[Iterator[Any]], Any]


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
