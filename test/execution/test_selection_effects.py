"""Regions with effects, in the algorithms that select items or compare neighbours."""

import numpy as np
import pytest

from .groups import heads_of, keys_of, lengths_with_total
from .support import SIZES, check, i32, small_and_default

# The item is a key and its own index, so that each region can note which item it was given.
NOTED = """
!array = memref<?xi32>
func.func @main(%x: !array, %out: !array, %loads: !array, %calls: !array, %stores: !array) {
  %one = arith.constant 1 : i32
  cccl.$op ins(%x : !array) outs(%out : !array)
    load (%i: index, %v: i32) {
      memref.atomic_rmw addi %one, %loads[%i] : (i32, !array) -> i32
      cccl.yield %v, %i : i32, index
    }
    operator ($parameters) {
      memref.atomic_rmw addi %one, %calls[%i] : (i32, !array) -> i32
      $body
    }
    store (%rank: index, $part %v: i32, %i: index) {
      memref.atomic_rmw addi %one, %stores[%i] : (i32, !array) -> i32
      cccl.write %v[%i] : i32
    }
  return
}"""
ONE_ITEM = "%v: i32, %i: index"
TWO_ITEMS = "%u: i32, %h: index, %v: i32, %i: index"
IS_ODD = "%odd = arith.trunci %v : i32 to i1"
OPERATORS = {
    "select": (ONE_ITEM, f"{IS_ODD} cccl.yield %odd : i1"),
    "partition": (ONE_ITEM, f"{IS_ODD} cccl.yield %odd, %odd : i1, i1"),
    "unique": (TWO_ITEMS, "%same = arith.cmpi eq, %u, %v : i32 cccl.yield %same : i1"),
    "adjacent_difference": (TWO_ITEMS, "cccl.yield %v, %i : i32, index"),
}


@small_and_default
@pytest.mark.parametrize("op", OPERATORS)
def test_each_region_runs_once_and_only_on_real_items(build, rng, op, tiling):
    parameters, body = OPERATORS[op]
    part = "%part: index," if op == "partition" else ""
    program = build(NOTED, tiling, op=op, parameters=parameters, body=body, part=part)
    for n in (*SIZES, 12_001 if tiling.tuning is None else 513):
        lengths = lengths_with_total(rng, n)
        x, indices = keys_of(rng, lengths) + 1, np.arange(n + 1)
        out, loads, calls, stores = np.zeros((4, n + 1), i32)
        program(x, out, loads, calls, stores)
        kept = {"select": np.flatnonzero(x % 2), "unique": heads_of(lengths)}.get(op, indices[:n])
        is_kept, first_called = np.isin(indices, kept), int(parameters == TWO_ITEMS)
        check((loads, calls), (indices < n, (first_called <= indices) & (indices < n)), f"n={n}")
        check((stores, out), (is_kept, np.append(x, 0) * is_kept), f"n={n}")


def test_run_length_encode_loads_and_stores_once_though_its_results_are_unused(build, rng):
    program = build("""
    !array = memref<?xi32>
    func.func @main(%x: tensor<?xi32>, %loads: !array, %stores: !array) {
      %one = arith.constant 1 : i32
      %unused = cccl.run_length_encode ins(%x : tensor<?xi32>) outs(%x : tensor<?xi32>)
        load (%i: index, %v: i32) {
          memref.atomic_rmw addi %one, %loads[%i] : (i32, !array) -> i32
          cccl.yield %v : i32
        }
        store (%run: index, %v: i32, %length: index) {
          %narrow = arith.index_cast %length : index to i32
          memref.atomic_rmw addi %narrow, %stores[%run] : (i32, !array) -> i32
          cccl.write %v : i32
        }
      return
    }""")
    for n in SIZES:
        lengths, (loads, stores) = lengths_with_total(rng, n), np.zeros((2, n + 1), i32)
        program(keys_of(rng, lengths), loads, stores)
        expected = np.arange(n + 1) < n, np.pad(lengths, (0, n + 1 - len(lengths)))
        check((loads, stores), expected, f"n={n}")


def test_predicate_sees_the_present_values_of_a_global_and_of_an_iterator(build):
    program = build("""
    !in = !cccl.input_iterator<i64>
    memref.global "private" @limit : memref<i64> = dense<0>
    func.func @main(%source: tensor<?xi64>, %value: i64) -> (tensor<?xi64>, tensor<i64>) {
      %limit = memref.get_global @limit : memref<i64>
      memref.store %value, %limit[] : memref<i64>
      %zero = arith.constant 0 : index
      %indices = cccl.counting_iterator %zero : index
      %twice = cccl.lambda (%i: index) {
        %v = tensor.extract %source[%i] : tensor<?xi64>
        %sum = arith.addi %v, %v : i64
        cccl.yield %sum : i64
      }
      %items = cccl.transform_iterator %indices, %twice
          : (!cccl.input_iterator<index>, !cccl.operator<(index) -> i64>) -> !in
      %n = tensor.dim %source, %zero : tensor<?xi64>
      %empty = tensor.empty() : tensor<i64>
      %r:2 = cccl.select ins(%items : !in) shape(%n) outs(%source : tensor<?xi64>)
          out_count(%empty : tensor<i64>)
        operator (%v: i64) {
          %global = memref.get_global @limit : memref<i64>
          %least = memref.load %global[] : memref<i64>
          %keep = arith.cmpi sge, %v, %least : i64
          cccl.yield %keep : i1
        }
      return %r#0, %r#1 : tensor<?xi64>, tensor<i64>
    }""")
    for source, limit in [(np.arange(1000), 4), (np.arange(1000), 8), (np.arange(700)[::-1], 8)]:
        kept, count = program(source, limit)
        check(kept[:count], 2 * source[2 * source >= limit], f"limit={limit}")


@pytest.mark.devices("sim", "cuda")
def test_any_order_of_blocks(build, draw, monkeypatch):
    program = build("""
    func.func @main(%x: tensor<?xi32>, %flags: tensor<?xi1>) -> (tensor<?xi32>, tensor<i64>) {
      %empty = tensor.empty() : tensor<i64>
      %r:2 = cccl.select ins(%x, %flags : tensor<?xi32>, tensor<?xi1>) outs(%x : tensor<?xi32>)
          out_count(%empty : tensor<i64>)
      return %r#0, %r#1 : tensor<?xi32>, tensor<i64>
    }""")
    for seed in range(12):
        monkeypatch.setenv("CCCL_MLIR_SIM_SEED", str(seed))
        # New values each time, so that what an earlier call left in scratch memory is wrong.
        x, flags = draw(i32, 5000), draw(bool, 5000)
        kept, count = program(x, flags)
        check(kept[:count], x[flags], f"seed={seed}")
