"""A pair of arrays that a sort uses in turn."""

from collections.abc import Sequence
from typing import Any

from .._dispatch import Slot, method
from ._call import Argument, Call


class DoubleBuffer:
    """A sort reads `current()`, and afterwards that is the array with the result."""

    def __init__(self, d_current: Any, d_alternate: Any) -> None:
        self.d_buffers = [d_current, d_alternate]
        self.selector = 0

    def current(self) -> Any:
        return self.d_buffers[self.selector]

    def alternate(self) -> Any:
        return self.d_buffers[1 - self.selector]


def halves(call: Call, argument: Argument) -> tuple[Argument, Argument]:
    """The current array of a DoubleBuffer, and the other."""
    current, alternate = (
        call.recording.compute(method(x), argument.slot) for x in ("current", "alternate")
    )
    return Argument(argument.name, current), Argument(argument.name, alternate)


class _FlippingFunction:
    """Takes the DoubleBuffers before the function's own arguments."""

    def __init__(self, function: Any, count: int) -> None:
        self._function = function
        self._count = count

    def scratch_size(self, *args: Any, stream: int | None = None) -> Any:
        return self._function.scratch_size(*args[self._count :], stream=stream)

    def __call__(self, *args: Any, stream: int | None = None, scratch: Any = None) -> None:
        self._function(*args[self._count :], stream=stream, scratch=scratch)
        for buffer in args[: self._count]:
            buffer.selector = 1 - buffer.selector


def bind_buffers(call: Call, function: Any) -> tuple[Any, Sequence[Slot]]:
    """What a traced call runs, and its arguments."""
    if buffers := call.double_buffers:
        function = _FlippingFunction(function, len(buffers))
    return function, [*buffers, *call.trace.arguments]
