// RUN: cccl-opt %s --cccl-normalize --cccl-decompose --canonicalize \
// RUN:   | FileCheck %s --implicit-check-not=gpu.printf --implicit-check-not=' ins(' \
// RUN:     --implicit-check-not=' shape('

// Each algorithm is listed, with its back end, and so is each copy of a side effect.

!ints = memref<8xi32>
!add = !cccl.operator<(i32, i32) -> i32>

// The op before keeps its own back end.
// CHECK-LABEL: @parts_inherit
// CHECK: cccl.transform {{.+}} backend<native>
// CHECK: cccl.reduce keys 1 {{.+}} backend<cub>
// CHECK: cccl.transform {{.+}} backend<cub>
func.func @parts_inherit(%x: !ints, %a: !ints, %b: !ints) {
  cccl.transform ins(%a : !ints) outs(%x : !ints) backend<native>
  cccl.run_length_encode ins(%x : !ints) outs(%a, %b : !ints, !ints) backend<cub>
  cccl.search by [signed] within(%a : !ints) ins(%x : !ints) outs(%b : !ints) backend<cub>
  return
}

// CHECK-LABEL: @top_k
// CHECK: cccl.sort by [signed descending] ins(%arg0 : {{.+}}) outs(%[[SORTED:.+]] : memref<8xi32>) {{.+}} backend<cub>
// CHECK: cccl.transform outs(%arg1 : memref<3xi32>) shape(3) backend<cub>
// CHECK:   memref.load %[[SORTED]]
// CHECK: memref.dealloc %[[SORTED]]
func.func @top_k(%x: !ints, %out: memref<3xi32>) {
  cccl.top_k by [signed descending] ins(%x : !ints) outs(%out : memref<3xi32>) backend<cub>
  return
}

// CHECK-LABEL: @a_tally_stays
// CHECK: cccl.reduce_by_index {{.+}} backend<cub>
func.func @a_tally_stays(%x: !ints, %edges: memref<9xi32>, %counts: !ints) {
  cccl.histogram edges(%edges : memref<9xi32>) ins(%x : !ints) outs(%counts : !ints) backend<cub>
  return
}

// CHECK-LABEL: @weights_are_no_tally
// CHECK: cccl.reduce_by_index {{.+}} backend<native>
// CHECK: cccl.select {{.+}} backend<cub>
// CHECK: cccl.sort {{.+}} backend<cub>
// CHECK: cccl.for_each {{.+}} backend<cub>
// CHECK: cccl.reduce keys 1 {{.+}} backend<cub>
// CHECK: cccl.for_each {{.+}} backend<cub>
func.func @weights_are_no_tally(%x: !ints, %weights: !ints, %out: !ints) {
  %zero = arith.constant 0 : i32
  %add = cccl.lambda (%a: i32, %b: i32) {
    %sum = arith.addi %a, %b : i32
    cccl.yield %sum : i32
  }
  cccl.reduce_by_index init(%zero : i32) ins(%x, %weights : !ints, !ints) outs(%out : !ints)
      backend<native> using(%add : !add)
  cccl.reduce_by_index init(%zero : i32) ins(%x, %weights : !ints, !ints) outs(%out : !ints)
      backend<cub> using(%add : !add)
  return
}

// CUB would also compare its padding.
// CHECK-LABEL: @unique_that_divides
// CHECK: cccl.unique {{.+}} backend<native>
// CHECK: cccl.select {{.+}} backend<cub>
!equal = !cccl.operator<(i32, i32) -> i1>
func.func @unique_that_divides(%x: !ints, %out: !ints) {
  %equal = cccl.lambda (%a: i32, %b: i32) {
    %one = arith.constant 1 : i32
    %ratio = arith.divsi %a, %b : i32
    %same = arith.cmpi eq, %ratio, %one : i32
    cccl.yield %same : i1
  }
  cccl.unique ins(%x : !ints) outs(%out : !ints) backend<native> using(%equal : !equal)
  cccl.unique ins(%x : !ints) outs(%out : !ints) backend<cub> using(%equal : !equal)
  return
}

// CUB loads keys apart from values.
// CHECK-LABEL: @keyed_loads_are_copied
func.func @keyed_loads_are_copied(%x: !ints, %a: !ints, %b: !ints) {
  // CHECK: cccl.transform {{.+}} outs(%[[K:[^,]+]], %[[V:[^ ]+]] : {{.+}} backend<cub>
  // CHECK:   gpu.printf "scan"
  // CHECK: cccl.scan keys 1 ins(%[[K]], %[[V]] : {{.+}} backend<cub>
  cccl.scan keys 1 ins(%x : !ints) outs(%a : !ints) backend<cub>
    load (%i: index, %v: i32) {
      gpu.printf "scan"
      cccl.yield %v, %v : i32, i32
    }
    operator (%u: i32, %v: i32) { cccl.yield %u : i32 }

  // CHECK: cccl.transform {{.+}} outs(%[[K:[^,]+]], %[[V:[^ ]+]] : {{.+}} backend<cub>
  // CHECK:   gpu.printf "reduce"
  // CHECK: cccl.reduce keys 1 ins(%[[K]], %[[V]] : {{.+}} backend<cub>
  cccl.reduce keys 1 ins(%x : !ints) outs(%a, %b : !ints, !ints) backend<cub>
    load (%i: index, %v: i32) {
      gpu.printf "reduce"
      cccl.yield %v, %v : i32, i32
    }
    operator (%u: i32, %v: i32) { cccl.yield %u : i32 }

  // CHECK: cccl.transform {{.+}} outs(%[[K:[^ ]+]] : {{.+}} backend<cub>
  // CHECK:   gpu.printf "unique"
  // CHECK: cccl.unique ins(%[[K]] : {{.+}} backend<cub>
  cccl.unique ins(%x : !ints) outs(%a : !ints) backend<cub>
    load (%i: index, %v: i32) {
      gpu.printf "unique"
      cccl.yield %v : i32
    }
  return
}

// CHECK-LABEL: @other_loads_run_once
func.func @other_loads_run_once(%x: !ints, %out: !ints) {
  // CHECK: cccl.scan ins(%arg0 : {{.+}} backend<cub>
  // CHECK:   gpu.printf "scan"
  cccl.scan ins(%x : !ints) outs(%out : !ints) backend<cub>
    load (%i: index, %v: i32) {
      gpu.printf "scan"
      cccl.yield %v : i32
    }
    operator (%u: i32, %v: i32) { cccl.yield %u : i32 }

  // CHECK: cccl.sort by [signed] ins(%arg0 : {{.+}} backend<cub>
  // CHECK:   gpu.printf "sort"
  cccl.sort by [signed] ins(%x : !ints) outs(%out : !ints) backend<cub>
    load (%i: index, %v: i32) {
      gpu.printf "sort"
      cccl.yield %v : i32
    }
  return
}
