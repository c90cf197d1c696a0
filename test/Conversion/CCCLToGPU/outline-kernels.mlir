// RUN: cccl-opt %s --cccl-outline-kernels --split-input-file | FileCheck %s

// CHECK: module attributes {gpu.container_module}
// CHECK-NOT: func.func private @helper
cccl.extern @effect(index)

func.func private @helper(%i: index) attributes {cccl.device} {
  cccl.call_extern @effect(%i) : (index) -> ()
  return
}

// Constants move into a kernel, and all other values are its arguments.
// CHECK: func.func @my.function
// CHECK: gpu.launch_func @cccl_kernels::@cccl_my_function_scan {{.+}} args(%arg0 : index){{$}}
// CHECK: gpu.launch_func @cccl_kernels::@[[SECOND:cccl_my_function_scan_[0-9]+]]
func.func @my.function(%n: index) {
  %one = arith.constant 1 : index
  %size = arith.constant 64 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %one, %gz = %one)
      threads(%tx, %ty, %tz) in (%sx = %size, %sy = %one, %sz = %one) function(@scan) {
    func.call @helper(%n) : (index) -> ()
    func.call @helper(%size) : (index) -> ()
    gpu.terminator
  } {nvvm.minctasm = 2 : i32}
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one)
      threads(%tx, %ty, %tz) in (%sx = %one, %sy = %one, %sz = %one) function(@scan) {
    gpu.terminator
  }
  return
}

// CHECK: gpu.module @cccl_kernels
// CHECK-NEXT: cccl.extern @effect
// CHECK-NEXT: func.func private @helper
// CHECK: gpu.func @cccl_my_function_scan(%{{.+}}: index) kernel
// CHECK-SAME: known_block_size = array<i32: 64, 1, 1>
// CHECK-SAME: nvvm.minctasm = 2
// CHECK: gpu.func @[[SECOND]]() kernel

// -----

// CHECK-NOT: {{gpu.module|gpu.container_module}}
// CHECK: func.func @no_kernels
// CHECK-NOT: gpu.module
func.func @no_kernels() { return }
