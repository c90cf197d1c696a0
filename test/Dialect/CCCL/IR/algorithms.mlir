// RUN: cccl-opt %s | cccl-opt | FileCheck %s
// RUN: cccl-opt %s --mlir-print-op-generic | cccl-opt | FileCheck %s
// RUN: cccl-opt %s --emit-bytecode | cccl-opt | FileCheck %s

// The clauses and regions that all algorithms share.

// CHECK-DAG: #[[$TRANSPOSE:.+]] = affine_map<(d0, d1) -> (d1, d0)>
// CHECK-DAG: #[[$COLUMN:.+]] = affine_map<(d0, d1) -> (d1)>

// CHECK-LABEL: @clauses_in_any_order
// CHECK-NEXT: cccl.transform ins(%arg0 : memref<?xf32>) outs(%arg1 : memref<?xf32, strided<[?], offset: ?>>) shape(%arg2) count(%arg3 : tensor<i32>) attributes {note}{{$}}
func.func @clauses_in_any_order(%x: memref<?xf32>, %out: memref<?xf32, strided<[?], offset: ?>>,
                                %n: index, %count: tensor<i32>) {
  cccl.transform count(%count : tensor<i32>) shape(%n)
      outs(%out : memref<?xf32, strided<[?], offset: ?>>) ins(%x : memref<?xf32>)
      attributes {note}
  return
}

// CHECK-LABEL: @maps
// CHECK-NEXT: cccl.transform ins(%arg0, %arg1 : tensor<4x?xf32>, tensor<4xi8>) outs(%arg2, %arg3 : memref<?x4xf32>, memref<?x4xi8>) shape(%arg4, 4) maps [#[[$TRANSPOSE]], #[[$COLUMN]]]
func.func @maps(%x: tensor<4x?xf32>, %y: tensor<4xi8>, %a: memref<?x4xf32>, %b: memref<?x4xi8>,
                %n: index) {
  cccl.transform ins(%x, %y : tensor<4x?xf32>, tensor<4xi8>)
      outs(%a, %b : memref<?x4xf32>, memref<?x4xi8>) shape(%n, 4)
      maps [affine_map<(i, j) -> (j, i)>, affine_map<(i, j) -> (j)>]
  return
}

// CHECK-LABEL: @one_result_for_each_tensor
// CHECK-NEXT: %[[R:.+]]:2 = cccl.transform
// CHECK-NEXT: return %[[R]]#0, %[[R]]#1 : tensor<4xf32>, tensor<?xf16>
!sink = !cccl.output_iterator<f32 into tensor<?xf16>>
func.func @one_result_for_each_tensor(%x: !cccl.input_iterator<f32, f32, f32>, %a: memref<4xf32>,
                                      %b: tensor<4xf32>, %c: !sink)
    -> (tensor<4xf32>, tensor<?xf16>) {
  %r:2 = cccl.transform ins(%x : !cccl.input_iterator<f32, f32, f32>)
      outs(%a, %b, %c : memref<4xf32>, tensor<4xf32>, !sink)
  return %r#0, %r#1 : tensor<4xf32>, tensor<?xf16>
}

// CHECK-LABEL: @regions
// CHECK-NEXT: cccl.transform
// CHECK-NEXT:   load (%[[I:.+]]: index, %[[V:.+]]: f32) {
// CHECK-NEXT:     cccl.yield %[[V]], %[[I]] : f32, index
// CHECK-NEXT:   }
// CHECK-NEXT:   operator (%[[A:.+]]: f32, %{{.+}}: index) {
// CHECK-NEXT:     cccl.yield {note} %[[A]] : f32
// CHECK-NEXT:   }
// CHECK-NEXT:   store (%[[J:.+]]: index, %[[R:.+]]: f32) {
// CHECK-NEXT:     cccl.write {note} %[[R]], %[[R]][%[[J]], %[[J]]], %[[J]] if %arg3, %[[R]][%[[J]]] if %arg3 : f32, f32, index, f32
func.func @regions(%x: memref<?xf32>, %matrix: memref<?x?xf32>, %last: memref<index>, %mask: i1) {
  cccl.transform ins(%x : memref<?xf32>)
      outs(%x, %matrix, %last, %x : memref<?xf32>, memref<?x?xf32>, memref<index>, memref<?xf32>)
    load (%i: index, %v: f32) { cccl.yield %v, %i : f32, index }
    operator (%v: f32, %i: index) { cccl.yield {note} %v : f32 }
    store (%i: index, %v: f32) {
      cccl.write {note} %v, %v[%i, %i], %i if %mask, %v[%i] if %mask : f32, f32, index, f32
    }
  return
}

// CHECK-LABEL: @regions_in_any_order
// CHECK: load (
// CHECK: store (
func.func @regions_in_any_order(%out: memref<?xindex>) {
  cccl.transform outs(%out : memref<?xindex>)
    store (%i: index, %v: index) { cccl.write %v : index }
    load (%i: index) { cccl.yield %i : index }
  return
}

// CHECK-LABEL: @store_without_outputs
// CHECK: cccl.write{{$}}
func.func @store_without_outputs(%x: memref<?xf32>) {
  cccl.transform ins(%x : memref<?xf32>)
    store (%i: index, %v: f32) { cccl.write }
  return
}

// A region that only applies an operator to its arguments is `using`.
// CHECK-LABEL: @using
// CHECK-COUNT-2: using(%arg1 : !cccl.operator<(f32, f32) -> f32>)
// CHECK-NEXT: cccl.scan
// CHECK-NEXT:   operator (%[[A:.+]]: f32, %[[B:.+]]: f32) {
// CHECK-NEXT:     cccl.apply %arg1(%[[B]], %[[A]])
// CHECK:          cccl.apply {{.+}} {note}
!binary = !cccl.operator<(f32, f32) -> f32>
func.func @using(%x: memref<?xf32>, %op: !binary) {
  cccl.scan ins(%x : memref<?xf32>) outs(%x : memref<?xf32>) using(%op : !binary)
  cccl.scan ins(%x : memref<?xf32>) outs(%x : memref<?xf32>)
    operator (%a: f32, %b: f32) {
      %c = cccl.apply %op(%a, %b) : !binary
      cccl.yield %c : f32
    }
  cccl.scan ins(%x : memref<?xf32>) outs(%x : memref<?xf32>)
    operator (%a: f32, %b: f32) {
      %c = cccl.apply %op(%b, %a) : !binary
      cccl.yield %c : f32
    }
  cccl.scan ins(%x : memref<?xf32>) outs(%x : memref<?xf32>)
    operator (%a: f32, %b: f32) {
      %c = cccl.apply %op(%a, %b) {note} : !binary
      cccl.yield %c : f32
    }
  return
}
