"""Compile `cccl` IR and Python operators, and run them on the arrays of any library."""

import importlib as _importlib
import typing as _typing

from ._compile import compile, deserialize
from ._errors import CompileError, DeviceUnavailableError, Error, ExecutionError, UnsupportedError
from ._native import DeviceArray, Function, Program
from ._native import version as __version__

if _typing.TYPE_CHECKING:
    from . import atomic, compute, cupy
    from ._bulk import bulk
    from ._jit.api import associative_reduce, associative_scan, jit, top_k
    from ._operators.external import ExternalOperator
    from ._settings import settings
    from ._ufuncs.gufunc import guvectorize
    from ._ufuncs.reduction import reduce
    from ._ufuncs.ufunc import vectorize

__all__ = [
    "CompileError",
    "DeviceArray",
    "DeviceUnavailableError",
    "Error",
    "ExecutionError",
    "ExternalOperator",
    "Function",
    "Program",
    "UnsupportedError",
    "__version__",
    "associative_reduce",
    "associative_scan",
    "atomic",
    "bulk",
    "compile",
    "compute",
    "cupy",
    "deserialize",
    "guvectorize",
    "jit",
    "reduce",
    "settings",
    "top_k",
    "vectorize",
]

# These load NumPy and the operator compiler, which take far longer than the rest.
_LAZY = {
    "ExternalOperator": "._operators.external",
    **dict.fromkeys(("associative_reduce", "associative_scan", "jit", "top_k"), "._jit.api"),
    "atomic": ".atomic",
    "bulk": "._bulk",
    "compute": ".compute",
    "cupy": ".cupy",
    "guvectorize": "._ufuncs.gufunc",
    "reduce": "._ufuncs.reduction",
    "settings": "._settings",
    "vectorize": "._ufuncs.ufunc",
}

if not _typing.TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _LAZY:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module = _importlib.import_module(_LAZY[name], __name__)
        return globals().setdefault(name, getattr(module, name, module))

    def __dir__() -> list[str]:
        return sorted({*globals(), *_LAZY})
