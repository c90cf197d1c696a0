// RUN: cccl-opt %s --cccl-bufferization-pipeline --cccl-cuda-pipeline --split-input-file \
// RUN:   --verify-diagnostics | FileCheck %s

// CHECK: gpu.binary
func.func @floats(%x: memref<?xf16>, %y: f64) {
  cccl.for_each ins(%x : memref<?xf16>)
    operator (%i: index, %v: f16) {
      gpu.printf "%ld %f %g\n", %i, %v, %y : index, f16, f64
      cccl.yield
    }
  return
}

// -----

// The kernel has a copy of the op for each item of a thread.
func.func @bad_format(%n: index) {
  cccl.for_each shape(%n)
    operator (%i: index) {
      // expected-error @below {{cannot print 'index' with '%f'}}
      gpu.printf "%f", %i : index
      cccl.yield
    }
  return
}
