// RUN: cccl-opt %s | cccl-opt | FileCheck %s
// RUN: cccl-opt %s --mlir-print-op-generic | cccl-opt | FileCheck %s
// RUN: cccl-opt %s --emit-bytecode | cccl-opt | FileCheck %s

!binary = !cccl.operator<(f32, f32) -> f32>

// CHECK-LABEL: @reduce
// CHECK-NEXT: %[[A:.+]] = cccl.reduce ins(%arg0 : tensor<?x?xf32>) outs(%arg1 : tensor<f32>){{$}}
// CHECK:      = cccl.reduce commutative init(%[[A]] : tensor<f32>) ins(%arg0 : tensor<?x?xf32>) outs(%arg1 : tensor<f32>){{$}}
func.func @reduce(%x: tensor<?x?xf32>, %out: tensor<f32>, %op: !binary) -> tensor<f32> {
  %a = cccl.reduce ins(%x : tensor<?x?xf32>) outs(%out : tensor<f32>) using(%op : !binary)
  %b = cccl.reduce ins(%x : tensor<?x?xf32>) outs(%out : tensor<f32>) init(%a : tensor<f32>)
      commutative using(%op : !binary)
  return %b : tensor<f32>
}

// CHECK-LABEL: @variadic_reduce
// CHECK-NEXT: cccl.reduce init(%arg1, %arg2 : f32, memref<index>) ins(%arg0 : memref<?xf32>) outs(%arg2 : memref<index>){{$}}
// CHECK:        operator (%{{.+}}: f32, %{{.+}}: index, %{{.+}}: f32, %{{.+}}: index) {
// CHECK:        store (%{{.+}}: f32, %[[I:.+]]: index) {
// CHECK-NEXT:     cccl.write %[[I]] : index
func.func @variadic_reduce(%x: memref<?xf32>, %first: f32, %at: memref<index>) {
  cccl.reduce init(%first, %at : f32, memref<index>) ins(%x : memref<?xf32>)
      outs(%at : memref<index>)
    load (%i: index, %v: f32) { cccl.yield %v, %i : f32, index }
    operator (%a: f32, %i: index, %b: f32, %j: index) { cccl.yield %b, %j : f32, index }
    store (%v: f32, %i: index) { cccl.write %i : index }
  return
}

// CHECK-LABEL: @scan
// CHECK: cccl.scan ins(%arg0 : memref<?xf32>) outs(%arg0 : memref<?xf32>){{$}}
// CHECK: cccl.scan exclusive ins(
// CHECK: cccl.scan reverse ins(
// CHECK: cccl.scan exclusive reverse init(%arg1 : f32) ins({{.+}}) outs({{.+}}) count(%arg2 : memref<index>){{$}}
func.func @scan(%x: memref<?xf32>, %init: f32, %count: memref<index>, %op: !binary) {
  cccl.scan ins(%x : memref<?xf32>) outs(%x : memref<?xf32>) using(%op : !binary)
  cccl.scan exclusive ins(%x : memref<?xf32>) outs(%x : memref<?xf32>) using(%op : !binary)
  cccl.scan reverse ins(%x : memref<?xf32>) outs(%x : memref<?xf32>) using(%op : !binary)
  cccl.scan count(%count : memref<index>) init(%init : f32) reverse exclusive
      ins(%x : memref<?xf32>) outs(%x : memref<?xf32>) using(%op : !binary)
  return
}
