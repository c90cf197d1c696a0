"""Functions of small arrays, applied to each such part of larger ones."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .._conversion import stream_handle
from .._dispatch import Dispatcher, Recording, Slot, fixed, item
from .._ir.builder import clause, commas
from .._ir.types import DType
from .._operators.capture import capture, capture_array
from .._operators.values import View
from .._pickling import reduce_decorated
from .layouts import parse_layout, resolve_shapes
from .loop import Loop, view_of, warn_if_unwritten
from .signatures import Parameter, Signature, adapts, no_match, parse_signatures
from .tensors import OVERLAPS, ArrayCall, Shape, to_scalar
from .ufunc import check_target


def _append(shapes: tuple[Shape, ...], shape: Shape) -> tuple[Shape, ...]:
    return *shapes, shape


def _view_input(call: ArrayCall, slot: Slot, dtype: DType, outputs: Sequence[Slot]) -> View:
    """It is copied if it has another dtype, or if one of `outputs` would spoil it."""
    if slot.array:
        is_spoiled = any(call.recording.ask(OVERLAPS, out, slot) for out in outputs)
        if slot.array.dtype == dtype and not is_spoiled:
            return capture_array(call.trace, slot)
        return view_of(call.copy(slot, *slot.array[:2], dtype))
    call.require_fit(slot, dtype)
    copy, (using, _) = call.allocate([], dtype), call.operator([], lambda: call.scalar(slot), dtype)
    call.b.emit(f"cccl.transform {clause('outs', [copy])} {using}")
    return view_of(copy)


class Gufunc:
    """What `guvectorize` makes."""

    def __init__(
        self, function: Callable[..., Any], signatures: Sequence[Signature], layout: str
    ) -> None:
        functools.update_wrapper(self, function, updated=())
        self.__name__ = getattr(function, "__name__", type(function).__name__)
        self.py_func = function
        self._signatures = tuple(signatures)
        self.signature = layout
        self._layout = parse_layout(layout)
        self.nin, self.nout = map(len, self._layout)
        self._calls = Dispatcher()
        for signature in signatures:
            self._check(signature)

    def __reduce__(self) -> str | tuple[Any, ...]:
        return reduce_decorated(self, Gufunc, self.py_func, self._signatures, self.signature)

    def _check(self, signature: Signature) -> None:
        if signature.result is not None:
            raise TypeError(
                f"guvectorized functions cannot return values: "
                f"{signature} specifies {signature.result} return type"
            )
        cores = self._layout.cores
        if len(cores) != len(signature.parameters) or any(
            x.rank != max(len(core), 1) and (x.rank or core or i >= self.nin)
            for i, (x, core) in enumerate(zip(signature.parameters, cores, strict=True))
        ):
            raise TypeError(f"the signature {signature} does not fit the layout {self.signature}")

    def _with_outputs(self, args: tuple[Any, ...], out: Any) -> tuple[Any, ...]:
        count, total = len(args), self.nin + self.nout
        if count not in (self.nin, total):
            raise TypeError(
                f"This gufunc accepts {self.nin} positional argument{'s' * (self.nin != 1)}, "
                f"or {total} positional arguments with its outputs. "
                f"Got {count} positional argument{'s' * (count != 1)}."
            )
        if out is not None:
            if count == total:
                raise ValueError("cannot specify argument 'out' as both positional and keyword")
            args += out if isinstance(out, tuple) else (out,)
            if len(args) != total:
                raise ValueError(f"out: expected {self.nout} arrays, found {len(args) - self.nin}")
        return args

    def __call__(self, *args: Any, out: Any = None, stream: Any = None) -> Any:
        """The outputs may follow the inputs, or be `out`. Several come back as a tuple."""
        args = self._with_outputs(args, out)
        handle = None if stream is None else stream_handle(stream)
        function, arguments = self._calls.find((self.py_func, args), handle, self._trace)
        made = function(arguments, handle)
        results = args[self.nin :] or tuple(map(to_scalar, made))
        return results if self.nout > 1 else results[0]

    def _choose(self, dtypes: Sequence[DType], scalars: Sequence[bool]) -> Sequence[Parameter]:
        if not self._signatures:
            if len(dtypes) == self.nin:
                raise TypeError(
                    f"{self.__name__} has no signatures, so it must be given its outputs"
                )
            cores = self._layout.inputs + tuple(core or ("",) for core in self._layout.outputs)
            return [Parameter(*pair) for pair in zip(dtypes, map(len, cores), strict=True)]

        def converts(i: int, dtype: DType) -> bool:
            if i >= self.nin:
                return dtypes[i] == dtype
            return adapts(dtypes[i], dtype) if scalars[i] else np.can_cast(dtypes[i], dtype)

        for fits in (lambda i, dtype: dtypes[i] == dtype), converts:
            for signature in self._signatures:
                if all(fits(i, signature.parameters[i].dtype) for i in range(len(dtypes))):
                    return signature.parameters
        error = no_match(self.__name__, dtypes, self._signatures)
        if any(
            all(converts(i, x.parameters[i].dtype) for i in range(self.nin, len(dtypes)))
            for x in self._signatures
        ):
            raise TypeError(
                f"{error}. A call does not support .astype() to a dtype that may lose values, "
                "so convert the inputs first"
            )
        raise error

    def _trace(self, recording: Recording) -> tuple[Any, Sequence[Slot]]:
        call = ArrayCall("gufunc", recording)
        roots = call.read_all(recording.roots[1])
        operands = [call.read_operand(root) for root in roots[: self.nin]]
        operands += [recording.read(None, root) for root in roots[self.nin :]]
        for out in operands[self.nin :]:
            call.output(out)
        parameters = self._choose(
            [call.dtype_of(x) for x in operands], [not x.array for x in operands]
        )
        shapes = fixed(())
        for slot in operands:
            shapes = recording.compute(
                _append, shapes, call.shape_of(slot) if slot.array else fixed(())
            )
        resolved = recording.compute(resolve_shapes, fixed(self._layout), shapes)

        def sizes(position: int) -> list[str]:
            shape = recording.compute(item(position), resolved)
            return call.sizes(shape, range(len(shape.value)))

        inputs, outputs = operands[: self.nin], operands[self.nin :]
        views = [
            _view_input(call, slot, x.dtype, outputs)
            for slot, x in zip(inputs, parameters, strict=False)
        ]
        views += [capture_array(call.trace, out) for out in outputs]
        results = [
            call.allocate(sizes(1 + i), x.dtype) for i, x in enumerate(parameters[len(operands) :])
        ]
        views += map(view_of, results)
        function = capture(call.trace, recording.read(None, recording.roots[0]))
        cores = self._layout.cores
        Loop(call.context).emit(function, views, cores, parameters, sizes(0))
        warn_if_unwritten(call.trace, views[self.nin :], self.py_func)
        return call.finish(results)


def guvectorize(
    *args: Any, target: str = "cuda", **options: Any
) -> Callable[[Callable[..., Any]], Gufunc]:
    """`@guvectorize(signatures, layout)` makes a function that stores in its outputs a Gufunc.

    A layout such as "(m,n),(n)->(m)" names the last dimensions of each array, and one thread runs
    the function for each index of the others. The signatures may be left out, and every call must
    then give the outputs.
    """
    check_target(target)
    if not options.pop("nopython", True):
        raise TypeError("nopython flag must be True")
    if unknown := sorted(options.keys() - {"cache", "fastmath"}):
        raise TypeError(f"The following target options are not supported: {commas(unknown)}")
    if len(args) not in (1, 2) or not isinstance(layout := args[-1], str):
        raise TypeError("guvectorize takes signatures, which may be left out, and then a layout")
    signatures = parse_signatures(args[0] if len(args) == 2 else None)
    parse_layout(layout)
    return lambda function: Gufunc(function, signatures, layout)
