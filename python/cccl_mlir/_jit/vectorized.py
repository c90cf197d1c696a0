"""What the functions of `vectorize`, `guvectorize` and `reduce` mean under `jit`."""

import functools
import operator
from collections.abc import Callable, Sequence
from typing import Any

from .._dispatch import Slot, StandIn, attribute
from .._ir.builder import clause, commas
from .._ir.number import Number
from .._ir.types import DType, spell_array
from .._operators.capture import capture
from .._operators.values import Value
from .._ufuncs import tensors
from .._ufuncs.folds import keeping_kind
from .._ufuncs.gufunc import Gufunc
from .._ufuncs.loop import Loop, view_of, warn_if_unwritten
from .._ufuncs.signatures import Parameter, Signature
from .._ufuncs.ufunc import Ufunc
from . import folds
from .array import TracedArray
from .graph import Shape, Size, Tensor, current
from .maps import (
    broadcast_shapes,
    cast,
    dense,
    elementwise,
    require_exact,
    stretch,
    to_array,
    to_size,
    to_strong,
)
from .orders import is_count
from .registry import PROTOCOLS, refuse
from .scalar import Scalar


def _deliver(result: Any, out: Any) -> Any:
    return result if out is None else PROTOCOLS["copyto"](out, result)


def _check_stream(stream: Any) -> None:
    if stream is not None and not (isinstance(stream, int | Scalar) and stream == 0):
        raise refuse("a `stream` for one of the calls")


def _reduce(
    items: TracedArray, combine: folds.Combine, axis: Any, initial: Any, keepdims: bool = False
) -> TracedArray:
    if initial is not None:
        require_exact(initial, items.dtype)
    return folds.reduce([items], combine, axis, None if initial is None else [initial], keepdims)[0]


def call_reduction(
    op: Any, /, arr: Any, size: Any = None, res: Any = None, init: Any = 0, stream: Any = 0
) -> Any:
    """`cccl_mlir.reduce(op)(arr, ...)`."""
    _check_stream(stream)
    if (items := to_array(arr)).ndim != 1:
        raise TypeError("expected an array with one dimension")
    if size is not None:
        sizes, message = [to_size(size), items.sizes[0]], "size is beyond the array's elements"
        current().require(is_count, sizes, ValueError, message)
        items = items[:size]
    total = _reduce(items, folds.combine_with(op), 0, init)
    if res is None:
        return total
    if to_array(res).dtype != total.dtype:
        raise TypeError(f"res: expected {total.dtype}, found {to_array(res).dtype}")
    res[(0,) * res.ndim] = total
    return None


class Vectorized(StandIn):
    slot: Slot

    def __init__(self, slot: Slot) -> None:
        self.slot = slot

    def _ufunc(self) -> Ufunc:
        current().recording.ask(attribute("_signatures"), self.slot)
        ufunc: Ufunc = self.slot.value
        return ufunc

    def _body(self, signature: Signature | None) -> Callable[..., Value]:
        return lambda *values: Ufunc._emit_with(current().context, self.slot, signature, values)

    def _start_fold(self, array: Any, stream: Any) -> tuple[TracedArray, folds.Combine]:
        _check_stream(stream)
        if not (items := to_array(array)).ndim:
            raise TypeError("expected an array with at least one dimension")
        body = self._body(self._ufunc()._choose_for_fold(items.dtype))
        return items, lambda earlier, later: [keeping_kind(body(*earlier, *later), *earlier)]

    def __call__(self, *args: Any, out: Any = None, stream: Any = None) -> Any:
        _check_stream(stream)
        arrays = list(map(to_array, args))
        signature = self._ufunc()._choose([x.dtype for x in arrays], [x.is_scalar for x in arrays])
        for i, (arg, array) in enumerate(zip(args, arrays, strict=True)):
            if signature and array.is_scalar:
                require_exact(arg, signature.parameters[i].dtype)
            elif isinstance(arg, Scalar) and isinstance(array.source, Number):
                current().trace.exact_integers[array.source.name] = arg.slot
        return _deliver(elementwise(self._body(signature), *arrays), out)

    def outer(self, a: Any, b: Any, *, out: Any = None, stream: Any = None) -> Any:
        first, second = (to_strong(x).snapshot().as_array() for x in (a, b))
        return self(first[..., *[None] * second.ndim], second, out=out, stream=stream)

    def reduce(
        self,
        array: Any,
        axis: Any = 0,
        *,
        out: Any = None,
        keepdims: Any = False,
        initial: Any = None,
        stream: Any = None,
    ) -> Any:
        recording = current().recording
        if (
            initial is None
            and (slot := recording.read(attribute("identity"), self.slot)).value is not None
        ):
            initial = Scalar(recording, slot)
        items, combine = self._start_fold(array, stream)
        return _deliver(_reduce(items, combine, axis, initial, bool(keepdims)), out)

    def accumulate(self, array: Any, axis: Any = 0, *, out: Any = None, stream: Any = None) -> Any:
        items, combine = self._start_fold(array, stream)
        return _deliver(folds.scan([items], combine, axis)[0], out)


