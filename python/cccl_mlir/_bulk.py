"""Calling an operator at each index."""

import operator
from collections.abc import Callable, Sequence
from typing import Any

from ._conversion import stream_handle
from ._dispatch import Dispatcher, Recording, Slot, item
from ._ir.builder import commas, declared
from ._ir.number import Number
from ._operators.calls import Interpreter
from ._operators.capture import capture
from ._programs import get_function
from ._settings import read_settings
from ._trace import Trace

_dispatcher = Dispatcher()


def _read_size(size: Any) -> int:
    try:
        number = operator.index(size)
    except TypeError:
        raise TypeError(f"shape: expected integers, found {type(size).__name__}") from None
    if not 0 <= number < 1 << 63:
        raise ValueError(f"shape: {number} is not a size")
    return number


def _trace(recording: Recording) -> tuple[Any, Sequence[Slot]]:
    settings = read_settings(recording)
    shape, op = (recording.read(None, root) for root in recording.roots)
    sizes = [shape]
    if isinstance(shape.value, tuple):
        sizes = [recording.compute(item(i), shape) for i in range(recording.ask(len, shape))]

    trace = Trace("bulk", recording)
    b = trace.b
    domain = commas(trace.parameter(recording.compute(_read_size, x), "index") for x in sizes)
    indices = [b.name() for _ in sizes]
    with b.region(
        f"cccl.for_each shape({domain}) operator ({declared(indices, ['index'] * len(sizes))})"
    ):
        Interpreter(trace).call(capture(trace, op), [Number.from_index(b, i) for i in indices])
        b.emit("cccl.yield")
    return get_function(trace.finish(), settings), trace.arguments


def bulk(shape: int | tuple[int, ...], op: Callable[..., object], *, stream: Any = None) -> None:
    """Call `op(i)` for each `i` in `range(shape)`, in any order or at once.

    With a tuple, `op` takes an index for each dimension. What it returns is ignored. The call
    returns once the work is queued on `stream`, unless `op` prints.
    """
    handle = None if stream is None else stream_handle(stream)
    function, arguments = _dispatcher.find((shape, op), handle, _trace)
    function(*arguments, stream=handle)
