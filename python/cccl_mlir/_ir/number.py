"""A scalar of the IR, with Python's operators, so that an emitter reads like its kernel."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from .builder import Builder, commas
from .types import BOOL, FLOAT32, INT32, INT64, DType, is_number, kind_of, real_part, spell

Operand: TypeAlias = "Number | complex"


@dataclass(frozen=True, eq=False)
class Number:
    """A number, or an opaque element.

    Its operators do not promote: the other operand has the same dtype, or is a literal.
    """

    b: Builder
    name: str
    dtype: DType
    # Whether it stands for a number of Python's own, which takes the dtype of what it meets.
    weak: bool = False

    @staticmethod
    def constant(b: Builder, value: complex, dtype: DType) -> Number:
        """`value` as C would convert it."""
        kind = kind_of(dtype)
        if kind == "c":
            real, imag = (Number.constant(b, x, real_part(dtype)) for x in (value.real, value.imag))
            return real.with_imaginary(imag)
        if kind == "b":
            literal = "true" if value else "false"
        elif kind == "f":
            with np.errstate(over="ignore"):
                bits = np.array(float(value.real), dtype).view(f"u{dtype.itemsize}")
            literal = f"0x{int(bits):X} : {spell(dtype)}"
        else:
            half = 1 << 8 * dtype.itemsize - 1
            literal = f"{(int(value.real) + half) % (2 * half) - half} : {spell(dtype)}"
        return Number(b, b.value(f"arith.constant {literal}"), dtype)

    @staticmethod
    def from_index(b: Builder, name: str) -> Number:
        return Number(b, b.value(f"arith.index_cast {name} : index to i64"), INT64, weak=True)

    def to_index(self) -> str:
        return self.b.value(f"arith.index_cast {self.to(INT64).name} : i64 to index")

    @property
    def kind(self) -> str:
        return kind_of(self.dtype)

    @property
    def type(self) -> str:
        return spell(self.dtype)

    @property
    def bits(self) -> int:
        return 1 if self.kind == "b" else 8 * self.dtype.itemsize

    def as_weak(self, weak: bool = True) -> Number:
        return replace(self, weak=weak)

    def like(self, value: Operand) -> Number:
        return value if isinstance(value, Number) else Number.constant(self.b, value, self.dtype)

    def op(self, name: str, *others: Operand, result: DType | None = None) -> Number:
        """An op whose operands all have one type."""
        operands = commas([self.name, *(self.like(other).name for other in others)])
        separator = " " if " " not in name else ", "
        made = self.b.value(f"{name}{separator}{operands} : {self.type}")
        return Number(self.b, made, self.dtype if result is None else result)

    def _arithmetic(self, name: str, other: Operand) -> Number:
        if self.kind == "c":
            return self.op(f"complex.{name}", other)
        return self.op(f"arith.{name}{'f' if self.kind == 'f' else 'i'}", other)

    def __add__(self, other: Operand) -> Number:
        return self._arithmetic("add", other)

    def __sub__(self, other: Operand) -> Number:
        return self._arithmetic("sub", other)

    def __mul__(self, other: Operand) -> Number:
        return self._arithmetic("mul", other)

    def __truediv__(self, other: Operand) -> Number:
        return self._arithmetic("div", other)

    def __neg__(self) -> Number:
        if self.kind in "fc":
            return self.op("complex.neg" if self.kind == "c" else "arith.negf")
        return self.like(0) - self

    def __and__(self, other: Operand) -> Number:
        return self.op("arith.andi", other)

    def __or__(self, other: Operand) -> Number:
        return self.op("arith.ori", other)

    def __xor__(self, other: Operand) -> Number:
        return self.op("arith.xori", other)

    def __invert__(self) -> Number:
        return self ^ -1

    def signed_op(self, stem: str, other: Operand) -> Number:
        """Such as arith.divsi or arith.divui."""
        return self.op(f"arith.{stem}{'s' if self.kind == 'i' else 'u'}i", other)

    def _order(self, predicate: str, other: Operand) -> Number:
        if self.kind == "f":
            return self.op(f"arith.cmpf o{predicate}", other, result=BOOL)
        return self.op(
            f"arith.cmpi {'s' if self.kind == 'i' else 'u'}{predicate}", other, result=BOOL
        )

    def __lt__(self, other: Operand) -> Number:
        return self._order("lt", other)

    def __le__(self, other: Operand) -> Number:
        return self._order("le", other)

    def __gt__(self, other: Operand) -> Number:
        return self._order("gt", other)

    def __ge__(self, other: Operand) -> Number:
        return self._order("ge", other)

    def equals(self, other: Operand) -> Number:
        name = {"f": "arith.cmpf oeq", "c": "complex.eq"}.get(self.kind, "arith.cmpi eq")
        return self.op(name, other, result=BOOL)

    def differs(self, other: Operand) -> Number:
        name = {"f": "arith.cmpf une", "c": "complex.neq"}.get(self.kind, "arith.cmpi ne")
        return self.op(name, other, result=BOOL)

    def __bool__(self) -> bool:
        raise NotImplementedError("the value is not known while tracing")

    def where(self, condition: Number, otherwise: Operand) -> Number:
        """This number if `condition` holds."""
        operands = commas([condition.name, self.name, self.like(otherwise).name])
        return replace(self, name=self.b.value(f"arith.select {operands} : {self.type}"))

    def unless(self, condition: Number, instead: Operand) -> Number:
        return self.like(instead).where(condition, self)

    @property
    def real(self) -> Number:
        return self.op("complex.re", result=real_part(self.dtype)) if self.kind == "c" else self

    @property
    def imag(self) -> Number:
        if self.kind != "c":
            return self.like(0)
        return self.op("complex.im", result=real_part(self.dtype))

    def with_imaginary(self, imag: Number) -> Number:
        dtype = np.dtype(f"c{2 * self.dtype.itemsize}")
        made = self.b.value(f"complex.create {self.name}, {imag.name} : {spell(dtype)}")
        return Number(self.b, made, dtype)

    def _convert(self, op: str, dtype: DType) -> Number:
        if spell(dtype) == self.type:
            return Number(self.b, self.name, dtype)
        made = self.b.value(f"arith.{op} {self.name} : {self.type} to {spell(dtype)}")
        return Number(self.b, made, dtype)

    def view(self, dtype: DType) -> Number:
        """The same bits, as another integer or float of their size."""
        if self.kind not in "iuf" or kind_of(dtype) not in "iuf" or dtype.itemsize * 8 != self.bits:
            raise TypeError(f"{self.dtype} cannot be viewed as {dtype}")
        return self._convert("bitcast", dtype)

    def to(self, dtype: DType) -> Number:
        """As `astype`, but an imaginary part is never dropped."""
        source, target = self.kind, kind_of(dtype)
        if dtype == self.dtype:
            return replace(self, weak=False)
        if not is_number(self.dtype) or not is_number(dtype) or (source == "c" and target in "iuf"):
            raise TypeError(f"{self.dtype} cannot be converted to {dtype}")
        if target == "b":
            return self.differs(0)
        if target == "c":
            return self.real.to(real_part(dtype)).with_imaginary(self.imag.to(real_part(dtype)))
        grows = 8 * dtype.itemsize > self.bits
        if source == target == "f":
            if dtype.itemsize == self.dtype.itemsize:
                return self.to(FLOAT32).to(dtype)
            return self._convert("extf" if grows else "truncf", dtype)
        if target == "f":
            return self._convert("sitofp" if source == "i" else "uitofp", dtype)
        if source == "f":
            return self._truncate(dtype)
        return self._convert(("extsi" if source == "i" else "extui") if grows else "trunci", dtype)

    def _truncate(self, dtype: DType) -> Number:
        if dtype.kind == "u" and dtype.itemsize == 8:
            negative = self._convert("fptosi", dtype)
            return negative.where(self < 0, self._convert("fptoui", dtype))
        # Through a signed integer that holds them, values just out of range wrap as in NumPy.
        return self._convert("fptosi", INT32 if np.can_cast(dtype, INT32) else INT64).to(dtype)