def _allocate(shape: Shape, dtype: DType) -> tensors.Tensor:
    graph, type_ = current(), spell_array(dtype, len(shape))
    name = graph.b.value(f"memref.alloc({commas(map(graph.index, shape))}) : {type_}")
    return tensors.Tensor(name, type_, dtype, len(shape))


def _fill(buffer: tensors.Tensor, array: TracedArray) -> None:
    current().b.emit(f"cccl.transform {clause('ins', [dense(array)])} {clause('outs', [buffer])}")


def _from_buffer(buffer: tensors.Tensor, shape: Shape) -> TracedArray:
    made = Tensor("", buffer.dtype, shape)
    op = f"bufferization.to_tensor {buffer.name} restrict writable : {buffer.type} to {made.type}"
    return TracedArray.of(made._replace(name=current().b.value(op)))


def _define_input(
    buffer: tensors.Tensor, array: TracedArray, *, is_written: bool
) -> tensors.Tensor | None:
    """One that is written is a copy, which this returns."""
    b = current().b
    if not is_written:
        tensor = dense(array)
        op = f"bufferization.to_buffer {tensor.name} read_only : {tensor.type}"
        b.emit(f"{buffer.name} = {op} to {buffer.type}")
        return None
    _fill(copy := _allocate(array.sizes, array.dtype), array)
    b.emit(f"{buffer.name} = memref.cast {copy.name} : {copy.type} to {buffer.type}")
    return copy


def _is_own(array: TracedArray) -> bool:
    """Whether the function under `jit` made it, and may update it."""
    is_argument = array.memory.is_argument if array.memory else array.slot is not None
    return not (is_argument or array.is_scalar or array.refusal)


class Guvectorized(StandIn):
    """A call is a kernel of its own, which nothing is fused into."""

    slot: Slot

    def __init__(self, slot: Slot) -> None:
        self.slot = slot

    def __call__(self, *args: Any, out: Any = None, stream: Any = None) -> Any:
        _check_stream(stream)
        graph, gufunc = current(), self.slot.value
        assert isinstance(gufunc, Gufunc)
        graph.recording.ask(attribute("signature"), self.slot)
        graph.recording.ask(attribute("_signatures"), self.slot)
        operands = list(map(to_array, gufunc._with_outputs(args, out)))
        parameters = gufunc._choose([x.dtype for x in operands], [x.is_scalar for x in operands])
        inputs, outputs = operands[: gufunc.nin], operands[gufunc.nin :]
        cores = gufunc._layout.cores
        for arg, array, wanted in zip(args, inputs, parameters, strict=False):
            if array.is_scalar:
                require_exact(arg, wanted.dtype)

        sizes: dict[str, Size] = {}
        loops = []
        for i, (array, core) in enumerate(zip(inputs, cores, strict=False)):
            if (split := array.ndim - len(core)) < 0:
                raise ValueError(f"argument {i} has too few dimensions for ({commas(core)})")
            loops.append(array.sizes[:split])
            for name, size in zip(core, array.sizes[split:], strict=True):
                if sizes.setdefault(name, size) is not size:
                    message = f"argument {i} has another size for {name}"
                    graph.require(operator.eq, [size, sizes[name]], ValueError, message)
        domain = functools.reduce(broadcast_shapes, loops)
        for array, loop_sizes in zip(inputs, loops, strict=True):
            stretch(array, domain + array.sizes[len(loop_sizes) :])

        shapes = [domain + tuple(sizes[name] for name in core) for core in gufunc._layout.outputs]
        results = list(map(_allocate, shapes, (x.dtype for x in parameters[gufunc.nin :])))
        # The function may read its output, or leave some of it as it was.
        for result, output, shape in zip(results, outputs, shapes, strict=False):
            _fill(result, stretch(output, shape))
        self._emit_loop(inputs, results, parameters, domain)

        made = list(map(_from_buffer, results, shapes))
        made = list(map(_deliver, made, outputs)) or made
        return tuple(made) if gufunc.nout > 1 else made[0]

    def _emit_loop(
        self,
        inputs: Sequence[TracedArray],
        results: Sequence[tensors.Tensor],
        parameters: Sequence[Parameter],
        domain: Shape,
    ) -> None:
        graph = current()
        b, cores = graph.b, self.slot.value._layout.cores
        arrays = [cast(x, wanted.dtype) for x, wanted in zip(inputs, parameters, strict=False)]
        buffers = [
            tensors.Tensor(b.name(), spell_array(x.dtype, x.ndim, strided=True), x.dtype, x.ndim)
            for x in arrays
        ]
        views = list(map(view_of, [*buffers, *results]))
        function = capture(graph.trace, graph.recording.read(attribute("py_func"), self.slot))
        # Only tracing the function tells which inputs it stores to.
        with b.diverted() as lines:
            sizes = list(map(graph.index, domain))
            Loop(graph.context).emit(function, views, cores, parameters, sizes)
        warn_if_unwritten(graph.trace, views[len(buffers) :], self.slot.value.py_func)
        copies = [
            _define_input(buffer, array, is_written=view.array.slot in graph.trace.written)
            for buffer, array, view in zip(buffers, arrays, views, strict=False)
        ]
        b.lines += lines
        for array, copy in zip(inputs, copies, strict=True):
            if copy and copy.dtype == array.dtype and _is_own(array):
                _deliver(_from_buffer(copy, array.sizes), array)
