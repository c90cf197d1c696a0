"""`jit`, and the array functions that NumPy lacks."""

import functools
import re
from collections.abc import Callable, Sequence
from types import MethodType
from typing import Any, NamedTuple

from .._dispatch import Dispatcher, Recording, Slot
from .._errors import ExecutionError
from .._native import Program
from .._operators.access import get_attribute
from .._operators.context import Context
from .._operators.values import Host, Value
from .._pickling import reduce_decorated
from .._programs import Call, Module, get_function, get_program, returning
from .._settings import read_settings
from . import bins, composites, creation, folds, orders, products  # noqa: F401
from .binding import bind
from .graph import Graph, Tensor, is_tracing
from .libraries import find_library
from .maps import broadcast
from .results import Rebuild, flatten

# Checks that need the data name their exception.
_RAISED = {kind.__name__: kind for kind in (IndexError, OverflowError, ValueError)}


class _Compiled(NamedTuple):
    function: Call
    program: Program
    module: Module
    rebuild: Rebuild
    assumes_counts: bool


def _trace(
    recording: Recording, *, stretches_counts: bool = False
) -> tuple[_Compiled, Sequence[Slot]]:
    settings = read_settings(recording)
    graph = Graph("jit", recording, stretches_counts=stretches_counts)
    tensors: list[Tensor] = []
    with graph.entered():
        function, args, kwargs = (bind(recording.read(None, root)) for root in recording.roots)
        rebuild = flatten(function(*args, **kwargs), tensors)
    module = graph.finish(tensors)
    program = get_program(module, settings)
    run = returning(get_function(module, settings), [x.dtype for x in tensors])
    return _Compiled(run, program, module, rebuild, graph.assumes_counts), graph.trace.arguments


_trace_stretching = functools.partial(_trace, stretches_counts=True)


def _translate(error: ExecutionError) -> Exception:
    named = re.search(f"({'|'.join(_RAISED)}): (.*)", str(error))
    return _RAISED[named[1]](named[2]) if named else error


class Jit:
    """What `jit` makes."""

    def __init__(self, function: Callable[..., Any]) -> None:
        functools.update_wrapper(self, function, updated=())
        self.__name__ = getattr(function, "__name__", type(function).__name__)
        self.py_func = function
        self._calls, self._stretching_calls = Dispatcher(), Dispatcher()

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        return self if instance is None else MethodType(self, instance)

    def __reduce__(self) -> str | tuple[Any, ...]:
        return reduce_decorated(self, Jit, self.py_func)

    @staticmethod
    def _call_traced(this: Any, *args: Any, **kwargs: Any) -> Any:
        return this.py_func(*args, **kwargs)

    @staticmethod
    def _emit_call(context: Context, slot: Slot, args: Sequence[Value]) -> Value:
        """A call from an operator."""
        return context.call(get_attribute(context, Host(slot), "py_func"), args)

    def _find(self, args: Any, kwargs: Any) -> tuple[_Compiled, list[Any]]:
        return self._calls.find((self.py_func, args, kwargs), None, _trace)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        library, stream = find_library((*args, *kwargs.values()) if kwargs else args)
        roots = self.py_func, args, kwargs
        compiled, arguments = self._calls.find(roots, stream, _trace)
        try:
            try:
                results = compiled.function(arguments, stream)
            except ExecutionError:
                if not compiled.assumes_counts:
                    raise
                # A length that depends on the data may have been 1, which NumPy broadcasts.
                compiled, arguments = self._stretching_calls.find(roots, stream, _trace_stretching)
                results = compiled.function(arguments, stream)
        except ExecutionError as error:
            raise _translate(error) from None
        return compiled.rebuild(map(library.adopt, results))

    def explain(self, *args: Any, **kwargs: Any) -> str:
        """What was fused and what was not, the kernels, and the waits. Nothing is run."""
        return "\n".join(self._find(args, kwargs)[0].program.remarks)

    def mlir(self, *args: Any, **kwargs: Any) -> str:
        """The IR of this call, before fusion."""
        return self._find(args, kwargs)[0].module.ir


def jit(function: Callable[..., Any]) -> Jit:
    """Compile a function of NumPy's operations, and fuse them.

    It takes the arrays of NumPy, CuPy, PyTorch or JAX, and returns those of the same library. Other
    lengths and other numbers compile nothing. `settings` chooses the device.
    """
    if not callable(function):
        raise TypeError(f"function: expected a callable, found {type(function).__name__}")
    return Jit(function)


def associative_scan(
    op: Callable[[Any, Any], Any], xs: Any, *, axis: int = 0, reverse: bool = False
) -> Any:
    """The running results of `op(earlier, later)`, which must be associative.

    If `xs` is a tuple of arrays, `op` takes and returns tuples, and the result is one. With
    `reverse`, "earlier" means nearer to the end.
    """
    if not is_tracing():
        return _SCAN(op, xs, axis=axis, reverse=reverse)
    is_tuple = isinstance(xs, tuple | list)
    results = folds.scan(
        broadcast(xs if is_tuple else [xs]),
        folds.combine_with(op, is_tuple),
        axis,
        reverse=bool(reverse),
    )
    return tuple(results) if is_tuple else results[0]


def associative_reduce(
    op: Callable[[Any, Any], Any],
    xs: Any,
    init: Any = None,
    *,
    axis: int | tuple[int, ...] | None = 0,
) -> Any:
    """Combine `init` and the items, in order, as `associative_scan` does."""
    if not is_tracing():
        return _REDUCE(op, xs, init, axis=axis)
    is_tuple = isinstance(xs, tuple | list)
    initial = init if is_tuple or init is None else [init]
    arrays = broadcast(xs if is_tuple else [xs])
    if initial is not None:
        arrays = [folds.widen_for(*pair) for pair in zip(arrays, initial, strict=True)]
    results = folds.reduce(arrays, folds.combine_with(op, is_tuple), axis, initial)
    return tuple(results) if is_tuple else results[0]


def top_k(x: Any, k: int) -> tuple[Any, Any]:
    """The `k` largest values along the last axis, from the largest, and their indices."""
    return orders.top_k(x, k) if is_tracing() else _TOP_K(x, k)


_SCAN, _REDUCE, _TOP_K = Jit(associative_scan), Jit(associative_reduce), Jit(top_k)
