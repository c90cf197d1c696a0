"""The tracing of one algorithm's call: its counts, values and operators."""

import contextlib
import operator
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from .._dispatch import Recording, Slot, attribute
from .._ir.builder import commas, quote
from .._ir.number import Number
from .._ir.types import INT32, DType, ItemType, as_record, without_records
from .._native import Array
from .._operators.arithmetic import apply_ufunc
from .._operators.calls import Interpreter
from .._operators.capture import capture, capture_scalar
from .._operators.diagnostics import has_line
from .._operators.external import ExternalOperator, call_external
from .._operators.items import convert, to_number, type_of
from .._operators.lambdas import Lambda, make_lambda
from .._operators.values import Constant, Group, Value
from .._trace import Trace
from ._proxies import ProxyArray, ProxyValue
from .op import OpKind

TAKE_ELEMENT = Array.element

_UFUNCS = {
    OpKind.PLUS: np.add, OpKind.MINUS: np.subtract, OpKind.MULTIPLIES: np.multiply,
    OpKind.DIVIDES: np.divide, OpKind.MODULUS: np.fmod, OpKind.NEGATE: np.negative,
    OpKind.EQUAL_TO: np.equal, OpKind.GREATER: np.greater, OpKind.LESS: np.less,
    OpKind.NOT_EQUAL_TO: np.not_equal, OpKind.GREATER_EQUAL: np.greater_equal,
    OpKind.LESS_EQUAL: np.less_equal, OpKind.LOGICAL_AND: np.logical_and,
    OpKind.LOGICAL_OR: np.logical_or, OpKind.LOGICAL_NOT: np.logical_not,
    OpKind.BIT_AND: np.bitwise_and, OpKind.BIT_OR: np.bitwise_or, OpKind.BIT_XOR: np.bitwise_xor,
    OpKind.BIT_NOT: np.invert, OpKind.MINIMUM: np.minimum, OpKind.MAXIMUM: np.maximum,
}  # fmt: skip


class Argument(NamedTuple):
    """One of the caller's, or a part of it. `slot` has not been read yet."""

    name: str
    slot: Slot


class Count(NamedTuple):
    """How many items an algorithm takes, and what errors call that."""

    name: str
    slot: Slot


def _read_count(count: Any) -> int:
    if type(count) is not int:
        count = operator.index(count.item() if isinstance(count, np.ndarray) else count)
    if not 0 <= count < 1 << 63:
        raise ValueError(f"expected a size, found {count}")
    return count  # type: ignore[no-any-return]


def _name_type(item: ItemType) -> str:
    """It leaves out NumPy's flag `aligned`, which array protocols lose."""
    if isinstance(item, tuple):
        return f"({commas(map(_name_type, item))})"
    if item.names:
        return "{" + commas(f"{name}: {_name_type(item[name])}" for name in item.names) + "}"
    return str(item)


def _is_on_host(value: Value) -> bool:
    if isinstance(value, Group):
        return bool(value.parts) and all(map(_is_on_host, value.parts))
    return isinstance(value, Number)


def _make_stand_in(proxy: ProxyArray | ProxyValue) -> Any:
    array = np.zeros(1, proxy.dtype)
    return array if isinstance(proxy, ProxyArray) else array[0]


def _apply_kind(
    context: Interpreter, kind: OpKind, args: Sequence[Value], result: ItemType | None
) -> Value:
    if kind is OpKind.IDENTITY and len(args) == 1:
        return args[0]
    if kind is OpKind.IDENTITY:
        raise TypeError(f"IDENTITY takes 1 argument, but was given {len(args)}")
    numbers = [to_number(context.b, arg) for arg in args]
    # C++ widens small integers, which shows only in a wider result.
    if isinstance(result, np.dtype) and all(
        n.kind in "biu" and n.dtype.itemsize < min(4, result.itemsize) for n in numbers
    ):
        numbers = [n.to(INT32) for n in numbers]
    if kind is OpKind.DIVIDES and len(numbers) == 2 and all(n.kind in "iu" for n in numbers):
        multiple = apply_ufunc(
            context, np.subtract, [numbers[0], apply_ufunc(context, np.fmod, numbers)]
        )
        return apply_ufunc(context, np.floor_divide, [multiple, numbers[1]])
    return apply_ufunc(context, _UFUNCS[kind], numbers)


