// RUN: cccl-opt %s --cccl-normalize --cccl-separate-device-code --split-input-file | FileCheck %s

// CHECK-LABEL: func.func @recursive(
// CHECK-NOT: cccl.device
// CHECK: memref.alloc()
// CHECK: call @recursive(
func.func @recursive(%i: index) {
  %buffer = memref.alloc() : memref<4xf32>
  call @recursive(%i) : (index) -> ()
  return
}

// CHECK: func.func @host_and_device
// CHECK: call @recursive(
// CHECK: cccl.for_each
// CHECK:   func.call @[[COPY:[a-z_0-9]+]](
// CHECK:   func.call @[[COPY]](
func.func @host_and_device(%n: index) {
  call @recursive(%n) : (index) -> ()
  cccl.for_each shape(4)
    operator (%i: index) {
      func.call @recursive(%i) : (index) -> ()
      func.call @recursive(%n) : (index) -> ()
      cccl.yield
    }
  return
}

// CHECK: func.func private @[[COPY]]({{.+}}) attributes {cccl.device}
// CHECK: memref.alloca()
// CHECK: call @[[COPY]](

// -----

memref.global "private" constant @table : memref<2xi32> = dense<[3, 5]>

// CHECK-LABEL: @inside_a_kernel
// CHECK: %[[TABLE:.+]] = memref.get_global @table
// CHECK: cccl.for_each
// CHECK:   %[[COPY:.+]] = memref.alloca() : memref<2xi32>
// CHECK-NOT: cccl.transform
// CHECK:   scf.for
// CHECK:     memref.load %[[TABLE]]
// CHECK:     memref.store %{{.+}}, %[[COPY]]
// CHECK:   cf.assert %arg0, "item ? failed"
// CHECK-NOT: dealloc
func.func @inside_a_kernel(%holds: i1) {
  cccl.for_each shape(4)
    operator (%i: index) {
      %table = memref.get_global @table : memref<2xi32>
      %copy = memref.alloc() : memref<2xi32>
      cccl.transform ins(%table : memref<2xi32>) outs(%copy : memref<2xi32>)
      cccl.assert %holds, "item {} failed"(%i)
      bufferization.dealloc (%copy : memref<2xi32>) if (%holds)
      cccl.yield
    }
  return
}
