"""The function that is being traced: its sizes, its tensors and its ops."""

import contextlib
import functools
import operator
from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from typing import Any, NamedTuple, TypeAlias

from .._dispatch import Recording, Slot, fixed
from .._ir.builder import clause, commas, quote
from .._ir.number import Number
from .._ir.types import INT64, DType, spell_tensor
from .._operators.calls import Interpreter
from .._operators.capture import capture
from .._operators.items import to_number
from .._operators.lambdas import make_lambda
from .._operators.values import Constant, Group, Value
from .._programs import Module
from .._trace import Trace
from .scalar import Scalar, on_host

# A Number is a size that depends on the data.
Size: TypeAlias = int | Scalar | Number
Shape: TypeAlias = tuple[Size, ...]
# Gives a range that holds some integers. It adds steps to each call, so it runs only if it must.
Limits: TypeAlias = Callable[[], tuple[Size, Size]]

_current: ContextVar["Graph | None"] = ContextVar("cccl_mlir.jit", default=None)


class Tensor(NamedTuple):
    name: str
    dtype: DType
    shape: Shape
    limits: Limits | None = None
    # Whether its elements, as indices, name no place twice.
    is_distinct: bool = False

    @property
    def type(self) -> str:
        return spell_tensor(self.dtype, len(self.shape))


def is_one(size: Size) -> bool:
    """Whether it is 1 in every call."""
    return type(size) is int and size == 1


def is_tracing() -> bool:
    return _current.get() is not None


def current() -> "Graph":
    if (graph := _current.get()) is None:
        raise TypeError("an array of a traced function was used after its trace had ended")
    return graph


@functools.cache
def _raising(
    condition: Callable[..., Any], kind: type[Exception], message: str
) -> Callable[..., None]:
    def check(*numbers: Any) -> None:
        if not condition(*numbers):
            raise kind(message)

    return check


class Graph:
    def __init__(self, name: str, recording: Recording, *, stretches_counts: bool) -> None:
        self.recording = recording
        # Whether a length that depends on the data may broadcast, which costs a wait and a gather.
        self.stretches_counts = stretches_counts
        # Whether two such lengths, or one and another length, were taken to be equal.
        self.assumes_counts = False
        # The shape of a selection, by the name of its mask.
        self.counts: dict[str, Shape] = {}
        self._checks: list[tuple[Tensor, type[Exception], str]] = []
        # What the function sees of each slot, so that an array is one object however it is reached.
        self.bound: dict[Slot, Any] = {}
        self.trace = Trace(name, recording)
        self.b = self.trace.b
        self.context = Interpreter(self.trace)

    @contextlib.contextmanager
    def entered(self) -> Iterator[None]:
        token = _current.set(self)
        try:
            yield
        finally:
            _current.reset(token)

    def value(self, size: Size) -> Value:
        if isinstance(size, Scalar):
            return capture(self.trace, size.slot)
        return size if isinstance(size, Number) else Constant(size)

    def number(self, size: Size) -> Number:
        return to_number(self.b, self.value(size), INT64)

    def index(self, size: Size) -> str:
        return self.number(size).to_index()

    def calculate(self, function: Callable[..., Any], *sizes: Any) -> Any:
        """`function` runs in Python if it can. Otherwise it is compiled into the host's code."""
        if not any(isinstance(size, Number) for size in sizes):
            return on_host(function, *sizes)
        callee = capture(self.trace, self.recording.read(None, fixed(function)))
        result = self.context.call(callee, list(map(self.value, sizes)))
        if isinstance(result, Group):
            return tuple(to_number(self.b, part).as_weak() for part in result.parts)
        return to_number(self.b, result).as_weak()

    def product(self, sizes: Sequence[Size]) -> Size:
        total: Size = 1
        for size in sizes:
            total = size if is_one(total) else self.calculate(operator.mul, total, size)
        return total

    def require(
        self,
        condition: Callable[..., Any],
        sizes: Sequence[Size],
        kind: type[Exception],
        message: str,
    ) -> None:
        if any(isinstance(size, Number) for size in sizes):
            self._assert(self.calculate(condition, *sizes), kind, message)
        else:
            on_host(_raising(condition, kind, message), *sizes)  # type: ignore[arg-type]

    def require_at_end(self, holds: Tensor, kind: type[Exception], message: str) -> None:
        """Nothing waits for `holds` until all is queued, so no op may rely on it for safety."""
        self._checks.append((holds, kind, message))

    def _assert(self, holds: Number, kind: type[Exception], message: str) -> None:
        self.b.emit(f"cf.assert {holds.name}, {quote(f'{kind.__name__}: {message}')}")

    def finish(self, results: Sequence[Tensor]) -> Module:
        for holds, kind, message in self._checks:
            self._assert(self.extract(holds), kind, message)
        return self.trace.finish([x.name for x in results], [x.type for x in results])

    def empty(self, shape: Shape, dtype: DType) -> Tensor:
        sizes = commas(map(self.index, shape))
        return Tensor(
            self.b.value(f"tensor.empty({sizes}) : {spell_tensor(dtype, len(shape))}"), dtype, shape
        )

    def extract(self, tensor: Tensor, indices: Sequence[Number] = ()) -> Number:
        """Outside an algorithm, this waits for the device."""
        place = commas(index.to_index() for index in indices)
        return Number(
            self.b,
            self.b.value(f"tensor.extract {tensor.name}[{place}] : {tensor.type}"),
            tensor.dtype,
        )

    def slice(self, tensor: Tensor, ranges: Sequence[tuple[Size, Size | None, Size]]) -> Tensor:
        """Each range is a start, a length and a step. One with no length drops its dimension."""
        starts, lengths, steps = (
            commas(
                "1" if x is None else str(x) if type(x) is int and i != 1 else self.index(x)
                for x in column
            )
            for i, column in enumerate(zip(*ranges, strict=True))
        )
        made = tensor._replace(shape=tuple(length for _, length, _ in ranges if length is not None))
        op = f"tensor.extract_slice {tensor.name}[{starts}][{lengths}][{steps}]"
        return made._replace(name=self.b.value(f"{op} : {tensor.type} to {made.type}"))

    def combiner(self, dtypes: Sequence[DType], combine: Callable[..., Sequence[Value]]) -> str:
        """The clause of an operator. `combine` takes the earlier values and the later ones."""
        item = tuple(dtypes)
        return make_lambda(
            self.b, [item, item], lambda a, b: Group(tuple(combine(a.parts, b.parts))), item
        ).clause

    def algorithm(
        self,
        op: str,
        inputs: Sequence[Tensor],
        outputs: Sequence[tuple[Shape, DType]],
        using: str = "",
        *,
        counts: bool = False,
    ) -> list[Tensor]:
        """With `counts`, the results are cut to as many as the op gives."""
        empties = [self.empty(*output) for output in outputs]
        count = [self.empty((), INT64)] if counts else []
        results = [x._replace(name=self.b.name()) for x in empties + count]
        words = (
            op,
            clause("ins", inputs),
            clause("outs", empties),
            clause("out_count", count),
            using,
        )
        self.b.emit(f"{commas(x.name for x in results)} = cccl.{' '.join(filter(None, words))}")
        if not counts:
            return results
        length = self.extract(results.pop()).as_weak()
        return [self.slice(result, [(0, length, 1)]) for result in results]
