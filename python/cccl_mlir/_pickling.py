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
    if is_found and made.__module__ != "__main__":
        return name
    if is_found and made.py_func.__qualname__ == name:
        # Plain `pickle` goes by name, and this is the one that the function has now.
        made.py_func.__qualname__ = f"{name}.py_func"
    return make, arguments
