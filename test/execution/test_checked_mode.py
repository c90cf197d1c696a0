"""Bad values in device memory: what checked mode reports, and what happens without it."""

import numpy as np
import pytest

import cccl_mlir
from cccl_mlir import ExecutionError

from .support import SMALL, check, i32, running_total, total

ADD = "operator (%a: i32, %b: i32) { %ab = arith.addi %a, %b : i32 cccl.yield %ab : i32 }"


@pytest.fixture
def compile_ir(device):
    return lambda ir, checked: cccl_mlir.compile(
        "!array = memref<?xi32> " + ir, device=device, tuning=SMALL.tuning, checked=checked
    )


@pytest.fixture
def reporting(compile_ir, device):
    """Compiles a program that reports bad tables, which `host` does without being asked."""
    return lambda ir: compile_ir(ir, checked=device != "host")


def names(op, index, not_the_later=None):
    absent = rf"(?!.*\b{not_the_later}\b)" if not_the_later else ""
    return pytest.raises(ExecutionError, match=rf"(?s)^{absent}(?=.*{op})(?=.*\b({index})\b)")


SEGMENTED = {"reduce": ("init(%zero : i32)", ADD), "scan": ("", ADD), "sort": ("by [signed]", "")}


def segmented(op, table="%starts, %ends : !array, !array", definitions=""):
    clauses, regions = SEGMENTED[op]
    return f"""
    func.func @main(%x: !array, %starts: !array, %ends: !array, %out: !array) {{
      %zero = arith.constant 0 : i32
      {definitions}
      cccl.{op} {clauses} segments({table}) ins(%x : !array) outs(%out : !array) {regions}
      return
    }}"""


def output_for(op, x, starts):
    return np.full(len(starts if op == "reduce" else x), -1, i32)


def check_segments(program, op, x, starts, ends):
    """Offsets are expected to be clamped."""
    out, expected = output_for(op, x, starts), output_for(op, x, starts)
    program(x, starts, ends, out)
    for k, segment in enumerate(map(slice, starts.clip(min=0), ends.clip(min=0))):
        if op == "reduce":
            expected[k] = total(x[segment])
        else:
            expected[segment] = (running_total if op == "scan" else np.sort)(x[segment])
    check(out, expected)


def spaced_segments():
    """Of 3 items in every 10. No offset is a number that a test looks for in a message."""
    starts = 10 * np.arange(600, dtype=i32)
    return starts, starts + 3


FAULTS = {
    "negative": lambda start: (-1, 0),
    "reversed": lambda start: (start + 3, start),
    "past the end": lambda start: (6000, 6001),
}


@pytest.mark.parametrize("op", SEGMENTED)
def test_bad_offsets(reporting, draw, op):
    program, x = reporting(segmented(op)), draw(i32, 6000)
    for fault in FAULTS.values():
        for first in (277, 598):
            starts, ends = spaced_segments()
            for k in (first, 599):
                starts[k], ends[k] = fault(starts[k])
            out = output_for(op, x, starts)
            with names(op, first, not_the_later=599):
                program(x, starts, ends, out)
    starts, ends = spaced_segments()
    ends[-1] = x.size
    check_segments(program, op, x, starts, ends)


def test_bad_offsets_of_adjacent_segments(reporting, draw):
    program, x = reporting(segmented("scan", "%starts : !array")), draw(i32, 6000)
    for position, offset, segment in [(0, -1, 0), (278, 5, 277), (599, 6001, 598)]:
        offsets, out = spaced_segments()[0], np.zeros_like(x)
        offsets[position] = offset
        with names("scan", segment):
            program(x, offsets, offsets, out)


def test_entries_past_the_table_count_are_not_checked(compile_ir, draw):
    ir = f"""
    func.func @main(%x: !array, %offsets: !array, %count: memref<i64>, %out: !array) {{
      cccl.reduce segments(%offsets : !array) table_count(%count : memref<i64>)
          ins(%x : !array) outs(%out : !array) {ADD}
      return
    }}"""
    program, x, out = compile_ir(ir, checked=True), draw(i32, 50), np.zeros(3, i32)
    offsets = i32([0, 10, 50, -77])
    program(x, offsets, np.array(2), out)
    check(out, [total(x[:10]), total(x[10:]), 0])
    with names("reduce", 2):
        program(x, offsets, np.array(3), out)


