"""Names for annotations."""

from typing import Any, TypeAlias

from .._struct import Struct as GpuStruct
from .iterators import IteratorBase as IteratorT
from .op import OpAdapter as Operator

__all__ = ["DeviceArrayLike", "GpuStruct", "Items", "IteratorT", "Operator", "StreamLike"]

# An array is anything with one of three protocols, which no one type describes.
DeviceArrayLike: TypeAlias = Any
# An array or an iterator.
Items: TypeAlias = Any
StreamLike: TypeAlias = Any
