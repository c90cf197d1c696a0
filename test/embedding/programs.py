"""Functions of one array of i32, with what NumPy makes of it."""

import numpy as np

_ADD = "operator (%a: i32, %b: i32) { %c = arith.addi %a, %b : i32 cccl.yield %c : i32 }"
_START = """
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %n = tensor.dim %x, %c0 : tensor<?xi32>
  %empty = tensor.empty(%n) : tensor<?xi32>
  %cell = tensor.empty() : tensor<i32>
"""
_KEEP_POSITIVE = """
  %no_count = tensor.empty() : tensor<index>
  %front, %count = cccl.select ins(%x : tensor<?xi32>) outs(%empty : tensor<?xi32>)
      out_count(%no_count : tensor<index>)
    load (%i: index, %v: i32) {
      %keep = arith.cmpi sgt, %v, %zero : i32
      cccl.yield %v, %keep : i32, i1
    }
  %length = tensor.extract %count[] : tensor<index>
  %kept = tensor.extract_slice %front[0][%length][1] : tensor<?xi32> to tensor<?xi32>
"""

# A global, a workspace, scratch memory and intermediates, and no wait.
PIPELINE = f"""
func.func @pipeline(%x: tensor<?xi32>) -> (tensor<?xi32>, tensor<i32>) {{ {_START}
  %table = arith.constant dense<[5, -3, 8, 1]> : tensor<4xi32>
  %sum = cccl.reduce init(%zero : i32) ins(%x : tensor<?xi32>) outs(%cell : tensor<i32>) {_ADD}
  %sorted = cccl.sort by [signed] ins(%x : tensor<?xi32>) outs(%empty : tensor<?xi32>)
  %totals = cccl.scan ins(%sorted : tensor<?xi32>) outs(%empty : tensor<?xi32>)
    load (%i: index, %v: i32) {{
      %c4 = arith.constant 4 : index
      %j = arith.remui %i, %c4 : index
      %weight = tensor.extract %table[%j] : tensor<4xi32>
      %weighted = arith.muli %v, %weight : i32
      cccl.yield %weighted : i32
    }}
    {_ADD}
  return %totals, %sum : tensor<?xi32>, tensor<i32>
}}
"""

# Waits at its end, for the length of its result.
POSITIVES = f"""
func.func @positives(%x: tensor<?xi32>) -> tensor<?xi32> {{ {_START} {_KEEP_POSITIVE}
  gpu.printf "positives\\n"
  return %kept : tensor<?xi32>
}}
"""

# Returns two views of one array, after that wait.
OVERLAPPING = f"""
func.func @twice(%x: tensor<?xi32>) -> (tensor<?xi32>, tensor<?xi32>) {{ {_START} {_KEEP_POSITIVE}
  %start = tensor.extract_slice %front[0][2][1] : tensor<?xi32> to tensor<2xi32>
  %two = tensor.cast %start : tensor<2xi32> to tensor<?xi32>
  return %two, %kept : tensor<?xi32>, tensor<?xi32>
}}
"""

# Allocates what a value on the device says.
ZEROS_FOR_SUM = f"""
func.func @zeros(%x: tensor<?xi32>) -> tensor<?xi32> {{ {_START}
  %sum = cccl.reduce init(%zero : i32) ins(%x : tensor<?xi32>) outs(%cell : tensor<i32>) {_ADD}
  %value = tensor.extract %sum[] : tensor<i32>
  %size = arith.index_cast %value : i32 to index
  %zeros = tensor.splat %zero[%size] : tensor<?xi32>
  return %zeros : tensor<?xi32>
}}
"""

SORT_IN_PLACE = """
func.func @sort(%x: memref<?xi32>) {
  cccl.sort by [signed] ins(%x : memref<?xi32>) outs(%x : memref<?xi32>)
  return
}
"""

# STEP defines its external function, which adds a number.
ADD_STEP = """
cccl.extern pure @step(i32) -> i32
func.func @add(%x: memref<?xi32>) {
  %op = cccl.operator @step : !cccl.operator<(i32) -> i32>
  cccl.transform ins(%x : memref<?xi32>) outs(%x : memref<?xi32>)
    using(%op : !cccl.operator<(i32) -> i32>)
  return
}
"""
STEP = 'extern "C" __device__ void step(int *x, int *y) { *y = *x + %s; }'


def draw(size, seed=0):
    return np.random.default_rng(seed).integers(-1000, 1000, size, np.int32)


def check_pipeline(results, x):
    totals, total = (r if isinstance(r, np.ndarray) else r.read(np.int32) for r in results)
    weighted = np.sort(x) * np.resize([5, -3, 8, 1], len(x))
    np.testing.assert_array_equal(totals, weighted.cumsum().astype(np.int32))
    assert total == x.sum()
