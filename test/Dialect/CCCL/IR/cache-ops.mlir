// RUN: cccl-opt %s | cccl-opt | FileCheck %s
// RUN: cccl-opt %s --mlir-print-op-generic | cccl-opt | FileCheck %s
// RUN: cccl-opt %s --emit-bytecode | cccl-opt | FileCheck %s

// CHECK-LABEL: @iterators
// CHECK-NEXT: cccl.cache_modified_iterator read_only %arg0 : (memref<?xf32>) -> !cccl.input_iterator<f32>
// CHECK-NEXT: cccl.cache_modified_iterator streaming %arg1 : (tensor<?xi8>) -> !cccl.output_iterator<i8 into tensor<?xi8>>
func.func @iterators(%x: memref<?xf32>, %out: tensor<?xi8>) {
  %0 = cccl.cache_modified_iterator read_only %x : (memref<?xf32>) -> !cccl.input_iterator<f32>
  %1 = cccl.cache_modified_iterator streaming %out
      : (tensor<?xi8>) -> !cccl.output_iterator<i8 into tensor<?xi8>>
  return
}

// CHECK-LABEL: @hints
// CHECK-NEXT: cccl.cache_hint global %arg0 : memref<?x4xf32, strided<[?, 1]>>
// CHECK-NEXT: cccl.cache_hint streaming %arg1 {note} : tensor<i8>
func.func @hints(%x: memref<?x4xf32, strided<[?, 1]>>, %y: tensor<i8>) {
  %0 = cccl.cache_hint global %x : memref<?x4xf32, strided<[?, 1]>>
  %1 = cccl.cache_hint streaming %y {note} : tensor<i8>
  return
}
