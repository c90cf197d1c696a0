"""Compile `cccl` IR, and run it on the arrays of NumPy or of any GPU library."""

from ._compile import compile, deserialize
from ._errors import CompileError, DeviceUnavailableError, Error, ExecutionError
from ._native import DeviceArray, Function, Program
from ._native import version as __version__

__all__ = [
    "CompileError",
    "DeviceArray",
    "DeviceUnavailableError",
    "Error",
    "ExecutionError",
    "Function",
    "Program",
    "__version__",
    "compile",
    "deserialize",
]
