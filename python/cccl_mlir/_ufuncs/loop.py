"""The loop of a gufunc."""

import warnings
from collections.abc import Sequence
from typing import Any

from .._dispatch import ArrayKind, fixed
from .._ir.builder import commas, declared
from .._ir.number import Number
from .._operators.context import Context
from .._operators.items import positions_in, settle
from .._operators.sequences import ONE, ZERO
from .._operators.values import NONE, Array, Constant, Range, Value, View
from .._trace import Trace
from .layouts import Core
from .signatures import Parameter
from .tensors import Tensor


def view_of(tensor: Tensor) -> View:
    kind = ArrayKind(tensor.dtype, tensor.rank, "C", read_only=False, on_gpu=False)
    return View((NONE,) * tensor.rank, array=Array(fixed(None), kind, tensor.name, tensor.type))


def warn_if_unwritten(trace: Trace, outputs: Sequence[View], function: Any) -> None:
    code = getattr(function, "__code__", None)
    if code and any(view.array.slot not in trace.written for view in outputs):
        message = f"{code.co_name} never stores to an output; write out[0] = x, and not out = x"
        warnings.warn_explicit(message, RuntimeWarning, code.co_filename, code.co_firstlineno)


class Loop:
    """Emits the calls of a gufunc's function, each on its operands' parts at one step."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.b = context.b

    def emit(
        self,
        function: Value,
        operands: Sequence[View],
        cores: Sequence[Core],
        parameters: Sequence[Parameter],
        domain: Sequence[str],
    ) -> None:
        b, views = self.b, list(map(self._with_a_dimension, operands))
        names = [b.name() for _ in domain]
        header = declared(names, ["index"] * len(names))
        with b.region(f"cccl.for_each shape({commas(domain)}) operator ({header})"):
            indices = [Number.from_index(b, name) for name in names]
            triples = zip(views, cores, parameters, strict=True)
            parts = [self._part(view, core, x.rank > 0, indices) for view, core, x in triples]
            result = self.context.call(function, parts)
            if not isinstance(result, Constant) or result.value is not None:
                raise TypeError("a gufunc returns nothing; store to its output, as in out[0] = x")
            b.emit("cccl.yield")

    def _with_a_dimension(self, view: View) -> View:
        """A 0-d array as one of one element."""
        array = view.array
        if array.kind.rank:
            return view
        type_ = array.type.replace("<", "<1x", 1)
        name = self.b.value(
            f"memref.expand_shape {array.name} [] output_shape [1] : {array.type} into {type_}"
        )
        return View((NONE,), array=Array(array.slot, array.kind._replace(rank=1), name, type_))

    def _part(self, view: View, core: Core, is_array: bool, indices: Sequence[Number]) -> Value:
        """What the function is given. With no core dimensions, an array has one element."""
        outer = len(view.parts) - len(core)
        parts: list[Value] = []
        for dimension in range(outer):
            size = positions_in(self.b, view, dimension).parts[1]
            assert isinstance(size, Number)
            step = dimension - outer + len(indices)
            parts.append(indices[step].unless(size.equals(1), 0) if step >= 0 else ZERO)
        if core or not is_array:
            return settle(self.b, view.with_parts([*parts, *view.parts[outer:]]))
        return view.with_parts([*parts[:-1], Range((parts[-1], ONE, ONE))])
