"""Associative operators, each as IR and in NumPy.

Their items are invertible, so that a lost, repeated or misplaced item changes every later result.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .support import i32, i64


@dataclass(frozen=True)
class Monoid:
    name: str
    dtype: np.dtype
    # Defines the type !item and the function @combine.
    ir: str
    combine: Callable
    make_invertible: Callable = lambda x: None

    def draw(self, draw, shape=()):
        x = draw(self.dtype, shape)
        self.make_invertible(x)
        return x

    def prefixes(self, x, init=None):
        """The inclusive scan of `init`, if there is one, and then `x`."""
        x = x.copy() if init is None else np.append(init, x)
        distance = 1
        while distance < len(x):
            x[distance:] = self.combine(x[:-distance], x[distance:])
            distance *= 2
        return x

    @property
    def names(self):
        """What `build` needs for `$monoid`, the definitions, and `$combine`, a region."""
        region = """operator (%earlier: !item, %later: !item) {
          %both = func.call @combine(%earlier, %later) : (!item, !item) -> !item
          cccl.yield %both : !item
        }"""
        return {"monoid": self.ir, "combine": region}

    def __str__(self):
        return self.name


SUM = Monoid(
    "sum",
    np.dtype(i32),
    """
    !item = i32
    func.func private @combine(%a: i32, %b: i32) -> i32 {
      %sum = arith.addi %a, %b : i32
      return %sum : i32
    }""",
    np.add,
)


def compose(first, second):
    result = np.empty_like(first)
    result["scale"] = first["scale"] * second["scale"]
    result["shift"] = first["shift"] * second["scale"] + second["shift"]
    return result


def make_scale_odd(maps):
    maps["scale"] |= 1


AFFINE = Monoid(
    "affine",
    np.dtype([("scale", i32), ("shift", i32)]),
    """
    !item = !cccl.struct<"scale": i32, "shift": i32>
    func.func private @combine(%first: !item, %second: !item) -> !item {
      %scale1 = cccl.get_field %first[0] : !item
      %shift1 = cccl.get_field %first[1] : !item
      %scale2 = cccl.get_field %second[0] : !item
      %shift2 = cccl.get_field %second[1] : !item
      %scale = arith.muli %scale1, %scale2 : i32
      %scaled = arith.muli %shift1, %scale2 : i32
      %shift = arith.addi %scaled, %shift2 : i32
      %result = cccl.make_struct %scale, %shift : !item
      return %result : !item
    }""",
    compose,
    make_scale_odd,
)


def combine_fields(first, second):
    result = np.empty_like(first)
    result["sum"] = first["sum"] + second["sum"]
    result["parity"] = first["parity"] ^ second["parity"]
    return result


FIELDWISE = Monoid(
    "fieldwise",
    np.dtype([("sum", i64), ("parity", i32)], align=True),
    """
    !item = !cccl.struct<"sum": i64, "parity": i32>
    func.func private @combine(%a: !item, %b: !item) -> !item {
      %sum_a = cccl.get_field %a[0] : !item
      %sum_b = cccl.get_field %b[0] : !item
      %sum = arith.addi %sum_a, %sum_b : i64
      %parity_a = cccl.get_field %a[1] : !item
      %parity_b = cccl.get_field %b[1] : !item
      %parity = arith.xori %parity_b, %parity_a : i32
      %result = cccl.make_struct %sum, %parity : !item
      return %result : !item
    }""",
    combine_fields,
)


def multiply(left, right):
    product = left.view(i64).reshape(-1, 2, 2) @ right.view(i64).reshape(-1, 2, 2)
    return product.reshape(-1).view(left.dtype)


def make_determinant_one(matrices):
    matrices["a"] = 1
    matrices["d"] = np.add(np.multiply(matrices["b"], matrices["c"]), 1)


MATRIX = Monoid(
    "matrix",
    np.dtype([(name, i64) for name in "abcd"]),
    """
    !item = !cccl.struct<"a": i64, "b": i64, "c": i64, "d": i64>
    func.func private @dot(%x0: i64, %x1: i64, %y0: i64, %y1: i64) -> i64 {
      %p0 = arith.muli %x0, %y0 : i64
      %p1 = arith.muli %x1, %y1 : i64
      %sum = arith.addi %p0, %p1 : i64
      return %sum : i64
    }
    func.func private @combine(%left: !item, %right: !item) -> !item {
      %l:4 = cccl.to_words %left : !item
      %r:4 = cccl.to_words %right : !item
      %a = call @dot(%l#0, %l#1, %r#0, %r#2) : (i64, i64, i64, i64) -> i64
      %b = call @dot(%l#0, %l#1, %r#1, %r#3) : (i64, i64, i64, i64) -> i64
      %c = call @dot(%l#2, %l#3, %r#0, %r#2) : (i64, i64, i64, i64) -> i64
      %d = call @dot(%l#2, %l#3, %r#1, %r#3) : (i64, i64, i64, i64) -> i64
      %product = cccl.make_struct %a, %b, %c, %d : !item
      return %product : !item
    }""",
    multiply,
    make_determinant_one,
)
