"""The kernels that count items in bins."""

from collections.abc import Callable

import numpy as np

from .._ir.builder import clause, commas, declared
from .._ir.number import Number
from .._ir.types import FLOAT32, FLOAT64, INT32, INT64, DType
from ._kernel import Array, Kernel, operands


def _add_by_index(k: Kernel, x: Array, counts: Array) -> None:
    zero = Number.constant(k.b, 0, INT64)
    add = k.using([INT64, INT64], lambda a, b: [a + b])
    k.b.emit(f"cccl.reduce_by_index {clause('init', [zero])} {operands([x], [counts])} {add}")


def tally(k: Kernel, x: Array, counts: Array, find_bin: Callable[[Number], Number]) -> None:
    """A bin is a signed integer, and one that is out of range is ignored."""
    _add_by_index(k, x, counts)
    k.load(1, [x.dtype], lambda _, value: [find_bin(value), Number.constant(k.b, 1, INT64)])


def bincount(dtype: DType) -> Kernel:
    """Takes integers, and the int64 counts of those from 0."""
    k = Kernel("bincount")
    # The largest unsigned values wrap to negative ones, which are as far out of range.
    bin_type = INT64 if dtype.itemsize == 8 else INT32
    tally(k, k.array(dtype), k.array(INT64), lambda value: value.to(bin_type))
    return k


def _bisect(k: Kernel, start: list[Number], has_reached: Callable[[Number], Number]) -> Number:
    """The last of `low` to `high - 1` that holds, from `start`: those two and the first to try."""
    b, types = k.b, commas(x.type for x in start)
    results, before, after = ([Number(b, b.name(), INT32) for _ in start] for _ in range(3))
    initial = commas(f"{x.name} = {y.name}" for x, y in zip(before, start, strict=True))
    with b.region(f"scf.while ({initial}) : ({types}) -> ({types})", [x.name for x in results]):
        k.finish_region(f"scf.condition({(before[1] - before[0] > 1).name})", before)
    with b.region("do"):
        b.emit(f"{b.label()}({declared([x.name for x in after], [x.type for x in after])}):")
        low, high, probe = after
        holds = has_reached(probe)
        low, high = probe.where(holds, low), high.where(holds, probe)
        k.finish_region("scf.yield", [low, high, (low + high).op("arith.shrui", 1)])
    return results[0]


def _is_within(x: Number, end: Number, sample: DType, edge: DType) -> Number:
    """Whether `x` is at most the last edge that CuPy was given, which it has moved up to `end`."""
    if sample.kind != "f":
        # It added 1, which lets in one integer too many unless the edge was whole.
        return x <= end - 1
    # It stepped towards the edge plus 1, which is no step if that rounds to the edge itself.
    has_not_moved = end.op("math.absf") > 2.0 ** (np.finfo(edge).nmant + 2)
    return (x < end) | (x.equals(end) & has_not_moved)


def histogram(dtype: DType, edge_dtype: DType) -> Kernel:
    """Takes the items, the int64 counts, and floats for the edges of at least one bin.

    Most edges are even, so an item's bin is guessed as if they were. A wrong guess is followed
    by its neighbour, and then by a binary search.
    """
    k = Kernel("histogram")
    items, counts, edges = k.array(dtype), k.array(INT64), k.array(edge_dtype)
    real = FLOAT32 if dtype.kind == "f" and np.can_cast(edge_dtype, FLOAT32) else FLOAT64
    real = np.promote_types(real, dtype)
    bins = Number.from_index(k.b, k.length(counts)).to(INT32)

    def edge(i: Number) -> Number:
        return k.element(edges, i).to(real)

    def find_bin(item: Number) -> Number:
        x, zero, last = item.to(real), bins.like(0), bins - 1
        start = edge(zero)
        # The last edge was moved, so it says nothing of the bins' width.
        scaled = (x - start) * (last.to(real) / (edge(last) - start))
        bounded = scaled.op("arith.maxnumf", 0).op("arith.minnumf", 2.0**30)
        guess = bounded.to(INT32).signed_op("min", last)

        is_inside = (x >= start) & _is_within(x, edge(bins), dtype, edge_dtype)
        is_below, is_above = x < edge(guess), (x >= edge(guess + 1)) & (guess < last)
        low = zero.where(is_below, (guess + 1).where(is_above, guess)).where(is_inside, -1)
        high = guess.where(is_below, bins.where(is_above, guess + 1)).where(is_inside, 0)
        probe = (guess - 1).where(is_below, guess + 2)
        return _bisect(k, [low, high, probe], lambda i: edge(i) <= x)

    if dtype.itemsize > 1:
        tally(k, items, counts, find_bin)
        return k
    # Bytes are counted first, so that each value looks for its bin once.
    repeats = k.allocate(INT64, k.b.index(256))
    tally(k, items, repeats, lambda item: item.to(INT32) & 255)
    _add_by_index(k, repeats, counts)
    k.load(1, [INT64], lambda value, count: [find_bin(value.to(dtype)), count])
    k.free(repeats)
    return k
