"""The integer ops of arith and math, and the ops of scf, inside an operator."""

import operator

import numpy as np
import pytest

from .op_table import OpTable, all_pairs
from .support import INTEGERS, i32

WIDTHS = {"i1": 1, "i8": 8, "i16": 16, "i32": 32, "i64": 64, "index": 64}
COMPARISONS = {"lt": operator.lt, "le": operator.le, "gt": operator.gt, "ge": operator.ge}


def signed(values, bits):
    """Wraps Python integers, which the references use so that they cannot overflow."""
    return (values + 2 ** (bits - 1)) % 2**bits - 2 ** (bits - 1)


def samples(bits):
    top = 2 ** (bits - 1)
    values = [0, 1, -1, 2, -2, 3, 7, -7, 12, top - 1, -top, 1 - top, top // 2, top // 3, -top // 5]
    return signed(np.array(values, object), bits)


def each(function, *arrays):
    return np.frompyfunc(function, len(arrays), 1)(*arrays)


@pytest.mark.parametrize("t", WIDTHS)
def test_arithmetic(build, t):
    bits = WIDTHS[t]
    a, b = all_pairs(samples(bits))
    ua, ub = a % 2**bits, b % 2**bits
    # Operands for which division, shifts and powers are defined.
    d = np.where((b == 0) | ((a == -(2 ** (bits - 1))) & (b == -1)), 5, b)
    ud, s = d % 2**bits, ub % bits
    table = OpTable(a=(t, a), b=(t, b), d=(t, d), s=(t, s))
    quotient = abs(a) // abs(d) * np.sign(a * d)
    rows = {
        "arith.addi %a, %b": a + b,
        "arith.subi %a, %b": a - b,
        "arith.muli %a, %b": a * b,
        "arith.andi %a, %b": a & b,
        "arith.ori %a, %b": a | b,
        "arith.xori %a, %b": a ^ b,
        "arith.maxsi %a, %b": np.maximum(a, b),
        "arith.minsi %a, %b": np.minimum(a, b),
        "arith.maxui %a, %b": np.maximum(ua, ub),
        "arith.minui %a, %b": np.minimum(ua, ub),
        "arith.shli %a, %s": a << s,
        "arith.shrsi %a, %s": a >> s,
        "arith.shrui %a, %s": ua >> s,
        "%low, %r = arith.mulsi_extended %a, %b": a * b >> bits,
        "%low, %r = arith.mului_extended %a, %b": ua * ub >> bits,
        "math.absi %a": abs(a),
        "math.ctlz %a": bits - each(int.bit_length, ua),
        "math.cttz %a": each(int.bit_count, (~a & (a - 1)) % 2**bits),
        "math.ctpop %a": each(int.bit_count, ua),
    }
    if bits > 1:
        rows |= {
            "arith.divsi %a, %d": quotient,
            "arith.remsi %a, %d": a - quotient * d,
            "arith.floordivsi %a, %d": a // d,
            "arith.ceildivsi %a, %d": -(-a // d),
            "arith.divui %a, %d": ua // ud,
            "arith.remui %a, %d": ua % ud,
            "arith.ceildivui %a, %d": -(-ua // ud),
            "arith.addi %s, %s overflow<nsw, nuw>": 2 * s,
            "math.ipowi %a, %s": a**s,
        }
    for ir, expected in rows.items():
        table.add(f"{ir} : {t}", t, signed(expected, bits))
    table.add(f"%sum, %r = arith.addui_extended %a, %b : {t}, i1", "i1", ua + ub >= 2**bits)
    table.add(f"arith.cmpi eq, %a, %b : {t}", "i1", a == b)
    table.add(f"arith.cmpi ne, %a, %b : {t}", "i1", a != b)
    for name, compare in COMPARISONS.items():
        table.add(f"arith.cmpi s{name}, %a, %b : {t}", "i1", compare(a, b))
        table.add(f"arith.cmpi u{name}, %a, %b : {t}", "i1", compare(ua, ub))
    table.check(build)


def test_negative_powers(build):
    a, b = np.repeat([1, -1, 2, -7], 3), np.tile([-1, -2, -5], 4)
    table = OpTable(a=("i32", a), b=("i32", b))
    table.add("math.ipowi %a, %b : i32", "i32", np.trunc(a.astype(float) ** b))
    table.check(build)


def test_casts(build):
    table = OpTable(**{t: (t, samples(bits)) for t, bits in WIDTHS.items()})
    for source, source_bits in WIDTHS.items():
        values = samples(source_bits)
        for target, bits in WIDTHS.items():
            if source == target:
                continue
            if "index" in (source, target):
                ops = {"index_cast": values, "index_castui": values % 2**source_bits}
            elif bits > source_bits:
                ops = {"extsi": values, "extui": values % 2**source_bits}
            else:
                ops = {"trunci": values}
            for op, expected in ops.items():
                ir = f"arith.{op} %{source} : {source} to {target}"
                table.add(ir, target, signed(expected, bits))
    for t in INTEGERS:
        lowest = -(2 ** (WIDTHS[t] - 1))
        ir = f"%c = arith.constant {lowest} : {t} \n %r = arith.select %i1, %{t}, %c : {t}"
        table.add(ir, t, np.where(samples(1) != 0, samples(WIDTHS[t]), lowest))
    table.check(build)


def test_widths_that_no_array_holds(build):
    a, b = all_pairs(samples(64))
    table = OpTable(a=("i64", a), b=("i64", b))
    wide = """
      %x = arith.extsi %a : i64 to i128
      %y = arith.extsi %b : i64 to i128
      %shift = arith.constant 40 : i128
      %product = arith.muli %x, %y : i128
      %middle = arith.shrsi %product, %shift : i128
      %r = arith.trunci %middle : i128 to i64"""
    narrow = """
      %x = arith.trunci %a : i64 to i24
      %y = arith.trunci %b : i64 to i24
      %sum = arith.addi %x, %y : i24
      %r = arith.extsi %sum : i24 to i64"""
    table.add(wide, "i64", signed(a * b >> 40, 64))
    table.add(narrow, "i64", signed(a + b, 24))
    table.check(build)


CONSTANTS = """
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
"""
STRUCTURED_CONTROL_FLOW = {
    "for": (
        """%r, %next = scf.for %i = %zero to %n step %one iter_args(%p = %zero, %q = %one)
               -> (index, index) {
             %sum = arith.addi %p, %q : index
             scf.yield %q, %sum : index, index
           }""",
        lambda n: round(((1 + 5**0.5) / 2) ** n / 5**0.5),
    ),
    "if": (
        """%some = arith.cmpi ne, %n, %zero : index
           %r = scf.if %some -> index {
             %hundred = arith.constant 100 : index
             %quotient = arith.divui %hundred, %n : index
             scf.yield %quotient : index
           } else {
             scf.yield %one : index
           }""",
        lambda n: 100 // n if n else 1,
    ),
    "while": (
        """%r, %rest = scf.while (%bits = %zero, %v = %n) : (index, index) -> (index, index) {
             %more = arith.cmpi ne, %v, %zero : index
             scf.condition(%more) %bits, %v : index, index
           } do {
           ^bb0(%bits: index, %v: index):
             %counted = arith.addi %bits, %one : index
             %half = arith.shrui %v, %one : index
             scf.yield %counted, %half : index, index
           }""",
        int.bit_length,
    ),
    "index_switch": (
        """%r = scf.index_switch %n -> index
           case 2 { scf.yield %zero : index }
           case 5 { scf.yield %one : index }
           default { scf.yield %n : index }""",
        lambda n: {2: 0, 5: 1}.get(n, n),
    ),
    "execute_region": (
        """%r = scf.execute_region -> index {
             %odd = arith.index_cast %n : index to i1
             cf.cond_br %odd, ^odd, ^even
           ^odd:
             scf.yield %n : index
           ^even:
             scf.yield %zero : index
           }""",
        lambda n: n * (n % 2),
    ),
    "parallel": (
        """%r = scf.parallel (%i, %j) = (%zero, %zero) to (%n, %n) step (%one, %one) init (%one)
               -> index {
             scf.reduce(%i : index) {
             ^bb0(%p: index, %q: index):
               %sum = arith.addi %p, %q : index
               scf.reduce.return %sum : index
             }
           }""",
        lambda n: 1 + n * sum(range(n)),
    ),
    "forall": (
        """%squares = memref.alloca() : memref<20xindex>
           scf.forall (%i) in (20) {
             %square = arith.muli %i, %i : index
             memref.store %square, %squares[%i] : memref<20xindex>
           }
           %r = memref.load %squares[%n] : memref<20xindex>""",
        lambda n: n * n,
    ),
    "forall-on-tensors": (
        """%empty = tensor.empty() : tensor<20xindex>
           %multiples = scf.forall (%i) in (20) shared_outs(%all = %empty) -> tensor<20xindex> {
             %product = arith.muli %i, %n : index
             %piece = tensor.from_elements %product : tensor<1xindex>
             scf.forall.in_parallel {
               tensor.parallel_insert_slice %piece into %all[%i] [1] [1]
                   : tensor<1xindex> into tensor<20xindex>
             }
           }
           %r = tensor.extract %multiples[%n] : tensor<20xindex>""",
        lambda n: n * n,
    ),
}


@pytest.mark.parametrize("op", STRUCTURED_CONTROL_FLOW)
def test_structured_control_flow(build, draw, op):
    ir, reference = STRUCTURED_CONTROL_FLOW[op]
    n = draw(i32, 300) % 20
    table = OpTable(n=("index", n))
    table.add(CONSTANTS + ir, "index", [reference(value) for value in n.tolist()])
    table.check(build)
