// RUN: cccl-opt %s --convert-cccl-host-to-llvm --split-input-file --verify-diagnostics

// expected-error @below {{has no definition; for a function in LTO-IR or CUDA C++, use 'cccl.extern'}}
func.func private @declared(f32) -> f32

// -----

func.func @algorithm(%x: memref<4xf32>) {
  // expected-error @below {{failed to legalize operation 'cccl.transform'}}
  cccl.transform ins(%x : memref<4xf32>) outs(%x : memref<4xf32>)
  return
}

// -----

func.func @only_zeroes(%x: memref<4xi32>, %value: i32) {
  // expected-error @below {{failed to legalize operation 'gpu.memset'}}
  gpu.memset %x, %value : memref<4xi32>, i32
  return
}
