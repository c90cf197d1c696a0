"""Updates in place. Each makes a new tensor, which an array and all its views then show."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .._ir.builder import clause, declared
from .._ir.number import Number
from .._ir.types import BOOL, INT64, DType
from .._operators.arithmetic import apply_ufunc
from .._operators.values import Value
from .array import READ_ONLY, Memory, TracedArray
from .elementwise import where
from .graph import Shape, Size, Tensor, current
from .indexing import check_mask, gather, key_along_axis, parse_key, select
from .maps import (
    cast,
    dense,
    destined_for,
    generate,
    is_weak,
    positions,
    require_fit,
    require_shape,
    require_storable,
    result_type,
    stretch,
    to_array,
    to_mask,
)
from .registry import implements, refuse
from .shapes import ravel, unravel

# Takes the whole of an array's memory and some places in it, both flat. It gives the new whole.
_Write = Callable[[TracedArray, TracedArray, Shape], TracedArray]

_COMMUTATIVE = {
    np.add, np.multiply, np.minimum, np.maximum, np.fmin, np.fmax, np.bitwise_and, np.bitwise_or,
    np.bitwise_xor,
}  # fmt: skip


def scatter(values: TracedArray, places: TracedArray, into: Tensor) -> TracedArray:
    """All have one dimension. Of the values for one place, any may be kept."""
    b, inputs = current().b, [dense(values), dense(places)]
    names, result = [b.name() for _ in range(3)], Tensor(b.name(), into.dtype, into.shape)
    value, place = (Number(b, name, x.dtype) for name, x in zip(names[1:], inputs, strict=True))
    header = declared(names, ["index", value.type, place.type])
    op = f"cccl.transform {clause('ins', inputs)} {clause('outs', [into])} store ({header})"
    with b.region(op, [result.name]):
        b.emit(f"cccl.write {value.name}[{place.to_index()}] : {value.type}")
    return TracedArray.of(result)


def combine_at(
    ufunc: np.ufunc, values: TracedArray, places: TracedArray, length: Size, initial: Any
) -> TracedArray:
    """The total of the values for each place below `length`. Both arrays have one dimension."""
    graph, dtype = current(), values.dtype
    using = graph.combiner([dtype], lambda a, b: [apply_ufunc(graph.context, ufunc, [*a, *b])])
    op = f"reduce_by_index {clause('init', [Number.constant(graph.b, initial, dtype)])}"
    (totals,) = graph.algorithm(op, [dense(places), dense(values)], [((length,), dtype)], using)
    return TracedArray.of(totals)


def _neutral(ufunc: np.ufunc, dtype: DType) -> Any:
    if ufunc.identity is not None:
        return -0.0 if ufunc is np.add else ufunc.identity
    is_least = ufunc in (np.minimum, np.fmin)
    if dtype.kind in "biu":
        ends = (0, 1) if dtype == BOOL else (np.iinfo(dtype).min, np.iinfo(dtype).max)
        return ends[is_least]
    far = np.nan if ufunc in (np.fmin, np.fmax) else np.inf if is_least else -np.inf
    return complex(far, far)


def _claim(array: Any) -> Memory:
    """The memory of an array that may be updated."""
    if not isinstance(array, TracedArray) or array.is_scalar:
        raise TypeError("only an array can be updated in place")
    memory = array.memory or Memory(array)
    if array.refusal:
        raise ValueError(READ_ONLY) if array.refusal == READ_ONLY else refuse(array.refusal)
    if memory.is_argument:
        raise refuse("updating an argument or a captured array (use .copy())")
    if len(memory.arrays) == 1:
        memory, array.derive = Memory(array), None
    if any(other.layout is not array.layout for other in memory.arrays):
        raise refuse("updating an array while a reshape of it is in use (use .copy())")
    array.memory = memory
    return memory


def _update(array: TracedArray, parts: Sequence[Any], write: _Write) -> None:
    """The view and the key are applied to each element's place in the memory."""
    graph, memory = current(), _claim(array)
    sizes = memory.whole.sizes

    def place(indices: list[Number]) -> Value:
        total = Number.constant(graph.b, 0, INT64)
        for index, size in zip(indices, sizes, strict=True):
            total = total * graph.number(size) + index.to(INT64)
        return total

    every = generate(sizes, [], place)
    places = select(array.derive(every) if array.derive else every, parts)
    memory.replace(unravel(write(ravel(memory.whole), ravel(places), places.sizes), sizes))


def _fit(value: TracedArray, sizes: Shape) -> TracedArray:
    while value.ndim > len(sizes):
        value = value.squeeze(0)
    return stretch(value, sizes)


def _may_repeat(parts: Sequence[Any]) -> bool:
    """Whether the key may name an element twice."""
    arrays = [x for x in parts if isinstance(x, TracedArray) and x.ndim]
    if len(arrays) != 1:
        return bool(arrays)
    (x,) = arrays
    is_distinct = isinstance(x.source, Tensor) and x.source.is_distinct and None not in x.axes
    return not (is_distinct or x.dtype == BOOL)


