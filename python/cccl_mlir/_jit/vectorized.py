"""What the functions of `vectorize` and `guvectorize` mean under `jit`."""

import functools
import operator
from collections.abc import Sequence
from typing import Any

from .._dispatch import Slot, StandIn, attribute
from .._ir.builder import clause, commas
from .._ir.types import spell_array
from .._operators.capture import capture
from .._operators.values import Host, Value
from .._ufuncs import tensors
from .._ufuncs.gufunc import Gufunc
from .._ufuncs.loop import Loop, view_of
from . import folds
from .array import TracedArray
from .graph import Size, Tensor, current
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


def _to_buffer(array: TracedArray) -> tensors.Tensor:
    tensor, type_ = dense(array), spell_array(array.dtype, array.ndim, strided=True)
    op = f"bufferization.to_buffer {tensor.name} read_only : {tensor.type} to {type_}"
    return tensors.Tensor(current().b.value(op), type_, array.dtype, array.ndim)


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

        b, buffers = (
            graph.b,
            [_to_buffer(cast(x, p.dtype)) for x, p in zip(inputs, parameters, strict=False)],
        )
        results = [
            Tensor("", parameter.dtype, domain + tuple(sizes[name] for name in core))
            for parameter, core in zip(
                parameters[gufunc.nin :], gufunc._layout.outputs, strict=True
            )
        ]
        for i, result in enumerate(results):
            type_ = spell_array(result.dtype, len(result.shape))
            name = b.value(f"memref.alloc({commas(map(graph.index, result.shape))}) : {type_}")
            buffers.append(tensors.Tensor(name, type_, result.dtype, len(result.shape)))
            if outputs:
                # The function may read its output, or leave some of it as it was.
                before = dense(stretch(outputs[i], result.shape))
                b.emit(f"cccl.transform {clause('ins', [before])} {clause('outs', buffers[-1:])}")

        function = capture(graph.trace, graph.recording.read(attribute("py_func"), self.slot))
        loop = Loop(graph.context)
        loop.emit(
            function, list(map(view_of, buffers)), cores, parameters, list(map(graph.index, domain))
        )

        made = []
        for result, buffer in zip(results, buffers[gufunc.nin :], strict=True):
            op = f"bufferization.to_tensor {buffer.name} restrict writable"
            name = b.value(f"{op} : {buffer.type} to {result.type}")
            made.append(TracedArray.of(result._replace(name=name)))
        made = list(map(_deliver, made, outputs)) or made
        return tuple(made) if gufunc.nout > 1 else made[0]
