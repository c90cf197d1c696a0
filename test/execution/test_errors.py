"""A call that fails says why, changes nothing, and leaves its program usable."""

import numpy as np
import pytest

from cccl_mlir import CompileError, ExecutionError

from .support import check, f32, i32, running_total
from .test_externs import SOURCE, SUBTRACT

ALGORITHMS = {"transform": np.copy, "scan": running_total}
ONE_TO_ONE = """
func.func @main(%x: memref<?xi32>, %out: memref<?xi32>) {
  cccl.$algorithm ins(%x : memref<?xi32>) outs(%out : memref<?xi32>) $operator
  return
}"""


@pytest.fixture(params=ALGORITHMS)
def algorithm(request):
    return request.param


@pytest.fixture
def one_to_one(build, algorithm):
    operator = "operator<arith.addi i32>" if algorithm == "scan" else ""
    return build(ONE_TO_ONE, algorithm=algorithm, operator=operator)


def test_output_of_another_length(one_to_one, algorithm, draw):
    x, out = draw(i32, 300), np.zeros(301, i32)
    for length in (0, 299, 301):
        with pytest.raises(ExecutionError, match=rf"(?s)(?=.*:3:3)(?=.*\b300\b).*\b{length}\b"):
            one_to_one(x, out[:length])
    assert not out.any()
    one_to_one(x, out[:300])
    check(out[:300], ALGORITHMS[algorithm](x))


def test_output_overlaps_input(one_to_one, algorithm, draw):
    buffer = draw(i32, 900)
    x, old = buffer[300:600], buffer.copy()
    for start in (1, 299, 301, 599):
        with pytest.raises(ExecutionError, match="overlap"):
            one_to_one(x, buffer[start : start + 300])
    check(buffer, old)
    # Just before the input, just after it, and exactly over it.
    for start in (0, 600, 300):
        one_to_one(x, buffer[start : start + 300])
    check(buffer, np.tile(ALGORITHMS[algorithm](old[300:600]), 3))


def test_output_starts_at_an_input_of_narrower_elements(build):
    program = build("""
    func.func @main(%x: memref<?xi16>, %out: memref<?xi32>) {
      cccl.transform ins(%x : memref<?xi16>) outs(%out : memref<?xi32>)
        operator (%v: i16) {
          %wide = arith.extsi %v : i16 to i32
          cccl.yield %wide : i32
        }
      return
    }""")
    out = np.zeros(300, i32)
    with pytest.raises(ExecutionError, match="overlap"):
        program(out.view(np.int16)[:300], out)


def test_output_lies_over_a_transposed_input(build, draw):
    program = build("""
    func.func @main(%x: memref<?x?xi32>, %out: memref<?x?xi32>) {
      cccl.transform ins(%x : memref<?x?xi32>) outs(%out : memref<?x?xi32>)
          maps [affine_map<(i, j) -> (j, i)>]
      return
    }""")
    x = draw(i32, (20, 20))
    with pytest.raises(ExecutionError, match="overlap"):
        program(x, x)
    with pytest.raises(ExecutionError, match=r"(?s)(?=.*\b40\b).*\b10\b"):
        program(x.reshape(10, 40), draw(i32, (10, 40)))


def test_lengths_differ_under_an_iterator(build):
    program = build("""
    !pairs = !cccl.input_iterator<f32, f32>
    func.func @main(%x: tensor<?xf32>, %y: tensor<?xf32>) -> tensor<f32> {
      %pairs = cccl.zip_iterator %x, %y : (tensor<?xf32>, tensor<?xf32>) -> !pairs
      %empty = tensor.empty() : tensor<f32>
      %dot = cccl.reduce ins(%pairs : !pairs) outs(%empty : tensor<f32>)
        load (%i: index, %a: f32, %b: f32) {
          %ab = arith.mulf %a, %b : f32
          cccl.yield %ab : f32
        }
        operator<arith.addf f32>
      return %dot : tensor<f32>
    }""")
    with pytest.raises(ExecutionError, match=r"(?s)(?=.*\b50\b).*\b70\b"):
        program(np.ones(50, f32), np.ones(70, f32))
    check(program(np.ones(50, f32), np.ones(50, f32)), 50)


