"""Functions of numbers, applied to whole arrays."""

import functools
import operator
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .._conversion import stream_handle
from .._dispatch import Dispatcher, Recording, Slot, Tracer, attribute, fixed
from .._ir.builder import clause
from .._ir.clauses import maps_clause
from .._ir.types import DType, as_record
from .._native import Array
from .._operators.access import get_attribute
from .._operators.capture import capture
from .._operators.context import Context
from .._operators.items import convert, to_number, type_of
from .._operators.values import Host, Value
from .._pickling import reduce_decorated
from .folds import Fold, read_axes
from .signatures import Signature, adapts, no_match, parse_signatures
from .tensors import ArrayCall, Shape, Tensor, broadcast, check_shape, to_scalar

_SQUEEZE = Array.squeeze
# Numba's, which change nothing here.
_IGNORED_OPTIONS = {"cache", "fastmath", "nopython"}


def _stretched(shape: Shape, domain: Shape) -> int:
    """The dimensions that broadcasting repeats, as bits."""
    if shape == domain:
        return 0
    sizes = zip(shape, domain[len(domain) - len(shape) :], strict=True)
    return sum((size != wanted) << i for i, (size, wanted) in enumerate(sizes))


def _concatenate(first: Shape, second: Shape) -> Shape:
    return first + second


def _apply(
    context: Context, function: Value, signature: Signature | None, args: Sequence[Value]
) -> Value:
    if signature is None:
        return context.call(function, args)
    pairs = zip(args, signature.parameters, strict=True)
    result = context.call(function, [convert(context.b, x, wanted.dtype) for x, wanted in pairs])
    return result if signature.result is None else convert(context.b, result, signature.result)


def check_target(target: str) -> None:
    if target != "cuda":
        raise ValueError(
            f"target: expected 'cuda', found {target!r}; choose a device with cccl_mlir.settings"
        )


