"""Broadcasting, and the transform that every elementwise operation becomes."""

import functools
import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .._dispatch import StandIn
from .._ir.builder import clause, declared, typed
from .._ir.clauses import maps_clause
from .._ir.number import Number
from .._ir.types import (
    BOOL,
    INT64,
    NUMBERS,
    DType,
    check_fit,
    is_number,
    kind_of,
    python_zero,
    spell,
    spell_tensor,
)
from .._operators.capture import capture, capture_literal
from .._operators.diagnostics import advice
from .._operators.items import pack, to_number, type_of
from .._operators.values import Constant, Group, Value
from .array import PythonNumber, TracedArray, is_python_number
from .graph import Limits, Shape, Size, Tensor, current, is_one
from .registry import PROTOCOLS, refuse
from .scalar import Scalar, on_host, peek

_MISMATCH = "operands could not be broadcast together"

# Each of these is a parameter of the kernels. A longer list is copied to the device instead.
_MOST_STACKED = 16


def _constant(array: np.ndarray[Any, Any]) -> TracedArray:
    """An array that the function makes from literals."""
    if not is_number(array.dtype):
        raise refuse(f"an array of {array.dtype}")
    if array.dtype == np.bool_:
        return cast(_constant(array.view(np.uint8)), array.dtype)
    graph = current()
    if not array.size:
        return TracedArray.of(graph.empty(array.shape, array.dtype))
    static = f"tensor<{''.join(f'{n}x' for n in array.shape)}{spell(array.dtype)}>"
    name = graph.b.value(f'arith.constant dense<"0x{array.tobytes().hex()}"> : {static}')
    dynamic = graph.b.value(
        f"tensor.cast {name} : {static} to {spell_tensor(array.dtype, array.ndim)}"
    )
    limits = (int(array.min()), int(array.max()) + 1) if array.dtype.kind in "iu" else None
    return TracedArray.of(
        Tensor(dynamic, array.dtype, array.shape, (lambda: limits) if limits else None)
    )


def to_array(value: Any) -> TracedArray:
    """A number of Python's stays weak."""
    if isinstance(value, TracedArray):
        return value
    trace = current().trace
    if isinstance(value, np.ndarray) and not value.ndim:
        value = value[()]
    if isinstance(value, (Scalar, *NUMBERS)):
        number = (
            capture(trace, value.slot)
            if isinstance(value, Scalar)
            else capture_literal(trace, value)
        )
        assert isinstance(number, Number | Constant)
        return TracedArray(number, number.dtype, (), ())
    if isinstance(value, list | tuple) and is_traced(value):
        whole = PROTOCOLS["sequence"](value) if len(value) > _MOST_STACKED else None
        return to_array(np.stack(list(map(to_array, value)))) if whole is None else whole
    if isinstance(value, StandIn):
        held = value.slot and value.slot.value
        raise refuse(f"using a {type(held).__name__} as an array{advice(held)}")
    return _constant(np.asarray(value))


def is_huge(value: Any) -> bool:
    """Whether it is an integer of Python's beyond 64 bits, which its kind tells."""
    held = peek(value)
    return type(held) is int and not -(1 << 63) <= held < 1 << 64


def destined_for(value: Any, dtype: Any) -> Any:
    """An integer of Python's that is to become a float need not fit in 64 bits."""
    is_float = is_huge(value) and dtype is not None and kind_of(np.dtype(dtype)) in "fc"
    return on_host(float, value) if is_float else value


def among_floats(*values: Any) -> list[Any]:
    """The values, with each huge integer as a float if another is one."""
    for other in values if any(map(is_huge, values)) else ():
        if other is not None and not is_huge(other):
            values = tuple(destined_for(x, to_array(other).dtype) for x in values)
    return list(values)


def to_mask(where: Any, shape: Shape) -> TracedArray:
    mask = to_array(where)
    if isinstance(where, TracedArray) and not mask.is_scalar and mask.dtype != BOOL:
        raise TypeError(f"where: expected an array of bool, found {mask.dtype}")
    return stretch(mask, shape)


