// RUN: cccl-opt %s | cccl-opt | FileCheck %s
// RUN: cccl-opt %s --mlir-print-op-generic | cccl-opt | FileCheck %s
// RUN: cccl-opt %s --emit-bytecode | cccl-opt | FileCheck %s

// CHECK-LABEL: @generators
// CHECK-NEXT: %[[A:.+]] = cccl.counting_iterator %arg0 : bf16
// CHECK-NEXT: %[[B:.+]] = cccl.constant_iterator %arg1 : !cccl.struct<i8, f32>
// CHECK-NEXT: return %[[A]], %[[B]] : !cccl.input_iterator<bf16>, !cccl.input_iterator<!cccl.struct<i8, f32>>
!pair = !cccl.struct<i8, f32>
func.func @generators(%start: bf16, %value: !pair)
    -> (!cccl.input_iterator<bf16>, !cccl.input_iterator<!pair>) {
  %a = cccl.counting_iterator %start : bf16
  %b = cccl.constant_iterator %value : !pair
  return %a, %b : !cccl.input_iterator<bf16>, !cccl.input_iterator<!pair>
}

// CHECK-LABEL: @zip
// CHECK-NEXT: cccl.zip_iterator %arg0, %arg2 : (tensor<?xf32>, !cccl.input_iterator<i8, i16>) -> !cccl.input_iterator<f32, i8, i16>
// CHECK-NEXT: cccl.zip_iterator %arg1, %arg0 : (memref<i32>, tensor<?xf32>) -> !cccl.output_iterator<i32, f32 into tensor<?xf32>>
func.func @zip(%x: tensor<?xf32>, %y: memref<i32>, %it: !cccl.input_iterator<i8, i16>) {
  %in = cccl.zip_iterator %x, %it
      : (tensor<?xf32>, !cccl.input_iterator<i8, i16>) -> !cccl.input_iterator<f32, i8, i16>
  %out = cccl.zip_iterator %y, %x
      : (memref<i32>, tensor<?xf32>) -> !cccl.output_iterator<i32, f32 into tensor<?xf32>>
  return
}

// CHECK-LABEL: @transform
// CHECK-NEXT: cccl.transform_iterator %arg0, %arg2 : (memref<?xf32>, !cccl.operator<(f32) -> i8>) -> !cccl.input_iterator<i8>
// CHECK-NEXT: cccl.transform_iterator %arg1, %arg2 : (tensor<?xi8>, !cccl.operator<(f32) -> i8>) -> !cccl.output_iterator<f32 into tensor<?xi8>>
!narrow = !cccl.operator<(f32) -> i8>
func.func @transform(%x: memref<?xf32>, %y: tensor<?xi8>, %op: !narrow) {
  %in = cccl.transform_iterator %x, %op : (memref<?xf32>, !narrow) -> !cccl.input_iterator<i8>
  %out = cccl.transform_iterator %y, %op
      : (tensor<?xi8>, !narrow) -> !cccl.output_iterator<f32 into tensor<?xi8>>
  return
}

cccl.extern @step state(memref<?xf32>, i64) (i64)
cccl.extern @peek state(memref<?xf32>, i64) () -> f32
cccl.extern @poke state(memref<?xf32>, i64) (f32)

// CHECK-LABEL: @external
// CHECK-NEXT: cccl.external_iterator state(%arg0, %arg1 : memref<?xf32>, i64) advance @step dereference @peek : !cccl.input_iterator<f32>
// CHECK-NEXT: cccl.external_iterator state(%arg0, %arg1 : memref<?xf32>, i64) advance @step dereference @poke : !cccl.output_iterator<f32>
func.func @external(%x: memref<?xf32>, %at: i64) {
  %in = cccl.external_iterator state(%x, %at : memref<?xf32>, i64)
      advance @step dereference @peek : !cccl.input_iterator<f32>
  %out = cccl.external_iterator state(%x, %at : memref<?xf32>, i64)
      advance @step dereference @poke : !cccl.output_iterator<f32>
  return
}