@pytest.mark.parametrize("offsets", ["-1, 4, 9", "0, 9, 4", "0, 4, 11"])
def test_bad_constant_offsets_need_no_checked_mode(compile_ir, draw, offsets):
    constant = f"%offsets = arith.constant dense<[{offsets}]> : tensor<3xi64>"
    ir, x = segmented("reduce", "%offsets : tensor<3xi64>", constant), draw(i32, 10)
    with pytest.raises(cccl_mlir.Error, match=r"(?s)reduce.*(offset|segment)"):
        compile_ir(ir, checked=False)(x, x, x, np.zeros(2, i32))


@pytest.mark.parametrize("op", ["scan", "sort"])
def test_overlapping_segments(reporting, draw, rng, op):
    program, x = reporting(segmented(op)), draw(i32, 6000)
    # Segment 277 is [2770, 2773). These share its last item, lie in it, equal it, and hold it.
    for bounds in [(2772, 2775), (2771, 2772), (2770, 2773), (2765, 2779)]:
        starts, ends = spaced_segments()
        starts[431], ends[431] = bounds
        with names(op, "277|431") as error:
            program(x, starts, ends, np.zeros_like(x))
        error.match("overlap")
    # Segments that touch do not overlap, nor does an empty one inside another.
    starts, ends = spaced_segments()
    starts[431], ends[431] = 2773, 2780
    starts[432] = ends[432] = 2771
    check_segments(program, op, x, *rng.permutation([starts, ends], axis=1).copy())


def test_segments_of_a_reduce_may_overlap(compile_ir, draw):
    program = compile_ir(segmented("reduce"), checked=True)
    check_segments(program, "reduce", draw(i32, 600), i32([0, 5, 0]), i32([600, 300, 600]))


@pytest.mark.devices("sim", "cuda")
@pytest.mark.parametrize("op", SEGMENTED)
def test_unchecked_offsets_are_clamped(compile_ir, draw, op):
    program, (least, most) = compile_ir(segmented(op), checked=False), (-(2**31), 2**31 - 1)
    bounds = [(-5, 300), (420, 350), (500, most), (least, -1), (901, 950), (most, least)]
    check_segments(program, op, draw(i32, 900), *i32(bounds).T.copy())


@pytest.mark.parametrize("element", ["i32", "f32"])
def test_edges_out_of_order(reporting, element):
    program = reporting(f"""
    func.func @main(%x: memref<?x{element}>, %edges: memref<?x{element}>, %out: !array) {{
      cccl.histogram edges(%edges : memref<?x{element}>) ins(%x : memref<?x{element}>)
          outs(%out : !array)
      return
    }}""")
    x, out = np.arange(6000).astype(f"{element[0]}4"), np.zeros(599, i32)
    for bad in [-1] if element == "i32" else [-1, np.nan]:
        edges = x[::10].copy()
        edges[[278, 555]] = bad
        with names("histogram", "277|278", not_the_later="55[45]"):
            program(x, edges, out)
    program(x, x[::10].copy(), out)
    check(out, np.full(599, 10))


PERMUTED = """
  %permuted = cccl.permutation_iterator %small, %indices : (!array, memref<?xindex>) -> !iterator"""
GATHERED = "ins(%permuted : !iterator) outs(%large : !array)"
SCATTERED = "ins(%large : !array) outs(%permuted : !iterator)"
LOOK_UP = "%j = memref.load %indices[%i] : memref<?xindex>"

