// RUN: cccl-opt %s --cccl-normalize --cccl-insert-length-checks --cse --canonicalize --cse \
// RUN:   | FileCheck %s --implicit-check-not=cccl.assert

// Each check is listed.

!ints = memref<?xi32>
!eight = memref<8xi32>

//===----------------------------------------------------------------------===//
// Outputs
//===----------------------------------------------------------------------===//

// CHECK-LABEL: @along
// CHECK: cccl.assert {{.+}} output 0 has length {} in dimension 0, but the domain has {}"(%{{.+}}, %c3)
func.func @along(%x: memref<2x3xi32>, %out: !ints) {
  cccl.reduce along [0] ins(%x : memref<2x3xi32>) outs(%out : !ints)
    operator (%a: i32, %b: i32) { cccl.yield %b : i32 }
  return
}

// CHECK-LABEL: @room_for_all_items
// CHECK: %[[N:.+]] = memref.dim %arg1
// CHECK: %[[FITS:.+]] = arith.cmpi sge, %[[N]], %c6
// CHECK: cccl.assert %[[FITS]], "'cccl.unique' op output 0 has length {}, but must have room for all {} items"(%[[N]], %c6)
func.func @room_for_all_items(%x: memref<2x3xi32>, %out: !ints, %count: memref<i32>) {
  cccl.unique ins(%x : memref<2x3xi32>) outs(%out : !ints) out_count(%count : memref<i32>)
  return
}

// The scattered output has any length, and an i64 can count anything.
// CHECK-LABEL: @narrow_count
// CHECK: %[[FITS:.+]] = arith.cmpi sle, %[[N:.+]], %c2147483647
// CHECK: cccl.assert %[[FITS]], "'cccl.partition' op out_count 1 is an i32, which cannot count {} items"(%[[N]])
func.func @narrow_count(%x: !ints, %out: !ints, %wide: memref<i64>, %narrow: memref<i32>, %p: i1) {
  cccl.partition ins(%x : !ints) outs(%out : !ints)
      out_count(%wide, %narrow : memref<i64>, memref<i32>)
    operator (%v: i32) { cccl.yield %p : i1 }
    store (%i: index, %part: index, %v: i32) { cccl.write %v[%part] : i32 }
  return
}

// CHECK-LABEL: @merged_length
// CHECK: %[[EXACT:.+]] = arith.cmpi eq, %[[N:.+]], %c11
// CHECK: cccl.assert %[[EXACT]], "'cccl.merge' op output 0 has length {}, but there are {} results"(%[[N]], %c11)
func.func @merged_length(%a: !eight, %b: memref<3xi32>, %out: !ints) {
  cccl.merge by [signed] ins(%a : !eight) with(%b : memref<3xi32>) outs(%out : !ints)
  return
}

//===----------------------------------------------------------------------===//
// Tables
//===----------------------------------------------------------------------===//

// CHECK-LABEL: @stated_table_length
// CHECK: cccl.assert {{.+}} has the negative table length {}"(%arg2)
// CHECK: cccl.assert {{.+}} has more entries in its table than 64 bits can count"
// CHECK: cccl.assert {{.+}} table operand 0 has length {}, but the table has {} entries"(%c8,
// CHECK: cccl.assert {{.+}} output 0 has length {}, but there are {} results"(%c8, %arg2)
func.func @stated_table_length(%x: !eight, %offsets: !eight, %n: index, %out: !eight) {
  cccl.reduce segments(%offsets : !eight) table_length(%n) ins(%x : !eight) outs(%out : !eight)
    operator (%a: i32, %b: i32) { cccl.yield %b : i32 }
  return
}

// Only the first and the last segment are computed, and the first is good.
// CHECK-LABEL: @computed_offsets
// CHECK: cccl.assert %false, {{.+}} segment {} ends at {}, past the end of the {} items"(%c2, %c9, %c8)
func.func @computed_offsets(%x: !eight) {
  %c3 = arith.constant 3 : index
  cccl.sort by [signed] table_length(%c3) ins(%x : !eight) outs(%x : !eight)
    table (%i: index) {
      %offset = arith.muli %i, %c3 : index
      cccl.yield %offset : index
    }
  return
}

//===----------------------------------------------------------------------===//
// Each op's own operands
//===----------------------------------------------------------------------===//

// CHECK-LABEL: @bits_of_all_keys
// CHECK: cccl.assert {{.+}} has the bit range [{}, {}), which is not within the keys' 49 bits"(%arg3, %arg4)
func.func @bits_of_all_keys(%a: !eight, %b: memref<8xf16>, %c: memref<8xi1>, %begin: index,
                            %end: index) {
  cccl.sort by [signed, float, unsigned] bits(%begin, %end)
      ins(%a, %b, %c : !eight, memref<8xf16>, memref<8xi1>)
      outs(%a, %b, %c : !eight, memref<8xf16>, memref<8xi1>)
  return
}

// CHECK-LABEL: @k
// CHECK: cccl.assert {{.+}} has k = {}, but there are {} items"(%arg1, %c6)
// CHECK: cccl.assert {{.+}} output 0 has length {}, but there are {} results"(%c8, %arg1)
func.func @k(%x: memref<2x3xi32>, %k: index, %out: !eight) {
  cccl.top_k by [signed] k(%k) ins(%x : memref<2x3xi32>) outs(%out : !eight)
  return
}

// CHECK-LABEL: @bins
// CHECK: cccl.assert {{.+}} has the negative number of bins {}"(%arg1)
// CHECK: cccl.assert {{.+}} output 0 has length {}, but there are {} results"(%c8, %arg1)
func.func @bins(%x: !eight, %n: index, %out: !eight) {
  cccl.reduce_by_index bins(%n) ins(%x, %x : !eight, !eight) outs(%out : !eight)
    operator (%a: i32, %b: i32) { cccl.yield %b : i32 }
  return
}

// CHECK-LABEL: @bins_and_edges_disagree
// CHECK: cccl.assert %false, "'cccl.histogram' op has {} bins, but edges for {}"(%c8, %c7)
func.func @bins_and_edges_disagree(%x: !eight, %edges: !eight, %out: !eight) {
  %n = arith.constant 8 : index
  cccl.histogram edges(%edges : !eight) bins(%n) ins(%x : !eight) outs(%out : !eight)
  return
}

// CHECK-LABEL: @integer_range
// CHECK: %[[SIGNED:.+]] = arith.cmpi slt, %arg1, %arg2
// CHECK: cccl.assert %[[SIGNED]], "'cccl.histogram' op needs a range whose lower bound is below its upper"
// CHECK: %[[UNSIGNED:.+]] = arith.cmpi ult, %arg1, %arg2
// CHECK: cccl.assert %[[UNSIGNED]]
func.func @integer_range(%x: !eight, %lower: i32, %upper: i32, %out: !eight) {
  cccl.histogram range(%lower, %upper : i32, i32) ins(%x : !eight) outs(%out : !eight)
  cccl.histogram unsigned range(%lower, %upper : i32, i32) ins(%x : !eight) outs(%out : !eight)
  return
}

// The width of an f16 range may be too large for an f16.
// CHECK-LABEL: @float_range
// CHECK: arith.subf {{.+}} : f32
// CHECK: cccl.assert {{.+}} needs a finite range whose lower bound is below its upper"
func.func @float_range(%x: memref<8xf16>, %lower: f16, %upper: f16, %out: !eight) {
  cccl.histogram range(%lower, %upper : f16, f16) ins(%x : memref<8xf16>) outs(%out : !eight)
  return
}