def is_traced(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return any(map(is_traced, value))
    return isinstance(value, Scalar | TracedArray)


def to_size(value: Any) -> Size:
    if isinstance(value, TracedArray):
        if value.ndim or value.dtype.kind not in "iu":
            raise TypeError(f"expected an integer, found {value!r}")
        if isinstance(value, PythonNumber) and value.dtype == INT64:
            return value.source
        if isinstance(value.source, Number):
            return value.source.to(INT64).as_weak()
        return current().extract(dense(value)).to(INT64).as_weak()
    return on_host(operator.index, value)  # type: ignore[no-any-return]


def list_sizes(shape: Any) -> list[Any]:
    is_several = isinstance(shape, list | tuple | range) or (
        isinstance(shape, TracedArray) and shape.ndim
    )
    return list(shape) if is_several else [shape]


def to_shape(shape: Any) -> Shape:
    sizes = tuple(map(to_size, list_sizes(shape)))
    for size in sizes:
        current().require(operator.ge, [size, 0], ValueError, "negative dimensions are not allowed")
    return sizes


def _relate(a: int, b: int) -> int:
    """Which of two sizes is stretched: neither, the first or the second."""
    if a != b and 1 not in (a, b):
        raise ValueError(f"{_MISMATCH}: sizes {a} and {b} differ")
    return 0 if a == b else 1 if a == 1 else 2


def _is_stretched(a: Size, b: Size) -> tuple[bool, bool]:
    if a is b:
        return False, False
    if is_one(a) or is_one(b):
        return is_one(a), is_one(b)
    if not isinstance(a, Number) and not isinstance(b, Number):
        relation = operator.index(on_host(_relate, a, b))
        return relation == 1, relation == 2
    first, second = (not isinstance(x, Number) and bool(x == 1) for x in (a, b))
    return first, second


def _longer(a: Any, b: Any) -> Any:
    return b if a == 1 else a


def _can_stretch(size: Any, wanted: Any) -> Any:
    return size in (1, wanted)


def _broadcast_sizes(a: Size, b: Size) -> Size:
    if any(stretched := _is_stretched(a, b)):
        return b if stretched[0] else a
    if current().stretches_counts and isinstance(a, Number) and a is not b:
        return current().calculate(_longer, a, b)  # type: ignore[no-any-return]
    return a


def broadcast_shapes(a: Shape, b: Shape) -> Shape:
    a, b = (1,) * (len(b) - len(a)) + a, (1,) * (len(a) - len(b)) + b
    return tuple(map(_broadcast_sizes, a, b))


def _stretch_count(array: TracedArray, dimension: int, wanted: Size) -> TracedArray:
    """Repeat a dimension if its length, which depends on the data, turns out to be 1."""
    graph, tensor, size = current(), dense(array), array.sizes[dimension]
    graph.require(_can_stretch, [size, wanted], ValueError, _MISMATCH)

    def element(indices: list[Number]) -> Value:
        indices[dimension] = indices[dimension].unless(graph.number(size).equals(1), 0)
        return graph.extract(tensor, indices)

    sizes = (*array.sizes[:dimension], wanted, *array.sizes[dimension + 1 :])
    return generate(sizes, [], element)  # type: ignore[no-any-return]


def drop_axes(array: TracedArray, positions: dict[int, Size]) -> TracedArray:
    """`array` at these positions in some of its dimensions."""
    kept = [i for i in range(array.ndim) if i not in positions]
    fixed = {axis: at for i, at in positions.items() if (axis := array.axes[i]) is not None}
    tensor = None
    if fixed and isinstance(array.source, Tensor):
        ranges = [
            (fixed[j], None, 1) if j in fixed else (0, size, 1)
            for j, size in enumerate(array.source.shape)
        ]
        tensor = current().slice(array.source, ranges)
    axes = [
        None if (axis := array.axes[i]) is None else axis - sum(j < axis for j in fixed)
        for i in kept
    ]
    return TracedArray(
        tensor or array.source, array.dtype, tuple(array.sizes[i] for i in kept), axes
    )


def stretch(array: TracedArray, shape: Shape) -> TracedArray:
    if (extra := len(shape) - array.ndim) < 0:
        raise ValueError(f"an array of {array.ndim} dimensions cannot be broadcast to {len(shape)}")
    graph = current()
    stretched: dict[int, Size] = {}
    for i, (size, wanted) in enumerate(zip(array.sizes, shape[extra:], strict=True)):
        is_short, is_long = _is_stretched(size, wanted)
        if is_short:
            stretched[i] = 0
        elif size is wanted:
            continue
        elif isinstance(size, Number) and graph.stretches_counts:
            array = _stretch_count(array, i, wanted)
        elif isinstance(size, Number) and isinstance(wanted, Number):
            # The op that reads both checks this, with no wait.
            graph.assumes_counts = True
        elif is_long or isinstance(size, Number) or isinstance(wanted, Number):
            graph.assumes_counts |= isinstance(size, Number)
            graph.require(operator.eq, [size, wanted], ValueError, _MISMATCH)
    rest = drop_axes(array, stretched)
    axes = iter(rest.axes)
    all_axes = [None if i < 0 or i in stretched else next(axes) for i in range(-extra, array.ndim)]
    return TracedArray(rest.source, array.dtype, shape, all_axes)


def broadcast(values: Sequence[Any]) -> list[TracedArray]:
    arrays = list(map(to_array, values))
    shape = functools.reduce(broadcast_shapes, (array.sizes for array in arrays))
    return [stretch(array, shape) for array in arrays]


def generate(shape: Shape, arrays: Sequence[TracedArray], body: Callable[..., Value]) -> Any:
    """`body` takes the indices, and then an element of each array. A tuple gives several arrays."""
    graph = current()
    b, indices = graph.b, [graph.b.name() for _ in shape]
    inputs = [(x.source, x.axes) for x in arrays if isinstance(x.source, Tensor)]
    elements = [Number(b, b.name(), tensor.dtype) for tensor, _ in inputs]
    with b.diverted() as lines:
        rest = iter(elements)
        values = [next(rest) if isinstance(x.source, Tensor) else x.source for x in arrays]
        result = body([Number.from_index(b, name) for name in indices], *values)
        parts = result.parts if isinstance(result, Group) else [result]
        dtypes = [dtype for part in parts if not isinstance(dtype := type_of(part), tuple)]
        names = [pack(b, *pair) for pair in zip(parts, dtypes, strict=True)]
        b.emit(f"cccl.yield {typed(names, list(map(spell, dtypes)))}")

    empties = [graph.empty(shape, dtype) for dtype in dtypes]
    results = [empty._replace(name=b.name()) for empty in empties]
    maps = maps_clause(len(shape), [map(axes.index, range(len(x.shape))) for x, axes in inputs])
    ins = f"{maps} {clause('ins', [tensor for tensor, _ in inputs])}"
    header = declared(
        indices + [x.name for x in elements], ["index"] * len(shape) + [x.type for x in elements]
    )
    b.emit_region(
        f"cccl.transform {ins} {clause('outs', empties)} load ({header})",
        lines,
        [x.name for x in results],
    )
    made = tuple(map(TracedArray.of, results))
    return made if isinstance(result, Group) else made[0]


def elementwise(body: Callable[..., Value], *values: Any) -> Any:
    arrays = broadcast(values)
    return generate(arrays[0].sizes, arrays, lambda _, *elements: body(*elements))


def dense(array: TracedArray) -> Tensor:
    """A tensor with the array's own dimensions, in order."""
    if isinstance(array.source, Tensor) and array.axes == tuple(range(array.ndim)):
        return array.source._replace(shape=array.sizes)
    copy: TracedArray = generate(
        array.sizes, [array], lambda _, x: to_number(current().b, x, array.dtype)
    )
    return dense(with_limits(copy, limits_of(array)))


def limits_of(array: TracedArray) -> Limits | None:
    return array.source.limits if isinstance(array.source, Tensor) else None


def with_limits(
    array: TracedArray, limits: Limits | None, *, is_distinct: bool = False
) -> TracedArray:
    """Note what is known of the integers in a new array."""
    assert isinstance(array.source, Tensor)
    array.source = array.source._replace(limits=limits, is_distinct=is_distinct)
    return array


def below(array: TracedArray, size: Size, *, is_distinct: bool = False) -> TracedArray:
    """Note that a new array holds indices of a dimension of this size."""
    return with_limits(array, lambda: (0, size), is_distinct=is_distinct)


def cast(array: TracedArray, dtype: DType) -> TracedArray:
    if array.dtype == dtype and isinstance(array.source, Tensor):
        return TracedArray(array.source, dtype, array.sizes, array.axes)

    def convert(value: Value) -> Value:
        number = to_number(current().b, value)
        return (number.real if dtype.kind not in "cb" else number).to(dtype)

    is_exact = dtype.kind in "iu" and np.can_cast(array.dtype, dtype)
    return with_limits(elementwise(convert, array), limits_of(array) if is_exact else None)


def _fits(number: Any, lowest: Any, highest: Any) -> Any:
    return lowest <= number <= highest


def require_fit(value: Any, dtype: DType) -> None:
    """NumPy does not wrap an integer of Python's."""
    if dtype.kind in "iu" and is_python_number(value) and to_array(value).dtype.kind in "iu":
        lowest, highest = int(np.iinfo(dtype).min), int(np.iinfo(dtype).max)
        if not np.can_cast(to_array(value).dtype, dtype):
            message = f"a Python integer is out of bounds for {dtype}"
            current().require(_fits, [to_size(value), lowest, highest], OverflowError, message)


def require_storable(value: Any, dtype: DType) -> None:
    """Unlike a cast, an assignment takes a float of Python's through `int`."""
    is_float = type(peek(value)) is float
    require_fit(on_host(int, value) if is_float and dtype.kind in "iu" else value, dtype)


def require_exact(value: Any, dtype: DType) -> None:
    """As in a ufunc outside `jit`, any scalar that becomes an integer must keep its value."""
    array = to_array(value)
    if dtype.kind not in "iu" or np.can_cast(array.dtype, dtype):
        return
    if isinstance(value, TracedArray):
        kind = OverflowError if array.dtype.kind in "iu" else ValueError
        require_all(cast(array, dtype) == array, kind, f"{dtype} cannot hold a scalar's value")
    else:
        on_host(check_fit, value, dtype)


def require_shape(array: TracedArray, shape: Shape, message: str) -> None:
    if array.ndim != len(shape):
        raise ValueError(message)
    for size, wanted in zip(array.sizes, shape, strict=True):
        if size is not wanted:
            current().require(operator.eq, [size, wanted], ValueError, message)


def require_all(holds: Any, kind: type[Exception], message: str) -> None:
    """The call waits for the answer at its end."""
    current().require_at_end(dense(holds.all()), kind, message)


def positions(shape: Shape, axis: int) -> TracedArray:
    """Each element's index in one dimension."""
    made = generate(shape, [], lambda indices: indices[axis])
    return below(made, shape[axis], is_distinct=len(shape) == 1)


def is_weak(array: TracedArray) -> bool:
    source = array.source
    return isinstance(source, Constant) or (isinstance(source, Number) and source.weak)


def to_strong(value: Any) -> TracedArray:
    """As `np.asarray`, which gives a number of Python's a dtype."""
    array = to_array(value)
    return cast(array, array.dtype) if is_weak(array) else array


def result_type(*arrays: TracedArray) -> DType:
    return np.result_type(*(python_zero(x.dtype) if is_weak(x) else x.dtype for x in arrays))
