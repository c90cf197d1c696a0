"""Numba's `cuda.reduce`."""

from collections.abc import Callable, Sequence
from typing import Any

from .._conversion import stream_handle
from .._dispatch import Dispatcher, Recording, Slot
from .._native import Array
from .._operators.capture import capture
from .folds import Fold
from .tensors import ArrayCall, to_scalar

_dispatcher = Dispatcher()


def _prefix(array: Array, size: int | None) -> Array:
    try:
        return array.window(size)
    except IndexError:
        raise ValueError(f"size is {size}, but the array has {array.size} elements") from None


def _first(res: Array) -> Array:
    if not isinstance(res, Array) or not res.size:
        raise TypeError("res: expected an array of at least one element")
    return res.element()


def _trace(recording: Recording) -> tuple[Any, Sequence[Slot]]:
    call = ArrayCall("reduce", recording)
    function, res, init = (recording.read(None, root) for root in recording.roots[:3])
    array = call.read_operand(recording.roots[3])
    if not array.array or array.array.rank != 1:
        raise TypeError("expected an array with one dimension")
    combine = capture(call.trace, function)
    items = recording.read(_prefix, array, recording.roots[4])
    fold = Fold(call, items, lambda *pair: call.context.call(combine, pair))
    out = res if res.value is None else recording.read(_first, res)
    return call.finish(fold.reduce((0,), init, out))


class Reduction:
    def __init__(self, function: Callable[[Any, Any], Any]) -> None:
        self._function = function

    def __call__(
        self, arr: Any, size: int | None = None, res: Any = None, init: Any = 0, stream: Any = 0
    ) -> Any:
        """Combine `init` and the first `size` elements, in order, and return the result.

        With `res`, the result goes to `res[0]` instead, and nothing waits for the device.
        """
        handle = None if stream is None else stream_handle(stream)
        function, arguments = _dispatcher.find(
            (self._function, res, init, arr, size), handle, _trace
        )
        results = function(arguments, handle)
        return to_scalar(results[0]) if results else None


def reduce(function: Callable[[Any, Any], Any]) -> Reduction:
    """Make an associative function of two numbers a reduction of 1-d arrays."""
    return Reduction(function)
