// RUN: cccl-opt %s --cccl-normalize > %t
// RUN: cccl-opt %t --canonicalize --cse \
// RUN:   | FileCheck %s --implicit-check-not=_iterator --implicit-check-not=cccl.assert

// The normal form is a fixed point.
// RUN: cccl-opt %t --cccl-normalize | diff %t -

!ints = memref<?xi32>
!floats = memref<?xf32>
!source = !cccl.input_iterator<i32>

//===----------------------------------------------------------------------===//
// Lengths
//===----------------------------------------------------------------------===//

// CHECK-LABEL: @one_offset_more_than_segments
// CHECK: %[[ENTRIES:.+]] = memref.dim %arg1
// CHECK: %[[LESS:.+]] = arith.subi %[[ENTRIES]], %c1
// CHECK: %[[LENGTH:.+]] = arith.maxsi %[[LESS]], %c0
// CHECK: cccl.sort by [float] segments(%arg1 : memref<?xi32>) table_length(%[[LENGTH]])
// CHECK-NEXT: table (%{{.+}}: index, %[[OFFSET:.+]]: i32) {
// CHECK-NEXT:   cccl.yield %[[OFFSET]] : i32
func.func @one_offset_more_than_segments(%x: !floats, %offsets: !ints) {
  cccl.sort by [float] segments(%offsets : !ints) ins(%x : !floats) outs(%x : !floats)
  return
}

// CHECK-LABEL: @starts_and_ends_must_agree
// CHECK: cccl.assert {{.+}} table operand 1 has length {}, but table operand 0 has {}"
// CHECK: cccl.sort
func.func @starts_and_ends_must_agree(%x: !floats, %starts: !ints, %ends: !ints) {
  cccl.sort by [float] segments(%starts, %ends : !ints, !ints) ins(%x : !floats) outs(%x : !floats)
  return
}

// Only bounds are shared, so a sorted table has as many entries as its length.
// CHECK-LABEL: @sorted_table
// CHECK: cccl.search by [signed] within({{.+}}) table_length(%c5)
func.func @sorted_table(%x: !ints, %sorted: memref<5xi32>, %out: !ints) {
  cccl.search by [signed] within(%sorted : memref<5xi32>) ins(%x : !ints) outs(%out : !ints)
  return
}

// CHECK-LABEL: @results_from_outputs
// CHECK: cccl.top_k by [signed] k(%c3)
// CHECK: cccl.histogram range({{.+}}) bins(%c3)
// CHECK: cccl.reduce_by_index bins(%c3)
func.func @results_from_outputs(%x: !ints, %bound: i32, %out: memref<3xi32>) {
  cccl.top_k by [signed] ins(%x : !ints) outs(%out : memref<3xi32>)
  cccl.histogram range(%bound, %bound : i32, i32) ins(%x : !ints) outs(%out : memref<3xi32>)
  cccl.reduce_by_index ins(%x, %x : !ints, !ints) outs(%out : memref<3xi32>)
    operator (%a: i32, %b: i32) { cccl.yield %b : i32 }
  return
}

// CHECK-LABEL: @bins_and_edges_give_each_other
// CHECK: cccl.histogram edges({{.+}}) table_length(%c4) bins(%c4)
// CHECK: cccl.histogram table_length(%arg3) bins(%arg3)
func.func @bins_and_edges_give_each_other(%x: !ints, %edges: memref<5xi32>, %out: !ints,
                                          %n: index) {
  cccl.histogram edges(%edges : memref<5xi32>) ins(%x : !ints) outs(%out : !ints)
  cccl.histogram bins(%n) ins(%x : !ints) outs(%out : !ints)
    table (%i: index) { cccl.yield %i : index }
  return
}

//===----------------------------------------------------------------------===//
// Iterators
//===----------------------------------------------------------------------===//

// A table with no end takes its length from the outputs.
// CHECK-LABEL: @counting_offsets
// CHECK: cccl.reduce table_length(%c3) ins(
// CHECK-NEXT: table (%[[I:.+]]: index) {
// CHECK-NEXT:   %[[STEP:.+]] = arith.index_cast %[[I]]
// CHECK-NEXT:   %[[OFFSET:.+]] = arith.addi %arg1, %[[STEP]]
// CHECK-NEXT:   cccl.yield %[[OFFSET]]
func.func @counting_offsets(%x: !floats, %first: i32, %out: memref<3xf32>) {
  %offsets = cccl.counting_iterator %first : i32
  cccl.reduce segments(%offsets : !source) ins(%x : !floats) outs(%out : memref<3xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %b : f32 }
  return
}

