"""Pickles of decorated functions."""

import sys
from collections.abc import Callable
from typing import Any


def reduce_decorated(
    made: Any, make: Callable[..., Any], *arguments: object
) -> str | tuple[Any, ...]:
    """For `__reduce__`. Once `made` has its function's name, `pickle` cannot find the function.

    Another process has another `__main__`, so what is there goes by value, as cloudpickle can do.
    """
    name = getattr(made, "__qualname__", "")
    is_found = getattr(sys.modules.get(made.__module__), name, None) is made
    return name if is_found and made.__module__ != "__main__" else (make, arguments)
