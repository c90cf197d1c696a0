"""Every kind of element, through every algorithm."""

import numpy as np
import pytest

from .support import (
    DEFAULT,
    DTYPES,
    SIZES,
    TINY,
    bf16,
    check,
    f16,
    f32,
    f64,
    i1,
    i8,
    i16,
    i32,
    i64,
    total,
)


def struct(*fields, **layout):
    names = [f"f{position}" for position in range(len(fields))]
    return np.dtype({"names": names, "formats": fields, **layout}, align=not layout)


PADDED = "!cccl.struct<i32, f32 at 8, size = 16>", struct(i32, f32, offsets=[0, 8], itemsize=16)
PACKED = "!cccl.struct<i8, i64 at 1, align = 1>", struct(i8, i64, offsets=[0, 1])
NESTED = (
    "!cccl.struct<i1, !cccl.struct<i16, f64>, complex<f32>>",
    struct(i1, struct(i16, f64), np.complex64),
)
AGGREGATES = {
    "3-bytes": ("!cccl.struct<i8, i1, i8>", struct(i8, i1, i8)),
    "halves": ("!cccl.struct<f16, bf16, i16>", struct(f16, bf16, i16)),
    "12-bytes": ("!cccl.struct<f32, i32, f32>", struct(f32, i32, f32)),
    "padded": PADDED,
    "packed": PACKED,
    "nested": NESTED,
    "256-bytes": (f"!cccl.struct<{', '.join(['i64'] * 32)}>", struct(*[i64] * 32)),
    "opaque-5": ("!cccl.opaque<size = 5, align = 1>", np.dtype("V5")),
    "opaque-24": ("!cccl.opaque<size = 24, align = 8>", np.dtype("V24")),
    "opaque-32": ("!cccl.opaque<size = 32, align = 16>", np.dtype("V32")),
}
ELEMENTS = {name: (name, dtype) for name, dtype in DTYPES.items()} | AGGREGATES

# Keeping the latest marked value is associative, is not commutative, and suits every type.
FILL_FORWARD = """
!t = $T
func.func private @latest(%p: i1, %a: !t, %q: i1, %b: !t) -> (i1, !t) {
  %any = arith.ori %p, %q : i1
  %value = arith.select %q, %b, %a : !t
  return %any, %value : i1, !t
}
!latest = !cccl.operator<(i1, !t, i1, !t) -> (i1, !t)>
func.func @main(%marks: tensor<?xi1>, %x: tensor<?x!t>, %default: !t)
    -> (tensor<?x!t>, tensor<?x!t>, !t) {
  %true = arith.constant true
  %latest = cccl.operator @latest : !latest
  %chosen = cccl.transform ins(%marks, %x : tensor<?xi1>, tensor<?x!t>) outs(%x : tensor<?x!t>)
    operator (%mark: i1, %v: !t) {
      %value = arith.select %mark, %v, %default : !t
      cccl.yield %value : !t
    }
  %filled = cccl.scan init(%true, %default : i1, !t) ins(%marks, %x : tensor<?xi1>, tensor<?x!t>)
      outs(%x : tensor<?x!t>) using(%latest : !latest)
    store (%i: index, %any: i1, %v: !t) { cccl.write %v : !t }
  %empty = tensor.empty() : tensor<!t>
  %reduced = cccl.reduce init(%true, %default : i1, !t)
      ins(%marks, %x : tensor<?xi1>, tensor<?x!t>) outs(%empty : tensor<!t>)
      using(%latest : !latest)
    store (%any: i1, %v: !t) { cccl.write %v : !t }
  %last = tensor.extract %reduced[] : tensor<!t>
  return %chosen, %filled, %last : tensor<?x!t>, tensor<?x!t>, !t
}"""


@pytest.mark.parametrize(
    ("name", "tiling"),
    [(name, DEFAULT) for name in ELEMENTS] + [(name, TINY) for name in ("i1", "bf16", "packed")],
    ids=str,
)
def test_values_pass_through_intact(build, draw, rng, name, tiling):
    spelling, dtype = ELEMENTS[name]
    program = build(FILL_FORWARD, tiling, T=spelling)
    for n, marked in [(0, 0), (1, 1), (70, 30), (4096, 2000), (17_001, 5)]:
        values, marks = draw(dtype, n + 1), rng.permutation(n) < marked
        # Positions in `values`, whose first element is the default.
        chosen = np.where(marks, np.arange(1, n + 1), 0)
        expected = (
            values[chosen],
            values[np.maximum.accumulate(chosen)],
            values[chosen.max(initial=0)],
        )
        check(program(marks, values[1:].copy(), values[0]), expected, f"n={n}")


