"""What every part of the operator compiler is given."""

import abc
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from .._dispatch import fixed
from .._trace import Trace
from .values import Host, Value


class Context(abc.ABC):
    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self.b = trace.b
        self.recording = trace.recording

    @abc.abstractmethod
    def call(
        self, callee: Value, args: Sequence[Value], kwargs: Mapping[str, Value] | None = None
    ) -> Value:
        """Emit the call in place."""

    def run(self, routine: Callable[..., Any], *args: Value, **kwargs: Value) -> Value:
        """Call a function of `routines`."""
        return self.call(Host(fixed(routine)), args, kwargs)
