"""The array that a traced function is given."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from .._dispatch import Slot, StandIn
from .._ir.number import Number
from .._ir.types import DType
from .._operators.arithmetic import UFUNCS, apply
from .._operators.values import Group, Value
from .graph import Shape, Size, Tensor, current
from .registry import PROTOCOLS, call_numpy, call_ufunc, refuse
from .scalar import peek

READ_ONLY = "the array is read-only"

Derive: TypeAlias = "Callable[[TracedArray], TracedArray]"

_METHODS = (
    "all any argmax argmin argpartition argsort clip cumprod cumsum dot max mean min nonzero prod "
    "ravel repeat round searchsorted squeeze std sum swapaxes take var"
)


class Memory:
    """What an array and its views share. Tensors never change, so an update makes new ones."""

    def __init__(self, owner: TracedArray) -> None:
        self.whole = owner.snapshot()
        self.is_argument = owner.slot is not None
        self._arrays = [weakref.ref(owner)]

    def add(self, view: TracedArray) -> None:
        self._arrays = [*map(weakref.ref, self.arrays), weakref.ref(view)]

    @property
    def arrays(self) -> list[TracedArray]:
        """Those that the function can still read."""
        return [array for reference in self._arrays if (array := reference()) is not None]

    def replace(self, whole: TracedArray) -> None:
        self.whole = whole.snapshot()
        for array in self.arrays:
            now = array.derive(whole.snapshot()) if array.derive else whole
            array.source, array.axes = now.source, now.axes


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
        # NumPy's scalars never change, unlike its 0-d arrays.
        self.is_scalar = not sizes and slot is None
        self.memory: Memory | None = None
        # How a view is made from the whole of its memory.
        self.derive: Derive | None = None
        # The array and the key that gave a view.
        self.origin: tuple[weakref.ref[TracedArray], Any] | None = None
        # Arrays that differ in this may or may not share memory in NumPy.
        self.layout: object = None
        # What an update is refused as.
        self.refusal: str | None = None

    @staticmethod
    def of(tensor: Tensor, slot: Slot | None = None) -> TracedArray:
        return TracedArray(tensor, tensor.dtype, tensor.shape, range(len(tensor.shape)), slot)

    def snapshot(self) -> TracedArray:
        """A copy, which emits nothing."""
        return TracedArray(self.source, self.dtype, self.sizes, self.axes)

    def as_array(self) -> TracedArray:
        self.is_scalar = False
        return self

    def make_view(
        self, derive: Derive, *, may_copy: bool = False, refusal: str | None = None
    ) -> TracedArray:
        """`may_copy` says that NumPy gives a view or a copy, as its strides allow."""
        view, outer = derive(self.snapshot()).snapshot().as_array(), self.derive
        if not self.is_scalar:
            self.memory = view.memory = self.memory or Memory(self)
            self.memory.add(view)
            view.derive = (lambda whole: derive(outer(whole))) if outer else derive
            view.layout = object() if may_copy else self.layout
            view.refusal = refusal or self.refusal
        return view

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

    @property
    def mT(self) -> Any:  # noqa: N802
        return call_numpy(np.swapaxes, self, -1, -2)

    @property
    def itemsize(self) -> int:
        return self.dtype.itemsize

    def astype(
        self,
        dtype: Any,
        order: Any = "K",
        casting: Any = "unsafe",
        subok: Any = True,
        copy: Any = True,
    ) -> Any:
        if not np.can_cast(self.dtype, np.dtype(dtype), casting):
            raise TypeError(f"{self.dtype} cannot be cast to {np.dtype(dtype)} as {casting!r}")
        return call_numpy(np.astype, self, dtype, order=order, copy=copy)

    def copy(self, order: Any = "C") -> Any:
        return self.astype(self.dtype, order)

    def item(self) -> Any:
        return PROTOCOLS["item"](self)

    def fill(self, value: Any) -> None:
        self[...] = value

    def sort(self, axis: Any = -1, kind: Any = None, *, stable: Any = None) -> None:
        self[...] = call_numpy(np.sort, self, axis)

    def reshape(self, *shape: Any, **options: Any) -> Any:
        return call_numpy(np.reshape, self, shape[0] if len(shape) == 1 else shape, **options)

    def transpose(self, *axes: Any) -> Any:
        return call_numpy(np.transpose, self, axes[0] if len(axes) == 1 else axes or None)

    def flatten(self, order: Any = "C") -> Any:
        return self.ravel(order).copy()

    def conj(self) -> Any:
        return np.conjugate(self) if self.dtype.kind == "c" else self

    conjugate = conj

    def __getattr__(self, name: str) -> Any:
        if name in _METHODS.split():
            return lambda *args, **kwargs: call_numpy(getattr(np, name), self, *args, **kwargs)
        if name.startswith("_") or not hasattr(np.ndarray, name):
            # As in a recarray.
            if not name.startswith("_") and name in (self.dtype.names or ()):
                return self[name]
            raise AttributeError(f"an array has no attribute {name!r}")
        raise refuse(f"ndarray.{name}")

    def __setattr__(self, name: str, value: Any) -> None:
        if hasattr(np.ndarray, name) and "dtype" in vars(self):
            raise refuse(f"assigning to an array's {name}")
        super().__setattr__(name, value)

    def __pow__(self, other: Any) -> Any:
        # NumPy takes the root, for more arrays than `np.power` does.
        if type(other) is float and other == 0.5 and self.dtype.kind in "fc" and not self.is_scalar:
            return np.sqrt(self)
        # NumPy squares, which for bools gives another dtype.
        is_mask = self.dtype == np.bool_ and not self.is_scalar
        is_int = type(peek(other)) is int
        return np.square(self) if is_mask and is_int and other == 2 else super().__pow__(other)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *args: Any, **kwargs: Any) -> Any:
        return call_ufunc(ufunc, method, *args, **kwargs)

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
        return (self[i] for i in range(len(self)))

    def __bool__(self) -> bool:
        raise refuse("a Python branch on an array's value (use np.where)")

    def __array__(self, *args: Any, **kwargs: Any) -> Any:
        raise refuse("converting an array to one of NumPy's own")

    def __index__(self) -> int:
        raise refuse("converting an array's value to a number of Python's")

    __float__ = __int__ = __complex__ = __index__

    def __format__(self, spec: str) -> str:
        raise refuse("an array's value in a string")

    def __str__(self) -> str:
        return format(self)

    def __repr__(self) -> str:
        return f"<traced {self.ndim}-d array of {self.dtype}>"


class PythonNumber(TracedArray):
    """A number of Python's own that depends on the data, such as a selection's length."""

    source: Number

    def __init__(self, number: Number, *, is_size: bool = False) -> None:
        super().__init__(number, number.dtype, (), ())
        self.is_size = is_size


def is_python_number(value: Any) -> bool:
    held = peek(value)
    return isinstance(value, PythonNumber) or type(held) in (bool, int, float, complex)


def _add_in_place_operator(name: str) -> None:
    def method(self: TracedArray, other: Any) -> Any:
        return (
            NotImplemented if self.is_scalar else getattr(NDArrayOperatorsMixin, name)(self, other)
        )

    setattr(TracedArray, name, method)


def _add_python_operator(name: str, op: Callable[..., Any], *, reflected: bool) -> None:
    def method(*args: Any) -> Any:
        if not all(map(is_python_number, args)):
            return getattr(TracedArray, name)(*args)
        graph = current()
        values = [x.source if isinstance(x, PythonNumber) else graph.value(x) for x in args]
        result: Any = apply(graph.context, op, *values[:: -1 if reflected else 1])
        is_pair = isinstance(result, Group)
        return tuple(map(PythonNumber, result.parts)) if is_pair else PythonNumber(result)

    setattr(PythonNumber, name, method)


for _op in UFUNCS:
    _stem = _op.__name__.rstrip("_")
    _add_python_operator(f"__{_stem}__", _op, reflected=False)
    if hasattr(TracedArray, f"__r{_stem}__"):
        _add_python_operator(f"__r{_stem}__", _op, reflected=True)
    if hasattr(TracedArray, f"__i{_stem}__"):
        _add_in_place_operator(f"__i{_stem}__")


def show_size(size: Size) -> Any:
    """As the user's code sees it."""
    return PythonNumber(size, is_size=True) if isinstance(size, Number) else size
