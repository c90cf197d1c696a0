"""A grouping or selecting call that fails says why, changes nothing, and can be made again."""

import numpy as np
import pytest

from cccl_mlir import ExecutionError

from .groups import run_heads
from .support import check, i32, i64

ADD = "operator<arith.addi i32>"
ONE_OP = """
!array = memref<?xi32>
func.func @main(%x: !array, %a: !array, %b: !array, %count: memref<i32>) {
  cccl.$op
  return
}"""
TWICE = "ins(%x, %x : !array, !array)"
FIRST, BOTH = "outs(%a : !array)", "outs(%a, %b : !array, !array)"
COUNT = "out_count(%count : memref<i32>)"
COMPACTING = {
    "select": (f"select {TWICE} {FIRST} {COUNT}", lambda x: x[x != 0]),
    "partition": (f"partition {TWICE} {BOTH} {COUNT}", lambda x: x[x != 0]),
    "unique": (f"unique ins(%x : !array) {FIRST} {COUNT}", lambda x: x[run_heads(x)]),
    "run_length_encode": (
        f"run_length_encode ins(%x : !array) {BOTH} {COUNT}",
        lambda x: x[run_heads(x)],
    ),
    "reduce-keys": (f"reduce keys 1 {TWICE} {BOTH} {COUNT} {ADD}", lambda x: x[run_heads(x)]),
}


def mentions(*numbers):
    return "(?s)" + "".join(rf"(?=.*(?<![\d:]){number}\b)" for number in numbers)


@pytest.mark.parametrize("name", COMPACTING)
def test_outputs_of_a_compaction(build, rng, name):
    op, oracle = COMPACTING[name]
    program = build(ONE_OP, op=op)
    buffer = rng.integers(2, size=1000, dtype=i32)
    x, a, b, count = buffer[:300], buffer[300:600], buffer[600:999], buffer[999, ...]
    faults = [
        # Though the results would fit.
        ((x, a[:299], b, count), mentions(299, 300)),
        ((x, a[:0], b, count), mentions(0, 300)),
        ((x, x, b, count), "overlaps input 0"),
        ((x, buffer[299:599], b, count), "overlaps input 0"),
        ((x, a, b, x[7, ...]), "overlaps"),
        ((x, a, b, a[7, ...]), "overlaps"),
    ]
    if BOTH in op:
        faults.append(((x, a, b[:299], count), mentions(299, 300)))
        faults.append(((x, a, buffer[599:899], count), "output 1 overlaps output 0"))
    old = buffer.copy()
    for arguments, message in faults:
        with pytest.raises(ExecutionError, match=message) as error:
            program(*arguments)
        assert ":4:3" in str(error.value)
    check(buffer, old)
    program(x, a, b, count)
    check(a[:count], oracle(x))


@pytest.mark.parametrize(
    "op",
    [f"adjacent_difference ins(%x : !array) {FIRST}", f"scan keys 1 {TWICE} {FIRST}"],
    ids=["adjacent_difference", "scan-keys"],
)
def test_output_of_another_length_or_over_the_input(build, op):
    program, buffer = build(ONE_OP, op=f"{op} {ADD}"), np.ones(700, i32)
    x, unused = buffer[:300], (np.zeros(0, i32), np.array(0, i32))
    for length in (299, 301):
        with pytest.raises(ExecutionError, match=mentions(length, 300)):
            program(x, buffer[300:][:length], *unused)
    for start in (1, 299) if "scan" in op else (0, 1, 299):
        with pytest.raises(ExecutionError, match="overlaps input 0"):
            program(x, buffer[start:][:300], *unused)
    check(buffer, np.ones(700))


def test_flags_of_another_length(build):
    program = build(ONE_OP, op=f"select ins(%x, %b : !array, !array) {FIRST}")
    with pytest.raises(ExecutionError, match=mentions(50, 70)):
        program(np.ones(50, i32), np.ones(70, i32), np.ones(70, i32), np.array(0, i32))


def test_more_items_than_the_count_can_hold(build):
    program = build("""
    !out = !cccl.output_iterator<index>
    func.func @main(%n: index, %count: memref<i32>) {
      %nowhere = cccl.discard_iterator : !out
      cccl.unique shape(%n) outs(%nowhere : !out) out_count(%count : memref<i32>)
        load (%i: index) { cccl.yield %i : index }
      return
    }""")
    count = np.array(-1, i32)
    with pytest.raises(ExecutionError, match=mentions(2**31)):
        program(2**31, count)
    program(300, count)
    check(count, 300)


