"""The tracing of a call that takes whole arrays, and returns new ones."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from .._dispatch import Recording, Slot, attribute, fixed, item
from .._ir.builder import clause, commas
from .._ir.number import Number
from .._ir.types import NUMBERS, DType, check_fit, spell_array, spell_tensor
from .._native import Array
from .._operators.calls import Interpreter
from .._operators.capture import capture
from .._operators.lambdas import make_lambda
from .._operators.values import Value
from .._programs import get_function, returning
from .._settings import read_settings
from .._trace import Trace

Shape = tuple[int, ...]

OVERLAPS, _ENDANGERS = Array.overlaps, Array.endangers


class Tensor(NamedTuple):
    """A tensor or a memref of the IR."""

    name: str
    type: str
    dtype: DType
    rank: int


def broadcast(*shapes: Shape) -> Shape:
    if len(set(shapes)) == 1:
        return shapes[0]
    try:
        return np.broadcast_shapes(*shapes)
    except ValueError:
        raise ValueError(
            f"the shapes {commas(map(str, shapes))} cannot be broadcast together"
        ) from None


def check_shape(found: Shape, expected: Shape) -> None:
    if found != expected:
        raise ValueError(f"out has the shape {found}, but the result has {expected}")


class ArrayCall:
    def __init__(self, name: str, recording: Recording) -> None:
        self.recording = recording
        self.settings = read_settings(recording)
        self.trace = Trace(name, recording)
        self.b = self.trace.b
        self.context = Interpreter(self.trace)

    def read_operand(self, root: Slot) -> Slot:
        """An array or a scalar. A list or a tuple becomes an array."""
        slot = self.recording.read(None, root)
        if isinstance(slot.value, list | tuple | range):
            slot = self.recording.read(np.asarray, slot)
        if not slot.array and not isinstance(slot.value, NUMBERS):
            raise TypeError(f"expected an array or a number, found {type(slot.value).__name__}")
        return slot

    def read_all(self, root: Slot) -> list[Slot]:
        """The items of a tuple, not yet read."""
        return [self.recording.compute(item(i), root) for i in range(self.recording.ask(len, root))]

    def scalar(self, slot: Slot) -> Number:
        value = capture(self.trace, slot)
        if not isinstance(value, Number):
            raise TypeError(f"expected a number, found {type(slot.value).__name__}")
        return value

    def dtype_of(self, slot: Slot) -> DType:
        return slot.array.dtype if slot.array else self.scalar(slot).dtype

    def shape_of(self, slot: Slot) -> Slot:
        return self.recording.compute(attribute("shape"), slot)

    def sizes(self, shape: Slot, dimensions: Sequence[int]) -> list[str]:
        return [
            self.trace.parameter(self.recording.compute(item(i), shape), "index")
            for i in dimensions
        ]

    def input(self, slot: Slot, dtype: DType, rank: int) -> Tensor:
        type_ = spell_tensor(dtype, rank)
        return Tensor(self.trace.parameter(slot, type_), type_, dtype, rank)

    def copy(self, slot: Slot, dtype: DType, rank: int, target: DType) -> Tensor:
        """As a memref, which is not fused away."""
        type_ = spell_array(dtype, rank, strided=True)
        source = Tensor(self.trace.parameter(slot, type_), type_, dtype, rank)
        made = self.allocate(self.sizes(self.shape_of(slot), range(rank)), target)
        using, _ = self.operator([dtype], lambda x: x, target)
        self.b.emit(f"cccl.transform {clause('ins', [source])} {clause('outs', [made])} {using}")
        return made

    def input_beside(
        self, out: Slot, slot: Slot, dtype: DType, rank: int, *, may_coincide: bool
    ) -> Tensor:
        """As in NumPy, an input that `out` would spoil is copied first."""
        if out.array and self.recording.ask(_ENDANGERS if may_coincide else OVERLAPS, out, slot):
            return self.copy(slot, dtype, rank, dtype)
        return self.input(slot, dtype, rank)

    def require_fit(self, slot: Slot, dtype: DType) -> None:
        """A scalar that becomes an integer must keep its value."""
        if dtype.kind in "iu" and not np.can_cast(self.dtype_of(slot), dtype):
            self.recording.compute(check_fit, slot, fixed(dtype))

    def output(self, slot: Slot) -> Tensor:
        """The caller's `out`."""
        if (kind := slot.array) is None:
            raise TypeError(f"out: expected an array, found {type(slot.value).__name__}")
        if kind.read_only:
            raise ValueError("out: the array is read-only")
        type_ = spell_array(kind.dtype, kind.rank, strided=kind.layout != "C")
        return Tensor(self.trace.parameter(slot, type_), type_, kind.dtype, kind.rank)

    def allocate(self, sizes: Sequence[str], dtype: DType) -> Tensor:
        type_ = spell_array(dtype, len(sizes))
        return Tensor(
            self.b.value(f"memref.alloc({commas(sizes)}) : {type_}"), type_, dtype, len(sizes)
        )

    def operator(
        self, dtypes: Sequence[DType], body: Callable[..., Value], result: DType | None
    ) -> tuple[str, DType]:
        """The clause that applies `body` to elements, and the dtype that it gives."""
        made = make_lambda(self.b, dtypes, body, result)
        if isinstance(made.result, tuple):
            raise TypeError("the function must return one number or record, and not a tuple")
        return made.clause, made.result

    def finish(self, results: Sequence[Tensor]) -> tuple[Any, Sequence[Slot]]:
        module = self.trace.finish([x.name for x in results], [x.type for x in results])
        function = returning(get_function(module, self.settings), [x.dtype for x in results])
        return function, self.trace.arguments


def to_scalar(result: Any) -> Any:
    """As in NumPy, a result with no dimensions is a scalar. That waits for the device."""
    if result.shape:
        return result
    return (result if isinstance(result, np.ndarray) else result.copy_to_host())[()]
