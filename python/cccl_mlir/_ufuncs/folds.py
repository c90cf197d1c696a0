"""A binary function's reduction or scan along axes of an array."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .._dispatch import Slot, fixed
from .._ir.builder import clause, commas
from .._ir.types import as_record, is_number, spell
from .._operators.capture import capture
from .._operators.items import pack, type_of
from .._operators.values import Value, is_numeric
from .signatures import adapts
from .tensors import ArrayCall, Shape, Tensor, check_shape


def _to_axes(axis: Any, rank: int) -> tuple[int, ...]:
    every = range(rank) if axis is None else axis
    return tuple(sorted(np.lib.array_utils.normalize_axis_tuple(every, rank, "axis")))


def read_axes(call: ArrayCall, axis: Slot, rank: int) -> tuple[int, ...]:
    return call.recording.ask(_to_axes, axis, fixed(rank))  # type: ignore[no-any-return]


def _check_not_empty(shape: Shape, axes: tuple[int, ...]) -> None:
    if not math.prod(shape[axis] for axis in axes):
        raise ValueError("a reduction of no items needs an identity, or `initial`")


def _result_shape(shape: Shape, axes: tuple[int, ...], keep: bool) -> Shape:
    return tuple(1 if i in axes else size for i, size in enumerate(shape) if keep or i not in axes)


def keeping_kind(result: Value, item: Value) -> Value:
    """What combines items must give one, and not a float for integers, say."""
    if is_numeric(result) and is_numeric(item):
        found, wanted = (as_record(type_of(x)) for x in (result, item))
        if is_number(wanted) and not adapts(found, wanted):
            raise TypeError(
                f"the function gives {found} for items of {wanted}, so convert the items first"
            )
    return result


class Fold:
    def __init__(self, call: ArrayCall, array: Slot, combine: Callable[..., Value]) -> None:
        assert array.array
        self._call = call
        self._dtype = dtype = array.array.dtype
        self._shape = call.shape_of(array)
        self._array = array
        self._rank = array.array.rank
        self._using, _ = call.operator(
            [dtype, dtype], lambda a, b: keeping_kind(combine(a, b), a), dtype
        )

    def _emit(self, op: str, out: Slot, output: Tensor) -> None:
        call, in_place = self._call, op.startswith("scan")
        items = call.input_beside(out, self._array, self._dtype, self._rank, may_coincide=in_place)
        call.b.emit(f"cccl.{op} {clause('ins', [items])} {clause('outs', [output])} {self._using}")

    def _output(self, out: Slot, shape: Slot, rank: int) -> tuple[Tensor, list[Tensor]]:
        """Where the result goes, and what the function returns."""
        call = self._call
        if out.value is None:
            made = call.allocate(call.sizes(shape, range(rank)), self._dtype)
            return made, [made]
        output = call.output(out)
        if output.dtype != self._dtype:
            raise TypeError(f"out: expected {self._dtype}, found {output.dtype}")
        call.recording.compute(check_shape, call.shape_of(out), shape)
        return output, []

    def reduce(
        self, axes: tuple[int, ...], initial: Slot, out: Slot, keep_dims: bool = False
    ) -> Sequence[Tensor]:
        call, rank = self._call, self._rank
        compute = call.recording.compute
        op = "reduce" if len(axes) == rank else f"reduce along {list(axes)}"
        if initial.value is None:
            compute(_check_not_empty, self._shape, fixed(axes))
        else:
            call.require_fit(initial, self._dtype)
            start = pack(call.b, capture(call.trace, initial), self._dtype)
            op += f" init({start} : {spell(self._dtype)})"
        shape = compute(_result_shape, self._shape, fixed(axes), fixed(keep_dims))
        output, results = self._output(out, shape, rank if keep_dims else rank - len(axes))
        self._emit(op, out, self._without(output, axes) if keep_dims else output)
        return results

    def _without(self, output: Tensor, axes: tuple[int, ...]) -> Tensor:
        """A view that lacks these dimensions, each of size 1."""
        b, kept = self._call.b, [i for i in range(output.rank) if i not in axes]
        sizes = dict(zip(kept, self._call.sizes(self._shape, kept), strict=True))
        layout = "strided<[{}], offset: ?>"
        general, reduced = (
            f"memref<{'?x' * n}{spell(output.dtype)}, {layout.format(commas('?' * n))}>"
            for n in (output.rank, len(kept))
        )
        cast = b.value(f"memref.cast {output.name} : {output.type} to {general}")
        ranges = (
            ["0"] * output.rank,
            [sizes.get(i, "1") for i in range(output.rank)],
            ["1"] * output.rank,
        )
        part = "".join(f"[{commas(x)}]" for x in ranges)
        name = b.value(f"memref.subview {cast}{part} : {general} to {reduced}")
        return Tensor(name, reduced, output.dtype, len(kept))

    def scan(self, axis: int, out: Slot) -> Sequence[Tensor]:
        rank = self._rank
        output, results = self._output(out, self._shape, rank)
        self._emit("scan" if rank == 1 else f"scan along [{axis}]", out, output)
        return results