class Ufunc:
    """What `vectorize` makes. Its methods take `out=` and `stream=` too.

    A result stays on the device if any array is there, unless it is a scalar.
    """

    def __init__(
        self, function: Callable[..., Any], signatures: Sequence[Signature], identity: Any
    ) -> None:
        functools.update_wrapper(self, function, updated=())
        self.__name__ = getattr(function, "__name__", type(function).__name__)
        self.py_func = function
        self._signatures = tuple(signatures)
        self.identity = None if isinstance(identity, str) else identity
        self._calls = {name: Dispatcher() for name in ("call", "outer", "reduce", "accumulate")}

    def __reduce__(self) -> str | tuple[Any, ...]:
        return reduce_decorated(self, Ufunc, self.py_func, self._signatures, self.identity)

    def _run(self, name: str, trace: Tracer, stream: Any, out: Any, *roots: object) -> Any:
        handle = None if stream is None else stream_handle(stream)
        function, arguments = self._calls[name].find((self.py_func, out, *roots), handle, trace)
        results = function(arguments, handle)
        return to_scalar(results[0]) if out is None else out

    def __call__(self, *args: Any, out: Any = None, stream: Any = None) -> Any:
        """The function of each element of the arrays, which are broadcast as in NumPy."""
        return self._run("call", self._trace_call, stream, out, args)

    def outer(self, a: Any, b: Any, *, out: Any = None, stream: Any = None) -> Any:
        """The function of each pair of an element of `a` and one of `b`."""
        return self._run(
            "outer",
            self._trace_outer,
            stream,
            out,
            np.asarray(a) if np.isscalar(a) else a,
            np.asarray(b) if np.isscalar(b) else b,
        )

    def reduce(
        self,
        array: Any,
        axis: int | tuple[int, ...] | None = 0,
        *,
        out: Any = None,
        keepdims: bool = False,
        initial: Any = None,
        stream: Any = None,
    ) -> Any:
        """Combine the elements along `axis`, in order. The function must be associative."""
        initial = self.identity if initial is None else initial
        return self._run(
            "reduce", self._trace_reduce, stream, out, array, axis, bool(keepdims), initial
        )

    def accumulate(self, array: Any, axis: int = 0, *, out: Any = None, stream: Any = None) -> Any:
        """The running results of `reduce`."""
        return self._run("accumulate", self._trace_accumulate, stream, out, array, axis)

    def _choose(self, dtypes: Sequence[DType], scalars: Sequence[bool]) -> Signature | None:
        """Arrays match exactly. Scalars try their own dtypes first, and then adapt."""
        if not self._signatures:
            return None
        if len(dtypes) != (count := len(self._signatures[0].parameters)):
            raise TypeError(f"{self.__name__} takes {count} arguments, but was given {len(dtypes)}")
        found: list[Signature] = []
        for signature in self._signatures:
            triples = list(zip(dtypes, signature.parameters, scalars, strict=True))
            if all(dtype == wanted.dtype for dtype, wanted, _ in triples):
                return signature
            if all(
                adapts(x, wanted.dtype) if free else x == wanted.dtype
                for x, wanted, free in triples
            ):
                found.append(signature)
        if len(found) != 1:
            problem = "more than one signature" if found else "no signature"
            raise no_match(self.__name__, dtypes, self._signatures, problem)
        return found[0]

    def _choose_for_fold(self, dtype: DType) -> Signature | None:
        signature = self._choose([dtype, dtype], [False, False])
        if signature and signature.result is not None and signature.result != dtype:
            raise TypeError(
                f"{signature} does not give the type that it takes, so it cannot combine items"
            )
        return signature

    def _body(self, call: ArrayCall, signature: Signature | None) -> Callable[..., Value]:
        function = capture(call.trace, call.recording.read(None, call.recording.roots[0]))
        return lambda *args: _apply(call.context, function, signature, args)

    def _emit_call(self, context: Context, slot: Slot, args: Sequence[Value]) -> Value:
        """A call from an operator."""
        context.recording.ask(attribute("_signatures"), slot)
        signature = None
        if self._signatures:
            numbers = [to_number(context.b, arg) for arg in args]
            signature = self._choose([x.dtype for x in numbers], [x.weak for x in numbers])
        return self._emit_with(context, slot, signature, args)

    @staticmethod
    def _emit_with(
        context: Context, slot: Slot, signature: Signature | None, args: Sequence[Value]
    ) -> Value:
        return _apply(context, get_attribute(context, Host(slot), "py_func"), signature, args)

    def _emit_map(
        self,
        call: ArrayCall,
        operands: Sequence[Slot],
        inputs: Sequence[tuple[Tensor, Sequence[int]]],
        shape: Slot,
        rank: int,
    ) -> tuple[Any, Sequence[Slot]]:
        """`inputs` has each array among the operands, and the domain's dimensions that index it."""
        out = call.recording.read(None, call.recording.roots[1])
        scalars = {i: call.scalar(slot) for i, slot in enumerate(operands) if not slot.array}
        signature = self._choose(
            [call.dtype_of(x) for x in operands], [not x.array for x in operands]
        )
        for i, number in scalars.items():
            if signature:
                call.require_fit(operands[i], signature.parameters[i].dtype)
            elif type(operands[i].value) is int:
                call.trace.exact_integers[number.name] = operands[i]
        body = self._body(call, signature)
        output = None if out.value is None else call.output(out)

        def apply(*elements: Value) -> Value:
            rest = iter(elements)
            result = body(
                *(scalars[i] if i in scalars else next(rest) for i in range(len(operands)))
            )
            if output and not np.can_cast(
                found := as_record(type_of(result)), output.dtype, "same_kind"
            ):
                raise TypeError(f"out: a result of {found} cannot be stored as {output.dtype}")
            return result

        using, dtype = call.operator(
            [x.dtype for x, _ in inputs], apply, output.dtype if output else None
        )
        results = [] if output else [output := call.allocate(call.sizes(shape, range(rank)), dtype)]
        ins = f"{maps_clause(rank, [x for _, x in inputs])} {clause('ins', [x for x, _ in inputs])}"
        assert output
        call.b.emit(f"cccl.transform {ins} {clause('outs', [output])} {using}")
        return call.finish(results)

    def _trace_call(self, recording: Recording) -> tuple[Any, Sequence[Slot]]:
        call = ArrayCall("ufunc", recording)
        operands = list(map(call.read_operand, call.read_all(recording.roots[2])))
        arrays = [slot for slot in operands if slot.array]
        out = recording.read(None, recording.roots[1])
        # As in NumPy, the inputs are broadcast to the shape of `out` too.
        shapes = [call.shape_of(slot) for slot in [*arrays, out] if slot.array]
        shape = shapes[0] if shapes else fixed(())
        # The usual call then runs no Python to broadcast.
        are_equal = all(recording.ask(operator.eq, shape, other) for other in shapes[1:])
        if not are_equal:
            shape = functools.reduce(lambda a, b: recording.compute(broadcast, a, b), shapes)
            if out.array:
                recording.compute(check_shape, call.shape_of(out), shape)
        rank, inputs = len(shape.value), []
        for slot in arrays:
            assert slot.array
            mask, first = (
                0 if are_equal else recording.ask(_stretched, call.shape_of(slot), shape),
                rank - slot.array.rank,
            )
            dimensions = [first + i for i in range(slot.array.rank) if not mask >> i & 1]
            view = recording.compute(_SQUEEZE, slot, fixed(mask)) if mask else slot
            tensor = call.input_beside(
                out, view, slot.array.dtype, len(dimensions), may_coincide=True
            )
            inputs.append((tensor, dimensions))
        return self._emit_map(call, operands, inputs, shape, rank)

    def _trace_outer(self, recording: Recording) -> tuple[Any, Sequence[Slot]]:
        call = ArrayCall("outer", recording)
        operands = list(map(call.read_operand, recording.roots[2:]))
        out, rank, inputs = recording.read(None, recording.roots[1]), 0, []
        for slot in operands:
            assert slot.array
            tensor = call.input_beside(out, slot, *slot.array[:2], may_coincide=False)
            inputs.append((tensor, range(rank, rank + slot.array.rank)))
            rank += slot.array.rank
        shape = recording.compute(_concatenate, *map(call.shape_of, operands))
        if out.array:
            recording.compute(check_shape, call.shape_of(out), shape)
        return self._emit_map(call, operands, inputs, shape, rank)

    def _start_fold(self, call: ArrayCall) -> tuple[Fold, Slot, int]:
        """The fold, `out`, and the array's rank."""
        recording = call.recording
        array = call.read_operand(recording.roots[2])
        if not array.array or not array.array.rank:
            raise TypeError("expected an array with at least one dimension")
        fold = Fold(call, array, self._body(call, self._choose_for_fold(array.array.dtype)))
        return fold, recording.read(None, recording.roots[1]), array.array.rank

    def _trace_reduce(self, recording: Recording) -> tuple[Any, Sequence[Slot]]:
        call = ArrayCall("reduce", recording)
        fold, out, rank = self._start_fold(call)
        axis, keep_dims, initial = recording.roots[3:]
        initial = recording.read(None, initial)
        return call.finish(
            fold.reduce(read_axes(call, axis, rank), initial, out, recording.ask(None, keep_dims))
        )

    def _trace_accumulate(self, recording: Recording) -> tuple[Any, Sequence[Slot]]:
        call = ArrayCall("accumulate", recording)
        fold, out, rank = self._start_fold(call)
        if len(axes := read_axes(call, recording.roots[3], rank)) != 1:
            raise ValueError("axis: accumulate takes only one")
        return call.finish(fold.scan(axes[0], out))


def vectorize(
    signatures: Any = None, *, identity: Any = None, target: str = "cuda", **options: Any
) -> Any:
    """Make a function of numbers a Ufunc. This is a decorator, with or without arguments.

    Args:
        signatures: Such as "float32(float32, float32)", Numba's object for that, or a list of
            them. With none, the function takes any dtypes, and its result has the type that it has.
        identity: The value that `reduce` starts from.
    """
    check_target(target)
    if unknown := sorted(options.keys() - _IGNORED_OPTIONS):
        raise KeyError(f"Unrecognized options: {', '.join(unknown)}")
    if "nopython" in options:
        warnings.warn("nopython kwarg for cuda target is redundant", RuntimeWarning, stacklevel=2)
    if callable(signatures) and not hasattr(signatures, "return_type"):
        return Ufunc(signatures, [], identity)
    parsed = parse_signatures(signatures)
    if any(parameter.rank for signature in parsed for parameter in signature.parameters):
        raise TypeError("a ufunc takes numbers; for arrays, use guvectorize")
    return lambda function: Ufunc(function, parsed, identity)
