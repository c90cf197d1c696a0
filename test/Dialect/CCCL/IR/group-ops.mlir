// RUN: cccl-opt %s | cccl-opt | FileCheck %s
// RUN: cccl-opt %s --mlir-print-op-generic | cccl-opt | FileCheck %s
// RUN: cccl-opt %s --emit-bytecode | cccl-opt | FileCheck %s

!binary = !cccl.operator<(f32, f32) -> f32>

// CHECK-LABEL: @along
// CHECK: cccl.reduce along [0, 2] ins(%arg0 : tensor<2x3x4xf32>) outs(%arg1 : tensor<3xf32>){{$}}
// CHECK: cccl.reduce along [] ins(
// CHECK: cccl.scan exclusive reverse along [1] init(%arg2 : f32) ins(
func.func @along(%x: tensor<2x3x4xf32>, %out: tensor<3xf32>, %init: f32, %op: !binary) {
  %0 = cccl.reduce along [0, 2] ins(%x : tensor<2x3x4xf32>) outs(%out : tensor<3xf32>)
    using(%op : !binary)
  %1 = cccl.reduce along [] ins(%x : tensor<2x3x4xf32>) outs(%x : tensor<2x3x4xf32>)
    using(%op : !binary)
  %2 = cccl.scan ins(%x : tensor<2x3x4xf32>) outs(%x : tensor<2x3x4xf32>) init(%init : f32)
      along [1] reverse exclusive using(%op : !binary)
  return
}

// CHECK-LABEL: @segments
// CHECK: cccl.reduce segments(%arg1 : memref<?xi32>) ins(%arg0 : memref<?xf32>) outs(%arg0 : memref<?xf32>){{$}}
// CHECK: cccl.scan segments(%arg1, %arg2 : memref<?xi32>, !cccl.input_iterator<i64>) table_length(%arg3) table_count(%arg4 : memref<i64>) ins(
func.func @segments(%x: memref<?xf32>, %starts: memref<?xi32>, %ends: !cccl.input_iterator<i64>,
                    %n: index, %count: memref<i64>, %op: !binary) {
  cccl.reduce segments(%starts : memref<?xi32>) ins(%x : memref<?xf32>) outs(%x : memref<?xf32>)
    using(%op : !binary)
  cccl.scan table_count(%count : memref<i64>) ins(%x : memref<?xf32>) table_length(%n)
      outs(%x : memref<?xf32>) segments(%starts, %ends : memref<?xi32>, !cccl.input_iterator<i64>)
    using(%op : !binary)
  return
}

// A table region needs no operands, and prints before the other regions.
// CHECK-LABEL: @computed_segments
// CHECK-NEXT: cccl.reduce ins(%arg0 : memref<?xf32>) outs(%arg1 : memref<?xf32>){{$}}
// CHECK-NEXT:   table (%[[I:.+]]: index) {
// CHECK-NEXT:     cccl.yield %[[I]], %arg2 : index, i32
// CHECK-NEXT:   }
// CHECK-NEXT:   using(%arg3 :
func.func @computed_segments(%x: memref<?xf32>, %out: memref<?xf32>, %end: i32, %op: !binary) {
  cccl.reduce ins(%x : memref<?xf32>) outs(%out : memref<?xf32>) using(%op : !binary)
    table (%i: index) { cccl.yield %i, %end : index, i32 }
  return
}

// A reduce stores its keys, and a scan does not.
// CHECK-LABEL: @keys
// CHECK: %[[R:.+]]:3 = cccl.reduce out_count(%arg2 : tensor<i32>) keys 1 ins(
// CHECK: %[[S:.+]] = cccl.scan keys 2 ins(
// CHECK: return %[[R]]#2, %[[S]] : tensor<i32>, tensor<?xf32>
func.func @keys(%k: tensor<?xi8>, %x: tensor<?xf32>, %runs: tensor<i32>, %op: !binary)
    -> (tensor<i32>, tensor<?xf32>) {
  %r:3 = cccl.reduce keys 1 ins(%k, %x : tensor<?xi8>, tensor<?xf32>)
      outs(%k, %x : tensor<?xi8>, tensor<?xf32>) out_count(%runs : tensor<i32>)
    using(%op : !binary)
  %s = cccl.scan keys 2 ins(%k, %k, %x : tensor<?xi8>, tensor<?xi8>, tensor<?xf32>)
      outs(%x : tensor<?xf32>)
    using(%op : !binary)
  return %r#2, %s : tensor<i32>, tensor<?xf32>
}
