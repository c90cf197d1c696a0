"""Bad input that the host can see is reported without checked mode, and changes nothing."""

import numpy as np
import pytest

import cccl_mlir
from cccl_mlir import ExecutionError

from .support import check, f32, i32

ADD = "operator (%a: i32, %b: i32) { %ab = arith.addi %a, %b : i32 cccl.yield %ab : i32 }"
ODD = "operator (%a: i32) { %odd = arith.trunci %a : i32 to i1 cccl.yield %odd : i1 }"
TWICE = "load (%i: index, %v: i32) { cccl.yield %v, %v : i32, i32 }"

ONE_OP = """!array = memref<?xi32>
func.func @main(%x: !array, %table: !array, %out: !array, %spare: !array, %m: index, %n: index) {{
  %lower = arith.index_cast %m : index to i32
  %upper = arith.index_cast %n : index to i32
  cccl.{op} ins(%x : !array) outs({outputs}) {regions}
  return
}}"""


@pytest.fixture
def compile_op(device):
    def compile_ir(op, regions="", outputs="%out : !array"):
        return cccl_mlir.compile(
            ONE_OP.format(op=op, regions=regions, outputs=outputs), device=device
        )

    return compile_ir


def fails_at_the_op(*words):
    pattern = "".join(rf"(?=.*(?<![\w-]){word}\b)" for word in words)
    return pytest.raises(ExecutionError, match=rf"(?s)(?=.*:5:3\b){pattern}")


X, TABLE = np.arange(70, dtype=i32), np.arange(0, 63, 3, dtype=i32)
SECOND_OUTPUT = "%spare, %out : !array, !array"

# Each has the length that `%out` needs for X and TABLE, with an `%n` of 40.
EXACT = {
    "adjacent_difference": (70, "adjacent_difference", ADD),
    "reduce-segments": (20, "reduce segments(%table : !array)", ADD),
    "scan-segments": (70, "scan segments(%table : !array)", ADD),
    "scan-keys": (70, "scan keys 1", TWICE + ADD),
    "sort": (70, "sort by [signed]"),
    "top_k": (40, "top_k by [signed] k(%n)"),
    "merge": (91, "merge by [signed] with(%table : !array)"),
    "search": (70, "search by [signed] within(%table : !array)"),
    "histogram-even": (40, "histogram range(%lower, %upper : i32, i32) bins(%n)"),
    "histogram-edges": (20, "histogram edges(%table : !array)"),
    "reduce_by_index": (40, "reduce_by_index bins(%n)", TWICE + ADD),
}
AT_LEAST = {
    "select": (70, "select", ODD),
    "partition": (70, "partition", ODD, SECOND_OUTPUT),
    "unique": (70, "unique"),
    "run_length_encode": (70, "run_length_encode", "", SECOND_OUTPUT),
    "reduce-keys": (70, "reduce keys 1", TWICE + ADD, SECOND_OUTPUT),
}


@pytest.mark.parametrize("name", EXACT | AT_LEAST)
def test_output_of_the_wrong_length_or_over_the_input(compile_op, name):
    length, *op = (EXACT | AT_LEAST)[name]
    program, out, spare = compile_op(*op), np.full(100, -1, i32), np.zeros(70, i32)
    for wrong in (0, length - 1, length + 1) if name in EXACT else (0, length - 1):
        with fails_at_the_op(wrong):
            program(X, TABLE, out[:wrong], spare, 0, 40)
    with fails_at_the_op("overlaps"):
        program(out[:70], TABLE, out[1 : length + 1], spare, 0, 40)
    check(out, np.full(100, -1))

    program(X, TABLE, out[: length if name in EXACT else length + 5], spare, 0, 40)
    assert out[0] != -1


def test_output_of_the_wrong_shape_along_an_axis(device):
    ir = f"""
    func.func @main(%x: memref<?x?xi32>, %out: memref<?xi32>) {{
      cccl.reduce along [1] ins(%x : memref<?x?xi32>) outs(%out : memref<?xi32>) {ADD}
      return
    }}"""
    program, x = cccl_mlir.compile(ir, device=device), X.reshape(5, 14)
    with pytest.raises(ExecutionError, match=r"(?s)(?=.*\b5\b).*\b14\b"):
        program(x, np.zeros(14, i32))
    out = np.zeros(5, i32)
    program(x, out)
    check(out, x.sum(axis=1))