# Each copies between large[i] and small[indices[i]]: the op, whether it gathers, and its IR.
ACCESSES = {
    "gather-iterator": ("transform", True, f"{PERMUTED} cccl.transform {GATHERED}"),
    "scatter-iterator": ("transform", False, f"{PERMUTED} cccl.transform {SCATTERED}"),
    "load-in-a-scan": (
        "scan",
        True,
        f"""cccl.scan outs(%large : !array)
          load (%i: index) {{
            {LOOK_UP}
            %v = memref.load %small[%j] : !array
            cccl.yield %v : i32
          }}
          operator (%earlier: i32, %later: i32) {{ cccl.yield %later : i32 }}""",
    ),
    "write-of-a-sort": (
        "sort",
        False,
        f"""cccl.sort by [unsigned] ins(%large : !array) outs(%small : !array)
          load (%i: index, %v: i32) {{
            %key = arith.index_cast %i : index to i16
            cccl.yield %key, %v : i16, i32
          }}
          store (%i: index, %key: i16, %v: i32) {{
            {LOOK_UP}
            cccl.write %v[%j] : i32
          }}""",
    ),
    **{
        name: (
            "for_each",
            False,
            f"""cccl.for_each ins(%large : !array)
              operator (%i: index, %v: i32) {{
                {LOOK_UP}
                {access}
                cccl.yield
              }}""",
        )
        for name, access in {
            "store": "memref.store %v, %small[%j] : !array",
            "atomic": "memref.atomic_rmw assign %v, %small[%j] : (i32, !array) -> i32",
        }.items()
    },
}


@pytest.mark.parametrize("name", ACCESSES)
def test_index_out_of_bounds(compile_ir, draw, name):
    op, gathers, body = ACCESSES[name]
    ir = f"""!iterator = !cccl.{"input" if gathers else "output"}_iterator<i32>
    func.func @main(%large: !array, %indices: memref<?xindex>, %small: !array) {{
      {body}
      return
    }}"""
    program, values, good = compile_ir(ir, checked=True), draw(i32, 100), np.arange(900) % 100
    for positions, bad in [([0], 100), ([899], -433), ([5], 2**32 + 7), (slice(300, None), 777)]:
        indices, buffer = good.copy(), np.zeros(2000, i32)
        indices[positions] = bad
        with names(op, abs(bad)):
            program(values[good], indices, buffer[1000:1100])
        assert not np.delete(buffer, slice(1000, 1100)).any()

    large, small = values[good] * (not gathers), values * gathers
    program(large, good, small)
    check((large, small), (values[good], values))


def test_each_dimension_of_a_tensor_is_checked_in_a_callee(compile_ir, draw):
    ir = """
    func.func private @look_up(%table: tensor<?x?xi32>, %i: index, %j: index) -> i32 {
      %v = tensor.extract %table[%i, %j] : tensor<?x?xi32>
      return %v : i32
    }
    !look_up = !cccl.operator<(index, index) -> i32>
    func.func @main(%table: tensor<?x?xi32>, %i: tensor<?xindex>, %j: tensor<?xindex>,
                    %out: !array) {
      %op = cccl.operator @look_up state(%table : tensor<?x?xi32>) : !look_up
      cccl.transform ins(%i, %j : tensor<?xindex>, tensor<?xindex>) outs(%out : !array)
          using(%op : !look_up)
      return
    }"""
    program, table, out = compile_ir(ir, checked=True), draw(i32, (50, 40)), np.zeros(90, i32)
    i, j = np.arange(90) % 30, np.arange(90) % 40
    program(table, i, j, out)
    check(out, table[i, j])
    # This is within the table's memory.
    j[47] = 47
    with names("transform", 47):
        program(table, i, j, out)


def test_accesses_that_do_not_run_are_not_reported(compile_ir, rng):
    ir = """
    func.func @main(%indices: memref<?xindex>, %table: memref<100xi32>, %out: memref<100xi32>) {
      %length = arith.constant 100 : index
      %zero = arith.constant 0 : i32
      cccl.transform ins(%indices : memref<?xindex>) outs(%out : memref<100xi32>)
        store (%i: index, %j: index) {
          %inside = arith.cmpi ult, %j, %length : index
          %v = scf.if %inside -> i32 {
            %entry = memref.load %table[%j] : memref<100xi32>
            scf.yield %entry : i32
          } else {
            scf.yield %zero : i32
          }
          cccl.write %v[%j] if %inside : i32
        }
      return
    }"""
    table, out = rng.integers(1000, size=100, dtype=i32), np.full(100, -1, i32)
    compile_ir(ir, checked=True)(rng.permutation(600) - 250, table, out)
    check(out, table)
