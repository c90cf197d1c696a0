// RUN: cccl-opt %s --cccl-use-dynamic-shared-memory | FileCheck %s

#shared = #gpu.address_space<workgroup>

// CHECK-LABEL: @large
// CHECK: %[[BYTES:.+]] = arith.constant 49168 : i32
// CHECK: gpu.launch {{.+}} dynamic_shared_memory_size %[[BYTES]] {
// CHECK:   %[[MEMORY:.+]] = gpu.dynamic_shared_memory
// CHECK:   memref.view %[[MEMORY]][%c0]{{.+}} to memref<1xi32
// CHECK:   %[[SECOND:.+]] = memref.view %[[MEMORY]][%c16]{{.+}} to memref<6144xi64
// CHECK:   memref.load %[[SECOND]]
func.func @large(%n: index) {
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
      threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n)
      workgroup(%a: memref<1xi32, #shared>, %b: memref<6144xi64, #shared>) {
    %v = memref.load %b[%tx] : memref<6144xi64, #shared>
    gpu.terminator
  }
  return
}

// CHECK-LABEL: @fits
// CHECK-NOT: dynamic_shared_memory
// CHECK: workgroup(
func.func @fits(%n: index) {
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
      threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n)
      workgroup(%b: memref<6144xi64, #shared>) {
    gpu.terminator
  }
  return
}
