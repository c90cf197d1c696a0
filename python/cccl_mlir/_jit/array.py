"""The array that a traced function is given."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from .._dispatch import Slot, StandIn
from .._errors import UnsupportedError
from .._ir.number import Number
from .._ir.types import DType
from .._operators.values import Value
from .graph import Shape, Size, Tensor, current

# By NumPy's function. The modules that define these fill it.
FUNCTIONS: dict[Any, Callable[..., Any]] = {}
# What NumPy has no function for: a ufunc's methods by their names, and indexing.
PROTOCOLS: dict[str, Callable[..., Any]] = {}

_Function = TypeVar("_Function", bound=Callable[..., Any])

_METHODS = (
    "all any argmax argmin argsort clip copy cumprod cumsum max mean min nonzero prod ravel round "
    "searchsorted squeeze std sum swapaxes take var"
)


def implements(*keys: Any) -> Callable[[_Function], _Function]:
    def register(function: _Function) -> _Function:
        for key in keys:
            (PROTOCOLS if isinstance(key, str) else FUNCTIONS)[key] = function
        return function

    return register


def refuse(what: str) -> UnsupportedError:
    return UnsupportedError(f"{what} is not supported in a function under jit")


def invoke(name: str, function: Callable[..., Any] | None, *args: Any, **kwargs: Any) -> Any:
    if function is None:
        raise refuse(name)
    try:
        inspect.signature(function).bind(*args, **kwargs)
    except TypeError as error:
        raise refuse(f"this call of {name} ({error})") from None
    return function(*args, **kwargs)


def call_numpy(function: Any, *args: Any, **kwargs: Any) -> Any:
    return invoke(
        f"{function.__module__}.{function.__name__}", FUNCTIONS.get(function), *args, **kwargs
    )


class TracedArray(NDArrayOperatorsMixin, StandIn):
    """A view of a tensor, or one value at every index.

    `axes` has, for each dimension, the tensor's that it indexes, or None if it only repeats. So
    transposing and broadcasting emit nothing.
    """

    def __init__(
        self,
        source: Tensor | Value,
        dtype: DType,
        sizes: Shape,
        axes: Sequence[int | None],
        slot: Slot | None = None,
    ) -> None:
        self.source = source
        self.dtype = dtype
        self.sizes = sizes
        self.axes = tuple(axes)
        self.slot = slot
        # Whether an argument or another array would see an update in place.
        self.is_shared = slot is not None

    @staticmethod
    def of(tensor: Tensor, slot: Slot | None = None) -> TracedArray:
        return TracedArray(tensor, tensor.dtype, tensor.shape, range(len(tensor.shape)), slot)

    def view(
        self, sizes: Sequence[Size], axes: Sequence[int | None], source: Tensor | None = None
    ) -> TracedArray:
        return self.share(TracedArray(source or self.source, self.dtype, tuple(sizes), axes))

    def share(self, view: TracedArray) -> TracedArray:
        self.is_shared = view.is_shared = True
        return view

    def become(self, other: TracedArray) -> TracedArray:
        if self.is_shared:
            raise refuse("updating an argument, a view or an array that has views (use .copy())")
        self.source, self.axes = other.source, other.axes
        return self

    @property
    def ndim(self) -> int:
        return len(self.sizes)

    @property
    def shape(self) -> tuple[Any, ...]:
        return tuple(map(show_size, self.sizes))

    @property
    def size(self) -> Any:
        return show_size(current().product(self.sizes))

    @property
    def T(self) -> Any:  # noqa: N802
        return call_numpy(np.transpose, self)

    @property
    def real(self) -> Any:
        return call_numpy(np.real, self)

    @property
    def imag(self) -> Any:
        return call_numpy(np.imag, self)

    def astype(self, dtype: Any, *, copy: bool = True) -> Any:
        return call_numpy(np.astype, self, dtype)

    def reshape(self, *shape: Any) -> Any:
        return call_numpy(np.reshape, self, shape[0] if len(shape) == 1 else shape)

    def transpose(self, *axes: Any) -> Any:
        return call_numpy(np.transpose, self, axes[0] if len(axes) == 1 else axes or None)

    def flatten(self) -> Any:
        return self.ravel().copy()

    def conj(self) -> Any:
        return np.conjugate(self)

    def __getattr__(self, name: str) -> Any:
        if name in _METHODS.split():
            return lambda *args, **kwargs: call_numpy(getattr(np, name), self, *args, **kwargs)
        if name.startswith("_") or not hasattr(np.ndarray, name):
            raise AttributeError(f"an array has no attribute {name!r}")
        raise refuse(f"ndarray.{name}")

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *args: Any, **kwargs: Any) -> Any:
        name = f"numpy.{ufunc.__name__}" + f".{method}" * (method != "__call__")
        return invoke(name, PROTOCOLS.get(method), ufunc, *args, **kwargs)

    def __array_function__(self, function: Any, types: Any, args: Any, kwargs: Any) -> Any:
        return call_numpy(function, *args, **kwargs)

    def __getitem__(self, key: Any) -> Any:
        return PROTOCOLS["__getitem__"](self, key)

    def __setitem__(self, key: Any, value: Any) -> None:
        PROTOCOLS["__setitem__"](self, key, value)

    def __len__(self) -> int:
        if not self.sizes:
            raise TypeError("an array with no dimensions has no length")
        if isinstance(self.sizes[0], Number):
            raise refuse("iterating over an array whose length depends on the data")
        return self.sizes[0].__index__()

    def __iter__(self) -> Any:
        return iter([self[i] for i in range(len(self))])

    def __bool__(self) -> bool:
        raise refuse("a Python branch on an array's value (use np.where)")

    def __array__(self, *args: Any, **kwargs: Any) -> Any:
        raise refuse("converting an array to one of NumPy's own")

    def __index__(self) -> int:
        raise refuse("converting an array's value to a number of Python's")

    __float__ = __int__ = __complex__ = __index__

    def __repr__(self) -> str:
        return f"<traced {self.ndim}-d array of {self.dtype}>"


def show_size(size: Size) -> Any:
    """A size that depends on the data is an array to the user's code."""
    return TracedArray(size, size.dtype, (), ()) if isinstance(size, Number) else size