def test_destination_tensor_of_another_length(build):
    program = build("""
    func.func @main(%x: tensor<?xf32>, %out: tensor<?xf32>) -> tensor<?xf32> {
      %result = cccl.transform ins(%x : tensor<?xf32>) outs(%out : tensor<?xf32>)
      return %result : tensor<?xf32>
    }""")
    with pytest.raises(ExecutionError, match=r"(?s)(?=.*\b50\b).*\b70\b"):
        program(np.ones(50, f32), np.ones(70, f32))


def test_negative_shape(build):
    program = build("""
    func.func @main(%n: index, %sum: memref<index>) {
      cccl.reduce outs(%sum : memref<index>) shape(%n)
        load (%i: index) { cccl.yield %i : index }
        operator<arith.addi index>
      return
    }""")
    result = np.array(0)
    with pytest.raises(ExecutionError, match="-5"):
        program(-5, result)
    program(5, result)
    check(result, 10)


def test_extern_state_is_not_contiguous(build, ltoir, device):
    ir = """
    cccl.extern @record state(memref<?xi32, #any>, i32) (index, i32)
    func.func @main(%x: memref<?xi32>, %out: memref<?xi32, #any>) {
      %zero = arith.constant 0 : i32
      %op = cccl.operator @record state(%out, %zero : memref<?xi32, #any>, i32)
          : !cccl.operator<(index, i32) -> ()>
      cccl.for_each ins(%x : memref<?xi32>) using(%op : !cccl.operator<(index, i32) -> ()>)
      return
    }"""
    program = build(ir, link=ltoir(SOURCE).link(device))
    x, out = np.ones(100, i32), np.zeros(200, i32)
    with pytest.raises(ExecutionError, match="contiguous"):
        program(x, out[::2])
    program(x, out[100:])
    check(out, np.repeat([0, 1], 100))


def test_extern_is_not_linked(build):
    with pytest.raises(CompileError, match="subtract"):
        build(SUBTRACT, source="")


def test_out_of_memory(build, draw):
    program = build("""
    func.func @main(%x: tensor<i32>, %n: index) -> tensor<?xi32> {
      %empty = tensor.empty(%n) : tensor<?xi32>
      %result = cccl.transform ins(%x : tensor<i32>) outs(%empty : tensor<?xi32>)
      return %result : tensor<?xi32>
    }""")
    x = np.array(7, i32)
    # The size in bytes of the second does not fit in 64 bits.
    for n in (2**56, 2**62 + 1):
        with pytest.raises(MemoryError, match="out of memory"):
            program(x, n)
    check(program(x, 3), [7, 7, 7])


ASSERT_POSITIVE = """
func.func @main(%x: memref<?xi32>, %limit: i32) {
  %zero = arith.constant 0 : i32
  %valid = arith.cmpi sgt, %limit, %zero : i32
  cf.assert %valid, "the limit must be positive"
  cccl.for_each ins(%x : memref<?xi32>)
    operator (%i: index, %v: i32) {
      %small = arith.cmpi slt, %v, %limit : i32
      cf.assert %small, "an item is past the limit"
      cccl.yield
    }
  return
}"""


def test_assertion_in_host_code(build):
    program, x = build(ASSERT_POSITIVE), np.arange(600, dtype=i32)
    with pytest.raises(ExecutionError, match="the limit must be positive"):
        program(x, 0)
    program(x, 600)


# On a GPU, a failed assertion in a kernel ends the context that all tests share.
@pytest.mark.devices("host", "sim")
def test_assertion_in_an_operator(build):
    program, x = build(ASSERT_POSITIVE), np.arange(600, dtype=i32)
    with pytest.raises(ExecutionError, match="an item is past the limit"):
        program(x, 599)
    program(x, 600)


