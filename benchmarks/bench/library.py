"""The part of the C API that the benchmarks use, through ctypes.

The Python package hides the function handle that the native harness must call.
"""

import ctypes
import importlib.util
import sys
from collections.abc import Mapping, Sequence
from ctypes import POINTER, byref, c_bool, c_char_p, c_int, c_int64, c_size_t, c_void_p
from pathlib import Path
from typing import Any

import numpy as np

from . import BenchmarkError
from .arrays import Array, address, is_on_host, module_of
from .row import Ir
from .scratch import CcclAllocator, Ledger

_LIBRARY_NAME = "libcccl-mlir.so"
_MEMORY_HOST, _MEMORY_CUDA = 0, 1


class CcclArray(ctypes.Structure):
    _fields_ = (
        ("data", c_void_p),
        ("elementSize", c_size_t),
        ("rank", c_size_t),
        ("shape", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
        ("memory", c_int),
        ("readOnly", c_bool),
    )


def to_c_arrays(arrays: Sequence[Array]) -> "ctypes.Array[CcclArray]":
    views = [
        CcclArray(
            data=address(array),
            elementSize=array.itemsize,
            rank=array.ndim,
            shape=(c_int64 * array.ndim)(*array.shape),
            memory=_MEMORY_HOST if is_on_host(array) else _MEMORY_CUDA,
        )
        for array in arrays
    ]
    return (CcclArray * len(views))(*views)


def take_result(view: CcclArray) -> Array:
    """Copies a result as unsigned integers, in NumPy or CuPy according to its memory.

    The original is poisoned, as a later call may get the same memory from the pool.
    """
    module = np if view.memory == _MEMORY_HOST else sys.modules["cupy"]
    copy = module.empty(tuple(view.shape[: view.rank]), f"u{view.elementSize}")
    if not copy.size:
        return copy
    if view.strides and any(
        length > 1 and view.strides[axis] != copy.strides[axis]
        for axis, length in enumerate(copy.shape)
    ):
        raise BenchmarkError("a result is not contiguous")
    if is_on_host(copy):
        ctypes.memmove(address(copy), view.data, copy.nbytes)
        ctypes.memset(view.data, 0xFF, copy.nbytes)
    else:
        runtime = module.cuda.runtime
        runtime.memcpy(address(copy), view.data, copy.nbytes, runtime.memcpyDeviceToDevice)
        runtime.memset(view.data, 0xFF, copy.nbytes)
    return copy


def find_library() -> Path:
    """The library that `import cccl_mlir` would use."""
    package = importlib.util.find_spec("cccl_mlir")
    folders = package.submodule_search_locations if package else None
    for folder in map(Path, folders or ()):
        for prefix in (folder, *folder.parents):
            if (path := prefix / "lib" / _LIBRARY_NAME).is_file():
                return path
    raise BenchmarkError(
        f"cannot find {_LIBRARY_NAME}; put the cccl_mlir package on PYTHONPATH, or give --library"
    )


_CALL: list[Any] = [c_void_p, POINTER(CcclArray), c_size_t, c_void_p, c_size_t, c_void_p]
_SIGNATURES = {
    "ccclGetVersion": (c_char_p, []),
    "ccclErrorGetMessage": (c_char_p, [c_void_p]),
    "ccclErrorDestroy": (None, [c_void_p]),
    "ccclOptionsCreate": (c_void_p, []),
    "ccclOptionsDestroy": (None, [c_void_p]),
    "ccclOptionsSet": (c_void_p, [c_void_p, c_char_p, c_char_p]),
    "ccclOptionsAddLinkFile": (c_void_p, [c_void_p, c_char_p]),
    "ccclCompile": (c_void_p, [c_char_p, c_char_p, c_size_t, c_void_p, c_void_p]),
    "ccclProgramDestroy": (None, [c_void_p]),
    "ccclProgramLookupFunction": (c_void_p, [c_void_p, c_char_p, c_void_p]),
    "ccclFunctionGetNumResults": (c_size_t, [c_void_p]),
    "ccclResultGetArray": (CcclArray, [c_void_p]),
    "ccclResultDestroy": (None, [c_void_p]),
    "ccclFunctionCall": (c_void_p, _CALL),
    "ccclFunctionCallWithAllocator": (c_void_p, [*_CALL, POINTER(CcclAllocator)]),
}


class Library:
    """libcccl-mlir.so. Its programs last until `destroy_programs`."""

    def __init__(self, path: Path) -> None:
        try:
            # The harness finds the C API among the global symbols.
            self._api = ctypes.CDLL(str(path.resolve()), ctypes.RTLD_GLOBAL)
        except OSError as error:
            raise BenchmarkError(str(error)) from error
        for name, (result, parameters) in _SIGNATURES.items():
            function = getattr(self._api, name)
            function.restype, function.argtypes = result, parameters
        self._programs: list[c_void_p] = []
        self.version: str = self._api.ccclGetVersion().decode()

    def compile(self, code: Ir, settings: Mapping[str, str], link: Sequence[Path]) -> c_void_p:
        """Returns the function's handle."""
        api = self._api
        file, name, source = code.path, code.function, code.source.encode()
        program, function = c_void_p(), c_void_p()
        options = api.ccclOptionsCreate()
        try:
            for key, value in {**settings, "function": name}.items():
                self._check(api.ccclOptionsSet(options, key.encode(), value.encode()))
            for path in link:
                self._check(api.ccclOptionsAddLinkFile(options, bytes(path)))
            self._check(api.ccclCompile(bytes(file), source, len(source), options, byref(program)))
        finally:
            api.ccclOptionsDestroy(options)
        self._programs.append(program)
        self._check(api.ccclProgramLookupFunction(program, name.encode(), byref(function)))
        return function

    def call(self, function: c_void_p, arguments: Sequence[Array]) -> list[Array]:
        """Returns copies of the results, as `take_result` makes them."""
        api = self._api
        arrays = to_c_arrays(arguments)
        results = (c_void_p * api.ccclFunctionGetNumResults(function))()
        self._check(
            api.ccclFunctionCall(function, arrays, len(arrays), results, len(results), None)
        )
        try:
            return [take_result(api.ccclResultGetArray(result)) for result in results]
        finally:
            for result in results:
                api.ccclResultDestroy(result)

    def measure_scratch(self, function: c_void_p, arguments: Sequence[Array]) -> int:
        """The most bytes that a call holds at once, but for its results."""
        api = self._api
        arrays = to_c_arrays(arguments)
        results = (c_void_p * api.ccclFunctionGetNumResults(function))()
        ledger = Ledger(module_of(arguments[0]))
        allocator = ledger.make_allocator()
        self._check(
            api.ccclFunctionCallWithAllocator(
                function, arrays, len(arrays), results, len(results), None, allocator
            )
        )
        scratch = ledger.peak_of_freed()
        for result in results:
            api.ccclResultDestroy(result)
        return scratch

    def destroy_programs(self) -> None:
        while self._programs:
            self._api.ccclProgramDestroy(self._programs.pop())

    def _check(self, error: int | None) -> None:
        if error:
            message = self._api.ccclErrorGetMessage(error).decode(errors="replace")
            self._api.ccclErrorDestroy(error)
            raise BenchmarkError(message)