class Call:
    """With `has_data` false, the arguments are those of `make_*`, and stand for their types."""

    def __init__(
        self, name: str, recording: Recording, *, has_data: bool = True, is_made: bool = False
    ) -> None:
        self.recording = recording
        self.trace = Trace(name, recording)
        self.b = self.trace.b
        self.context = Interpreter(self.trace)
        self.has_data = has_data
        # Whether the code must serve whatever a later call of a made algorithm may give.
        self.is_made = is_made
        # What each argument holds, which such a call must match.
        self.types: dict[str, str] = {}
        # Whether column-major arrays are taken in the order of their memory.
        self.follows_memory = True
        # The argument that each parameter of the IR comes from, by its position.
        self.owners: dict[int, str] = {}
        # Those whose halves change places once the call has run.
        self.double_buffers: list[Slot] = []

    @contextlib.contextmanager
    def about(self, argument: Argument | Count) -> Iterator[None]:
        """Name the argument in errors."""
        known = len(self.trace.arguments)
        try:
            yield
            for position in range(known, len(self.trace.arguments)):
                self.owners.setdefault(position, argument.name)
        except (TypeError, ValueError, OverflowError) as error:
            if not has_line(error) and not str(error).startswith(f"{argument.name}: "):
                error.args = (f"{argument.name}: {error}",)
            raise

    def read(self, argument: Argument) -> Slot:
        with self.about(argument):
            slot = self.recording.read(None, argument.slot)
            if not isinstance(slot.value, ProxyArray | ProxyValue):
                return slot
            if self.has_data:
                raise TypeError(
                    f"a {type(slot.value).__name__} has no data, and serves only for make_*"
                )
            return self.recording.read(_make_stand_in, slot)

    def part(self, argument: Argument, name: str) -> Argument:
        """An attribute, for which errors name the whole argument."""
        return Argument(argument.name, self.recording.compute(attribute(name), argument.slot))

    def is_given(self, argument: Argument) -> bool:
        return self.read(argument).value is not None

    def setting(self, argument: Argument, kind: Callable[[Any], Any]) -> Any:
        """A small value that the code depends on."""
        with self.about(argument):
            value = kind(argument.slot.value)
        self.recording.ask(None, argument.slot)
        return value

    def count(self, argument: Argument) -> Count:
        with self.about(argument):
            return Count(argument.name, self.recording.compute(_read_count, argument.slot))

    def index(self, slot: Slot) -> str:
        return self.trace.parameter(slot, "index")

    def host_value(self, argument: Argument) -> Value:
        """A number, a record, a tuple of them, or a NumPy array of one element."""
        slot = self.read(argument)
        with self.about(argument):
            if (array := slot.array) is None:
                value = capture(self.trace, slot)
                if not _is_on_host(value):
                    type_of(value)
                    raise TypeError("a tuple here must hold numbers or records, and no arrays")
                return value
            if array.on_gpu:
                raise ValueError("expected a value on the host, found an array in GPU memory")
            if slot.value.size == 0:
                raise ValueError("the array is empty")
            return capture_scalar(
                self.trace, self.recording.compute(TAKE_ELEMENT, slot), array.dtype
            )

    def expect(self, argument: Argument, item: ItemType) -> None:
        self.types[argument.name] = _name_type(item)

    def require_fit(self, argument: Argument, number: Number, dtype: DType) -> None:
        """Have the code check that converting an integer keeps its value."""
        if number.kind not in "iu" or dtype.kind not in "iu" or np.can_cast(number.dtype, dtype):
            return
        kept = number.to(dtype)
        fits = kept.to(number.dtype).equals(number) & (kept < 0).equals(number < 0)
        message = quote(f"{argument.name}: the value does not fit in {dtype}")
        self.b.emit(f"cf.assert {fits.name}, {message}")

    def apply(self, op: Argument, args: Sequence[Value], result: ItemType | None) -> Value:
        """Call the user's operator."""
        slot = self.read(op)
        if isinstance(slot.value, OpKind):
            return _apply_kind(self.context, self.recording.ask(None, slot), args, result)
        if isinstance(slot.value, ExternalOperator):
            value = call_external(
                self.context, slot, args, None if result is None else as_record(result)
            )
            if value == Constant(None):
                raise TypeError(
                    f"the type of the result of {slot.value} is not known here; give a value_type"
                )
            return value
        if not callable(slot.value):
            raise TypeError(f"expected a callable or an OpKind, found {type(slot.value).__name__}")
        return self.context.call(capture(self.trace, slot), args)

    def operator(self, op: Argument, items: Sequence[ItemType], result: ItemType | None) -> Lambda:
        with self.about(op):
            return make_lambda(self.b, items, lambda *args: self.apply(op, args, result), result)

    def combiner(self, op: Argument, accumulator: ItemType) -> Lambda:
        """It takes records apart, so that the compiler sees what happens to each field."""
        flat = without_records(accumulator)

        def combine(*pair: Value) -> Value:
            return self.apply(op, [convert(self.b, x, accumulator) for x in pair], accumulator)

        with self.about(op):
            return make_lambda(self.b, [flat, flat], combine, flat)
