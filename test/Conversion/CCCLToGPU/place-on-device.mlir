// RUN: cccl-opt %s --cccl-place-on-device --split-input-file --verify-diagnostics | FileCheck %s

memref.global "private" constant @table : memref<2xi32> = dense<[3, 5]>

// CHECK-LABEL: @arrays
// CHECK: %[[HEAP:.+]] = gpu.alloc (%arg0) : memref<?xf32>
// CHECK: gpu.alloc () : memref<4xf32>
// CHECK: %[[HOST:.+]] = memref.get_global @table
// CHECK: %[[DEVICE:.+]] = cccl.device_global %[[HOST]]
// CHECK: return %[[HEAP]], %[[DEVICE]]
func.func @arrays(%n: index) -> (memref<?xf32>, memref<2xi32>) {
  %heap = memref.alloc(%n) : memref<?xf32>
  %stack = memref.alloca() : memref<4xf32>
  %table = memref.get_global @table : memref<2xi32>
  return %heap, %table : memref<?xf32>, memref<2xi32>
}

// CHECK-LABEL: @load
// CHECK: %[[ELEMENT:.+]] = memref.subview %arg0[%arg1] [1] [1]
// CHECK: %[[COPY:.+]] = memref.alloca() : memref<f32>
// CHECK: gpu.memcpy %[[COPY]], %[[ELEMENT]]
// CHECK: %[[V:.+]] = memref.load %[[COPY]][]
// CHECK: return %[[V]]
func.func @load(%x: memref<?xf32>, %i: index) -> f32 {
  %v = memref.load %x[%i] : memref<?xf32>
  return %v : f32
}

// CHECK-LABEL: @store
// CHECK-NEXT: cccl.for_each shape()
// CHECK:   operator () {
// CHECK-NEXT: memref.store %arg2, %arg0[%arg1]
func.func @store(%x: memref<?xf32>, %i: index, %v: f32) {
  memref.store %v, %x[%i] : memref<?xf32>
  return
}

// CHECK-LABEL: @device_function_is_left_alone
// CHECK-NEXT: memref.load %arg0[]
func.func private @device_function_is_left_alone(%x: memref<f32>) attributes {cccl.device} {
  %v = memref.load %x[] : memref<f32>
  return
}

// CHECK-LABEL: @region_is_left_alone
// CHECK: operator (%[[I:.+]]: index) {
// CHECK-NEXT: memref.load %arg0[%[[I]]]
func.func @region_is_left_alone(%x: memref<4xf32>) {
  cccl.for_each shape(4)
    operator (%i: index) {
      %v = memref.load %x[%i] : memref<4xf32>
      cccl.yield
    }
  return
}

// -----

func.func @atomic_from_the_host(%x: memref<f32>, %v: f32) {
  // expected-error @below {{would access device memory from the host; move it into a 'cccl.for_each'}}
  memref.atomic_rmw addf %v, %x[] : (f32, memref<f32>) -> f32
  return
}