@pytest.mark.devices("sim")
def test_simulator_reports_a_gather_out_of_bounds(build):
    program = build("""
    func.func @main(%table: tensor<?xindex>, %x: memref<?xindex>) {
      cccl.scan ins(%x : memref<?xindex>) outs(%x : memref<?xindex>)
        load (%i: index, %j: index) {
          %entry = tensor.extract %table[%j] : tensor<?xindex>
          cccl.yield %entry : index
        }
        operator<arith.addi index>
      return
    }""")
    table = np.ones(700, int)
    with pytest.raises(ExecutionError, match=r"(?s):5:20.*bounds"):
        program(table[:599], np.arange(600))
    x = np.arange(600)
    program(table[:600], x)
    check(x, np.arange(1, 601))


@pytest.mark.parametrize(
    ("rows", "columns", "error", "message"),
    [(2**32, 2**32, MemoryError, "out of memory"), (-2, -3, ExecutionError, "negative")],
)
def test_sizes_whose_product_looks_small(build, rows, columns, error, message):
    program = build("""
    func.func @main(%x: tensor<i32>, %m: index, %n: index) -> tensor<?x?xi32> {
      %empty = tensor.empty(%m, %n) : tensor<?x?xi32>
      %result = cccl.transform ins(%x : tensor<i32>) outs(%empty : tensor<?x?xi32>)
      return %result : tensor<?x?xi32>
    }""")
    with pytest.raises(error, match=message):
        program(np.array(7, i32), rows, columns)


def test_length_of_an_input_that_the_load_ignores(build):
    program = build("""
    func.func @main(%x: tensor<?xi32>, %y: tensor<?xi32>) -> tensor<?xi32> {
      %r = cccl.transform ins(%x, %y : tensor<?xi32>, tensor<?xi32>) outs(%x : tensor<?xi32>)
        load (%i: index, %a: i32, %b: i32) { cccl.yield %a : i32 }
      return %r : tensor<?xi32>
    }""")
    with pytest.raises(ExecutionError, match=r"input 1 has length 3 .* has 2"):
        program(np.ones(2, i32), np.ones(3, i32))


def test_domain_too_large_to_count(build):
    program = build("""
    func.func @main(%n: index, %calls: memref<i32>) {
      %one = arith.constant 1 : i32
      cccl.for_each shape(%n, %n) operator (%i: index, %j: index) {
        memref.atomic_rmw addi %one, %calls[] : (i32, memref<i32>) -> i32
        cccl.yield
      }
      return
    }""")
    calls = np.array(0, i32)
    with pytest.raises(ExecutionError, match="more items than 64 bits can count"):
        program(2**32, calls)
    program(7, calls)
    check(calls, 49)


@pytest.mark.parametrize("role", ["init", "count"])
def test_output_over_init_or_count(build, role):
    ir = """
    func.func @main(%x: memref<?xi32>, %one: memref<i32>, %out: memref<?xi32>) {
      cccl.scan $role(%one : memref<i32>) ins(%x : memref<?xi32>) outs(%out : memref<?xi32>)
        operator<arith.addi i32>
      return
    }"""
    x, out = np.ones(1000, i32), np.full(1000, 1000, i32)
    with pytest.raises(ExecutionError, match=f"output 0 overlaps the {role}"):
        build(ir, role=role)(x, out[-1, ...], out)


def test_outputs_over_each_other(build):
    program = build("""
    func.func @main(%x: memref<?xi32>, %a: memref<?xi32>, %b: memref<?xi32>) {
      cccl.transform ins(%x, %x : memref<?xi32>, memref<?xi32>)
          outs(%a, %b : memref<?xi32>, memref<?xi32>)
      return
    }""")
    out = np.zeros(11, i32)
    with pytest.raises(ExecutionError, match="output 1 overlaps output 0"):
        program(np.ones(10, i32), out[1:], out[:-1])
