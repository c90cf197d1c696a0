"""Sequences that are computed as an algorithm reads or writes them. Arrays serve as iterators too.

An iterator only holds its arguments. They are read at each call, so all of them are state.
"""

import operator
import typing
from types import FunctionType
from typing import Any, Literal

import numpy as np

from .._dispatch import Recording
from .._ir.types import DType, as_record
from .._struct import to_dtype
from .types import TypeDescriptor

__all__ = [
    "CacheModifiedInputIterator",
    "ConstantIterator",
    "CountingIterator",
    "DiscardIterator",
    "IteratorBase",
    "PermutationIterator",
    "ReverseIterator",
    "ShuffleIterator",
    "TransformIterator",
    "TransformOutputIterator",
    "ZipIterator",
]

_CACHE_MODIFIERS = {"stream": "streaming", "global": "global", "volatile": "global"}


class IteratorBase:
    """Item `i` of `it + n` is item `i + n` of `it`."""

    def __add__(self, offset: int) -> "IteratorBase":
        return _AdvancedIterator(self, offset)

    @property
    def value_type(self) -> TypeDescriptor:
        """The type of an item. That of a zip is a record."""
        # Those modules import this one.
        from ._call import Argument, Call
        from ._operands import value_type

        recording = Recording([self], None)
        try:
            call = Call("value_type", recording, has_data=False)
            return TypeDescriptor(as_record(value_type(call, Argument("it", recording.roots[0]))))
        finally:
            recording.release()

    __radd__ = advance = __add__
    # Makes `np.int64(1) + it` come here.
    __array_ufunc__ = None


class _AdvancedIterator(IteratorBase):
    def __init__(self, underlying: IteratorBase, offset: int) -> None:
        self._underlying: IteratorBase = underlying
        self._offset = operator.index(offset)
        if isinstance(underlying, _AdvancedIterator):
            self._underlying = underlying._underlying
            self._offset += underlying._offset


def _to_scalar(value: Any) -> Any:
    """A number of Python's gets NumPy's default dtype."""
    if isinstance(value, np.generic):
        return value.copy()
    array = np.asarray(value)
    if array.size != 1 or array.dtype == object:
        raise TypeError(f"expected one number or record, found {value!r}")
    return array.flat[0].copy()


class CountingIterator(IteratorBase):
    """`start`, `start + 1` and so on, in the dtype of `start`."""

    def __init__(self, start: Any) -> None:
        self._start = _to_scalar(start)


class ConstantIterator(IteratorBase):
    def __init__(self, value: Any) -> None:
        self._value = _to_scalar(value)


class DiscardIterator(IteratorBase):
    """Ignores what is written. It reads as zeros, of the dtype of `reference_iterator`."""

    def __init__(self, reference_iterator: Any = None) -> None:
        self._reference = reference_iterator


class CacheModifiedInputIterator(IteratorBase):
    """An array, with a hint for the GPU's caches. "volatile" is taken as "global"."""

    def __init__(
        self, array: Any, modifier: Literal["stream", "global", "volatile"] = "stream"
    ) -> None:
        if modifier not in _CACHE_MODIFIERS:
            raise ValueError(
                f"modifier: expected one of {', '.join(_CACHE_MODIFIERS)}, found {modifier!r}"
            )
        self._underlying = array
        self._modifier = modifier


class PermutationIterator(IteratorBase):
    """`values[indices[i]]`, to read or to write."""

    def __init__(self, values: Any, indices: Any) -> None:
        self._values = values
        self._indices = indices


class ReverseIterator(IteratorBase):
    """An array from its last element, or an iterator backwards from its first item."""

    def __init__(self, underlying: Any) -> None:
        self._underlying = underlying


class ShuffleIterator(IteratorBase):
    """The numbers below `num_items`, as int64, in an order that `seed` chooses."""

    def __init__(self, num_items: int, seed: int = 0) -> None:
        self._num_items = operator.index(num_items)
        self._seed = np.uint64(operator.index(seed) % (1 << 64))
        if self._num_items <= 0:
            raise ValueError(f"num_items: expected a positive number, found {num_items}")


def _find_type(given: Any, op: Any, *, of_result: bool) -> DType | None:
    if given is not None:
        return to_dtype(given)
    if not isinstance(op, FunctionType) or not op.__annotations__:
        return None
    name = "return" if of_result else next(iter(op.__code__.co_varnames), "")
    try:
        dtype = to_dtype(typing.get_type_hints(op)[name])
    except (KeyError, NameError, TypeError):
        return None
    # NumPy takes any other class for `object`.
    return None if dtype.hasobject else dtype


class TransformIterator(IteratorBase):
    """`transform_op(underlying[i])`.

    Its items have `value_type`, or else the operator's annotated or actual result type.
    """

    def __init__(
        self, underlying: Any, transform_op: Any, value_type: Any = None, is_input: bool = True
    ) -> None:
        self._underlying = underlying
        self._op = transform_op
        self._dtype = _find_type(value_type, transform_op, of_result=is_input)
        self._is_input = bool(is_input)


class TransformOutputIterator(TransformIterator):
    """Writing `x` stores `transform_op(x)`.

    `x` is first converted to `output_value_type`, or else to the type of the operator's parameter
    if that is annotated.
    """

    def __init__(self, underlying: Any, transform_op: Any, output_value_type: Any = None) -> None:
        super().__init__(underlying, transform_op, output_value_type, is_input=False)


class ZipIterator(IteratorBase):
    """A tuple of an item of each. Its parts are also called `field_0`, `field_1` and so on."""

    def __init__(self, *args: Any) -> None:
        is_list = len(args) == 1 and isinstance(args[0], list | tuple)
        self._parts = tuple(args[0]) if is_list else args
        if not self._parts:
            raise ValueError("a ZipIterator needs at least one array or iterator")
