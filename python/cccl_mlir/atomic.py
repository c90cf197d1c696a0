"""Atomic updates of an array's element, for operators. Each returns the old value.

They are relaxed, as CUDA's are. `index` is an integer or a tuple of them. Called from Python, they
update a NumPy array in the ordinary way.
"""

from typing import Any

import numpy as np

__all__ = ["add", "and_", "cas", "exch", "max", "min", "or_", "sub", "xor"]


def exch(array: Any, index: Any, value: Any) -> Any:
    old = array[index]
    array[index] = value
    return old


def cas(array: Any, index: Any, expected: Any, value: Any) -> Any:
    """Store `value` if the element equals `expected`."""
    return exch(array, index, value if array[index] == expected else array[index])


def add(array: Any, index: Any, value: Any) -> Any:
    return exch(array, index, array[index] + value)


def sub(array: Any, index: Any, value: Any) -> Any:
    return exch(array, index, array[index] - value)


def min(array: Any, index: Any, value: Any) -> Any:
    return exch(array, index, np.minimum(array[index], value))


def max(array: Any, index: Any, value: Any) -> Any:
    return exch(array, index, np.maximum(array[index], value))


def and_(array: Any, index: Any, value: Any) -> Any:
    return exch(array, index, array[index] & value)


def or_(array: Any, index: Any, value: Any) -> Any:
    return exch(array, index, array[index] | value)


def xor(array: Any, index: Any, value: Any) -> Any:
    return exch(array, index, array[index] ^ value)