// The indices become the table's operand, and the gather joins its region.
// CHECK-LABEL: @gathered_table
// CHECK: cccl.assert {{.+}} table operand 0 has length {}, but the table has {} entries"
// CHECK: cccl.search by [signed] within(%arg2 : memref<?xindex>) table_length(%arg3)
// CHECK-NEXT: table (%{{.+}}: index, %[[AT:.+]]: index) {
// CHECK-NEXT:   %[[ENTRY:.+]] = memref.load %arg1[%[[AT]]]
// CHECK-NEXT:   cccl.yield %[[ENTRY]]
func.func @gathered_table(%x: !ints, %values: !ints, %order: memref<?xindex>, %n: index,
                          %out: !ints) {
  %sorted = cccl.permutation_iterator %values, %order : (!ints, memref<?xindex>) -> !source
  cccl.search by [signed] within(%sorted : !source) table_length(%n) ins(%x : !ints)
      outs(%out : !ints)
  return
}

// CHECK-LABEL: @output_iterators_must_reach
// CHECK: cccl.assert {{.+}} output 0 has length {}, but must have room for all {} items"
// CHECK: cccl.unique ins({{.+}}) outs(%arg1 : memref<?xi32>)
// CHECK: cccl.assert {{.+}} output 0 has length {}, but there are {} results"(%{{.+}}, %arg2)
// CHECK: cccl.top_k
func.func @output_iterators_must_reach(%x: !ints, %array: !ints, %k: index) {
  %out = cccl.zip_iterator %array : (!ints) -> !cccl.output_iterator<i32>
  cccl.unique ins(%x : !ints) outs(%out : !cccl.output_iterator<i32>)
  cccl.top_k by [signed] k(%k) ins(%x : !ints) outs(%out : !cccl.output_iterator<i32>)
  return
}

// CHECK-LABEL: @cache_modifiers_become_hints
// CHECK-DAG: %[[IN:.+]] = cccl.cache_hint read_only %arg0
// CHECK-DAG: %[[OUT:.+]] = cccl.cache_hint streaming %arg1
// CHECK: %[[R:.+]] = cccl.transform ins(%[[IN]] : memref<4xi32>) outs(%[[OUT]] : tensor<4xi32>)
// CHECK: return %[[R]]
!sink = !cccl.output_iterator<i32 into tensor<4xi32>>
func.func @cache_modifiers_become_hints(%x: memref<4xi32>, %y: tensor<4xi32>) -> tensor<4xi32> {
  %in = cccl.cache_modified_iterator read_only %x : (memref<4xi32>) -> !source
  %out = cccl.cache_modified_iterator streaming %y : (tensor<4xi32>) -> !sink
  %result = cccl.transform ins(%in : !source) outs(%out : !sink)
  return %result : tensor<4xi32>
}

//===----------------------------------------------------------------------===//
// Constant tables
//===----------------------------------------------------------------------===//

// CHECK-LABEL: @good_offsets
// CHECK: cccl.sort
func.func @good_offsets(%x: memref<8xf32>) {
  %offsets = arith.constant dense<[0, 3, 3, 8]> : tensor<4xi32>
  cccl.sort by [float] segments(%offsets : tensor<4xi32>) ins(%x : memref<8xf32>)
      outs(%x : memref<8xf32>)
  return
}

// CHECK-LABEL: @furthest_end_is_checked
// CHECK: cccl.assert {{.+}} segment {} ends at {}, past the end of the {} items"(%c1, %c9,
func.func @furthest_end_is_checked(%x: !floats) {
  %starts = arith.constant dense<[0, 5, 2]> : tensor<3xi32>
  %ends = arith.constant dense<[2, 9, 4]> : tensor<3xi64>
  cccl.sort by [float] segments(%starts, %ends : tensor<3xi32>, tensor<3xi64>) ins(%x : !floats)
      outs(%x : !floats)
  return
}

memref.global "private" constant @reversed : memref<3xi8> = dense<[0, 5, 2]>

// CHECK-LABEL: func.func @offsets_in_a_global
// CHECK: cccl.assert %false, {{.+}} segment {} is reversed: it starts at {} and ends at {}"(%c1, %c5, %c2)
func.func @offsets_in_a_global(%x: memref<8xf32>) {
  %offsets = memref.get_global @reversed : memref<3xi8>
  cccl.sort by [float] segments(%offsets : memref<3xi8>) ins(%x : memref<8xf32>)
      outs(%x : memref<8xf32>)
  return
}

// The last edge is the greatest only if it has no sign.
// CHECK-LABEL: @edges
// CHECK: cccl.histogram unsigned
// CHECK: cccl.assert %false, {{.+}} edge {} and the next are out of order"(%c1)
// CHECK: cccl.histogram edges
func.func @edges(%x: !ints, %out: !ints) {
  %edges = arith.constant dense<[0, 7, -1]> : tensor<3xi32>
  cccl.histogram unsigned edges(%edges : tensor<3xi32>) ins(%x : !ints) outs(%out : !ints)
  cccl.histogram edges(%edges : tensor<3xi32>) ins(%x : !ints) outs(%out : !ints)
  return
}
