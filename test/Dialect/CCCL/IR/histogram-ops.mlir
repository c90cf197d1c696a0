// RUN: cccl-opt %s | cccl-opt | FileCheck %s
// RUN: cccl-opt %s --mlir-print-op-generic | cccl-opt | FileCheck %s
// RUN: cccl-opt %s --emit-bytecode | cccl-opt | FileCheck %s

// CHECK-LABEL: @even_bins
// CHECK-NEXT: = cccl.histogram range(%arg1, %arg2 : i32, i32) ins(%arg0 : tensor<?x?xi8>) outs(%arg3 : tensor<?xi16>){{$}}
// CHECK-NEXT: = cccl.histogram unsigned range(%arg1, %arg2 : i32, i32) bins(%arg4) ins(
func.func @even_bins(%x: tensor<?x?xi8>, %lower: i32, %upper: i32, %out: tensor<?xi16>, %n: index) {
  %0 = cccl.histogram range(%lower, %upper : i32, i32) ins(%x : tensor<?x?xi8>)
      outs(%out : tensor<?xi16>)
  %1 = cccl.histogram bins(%n) ins(%x : tensor<?x?xi8>) outs(%out : tensor<?xi16>)
      range(%lower, %upper : i32, i32) unsigned
  return
}

// CHECK-LABEL: @edges
// CHECK-NEXT: cccl.histogram edges(%arg1 : memref<?xf64>) table_length(%arg3) ins(%arg0 : memref<?xf16>) outs(%arg2 : memref<?xindex>){{$}}
func.func @edges(%x: memref<?xf16>, %edges: memref<?xf64>, %out: memref<?xindex>, %n: index) {
  cccl.histogram table_length(%n) edges(%edges : memref<?xf64>) ins(%x : memref<?xf16>)
      outs(%out : memref<?xindex>)
  return
}

// CHECK-LABEL: @reduce_by_index
// CHECK-NEXT: cccl.reduce_by_index ins(%arg0, %arg1 : memref<?xi8>, memref<?xf32>) outs(%arg2 : memref<4xf32>){{$}}
// CHECK:      cccl.reduce_by_index init(%arg3 : f32) bins(%arg4) ins(
func.func @reduce_by_index(%bins: memref<?xi8>, %x: memref<?xf32>, %out: memref<4xf32>,
                           %init: f32, %n: index, %op: !cccl.operator<(f32, f32) -> f32>) {
  cccl.reduce_by_index ins(%bins, %x : memref<?xi8>, memref<?xf32>) outs(%out : memref<4xf32>)
    using(%op : !cccl.operator<(f32, f32) -> f32>)
  cccl.reduce_by_index bins(%n) init(%init : f32) ins(%bins, %x : memref<?xi8>, memref<?xf32>)
      outs(%out : memref<4xf32>)
    using(%op : !cccl.operator<(f32, f32) -> f32>)
  return
}