def _assign(array: TracedArray, parts: Sequence[Any], value: TracedArray) -> None:
    def write(whole: TracedArray, places: TracedArray, sizes: Shape) -> TracedArray:
        values = ravel(_fit(value, sizes))
        if not value.ndim or not _may_repeat(parts):
            return scatter(values, places, dense(whole))
        # The last of the values for one place is kept.
        last = combine_at(np.maximum, positions(places.sizes, 0), places, whole.sizes[0], -1)
        return scatter(gather(values, [gather(last, [places])]), places, dense(whole))

    _update(array, parts, write)


def _overwrite(array: TracedArray, value: TracedArray) -> None:
    memory = _claim(array)
    if array.derive:
        _assign(array, [...], value)
    else:
        memory.replace(_fit(value, array.sizes))


def _is_everything(part: Any) -> bool:
    is_slice = isinstance(part, slice)
    return part is ... or (is_slice and all(x is None for x in (part.start, part.stop, part.step)))


@implements("__setitem__")
def _set_item(array: TracedArray, key: Any, value: Any) -> None:
    _claim(array[key] if isinstance(key, str) else array)
    # `y[a:b] += c` updates a view, and then assigns that to itself.
    origin = value.origin if isinstance(value, TracedArray) else None
    if origin and origin[0]() is array and origin[1] is key:
        return
    require_storable(value := destined_for(value, array.dtype), array.dtype)
    parts, new = parse_key(key), cast(to_array(value), array.dtype)
    mask = parts[0] if len(parts) == 1 else None
    if all(map(_is_everything, parts)):
        _overwrite(array, _fit(new, select(array, parts).sizes))
    elif isinstance(mask, TracedArray) and mask.dtype == BOOL and not new.ndim:
        if mask.ndim > array.ndim:
            raise IndexError(f"too many indices for an array of {array.ndim} dimensions")
        check_mask(mask, array.sizes)
        _overwrite(array, where(mask[..., *[None] * (array.ndim - mask.ndim)], new, array))
    else:
        _assign(array, parts, new)


@implements("copyto")
def _store(target: Any, value: Any, casting: Any = "same_kind", mask: Any = True) -> Any:
    _claim(target)
    new = to_array(value := destined_for(value, target.dtype))
    found = result_type(target, new) if new.is_scalar and is_weak(new) else new.dtype
    if not np.can_cast(found, target.dtype, casting):
        raise TypeError(f"{new.dtype} cannot be stored as {target.dtype} by the rule {casting!r}")
    require_fit(value, target.dtype)
    new = stretch(cast(new, target.dtype), target.sizes)
    _overwrite(target, new if mask is True else where(to_mask(mask, target.sizes), new, target))
    return target


@implements(np.copyto)
def _copyto(dst: Any, src: Any, casting: Any = "same_kind", where: Any = True) -> None:
    _store(dst, src, casting, where)


@implements("out")
def _store_result(name: str, out: Any, result: TracedArray) -> Any:
    (target,) = out if isinstance(out, tuple) else [out]
    _claim(target)
    # NumPy computes in the dtype of `out`, which for integers changes nothing but their width.
    if target.dtype != result.dtype and (result.dtype.kind not in "iu" or target.dtype == BOOL):
        raise refuse(f"{name} with an `out` of {target.dtype} for a result of {result.dtype}")
    require_shape(target, result.sizes, "out has the wrong shape")
    return _store(target, result, "unsafe")


@implements("at")
def _at(ufunc: np.ufunc, a: Any, indices: Any, b: Any = None, /) -> None:
    _claim(a)
    if ufunc not in _COMMUTATIVE and ufunc is not np.subtract:
        raise refuse(f"numpy.{ufunc.__name__}.at")
    if b is None:
        raise ValueError(f"{ufunc.__name__}.at needs a second operand")
    value = to_array(b)
    if not np.can_cast(result_type(a, value), a.dtype, "same_kind"):
        raise refuse(f"numpy.{ufunc.__name__}.at with {value.dtype} for an array of {a.dtype}")
    value = cast(value, a.dtype)
    if ufunc is np.subtract:
        ufunc, value = np.add, -value

    def write(whole: TracedArray, places: TracedArray, sizes: Shape) -> Any:
        values, neutral = ravel(_fit(value, sizes)), _neutral(ufunc, whole.dtype)
        return ufunc(whole, combine_at(ufunc, values, places, whole.sizes[0], neutral))

    _update(a, parse_key(indices), write)


@implements(np.put_along_axis)
def _put_along_axis(arr: Any, indices: Any, values: Any, axis: Any) -> None:
    array = arr.ravel() if axis is None else arr
    array[key_along_axis(array, indices, axis or 0)] = values
