"""Broadcasting, and the transform that every elementwise operation becomes."""

import functools
import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .._ir.builder import clause, commas, declared, typed
from .._ir.number import Number
from .._ir.types import INT64, DType, is_number, spell, spell_tensor
from .._operators.capture import capture, capture_literal
from .._operators.items import pack, to_number, type_of
from .._operators.values import Constant, Group, Value
from .array import TracedArray, refuse
from .graph import Shape, Size, Tensor, current, is_one
from .scalar import NUMBERS, Scalar, on_host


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
    return TracedArray.of(Tensor(dynamic, array.dtype, array.shape))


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
        return to_array(np.stack([to_array(part) for part in value]))
    return _constant(np.asarray(value))


def is_traced(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return any(map(is_traced, value))
    return isinstance(value, Scalar | TracedArray)


def to_size(value: Any) -> Size:
    if isinstance(value, TracedArray):
        if value.ndim or value.dtype.kind not in "iu":
            raise TypeError(f"expected an integer, found {value}")
        if isinstance(value.source, Number):
            return value.source.to(INT64).as_weak()
        return current().extract(dense(value)).to(INT64).as_weak()
    return on_host(operator.index, value)  # type: ignore[no-any-return]


def _relate(a: int, b: int) -> int:
    """Which of two sizes is stretched: neither, the first or the second."""
    if a != b and 1 not in (a, b):
        raise ValueError(f"operands could not be broadcast together: sizes {a} and {b} differ")
    return 0 if a == b else 1 if a == 1 else 2


def _is_stretched(a: Size, b: Size) -> tuple[bool, bool]:
    if a is b:
        return False, False
    if is_one(a) or is_one(b):
        return is_one(a), is_one(b)
    if not isinstance(a, Number) and not isinstance(b, Number):
        relation = operator.index(on_host(_relate, a, b))
        return relation == 1, relation == 2
    # A length that depends on the data is never stretched.
    first, second = (not isinstance(x, Number) and bool(x == 1) for x in (a, b))
    return first, second


def _broadcast_shapes(a: Shape, b: Shape) -> Shape:
    a, b = (1,) * (len(b) - len(a)) + a, (1,) * (len(a) - len(b)) + b
    return tuple(y if _is_stretched(x, y)[0] else x for x, y in zip(a, b, strict=True))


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
    stretched: dict[int, Size] = {}
    for i, (size, wanted) in enumerate(zip(array.sizes, shape[extra:], strict=True)):
        if _is_stretched(size, wanted)[0]:
            stretched[i] = 0
        elif size is not wanted and not (isinstance(size, Number) and isinstance(wanted, Number)):
            current().require(
                operator.eq, [size, wanted], ValueError, "operands could not be broadcast together"
            )
    rest = drop_axes(array, stretched)
    axes = iter(rest.axes)
    all_axes = [None if i < 0 or i in stretched else next(axes) for i in range(-extra, array.ndim)]
    return TracedArray(rest.source, array.dtype, shape, all_axes)


def broadcast(values: Sequence[Any]) -> list[TracedArray]:
    arrays = list(map(to_array, values))
    shape = functools.reduce(_broadcast_shapes, (array.sizes for array in arrays))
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
    domain = commas(f"d{i}" for i in range(len(shape)))
    maps = (
        commas(f"d{axes.index(j)}" for j in range(len(tensor.shape))) for tensor, axes in inputs
    )
    ins = f"maps [{commas(f'affine_map<({domain}) -> ({x})>' for x in maps)}] " * bool(inputs)
    ins += clause("ins", [tensor for tensor, _ in inputs])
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
    return dense(copy)


def cast(array: TracedArray, dtype: DType) -> TracedArray:
    if array.dtype == dtype and isinstance(array.source, Tensor):
        return TracedArray(array.source, dtype, array.sizes, array.axes)

    def convert(value: Value) -> Value:
        number = to_number(current().b, value)
        return (number.real if dtype.kind not in "cb" else number).to(dtype)

    return elementwise(convert, array)  # type: ignore[no-any-return]


def positions(shape: Shape, axis: int) -> TracedArray:
    """Each element's index in one dimension."""
    return generate(shape, [], lambda indices: indices[axis])  # type: ignore[no-any-return]


def result_type(*arrays: TracedArray) -> DType:
    def stand_in(array: TracedArray) -> Any:
        is_weak = isinstance(array.source, Constant) or (
            isinstance(array.source, Number) and array.source.weak
        )
        return np.zeros((), array.dtype).item() if is_weak else array.dtype

    return np.result_type(*map(stand_in, arrays))
