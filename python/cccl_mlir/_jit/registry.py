"""Which of NumPy's functions a traced function may call, and what they mean there."""

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np

from .._errors import UnsupportedError

# By NumPy's function. The modules that define these fill it.
FUNCTIONS: dict[Any, Callable[..., Any]] = {}
# What NumPy has no function for: a ufunc's methods by their names, indexing, lists, and `out`.
PROTOCOLS: dict[str, Callable[..., Any]] = {}

_METHODS = {
    "reduce": "array axis dtype out keepdims initial where",
    "accumulate": "array axis dtype out",
    "reduceat": "array indices axis dtype out",
}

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
        unknown = re.search("unexpected keyword argument ('.*')", str(error))
        what = f"{name} with {unknown[1]}" if unknown else f"this call of {name} ({error})"
        raise refuse(what) from None
    return function(*args, **kwargs)


def _parameters(function: Any) -> Mapping[str, inspect.Parameter]:
    try:
        return inspect.signature(function).parameters
    except (TypeError, ValueError):
        # NumPy before 2.4 has none for its functions in C.
        return {}


def _changes_nothing(name: str, value: Any, theirs: Mapping[str, inspect.Parameter]) -> bool:
    if name == "order" and "kind" not in theirs:
        # Only a function that takes `order` itself can tell how an array is laid out.
        return value is None or (isinstance(value, str) and value in ("C", "F", "A", "K"))
    if name == "subok":
        return True
    default = theirs[name].default if name in theirs else inspect.Parameter.empty
    return value is default or (isinstance(value, str) and value == default)


def _as_keywords(
    names: Sequence[str], args: Sequence[Any], first: int, kwargs: dict[str, Any]
) -> tuple[Any, ...]:
    """Move the arguments from `first` on to `kwargs`, and give the others."""
    if len(args) > len(names):
        return tuple(args)
    for name, value in zip(names[first:], args[first:], strict=False):
        if name in kwargs:
            raise TypeError(f"the argument {name!r} is given twice")
        kwargs[name] = value
    return tuple(args[:first])


def call_numpy(function: Any, *args: Any, **kwargs: Any) -> Any:
    """An implementation may leave out parameters. They must then have NumPy's defaults."""
    name, meaning = f"{function.__module__}.{function.__name__}", FUNCTIONS.get(function)
    theirs, ours = _parameters(function), _parameters(meaning)
    positional = [x for x in theirs.values() if x.kind <= x.POSITIONAL_OR_KEYWORD]
    first = sum(x.default is x.empty or x.kind is x.POSITIONAL_ONLY for x in positional)
    args = _as_keywords([x.name for x in positional], args, first, kwargs)
    out = kwargs.pop("out", None)
    kwargs = {
        key: x for key, x in kwargs.items() if key in ours or not _changes_nothing(key, x, theirs)
    }
    result = _invoke(name, meaning, *args, **kwargs)
    return result if out is None else PROTOCOLS["out"](name, out, result)


def call_ufunc(ufunc: np.ufunc, method: str, *args: Any, **kwargs: Any) -> Any:
    name = f"numpy.{ufunc.__name__}" + f".{method}" * (method != "__call__")
    kwargs = {key: x for key, x in kwargs.items() if not _changes_nothing(key, x, {})}
    if method == "__call__" and not ufunc.signature:
        return _invoke(name, PROTOCOLS[method], ufunc, *args, **kwargs)
    args = _as_keywords(_METHODS.get(method, "").split(), args, 1, kwargs)
    out = kwargs.pop("out", None)
    if method == "__call__":
        result = _invoke(name, FUNCTIONS.get(ufunc), *args, **kwargs)
    else:
        result = _invoke(name, PROTOCOLS.get(method), ufunc, *args, **kwargs)
    return result if out is None else PROTOCOLS["out"](name, out, result)