def test_k_is_negative_or_more_than_the_items(compile_op):
    given, implied = compile_op("top_k by [signed] k(%n)"), compile_op("top_k by [signed]")
    out = np.full(71, -1, i32)
    with fails_at_the_op(-3):
        given(X, TABLE, out[:0], TABLE, 0, -3)
    for program in (given, implied):
        with fails_at_the_op(70, 71):
            program(X, TABLE, out, TABLE, 0, 71)
        with fails_at_the_op(0, 1):
            program(X[:0], TABLE, out[:1], TABLE, 0, 1)
    check(out, np.full(71, -1))
    given(X, TABLE, out[:70], TABLE, 0, 70)
    check(out, np.append(X, -1))


@pytest.mark.parametrize("groups", ["", "along [0]"], ids=["whole", "along"])
def test_bit_range_outside_the_keys(compile_op, groups):
    program, out = compile_op(f"sort by [signed] bits(%m, %n) {groups}"), np.zeros(70, i32)
    for begin, end in [(-1, 8), (0, 33), (9, 8), (33, 33), (0, 2**32 + 8), (-2, -2)]:
        with fails_at_the_op(begin, end):
            program(X, TABLE, out, TABLE, begin, end)
    assert not out.any()
    program(X[::-1].copy(), TABLE, out, TABLE, 0, 32)
    check(out, X)


@pytest.mark.parametrize(
    ("sign", "bad", "good"),
    [("", [(7, 7), (8, 7), (0, -1)], (-1, 70)), ("unsigned", [(7, 7), (-1, 70)], (0, -1))],
    ids=["signed", "unsigned"],
)
def test_empty_or_reversed_integer_range(compile_op, sign, bad, good):
    program, out = compile_op(f"histogram {sign} range(%lower, %upper : i32, i32)"), i32([-1])
    for limits in bad:
        with fails_at_the_op("range"):
            program(X, TABLE, out, TABLE, *limits)
    check(out, [-1])
    program(X, TABLE, out, TABLE, *good)
    check(out, [X.size])


def test_float_range_that_cannot_be_divided(device):
    ir = """
    func.func @main(%x: memref<?xf32>, %lower: f32, %upper: f32, %out: memref<?xi32>) {
      cccl.histogram range(%lower, %upper : f32, f32) ins(%x : memref<?xf32>)
          outs(%out : memref<?xi32>)
      return
    }"""
    program, x, out = cccl_mlir.compile(ir, device=device), X.astype(f32), i32([-1])
    for limits in [(1, 1), (-0.0, 0.0), (2, 1), (np.nan, 1), (0, np.nan), (0, np.inf)]:
        with pytest.raises(ExecutionError, match="range"):
            program(x, *limits, out)
    check(out, [-1])
    program(x, 0, 70, out)
    check(out, [x.size])


@pytest.mark.parametrize(
    ("op", "values", "stored", "operator"),
    [
        ("select", 1, "i32", ODD),
        ("partition", 1, "i32, i32", ODD),
        ("unique", 1, "i32", ""),
        ("run_length_encode", 1, "i32, i32", ""),
        ("reduce keys 1", 2, "i32, i32", ADD),
    ],
    ids=list(AT_LEAST),
)
def test_more_items_than_an_i32_count_can_hold(device, op, values, stored, operator):
    ir = f"""!sink = !cccl.output_iterator<{stored}>
func.func @main(%n: index, %count: memref<i32>) {{
  %one = arith.constant 1 : i32
  %sink = cccl.discard_iterator : !sink
  cccl.{op} shape(%n) outs(%sink : !sink) out_count(%count : memref<i32>)
    load (%i: index) {{
      %v = arith.index_cast %i : index to i32
      %twice = arith.addi %v, %v : i32
      %odd = arith.addi %twice, %one : i32
      cccl.yield {", ".join(["%odd"] * values)} : {", ".join(["i32"] * values)}
    }}
    {operator}
  return
}}"""
    program, count = cccl_mlir.compile(ir, device=device), np.array(-1, i32)
    for n in (2**31, 2**32 + 5):
        with fails_at_the_op(n):
            program(n, count)
    check(count, -1)
    program(300, count)
    check(count, 300)
