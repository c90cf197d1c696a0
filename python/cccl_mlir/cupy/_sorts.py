"""The kernels that sort. All are stable, and in NumPy's order.

An `index` is the type in which a position travels with its key.
"""

from collections.abc import Sequence

import numpy as np

from .._ir.builder import clause
from .._ir.number import Number
from .._ir.types import INT32, INT64, DType
from ._bins import tally
from ._kernel import Array, Kernel, operands

_ORDERS = {"b": "unsigned", "u": "unsigned", "i": "signed", "f": "float"}


def _ordered_bits(x: Number) -> Number:
    """They order as unsigned integers, and leave the greatest few free."""
    # The sum makes -0.0 into 0.0.
    bits = (x + 0).view(INT32)
    return bits ^ (bits.op("arith.shrsi", 31) | 1 << 31)


def _complex64_digits(z: Number) -> Sequence[Number]:
    """64 bits, where the dialect's own order has two more for NaNs, and so a ninth pass."""
    real, imag = _ordered_bits(z.real), _ordered_bits(z.imag)
    real_is_nan, imag_is_nan = z.real.differs(z.real), z.imag.differs(z.imag)
    major = real.unless(imag_is_nan, -3).unless(real_is_nan, real.like(-2).unless(imag_is_nan, -1))
    return major, imag.unless(imag_is_nan, real.unless(real_is_nan, 0))


def _complex_less(a: Number, b: Number) -> Sequence[Number]:
    # Comparisons with NaN are false, so two NaNs leave it to the other parts.
    less = (a.real < b.real) | (~(a.real > b.real) & (a.imag < b.imag))
    for x, y in (a.imag, b.imag), (a.real, b.real):
        x_is_nan, y_is_nan = x.differs(x), y.differs(y)
        less = y_is_nan.where(x_is_nan ^ y_is_nan, less)
    return [less]


def _emit_sort(k: Kernel, ins: Sequence[Array], out: Array) -> None:
    """Sorts by the first of `ins`, along the last dimension."""
    _, key, rank = ins[0]
    if key.kind != "c":
        order = f"by [{_ORDERS[key.kind]}]"
    elif key == np.complex64 and rank == 1:
        order = f"by [unsigned, unsigned] {k.using([key], _complex64_digits)}"
    else:
        # A radix sort of 128 bits would take 16 passes.
        order = k.using([key, key], _complex_less)
    k.b.emit(f"cccl.sort {'along [1]' * (rank == 2)} {operands(ins, [out])} {order}")


def _emit_counting_sort(k: Kernel, x: Array) -> None:
    """A byte is all its key, so the counts are enough to write the sorted items."""
    b = k.b
    bits = 1 if x.dtype.kind == "b" else 8
    least = -128 if x.dtype.kind == "i" else 0
    ends = k.allocate(INT64, b.index(1 << bits))
    tally(k, x, ends, lambda value: value.to(INT32) - least)
    add = k.using([INT64, INT64], lambda m, n: [m + n])
    b.emit(f"cccl.scan {operands([ends], [ends])} {add}")

    def value_at(i: Number) -> Sequence[Number]:
        rank = i.like(0)
        for bit in reversed(range(bits)):
            rank = rank.unless(k.element(ends, rank + ((1 << bit) - 1)) <= i, rank + (1 << bit))
        return [(rank + least).to(x.dtype)]

    b.emit(f"cccl.transform {clause('outs', [x])}")
    k.load(1, [], value_at)
    k.free(ends)


def sort(dtype: DType, by_rows: bool) -> Kernel:
    """Takes the items, which it overwrites, and with `by_rows` their shape."""
    k = Kernel("sort_rows" if by_rows else "sort")
    x = k.array(dtype)
    if by_rows:
        [x] = k.as_rows(x)
    if dtype.itemsize == 1 and not by_rows:
        _emit_counting_sort(k, x)
    else:
        _emit_sort(k, [x], x)
    return k


def argsort(dtype: DType, by_rows: bool, index: DType) -> Kernel:
    """Takes the items, an int64 for each, and with `by_rows` their shape."""
    k = Kernel("argsort_rows" if by_rows else "argsort")
    x, order = k.array(dtype), k.array(INT64)
    if by_rows:
        x, order = k.as_rows(x, order)
    _emit_sort(k, [x], order)
    k.load(x.rank, [dtype], lambda *values: [values[-1], values[-2].to(index)])
    k.store(x.rank, [dtype, index], lambda *values: [values[-1].to(INT64)])
    return k


def lexsort(dtype: DType, index: DType) -> Kernel:
    """Takes rows of keys, an int64 for each column, and the keys' shape.

    It sorts by each row in turn, so the last counts most.
    """
    k = Kernel("lexsort")
    b = k.b
    flat, order = k.array(dtype), k.array(INT64)
    [keys] = k.as_rows(flat)
    b.emit(f"cccl.transform {clause('outs', [order])}")
    k.load(1, [], lambda i: [i])
    name = b.name()
    with b.region(f"scf.for {name} = {b.index(0)} to {k.length(keys)} step {b.index(1)}"):
        row = Number.from_index(b, name)
        # The gather is slow and a sort loads twice, so it is done apart.
        gathered = k.allocate(dtype, k.length(order))
        b.emit(f"cccl.transform {operands([order], [gathered])}")
        k.load(1, [INT64], lambda _, column: [k.element(keys, row, column)])
        _emit_sort(k, [gathered, order], order)
        k.load(1, [dtype, INT64], lambda _, key, column: [key, column.to(index)])
        k.store(1, [dtype, index], lambda _, key, column: [column.to(INT64)])
        k.free(gathered)
    return k
