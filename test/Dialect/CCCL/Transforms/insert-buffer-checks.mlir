// RUN: cccl-opt %s --cccl-normalize --cccl-insert-buffer-checks --canonicalize \
// RUN:   | FileCheck %s --implicit-check-not=cccl.assert

// Each check is listed. An array that the function allocates overlaps nothing.

!ints = memref<4xi32>

// CHECK-LABEL: @sort_may_be_in_place
// CHECK: cccl.sort
// CHECK: cccl.assert {{.+}} output 0 overlaps input 0 without lying exactly over it"
// CHECK: cccl.sort
func.func @sort_may_be_in_place(%x: !ints, %out: !ints) {
  cccl.sort by [signed] ins(%x : !ints) outs(%x : !ints)
  cccl.sort by [signed] ins(%x : !ints) outs(%out : !ints)
  return
}

// CHECK-LABEL: @never_in_place
// CHECK: cccl.assert {{.+}} "'cccl.adjacent_difference' op output 0 overlaps input 0"
// CHECK: cccl.assert {{.+}} "'cccl.unique' op output 0 overlaps input 0"
// CHECK: cccl.assert {{.+}} "'cccl.top_k' op output 0 overlaps input 0"
func.func @never_in_place(%x: !ints) {
  cccl.adjacent_difference ins(%x : !ints) outs(%x : !ints)
    operator (%a: i32, %b: i32) { cccl.yield %a : i32 }
  cccl.unique ins(%x : !ints) outs(%x : !ints)
  cccl.top_k by [signed] ins(%x : !ints) outs(%x : !ints)
  return
}

// CHECK-LABEL: @table
// CHECK: cccl.assert {{.+}} output 0 overlaps table operand 0"
// CHECK: cccl.assert {{.+}} output 0 overlaps the table's count"
func.func @table(%x: !ints, %offsets: !ints, %count: memref<i32>) {
  cccl.sort by [signed] segments(%offsets : !ints) table_count(%count : memref<i32>)
      ins(%x : !ints) outs(%x : !ints)
  return
}

// CHECK-LABEL: @out_count
// CHECK: cccl.assert {{.+}} output 0 overlaps the count"
// CHECK: cccl.assert {{.+}} out_count 0 overlaps output 0"
// CHECK: cccl.assert {{.+}} out_count 0 overlaps the count"
func.func @out_count(%out: !ints, %n: memref<i32>, %kept: memref<i32>) {
  %x = memref.alloc() : !ints
  cccl.unique ins(%x : !ints) count(%n : memref<i32>) outs(%out : !ints)
      out_count(%kept : memref<i32>)
  return
}

// With several results, one may be stored before `init` is read for another.
// CHECK-LABEL: @init_of_groups
// CHECK: cccl.assert {{.+}} output 0 overlaps the init"
func.func @init_of_groups(%out: !ints, %init: memref<i32>) {
  %x = memref.alloc() : memref<4x2xi32>
  cccl.reduce along [1] init(%init : memref<i32>) ins(%x : memref<4x2xi32>) outs(%out : !ints)
    operator (%a: i32, %b: i32) { cccl.yield %a : i32 }
  return
}

// CHECK-LABEL: @parts
// CHECK: cccl.assert {{.+}} output 1 overlaps output 0"
func.func @parts(%a: !ints, %b: !ints) {
  %x = memref.alloc() : !ints
  cccl.partition ins(%x, %x : !ints, !ints) outs(%a, %b : !ints, !ints)
  return
}

// CHECK-LABEL: @scatters_may_share
func.func @scatters_may_share(%out: !ints, %at: index) {
  %x = memref.alloc() : !ints
  cccl.unique ins(%x : !ints) outs(%out, %out : !ints, !ints)
    store (%i: index, %v: i32) { cccl.write %v[%i], %v[%at] : i32, i32 }
  return
}

// CHECK-LABEL: @hint_hides_nothing
// CHECK: cccl.assert {{.+}} output 0 overlaps input 0"
func.func @hint_hides_nothing() {
  %x = memref.alloc() : !ints
  %hinted = cccl.cache_hint streaming %x : !ints
  cccl.unique ins(%hinted : !ints) outs(%x : !ints)
  return
}
