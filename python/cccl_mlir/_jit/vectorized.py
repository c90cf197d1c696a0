"""What the functions of `vectorize` and `guvectorize` mean under `jit`."""

import functools
import operator
from collections.abc import Sequence
from typing import Any

from .._dispatch import Slot, StandIn, attribute
from .._ir.builder import clause, commas
from .._ir.types import DType, spell_array
from .._operators.capture import capture
from .._operators.values import Host, Value
from .._ufuncs import tensors
from .._ufuncs.gufunc import Gufunc
from .._ufuncs.loop import Loop, view_of
from .._ufuncs.signatures import Parameter
from . import folds
from .array import TracedArray
from .graph import Shape, Size, Tensor, current
from .maps import broadcast_shapes, cast, dense, elementwise, stretch, to_array, to_strong
from .registry import PROTOCOLS
from .scalar import Scalar


def _deliver(result: Any, out: Any) -> Any:
    return result if out is None else PROTOCOLS["copyto"](out, result)


class Vectorized(StandIn):
    slot: Slot

    def __init__(self, slot: Slot) -> None:
        self.slot = slot

    def _apply(self, *values: Value) -> Value:
        return current().context.call(Host(self.slot), values)

    def _combine(self, earlier: Sequence[Value], later: Sequence[Value]) -> Sequence[Value]:
        return [self._apply(*earlier, *later)]

    def __call__(self, *args: Any, out: Any = None) -> Any:
        return _deliver(elementwise(self._apply, *args), out)

    def outer(self, a: Any, b: Any, *, out: Any = None) -> Any:
        first, second = to_strong(a), to_strong(b)
        return self(first[..., *[None] * second.ndim], second, out=out)

    def reduce(
        self,
        array: Any,
        axis: Any = 0,
        *,
        out: Any = None,
        keepdims: Any = False,
        initial: Any = None,
    ) -> Any:
        recording = current().recording
        if (
            initial is None
            and (slot := recording.read(attribute("identity"), self.slot)).value is not None
        ):
            initial = Scalar(recording, slot)
        start = None if initial is None else [initial]
        (total,) = folds.reduce([to_array(array)], self._combine, axis, start, bool(keepdims))
        return _deliver(total, out)

    def accumulate(self, array: Any, axis: Any = 0, *, out: Any = None) -> Any:
        return _deliver(folds.scan([to_array(array)], self._combine, axis)[0], out)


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

    def __call__(self, *args: Any, out: Any = None) -> Any:
        graph, gufunc = current(), self.slot.value
        assert isinstance(gufunc, Gufunc)
        graph.recording.ask(attribute("signature"), self.slot)
        graph.recording.ask(attribute("_signatures"), self.slot)
        operands = list(map(to_array, gufunc._with_outputs(args, out)))
        parameters = gufunc._choose([x.dtype for x in operands], [x.is_scalar for x in operands])
        inputs, outputs = operands[: gufunc.nin], operands[gufunc.nin :]
        cores = gufunc._layout.cores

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
        copies = [
            _define_input(buffer, array, is_written=view.array.slot in graph.trace.written)
            for buffer, array, view in zip(buffers, arrays, views, strict=False)
        ]
        b.lines += lines
        for array, copy in zip(inputs, copies, strict=True):
            if copy and copy.dtype == array.dtype and _is_own(array):
                _deliver(_from_buffer(copy, array.sizes), array)
