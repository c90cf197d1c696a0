"""A pair of arrays that a sort uses in turn."""

from collections.abc import Iterable
from typing import Any


class DoubleBuffer:
    """A sort reads `current()`, and afterwards that is the array with the result."""

    def __init__(self, d_current: Any, d_alternate: Any) -> None:
        self.d_buffers = [d_current, d_alternate]
        self.selector = 0

    def current(self) -> Any:
        return self.d_buffers[self.selector]

    def alternate(self) -> Any:
        return self.d_buffers[1 - self.selector]


def flip_double_buffers(arguments: Iterable[object]) -> None:
    for argument in arguments:
        if type(argument) is DoubleBuffer:
            argument.selector = 1 - argument.selector
