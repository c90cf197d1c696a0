"""Counts the scratch memory that a call takes, and says how much it may."""

import ctypes
from ctypes import CFUNCTYPE, c_size_t, c_void_p
from itertools import accumulate
from types import ModuleType

import numpy as np

from .arrays import Array, address

_ALIGNMENT = 256
_Allocate = CFUNCTYPE(c_void_p, c_void_p, c_size_t, c_void_p)
_Deallocate = CFUNCTYPE(None, c_void_p, c_void_p, c_size_t, c_void_p)


class CcclAllocator(ctypes.Structure):
    _fields_ = (("allocate", _Allocate), ("deallocate", _Deallocate), ("userData", c_void_p))


def scratch_limit(cub_bytes: int, input_bytes: int) -> int:
    return max(cub_bytes * 11 // 10, input_bytes // 100)


class Ledger:
    """An allocator for the default stream. It frees nothing, so each address is one block's."""

    def __init__(self, module: ModuleType) -> None:
        self._module = module
        self._blocks: list[Array] = []
        # An address, and the bytes that were taken or given back there.
        self._changes: list[tuple[int, int]] = []

    def make_allocator(self) -> CcclAllocator:
        return CcclAllocator(_Allocate(self._allocate), _Deallocate(self._deallocate))

    def peak_of_freed(self) -> int:
        freed = {pointer for pointer, change in self._changes if change < 0}
        changes = (change for pointer, change in self._changes if pointer in freed)
        return max(accumulate(changes), default=0)

    def _allocate(self, _user_data: int, size: int, _stream: int) -> int | None:
        try:
            block = self._module.empty(size + _ALIGNMENT, np.uint8)
        except MemoryError:
            return None
        pointer = address(block) + -address(block) % _ALIGNMENT
        self._blocks.append(block)
        self._changes.append((pointer, size))
        return pointer

    def _deallocate(self, _user_data: int, pointer: int, size: int, _stream: int) -> None:
        self._changes.append((pointer, -size))
