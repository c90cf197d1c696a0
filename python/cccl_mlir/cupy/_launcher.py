"""Running a kernel on memory that is known by its address, with CuPy's stream and allocator.

The fastest entries take about 20 us, so a call neither traces nor goes through DLPack.
"""

import functools
from collections.abc import Callable, Hashable
from typing import Any, TypeAlias

from .._compile import compile
from .._native import Function, PreparedCall
from ._kernel import Kernel

# What emits a kernel, and then its arguments.
Recipe: TypeAlias = tuple[Callable[..., Kernel], *tuple[Hashable, ...]]
# Takes the address of each array.
Launch: TypeAlias = Callable[..., None]

MOST_PLANS = 4096


class Launcher:
    """`cuda` is `cupy.cuda`, or for another device what stands in for it."""

    def __init__(self, cuda: Any, device: str) -> None:
        self._cuda = cuda
        self._device = device
        # A program is at home on the GPU that was current when it was made.
        self._functions: dict[tuple[int, Recipe], tuple[Function, bool]] = {}
        self.prepare = functools.lru_cache(MOST_PLANS)(self._prepare)

    def _prepare(self, gpu: int, recipe: Recipe, *arguments: tuple[int, ...] | int) -> Launch:
        """Takes the current GPU, and a shape for each array."""
        function, uses_workspace = self._compile(gpu, recipe)
        call = PreparedCall(function, *arguments)
        run, get_stream, allocate = call.run, self._cuda.get_current_stream, self._cuda.alloc
        size = 0 if uses_workspace else None

        def launch(*addresses: int) -> None:
            nonlocal size
            stream = get_stream(gpu).ptr
            if size is None:
                size = call.scratch_size(stream, *addresses)
            # CuPy's pools reuse memory in the order of the stream, so it may be dropped at once.
            memory = allocate(size) if size else None
            run(stream, 0 if memory is None else memory.ptr, size, *addresses)

        return launch

    def _compile(self, gpu: int, recipe: Recipe) -> tuple[Function, bool]:
        if (known := self._functions.get((gpu, recipe))) is not None:
            return known
        kernel = recipe[0](*recipe[1:])
        program = compile(kernel.ir, device=self._device, backend="native", name="<cupy>")
        made = program[kernel.name], kernel.uses_workspace
        return self._functions.setdefault((gpu, recipe), made)
