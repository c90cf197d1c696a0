"""Running a kernel on memory that is known by its address, with CuPy's stream and allocator.

The fastest entries take about 20 us, so a call neither traces nor goes through DLPack.
"""

from collections.abc import Callable, Hashable
from types import SimpleNamespace
from typing import Any, TypeAlias

import numpy as np

from .._compile import compile
from .._ir.types import DType
from .._native import Array, Function, describe
from ._kernel import Kernel

# What emits a kernel, and then its arguments.
Recipe: TypeAlias = tuple[Callable[..., Kernel], *tuple[Hashable, ...]]

DTYPES = tuple(map(np.dtype, "?bBhHiIlLefdFD"))
_BYTE = np.dtype(np.uint8)

# NumPy has no array at address 0.
_FIRST_ADDRESS = 256
_ADDRESSES = 1 << 62
_MOST_PLANS = 4096


def _all_memory(dtype: DType, device: str) -> Array:
    """An array that spans every address. Windows of it cost far less than arrays of their own."""
    interface = {
        "version": 3,
        "data": (_FIRST_ADDRESS, False),
        "shape": (_ADDRESSES // dtype.itemsize,),
        "typestr": dtype.str,
    }
    holder = (
        SimpleNamespace(__cuda_array_interface__=interface)
        if device == "cuda"
        else np.asarray(SimpleNamespace(__array_interface__=interface))
    )
    memory: Array = describe(holder, None)[0]
    return memory


class Launcher:
    """`cuda` is `cupy.cuda`, or for another device what stands in for it."""

    def __init__(self, cuda: Any, device: str) -> None:
        self._device = device
        self._get_gpu = cuda.get_device_id
        self._get_stream = cuda.get_current_stream
        self._allocate = cuda.alloc
        self._memory = {dtype: _all_memory(dtype, device) for dtype in DTYPES}
        self._bytes = self._memory[_BYTE]
        # A program is at home on the GPU that was current when it was made.
        self._functions: dict[tuple[int, Recipe], Function] = {}
        self._plans: dict[Hashable, tuple[Function, int]] = {}

    def view(self, address: int, dtype: DType, length: int | None = None) -> Array:
        """A 1-d array, or with no length a 0-d one. It does not keep its memory alive."""
        size = dtype.itemsize
        if address % size:
            raise ValueError(f"an array of {dtype} must be aligned to {size} bytes")
        if length is None:
            return self._memory[dtype].element((address - _FIRST_ADDRESS) // size)
        return self._memory[dtype].window(
            length, (address - _FIRST_ADDRESS) // size if length else 0
        )

    def run(self, recipe: Recipe, layout: Hashable, *arguments: Array | int) -> None:
        """`layout` is all that the size of the scratch memory depends on: lengths and alignment."""
        gpu = self._get_gpu()
        stream = self._get_stream(gpu).ptr
        plan = self._plans.get(key := (gpu, recipe, layout))
        if plan is None:
            function = self._compile(gpu, recipe)
            if len(self._plans) >= _MOST_PLANS:
                self._plans.clear()
            plan = self._plans[key] = function, function.scratch_size(*arguments, stream=stream)
        function, size = plan
        if not size:
            function(*arguments, stream=stream)
            return
        # CuPy's pools reuse memory in the order of the stream, so it may be dropped at once.
        memory = self._allocate(size)
        scratch = self._bytes.window(size, memory.ptr - _FIRST_ADDRESS)
        function(*arguments, stream=stream, scratch=scratch)

    def _compile(self, gpu: int, recipe: Recipe) -> Function:
        if (function := self._functions.get((gpu, recipe))) is not None:
            return function
        kernel = recipe[0](*recipe[1:])
        program = compile(
            kernel.ir, device=self._device, backend="native", tuning=kernel.tuning, name="<cupy>"
        )
        return self._functions.setdefault((gpu, recipe), program[kernel.name])
