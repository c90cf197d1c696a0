"""Counts that one algorithm leaves on the device, and the next takes as its size."""

import numpy as np
from hypothesis import strategies as st

from .groups import keys_of, lengths_with_total, reduce_groups, run_heads
from .monoids import SUM
from .support import SIZES, TINY, check, i32, i64

TYPES = """
!array = tensor<?xi32>
!count = tensor<i64>
"""


def test_select_then_unique_then_reduce(build, draw, rng, for_all):
    ir = """
    func.func @main(%x: !array, %flags: tensor<?xi1>, %n: !count) -> (!array, !count, tensor<i32>) {
      %zero = arith.constant 0 : i32
      %empty = tensor.empty() : tensor<i32>
      %kept, %m = cccl.select ins(%x, %flags : !array, tensor<?xi1>) outs(%x : !array)
          count(%n : !count) out_count(%n : !count)
      %firsts, %runs = cccl.unique ins(%kept : !array) outs(%kept : !array) count(%m : !count)
          out_count(%m : !count)
      %sum = cccl.reduce init(%zero : i32) ins(%firsts : !array) outs(%empty : tensor<i32>)
          count(%runs : !count) operator<arith.addi i32>
      return %firsts, %runs, %sum : !array, !count, tensor<i32>
    }"""
    program = build(TYPES + ir, TINY)

    @for_all(st.integers(-1, 901), [-(2**63), 0, 64, 900, 2**63 - 1])
    def _(n):
        x, flags = rng.integers(3, size=900, dtype=i32), draw(bool, 900)
        kept = x[: max(n, 0)][flags[: max(n, 0)]]
        expected = kept[run_heads(kept)]
        firsts, runs, total = program(x, flags, np.array(n))
        check((firsts[:runs], total), (expected, expected.sum()))


def test_each_part_of_a_partition_sizes_its_own_op(build, rng):
    ir = """
    func.func @main(%x: !array, %flags: !array, %n: !count) -> (!array, !array, !count) {
      %empty = tensor.empty() : !count
      %odd, %even, %odds, %evens = cccl.partition ins(%x, %flags : !array, !array)
          outs(%x, %x : !array, !array) count(%n : !count)
          out_count(%empty, %empty : !count, !count)
      %sums = cccl.scan reverse ins(%odd : !array) outs(%x : !array) count(%odds : !count)
        operator<arith.addi i32>
      %r:3 = cccl.run_length_encode ins(%even : !array) outs(%x, %x : !array, !array)
          count(%evens : !count) out_count(%empty : !count)
      return %sums, %r#1, %r#2 : !array, !array, !count
    }"""
    program = build(TYPES + ir)
    x, flags = rng.integers(2, size=(2, 1600), dtype=i32)
    for n in SIZES:
        first, second = x[:n][flags[:n] == 1], x[:n][flags[:n] == 0]
        sums, lengths, runs = program(x, flags, np.array(n))
        check(sums, np.append(first[::-1].cumsum()[::-1], x[len(first) :]), f"n={n}")
        check(lengths[:runs], np.diff(run_heads(second), append=len(second)), f"n={n}")


def test_runs_become_the_segments_of_a_reduce(build, draw, rng):
    ir = """
    func.func @main(%k: !array, %x: !array) -> !array {
      %zero = arith.constant 0 : i32
      %empty = tensor.empty() : !count
      %keys, %lengths, %runs = cccl.run_length_encode ins(%k : !array) outs(%k, %k : !array, !array)
          out_count(%empty : !count)
      %ends = cccl.scan ins(%lengths : !array) outs(%keys : !array) count(%runs : !count)
        operator<arith.addi i32>
      %sums = cccl.reduce segments(%ends, %lengths : !array, !array) table_count(%runs : !count)
          ins(%x : !array) outs(%x : !array)
        table (%i: index, %end: i32, %length: i32) {
          %start = arith.subi %end, %length : i32
          cccl.yield %start, %end : i32, i32
        }
        operator<arith.addi i32>
      return %sums : !array
    }"""
    program = build(TYPES + ir)
    for n in SIZES:
        lengths, x = lengths_with_total(rng, n, mean=5), draw(i32, n)
        expected = np.append(reduce_groups(SUM, x, lengths), x[len(lengths) :])
        check(program(keys_of(rng, lengths), x), expected, f"n={n}")


def test_host_slices_by_the_count_in_a_loop(build, rng):
    ir = """
    func.func @main(%x: tensor<?xi64>, %passes: index) -> tensor<?xi64> {
      %zero = arith.constant 0 : index
      %one = arith.constant 1 : index
      %rest = scf.for %pass = %zero to %passes step %one iter_args(%items = %x) -> tensor<?xi64> {
        %bit = arith.index_cast %pass : index to i64
        %empty = tensor.empty() : tensor<index>
        %kept, %count = cccl.select ins(%items : tensor<?xi64>) outs(%items : tensor<?xi64>)
            out_count(%empty : tensor<index>)
          operator (%v: i64) {
            %shifted = arith.shrui %v, %bit : i64
            %keep = arith.trunci %shifted : i64 to i1
            cccl.yield %keep : i1
          }
        %n = tensor.extract %count[] : tensor<index>
        %front = tensor.extract_slice %kept[0] [%n] [1] : tensor<?xi64> to tensor<?xi64>
        scf.yield %front : tensor<?xi64>
      }
      return %rest : tensor<?xi64>
    }"""
    program, x = build(ir), rng.integers(2**10, size=1500, dtype=i64)
    for passes in (0, 1, 3, 12):
        mask = 2**passes - 1
        check(program(x, passes), x[x & mask == mask], f"{passes} passes")
