// RUN: cccl-opt %s | cccl-opt | FileCheck %s
// RUN: cccl-opt %s --mlir-print-op-generic | cccl-opt | FileCheck %s
// RUN: cccl-opt %s --emit-bytecode | cccl-opt | FileCheck %s

!ints = memref<?xi32>
!floats = memref<?xf32>
!pair = !cccl.struct<i8, f32>

// CHECK-LABEL: @ordering_attribute
// CHECK-SAME: all = #cccl.ordering<[signed, unsigned descending, float, total descending]>
// CHECK-SAME: one = #cccl.ordering<[float descending]>
func.func private @ordering_attribute() attributes {
  all = #cccl.ordering<[signed, unsigned descending, float, total descending]>,
  one = #cccl.ordering<[float descending]>
}

// CHECK-LABEL: @sort
// CHECK-NEXT: cccl.sort by [signed] ins(%arg0, %arg1 : memref<?xi32>, memref<?xf32>) outs(%arg0, %arg1 : memref<?xi32>, memref<?xf32>){{$}}
// CHECK-NEXT: cccl.sort by [unsigned descending, total] bits(%arg2, %arg3) ins(
// CHECK-NEXT: cccl.sort by [float] segments(%arg0 : memref<?xi32>) table_length(%arg2) ins(
func.func @sort(%k: !ints, %x: !floats, %begin: index, %end: index) {
  cccl.sort by [signed] ins(%k, %x : !ints, !floats) outs(%k, %x : !ints, !floats)
  cccl.sort ins(%k, %x : !ints, !floats) outs(%k, %x : !ints, !floats) bits(%begin, %end)
      by [unsigned descending, total]
  cccl.sort by [float] segments(%k : !ints) table_length(%begin) ins(%x : !floats)
      outs(%x : !floats)
  return
}

// CHECK-LABEL: @comparator
// CHECK-NEXT: cccl.sort along [0] ins(
// CHECK-NEXT:   using(%arg1 : !cccl.operator<(f32, f32) -> i1>)
func.func @comparator(%x: memref<?x?xf32>, %less: !cccl.operator<(f32, f32) -> i1>) {
  cccl.sort along [0] ins(%x : memref<?x?xf32>) outs(%x : memref<?x?xf32>)
    using(%less : !cccl.operator<(f32, f32) -> i1>)
  return
}

// CHECK-LABEL: @decomposer
// CHECK-NEXT: cccl.sort by [float, signed descending] ins(
// CHECK-NEXT:   using(%arg1 : !cccl.operator<(!cccl.struct<i8, f32>) -> (f32, i8)>)
func.func @decomposer(%x: memref<?x!pair>, %fields: !cccl.operator<(!pair) -> (f32, i8)>) {
  cccl.sort by [float, signed descending] ins(%x : memref<?x!pair>) outs(%x : memref<?x!pair>)
    using(%fields : !cccl.operator<(!pair) -> (f32, i8)>)
  return
}

// CHECK-LABEL: @top_k
// CHECK-NEXT: = cccl.top_k by [float descending] ins(%arg0 : tensor<?x?xf32>) outs(%arg1 : tensor<3xf32>){{$}}
// CHECK-NEXT: = cccl.top_k by [total] k(%arg2) ins(
func.func @top_k(%x: tensor<?x?xf32>, %out: tensor<3xf32>, %k: index) {
  %0 = cccl.top_k by [float descending] ins(%x : tensor<?x?xf32>) outs(%out : tensor<3xf32>)
  %1 = cccl.top_k k(%k) by [total] ins(%x : tensor<?x?xf32>) outs(%out : tensor<3xf32>)
  return
}

// CHECK-LABEL: @merge
// CHECK-NEXT: cccl.merge by [signed] with(%arg1 : memref<?xi32>) table_count(%arg3 : memref<i32>) ins(%arg0 : memref<?xi32>) outs(%arg2 : memref<?xi32>) count(%arg4 : memref<i64>){{$}}
func.func @merge(%a: !ints, %b: !ints, %out: !ints, %m: memref<i32>, %n: memref<i64>) {
  cccl.merge by [signed] ins(%a : !ints) count(%n : memref<i64>) with(%b : !ints)
      table_count(%m : memref<i32>) outs(%out : !ints)
  return
}

// CHECK-LABEL: @search
// CHECK-NEXT: cccl.search by [float] within(%arg1 : memref<?xf32>) ins(%arg0 : memref<?xf32>) outs(%arg2 : memref<?xi32>){{$}}
// CHECK-NEXT: cccl.search by [float] upper within(
func.func @search(%x: !floats, %sorted: !floats, %out: !ints) {
  cccl.search by [float] ins(%x : !floats) within(%sorted : !floats) outs(%out : !ints)
  cccl.search upper by [float] ins(%x : !floats) within(%sorted : !floats) outs(%out : !ints)
  return
}