SEGMENTED = """
!array = memref<?xi32>
func.func @main(%x: !array, %starts: !array, %ends: !array, %out: !array) {
  cccl.$op segments($table) ins(%x : !array) outs(%out : !array) operator<arith.addi i32>
  return
}"""
OFFSETS, PAIRS = "%starts : !array", "%starts, %ends : !array, !array"


def test_lengths_and_overlaps_of_a_segmented_reduce(build):
    program, buffer = build(SEGMENTED, op="reduce", table=OFFSETS), np.ones(100, i32)
    x, offsets, out = buffer[:40], buffer[40:51], buffer[60:]
    offsets[:] = np.arange(0, 41, 4)
    old = buffer.copy()
    for arguments, message in [
        ((offsets, offsets, out[:9]), mentions(9, 10)),
        ((offsets, offsets, out[:11]), mentions(10, 11)),
        ((offsets[:0], offsets, out[:3]), mentions(0, 3)),
        ((offsets, offsets, x[:10]), "overlaps input 0"),
        ((offsets, offsets, offsets[1:]), "overlaps .*table"),
    ]:
        with pytest.raises(ExecutionError, match=message):
            program(x, *arguments)
    # No offsets at all are no segments.
    program(x, offsets[:0], offsets, out[:0])
    check(buffer, old)
    program(x, offsets, offsets, out[:10])
    check(out[:10], np.diff(offsets))


def test_lengths_and_overlaps_of_a_segmented_scan(build):
    program = build(SEGMENTED, op="scan", table=PAIRS)
    x, out, starts = np.ones(41, i32), np.zeros(40, i32), np.arange(40, dtype=i32)
    for arguments, message in [
        ((x[:40], starts[:7], starts[1:9], out), mentions(7, 8)),
        ((x, starts[:7], starts[1:8], out), mentions(40, 41)),
        ((x[:40], starts[:7], starts[1:8], x[1:]), "overlaps input 0"),
        ((x[:40], starts, starts + 1, starts), "overlaps .*table"),
    ]:
        with pytest.raises(ExecutionError, match=message):
            program(*arguments)
    check((x, out, starts), (np.ones(41), np.zeros(40), np.arange(40)))


@pytest.mark.devices("host")
@pytest.mark.parametrize("op", ["reduce", "scan"])
def test_host_reports_bad_offsets(build, op):
    program, x = build(SEGMENTED, op=op, table=PAIRS), np.ones(50, i32)
    out = np.zeros(50 if op == "scan" else 3, i32)
    faults = [(-1, 45, "-1"), (45, 44, "44"), (45, 51, "51")]
    for start, end, message in faults + [(19, 30, "overlap")] * (op == "scan"):
        starts, ends = np.array([[0, 10, start], [10, 20, end]], i32)
        with pytest.raises(ExecutionError, match=f"(?s)(?=.*:4:3).*{message}"):
            program(x, starts, ends, out)


def test_table_length_that_the_table_cannot_give(build):
    program = build("""
    func.func @main(%x: memref<?xi32>, %offsets: memref<?xi64>, %m: index) {
      cccl.scan segments(%offsets : memref<?xi64>) table_length(%m) ins(%x : memref<?xi32>)
          outs(%x : memref<?xi32>) operator<arith.addi i32>
      return
    }""")
    x, offsets = np.ones(12, i32), np.arange(0, 13, 3, dtype=i64)
    for m, message in [(-3, "-3"), (5, mentions(5))]:
        with pytest.raises(ExecutionError, match=message):
            program(x, offsets, m)
    program(x, offsets, 4)
    check(x, np.arange(12) % 3 + 1)


def test_output_of_a_reduce_along_an_axis(build):
    program = build("""
    func.func @main(%x: memref<?x?xi32>, %out: memref<?xi32>) {
      cccl.reduce along [0] ins(%x : memref<?x?xi32>) outs(%out : memref<?xi32>)
        operator<arith.addi i32>
      return
    }""")
    x = np.ones((30, 17), i32)
    with pytest.raises(ExecutionError, match=mentions(17, 30)):
        program(x, np.zeros(30, i32))
    with pytest.raises(ExecutionError, match="overlaps input 0"):
        program(x, x[0])
    check(x, np.ones((30, 17)))
