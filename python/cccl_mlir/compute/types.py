"""Descriptions of element types. A dtype serves wherever one of these does."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._conversion import find_dtype
from .._ir.types import DType, alignment_of
from .._struct import to_dtype

# `bfloat16` is left out, so that `import *` does not load ml_dtypes.
__all__ = [
    "TypeDescriptor",
    "boolean",
    "float16",
    "float32",
    "float64",
    "from_numpy_dtype",
    "int8",
    "int16",
    "int32",
    "int64",
    "pointer",
    "struct",
    "to_ctypes_type",
    "uint8",
    "uint16",
    "uint32",
    "uint64",
]


@dataclass(frozen=True)
class TypeDescriptor:
    dtype: DType

    @property
    def size(self) -> int:
        return self.dtype.itemsize

    @property
    def alignment(self) -> int:
        return alignment_of(self.dtype)

    @property
    def fields(self) -> dict[str, "TypeDescriptor"]:
        return {name: TypeDescriptor(self.dtype[name]) for name in self.dtype.names or ()}

    def pointer(self) -> "TypeDescriptor":
        """An address, as an integer."""
        return uint64


def from_numpy_dtype(dtype: Any) -> TypeDescriptor:
    return TypeDescriptor(to_dtype(dtype))


def struct(fields: Mapping[str, TypeDescriptor], name: str = "AnonStruct") -> TypeDescriptor:
    """Records are told apart by their fields, so `name` is not kept."""
    return from_numpy_dtype(fields)


def pointer(pointee: TypeDescriptor) -> TypeDescriptor:
    return pointee.pointer()


def to_ctypes_type(td: TypeDescriptor) -> Any:
    return np.ctypeslib.as_ctypes_type(td.dtype)


boolean = from_numpy_dtype(np.bool_)
int8 = from_numpy_dtype(np.int8)
int16 = from_numpy_dtype(np.int16)
int32 = from_numpy_dtype(np.int32)
int64 = from_numpy_dtype(np.int64)
uint8 = from_numpy_dtype(np.uint8)
uint16 = from_numpy_dtype(np.uint16)
uint32 = from_numpy_dtype(np.uint32)
uint64 = from_numpy_dtype(np.uint64)
float16 = from_numpy_dtype(np.float16)
float32 = from_numpy_dtype(np.float32)
float64 = from_numpy_dtype(np.float64)


def __getattr__(name: str) -> TypeDescriptor:
    # This spares most programs the import of ml_dtypes.
    if name == "bfloat16":
        return TypeDescriptor(find_dtype(name))
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
