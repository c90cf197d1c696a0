"""Which of NumPy's functions a traced function may call, and what they mean there."""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from .._errors import UnsupportedError

# By NumPy's function. The modules that define these fill it.
FUNCTIONS: dict[Any, Callable[..., Any]] = {}
# What NumPy has no function for: a ufunc's methods by their names, indexing, and `out`.
PROTOCOLS: dict[str, Callable[..., Any]] = {}

_Function = TypeVar("_Function", bound=Callable[..., Any])


def implements(*keys: Any) -> Callable[[_Function], _Function]:
    def register(function: _Function) -> _Function:
        for key in keys:
            (PROTOCOLS if isinstance(key, str) else FUNCTIONS)[key] = function
        return function

    return register


def refuse(what: str) -> UnsupportedError:
    return UnsupportedError(f"{what} is not supported in a function under jit")


def _invoke(name: str, function: Callable[..., Any] | None, *args: Any, **kwargs: Any) -> Any:
    if function is None:
        raise refuse(name)
    try:
        inspect.signature(function).bind(*args, **kwargs)
    except TypeError as error:
        raise refuse(f"this call of {name} ({error})") from None
    return function(*args, **kwargs)


def call_numpy(function: Any, *args: Any, **kwargs: Any) -> Any:
    name, out = f"{function.__module__}.{function.__name__}", kwargs.pop("out", None)
    result = _invoke(name, FUNCTIONS.get(function), *args, **kwargs)
    return result if out is None else PROTOCOLS["out"](name, out, result)


def call_ufunc(ufunc: np.ufunc, method: str, *args: Any, **kwargs: Any) -> Any:
    name = f"numpy.{ufunc.__name__}" + f".{method}" * (method != "__call__")
    if method == "__call__" and not ufunc.signature:
        return _invoke(name, PROTOCOLS[method], ufunc, *args, **kwargs)
    out = kwargs.pop("out", None)
    if method == "__call__":
        result = _invoke(name, FUNCTIONS.get(ufunc), *args, **kwargs)
    else:
        result = _invoke(name, PROTOCOLS.get(method), ufunc, *args, **kwargs)
    return result if out is None else PROTOCOLS["out"](name, out, result)
