"""The kernels that reduce and scan."""

from collections.abc import Sequence

import numpy as np

from .._ir.number import Number
from .._ir.types import FLOAT32, INT64, DType
from ._kernel import Array, Kernel, operands


def _accumulator(dtype: DType) -> DType:
    return FLOAT32 if dtype == np.float16 else dtype


def _beats(a: Number, b: Number, *, greatest: bool) -> Number:
    """Whether `a` is strictly nearer to the extreme. A NaN beats every number."""
    low, high = (b, a) if greatest else (a, b)
    if a.kind == "c":
        wins = (low.real < high.real) | (low.real.equals(high.real) & (low.imag < high.imag))
    else:
        wins = low < high
    return (wins | a.differs(a)) & b.equals(b) if a.kind in "fc" else wins


def _subtract_products(a: Number, b: Number) -> Number:
    """Two that overflowed alike give a NaN, as in NumPy. An FMA would give an infinity."""
    return (a - b).unless(a.equals(b), b.op("math.absf") * 0)


def _multiply(a: Number, b: Number) -> Number:
    if a.kind != "c":
        return a * b
    real = _subtract_products(a.real * b.real, a.imag * b.imag)
    return real.with_imaginary(_subtract_products(a.real * b.imag, -(a.imag * b.real)))


def _combine(operation: str, a: Number, b: Number) -> Number:
    """`operation` is "sum", "prod", "min" or "max"."""
    if a.kind == "b":
        return a | b if operation in ("sum", "max") else a & b
    if operation in ("sum", "prod"):
        return a + b if operation == "sum" else _multiply(a, b)
    if a.kind == "c":
        return b.where(_beats(b, a, greatest=operation == "max"), a)
    return a.op(f"arith.{operation}imumf", b) if a.kind == "f" else a.signed_op(operation, b)


def _fold(k: Kernel, op: str, operation: str, x: Array, out: Array) -> Kernel:
    wide = _accumulator(x.dtype)
    using = k.using([wide, wide], lambda a, b: [_combine(operation, a, b)])
    k.b.emit(f"{op} {operands([x], [out])} {using}")
    k.load(x.rank, [x.dtype], lambda *values: [values[-1].to(wide)])
    k.store(out.rank, [wide], lambda *values: [values[-1].to(out.dtype)])
    return k


def reduce(operation: str, dtype: DType) -> Kernel:
    """Takes the items, of which there must be some, and a 0-d result."""
    k = Kernel(operation)
    k.uses_workspace = True
    return _fold(k, "cccl.reduce commutative", operation, k.array(dtype), k.array(dtype, 0))


def reduce_rows(operation: str, dtype: DType) -> Kernel:
    """Takes the items, a result for each row, the number of rows, and their length."""
    k = Kernel(f"{operation}_rows")
    x, out = k.array(dtype), k.array(dtype)
    return _fold(k, "cccl.reduce commutative along [1]", operation, k.as_rows(x)[0], out)


def scan(operation: str, dtype: DType) -> Kernel:
    """Takes the items, and overwrites them."""
    k = Kernel(f"cum{operation}")
    x = k.array(dtype)
    return _fold(k, "cccl.scan", operation, x, x)


def locate(operation: str, dtype: DType, index: DType) -> Kernel:
    """Takes the items, and a 0-d int64 for where the first "argmin" or "argmax" is."""
    k = Kernel(operation)
    k.uses_workspace = True
    x, out = k.array(dtype), k.array(INT64, 0)
    item = [_accumulator(dtype), index]
    greatest = operation == "argmax"

    # Ties go by index, so that it commutes and a warp need meet only once.
    def better(a: Number, i: Number, b: Number, j: Number) -> Sequence[Number]:
        wins = _beats(b, a, greatest=greatest) | (~_beats(a, b, greatest=greatest) & (j < i))
        return b.where(wins, a), j.where(wins, i)

    k.b.emit(f"cccl.reduce commutative {operands([x], [out])} {k.using(item * 2, better)}")
    k.load(1, [dtype], lambda i, value: [value.to(item[0]), i.to(index)])
    k.store(0, item, lambda _, i: [i.to(INT64)])
    return k
