"""Stand-ins for data, with which `make_*` compiles where there is none."""

from typing import Any

from .._struct import to_dtype


class _Proxy:
    def __init__(self, dtype: Any) -> None:
        self.dtype = to_dtype(dtype)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.dtype})"


class ProxyArray(_Proxy):
    """For a contiguous 1-d array."""


class ProxyValue(_Proxy):
    """For a value on the host."""
