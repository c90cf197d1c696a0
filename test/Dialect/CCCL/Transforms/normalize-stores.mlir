// RUN: cccl-opt %s --cccl-normalize > %t
// RUN: FileCheck %s < %t

// The normal form is a fixed point.
// RUN: cccl-opt %t --cccl-normalize | diff %t -

!floats = memref<4xf32>

// CHECK-LABEL: @reduce_along
// CHECK: store (%{{[^:]+}}: index, %[[V:[^:]+]]: f32) {
// CHECK:   cccl.write %[[V]] : f32
func.func @reduce_along(%x: memref<2x4x3xf32>, %out: !floats) {
  cccl.reduce along [0, 2] ins(%x : memref<2x4x3xf32>) outs(%out : !floats)
    operator (%a: f32, %b: f32) { cccl.yield %b : f32 }
  return
}

// The flag stays in the item, and no operator is added.
// CHECK-LABEL: @flag_is_dropped
// CHECK: cccl.yield %{{.+}}, %{{.+}} : f32, i8
// CHECK-NEXT: }
// CHECK-NEXT: store (%{{[^:]+}}: index, %[[V:[^:]+]]: f32) {
// CHECK:   cccl.write %[[V]] : f32
func.func @flag_is_dropped(%x: !floats, %flags: memref<4xi8>, %out: !floats) {
  cccl.select ins(%x, %flags : !floats, memref<4xi8>) outs(%out : !floats)
  return
}

// CHECK-LABEL: @each_part_has_a_mask
// CHECK: store (%{{.+}}: index, %[[PART:.+]]: index, %[[V:.+]]: f32) {
// CHECK:   %[[FIRST:.+]] = arith.cmpi eq, %[[PART]], %c0
// CHECK:   %[[SECOND:.+]] = arith.cmpi eq, %[[PART]], %c1
// CHECK:   %[[THIRD:.+]] = arith.cmpi eq, %[[PART]], %c2
// CHECK:   cccl.write %[[V]] if %[[FIRST]], %[[V]] if %[[SECOND]], %[[V]] if %[[THIRD]]
func.func @each_part_has_a_mask(%x: !floats, %a: !floats, %b: !floats, %c: !floats, %p: i1) {
  cccl.partition ins(%x : !floats) outs(%a, %b, %c : !floats, !floats, !floats)
    operator (%v: f32) { cccl.yield %p, %p : i1, i1 }
  return
}

// CHECK-LABEL: @length_is_narrowed
// CHECK: store (%{{.+}}: index, %[[V:.+]]: f32, %[[LENGTH:.+]]: index) {
// CHECK:   %[[NARROW:.+]] = arith.index_castui %[[LENGTH]] : index to i16
// CHECK:   cccl.write %[[V]], %[[NARROW]]
func.func @length_is_narrowed(%x: !floats, %values: !floats, %lengths: memref<4xi16>) {
  cccl.run_length_encode ins(%x : !floats) outs(%values, %lengths : !floats, memref<4xi16>)
  return
}

// CHECK-LABEL: @tally_is_narrowed_for_an_iterator
// CHECK: store (%{{.+}}: index, %[[TALLY:.+]]: index) {
// CHECK:   %[[NARROW:.+]] = arith.index_castui %[[TALLY]] : index to i32
// CHECK:   cccl.write %[[NARROW]] : i32
func.func @tally_is_narrowed_for_an_iterator(%x: !floats, %bound: f32, %counts: memref<8xi32>) {
  %out = cccl.zip_iterator %counts : (memref<8xi32>) -> !cccl.output_iterator<i32>
  cccl.histogram range(%bound, %bound : f32, f32) ins(%x : !floats)
      outs(%out : !cccl.output_iterator<i32>)
  return
}
