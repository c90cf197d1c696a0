// RUN: cccl-opt %s | cccl-opt | FileCheck %s
// RUN: cccl-opt %s --mlir-print-op-generic | cccl-opt | FileCheck %s
// RUN: cccl-opt %s --emit-bytecode | cccl-opt | FileCheck %s

// CHECK-LABEL: @transform
// CHECK-NEXT: %[[R:.+]] = cccl.transform ins(%arg0, %arg1 : tensor<?x?xf32>, tensor<f32>) outs(%arg0 : tensor<?x?xf32>)
// CHECK-NEXT:   operator (%[[V:.+]]: f32, %[[K:.+]]: f32) {
// CHECK-NEXT:     %[[KV:.+]] = arith.mulf %[[K]], %[[V]]
// CHECK-NEXT:     cccl.yield %[[KV]] : f32
// CHECK-NEXT:   }
// CHECK-NEXT: return %[[R]]
func.func @transform(%x: tensor<?x?xf32>, %factor: tensor<f32>) -> tensor<?x?xf32> {
  %r = cccl.transform ins(%x, %factor : tensor<?x?xf32>, tensor<f32>) outs(%x : tensor<?x?xf32>)
    operator (%v: f32, %k: f32) {
      %kv = arith.mulf %k, %v : f32
      cccl.yield %kv : f32
    }
  return %r : tensor<?x?xf32>
}

// CHECK-LABEL: @transform_without_inputs
// CHECK-NEXT: cccl.transform outs(%arg0 : memref<?xindex>){{$}}
// CHECK-NEXT:   load (%{{.+}}: index) {
func.func @transform_without_inputs(%out: memref<?xindex>) {
  cccl.transform outs(%out : memref<?xindex>)
    load (%i: index) { cccl.yield %i : index }
  return
}

// CHECK-LABEL: @for_each
// CHECK-NEXT: cccl.for_each ins(%arg0 : memref<?xf32>){{$}}
// CHECK-NEXT:   operator (%{{.+}}: index, %{{.+}}: f32) {
// CHECK-NEXT:     cccl.yield{{$}}
// CHECK:      cccl.for_each shape(2, %arg1){{$}}
// CHECK-NEXT:   operator (%{{.+}}: index, %{{.+}}: index) {
// CHECK:      cccl.for_each shape(){{$}}
// CHECK-NEXT:   operator () {
func.func @for_each(%x: memref<?xf32>, %n: index) {
  cccl.for_each ins(%x : memref<?xf32>) operator (%i: index, %v: f32) { cccl.yield }
  cccl.for_each shape(2, %n) operator (%i: index, %j: index) { cccl.yield }
  cccl.for_each shape() operator () { cccl.yield }
  return
}

// CHECK-LABEL: @adjacent_difference
// CHECK: = cccl.adjacent_difference ins(%arg0 : tensor<?xf32>) outs(%arg0 : tensor<?xf32>){{$}}
// CHECK: = cccl.adjacent_difference reverse ins(
func.func @adjacent_difference(%x: tensor<?xf32>) {
  %0 = cccl.adjacent_difference ins(%x : tensor<?xf32>) outs(%x : tensor<?xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %a : f32 }
  %1 = cccl.adjacent_difference ins(%x : tensor<?xf32>) outs(%x : tensor<?xf32>) reverse
    operator (%a: f32, %b: f32) { cccl.yield %a : f32 }
  return
}