@pytest.mark.parametrize("layout", [PADDED, PACKED], ids=["padded", "packed"])
def test_fields_are_summed(build, draw, layout):
    ir = """
    !t = $T
    func.func @main(%x: tensor<?x!t>, %zero: tensor<!t>) -> tensor<!t> {
      %sum = cccl.reduce ins(%x : tensor<?x!t>) outs(%zero : tensor<!t>)
        operator (%a: !t, %b: !t) {
          %a0 = cccl.get_field %a[0] : !t
          %a1 = cccl.get_field %a[1] : !t
          %b0 = cccl.get_field %b[0] : !t
          %b1 = cccl.get_field %b[1] : !t
          %sum0 = arith.addi %a0, %b0 : $first
          %sum1 = $add %a1, %b1 : $second
          %both = cccl.make_struct %sum0, %sum1 : !t
          cccl.yield %both : !t
        }
      return %sum : tensor<!t>
    }"""
    spelling, dtype = layout
    first, second = (f"{dtype[k].kind}{8 * dtype[k].itemsize}" for k in (0, 1))
    program = build(ir, T=spelling, first=first, second=second, add=f"arith.add{second[0]}")
    for n in SIZES:
        x = draw(dtype, n)
        result = program(x, np.zeros((), dtype))
        check(result.item(), (total(x["f0"]), total(x["f1"])), f"n={n}")


def test_nested_fields_are_read_and_made(build, draw):
    ir = """
    !outer = $T
    !inner = !cccl.struct<i16, f64>
    func.func @main(%x: memref<?x!outer>) {
      cccl.transform ins(%x : memref<?x!outer>) outs(%x : memref<?x!outer>)
        operator (%v: !outer) {
          %flag = cccl.get_field %v[0] : !outer
          %inner = cccl.get_field %v[1] : !outer
          %z = cccl.get_field %v[2] : !outer
          %short = cccl.get_field %inner[0] : !inner
          %double = cccl.get_field %inner[1] : !inner
          %odd = arith.trunci %short : i16 to i1
          %bit = arith.extui %flag : i1 to i16
          %negated = arith.negf %double : f64
          %conjugate = complex.conj %z : complex<f32>
          %new_inner = cccl.make_struct %bit, %negated : !inner
          %new = cccl.make_struct %odd, %new_inner, %conjugate : !outer
          cccl.yield %new : !outer
        }
      return
    }"""
    x, expected = draw(NESTED[1], 600), np.zeros(600, NESTED[1])
    expected["f0"], expected["f2"] = x["f1"]["f0"] % 2, x["f2"].conj()
    expected["f1"]["f0"], expected["f1"]["f1"] = x["f0"], -x["f1"]["f1"]
    build(ir, T=NESTED[0])(x)
    check(x, expected)


def test_padding_is_zero(build, draw):
    ir = """
    func.func @main(%a: memref<?xi32>, %b: memref<?xf32>, %out: memref<?x$T>) {
      cccl.transform ins(%a, %b : memref<?xi32>, memref<?xf32>) outs(%out : memref<?x$T>)
        operator (%u: i32, %v: f32) {
          %pair = cccl.make_struct %u, %v : $T
          cccl.yield %pair : $T
        }
      return
    }"""
    a, b, words = draw(i32, 600), draw(f32, 600), np.full((600, 4), -1, i32)
    build(ir, T=PADDED[0])(a, b, words.view(PADDED[1]).reshape(-1))
    check(words.T, [a, 0 * a, b.view(i32), 0 * a])


def test_words_of_opaque_storage(build, draw):
    program = build("""
    !blob = !cccl.opaque<size = 6, align = 2>
    func.func @main(%x: memref<?x!blob>) {
      cccl.transform ins(%x : memref<?x!blob>) outs(%x : memref<?x!blob>)
        operator (%v: !blob) {
          %words:3 = cccl.to_words %v : !blob
          %sum = arith.addi %words#0, %words#1 : i16
          %new = cccl.from_words %words#2, %sum, %words#0 : !blob
          cccl.yield %new : !blob
        }
      return
    }""")
    words = draw(i16, (600, 3))
    a, b, c = words.T.copy()
    program(words.view("V6").reshape(-1))
    check(words.T, [c, a + b, a])
