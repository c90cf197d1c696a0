"""Solve h[i] = a[i] * h[i - 1] + b[i] with one parallel scan."""

import numpy as np

import cccl_mlir

# Each item is the map h -> a * h + b. Composing such maps is associative, but not
# commutative. The store region keeps only the offsets, which are h for h[-1] = 0.
IR = """
func.func @recurrence(%a: tensor<?xf64>, %b: tensor<?xf64>) -> tensor<?xf64> {
  %h = cccl.scan ins(%a, %b : tensor<?xf64>, tensor<?xf64>) outs(%b : tensor<?xf64>)
    operator (%a0: f64, %b0: f64, %a1: f64, %b1: f64) {
      %scale = arith.mulf %a0, %a1 : f64
      %carried = arith.mulf %a1, %b0 : f64
      %offset = arith.addf %carried, %b1 : f64
      cccl.yield %scale, %offset : f64, f64
    }
    store (%i: index, %scale: f64, %offset: f64) {
      cccl.write %offset : f64
    }
  return %h : tensor<?xf64>
}
"""

recurrence = cccl_mlir.compile(IR)
h = recurrence(np.array([2.0, 3.0, 4.0]), np.ones(3))
print(f"on {recurrence.device}: h = {h}")
