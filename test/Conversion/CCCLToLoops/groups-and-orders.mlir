// RUN: cccl-opt %s --cccl-normalize --convert-cccl-to-loops --canonicalize --cse \
// RUN:   | FileCheck %s --implicit-check-not=cccl.

!ints = memref<8xi32>
!floats = memref<8xf32>

// Each column starts from `init`.
// CHECK-LABEL: @along
// CHECK: scf.for %[[COLUMN:.+]] = %c0 to %c3
// CHECK:   %[[TOTAL:.+]] = scf.for %[[ROW:.+]] = %c0 to %c2 {{.+}} iter_args(%{{.+}} = %arg1)
// CHECK:     memref.load %arg0[%[[ROW]], %[[COLUMN]]]
// CHECK:   memref.store %[[TOTAL]], %arg2[%[[COLUMN]]]
func.func @along(%x: memref<2x3xf32>, %init: f32, %out: memref<3xf32>) {
  cccl.reduce along [0] init(%init : f32) ins(%x : memref<2x3xf32>) outs(%out : memref<3xf32>)
    operator (%a: f32, %b: f32) {
      %d = arith.subf %a, %b : f32
      cccl.yield %d : f32
    }
  return
}

// CHECK-LABEL: @offsets_are_clamped
// CHECK: scf.for %[[SEGMENT:.+]] = %c0 to %c3
// CHECK:   %[[START:.+]] = memref.load %arg1[%[[SEGMENT]]]
// CHECK:   %[[END:.+]] = memref.load %arg1
// CHECK:   %[[POSITIVE:.+]] = arith.maxsi %[[START]], %c0
// CHECK:   %[[FIRST:.+]] = arith.minsi %[[POSITIVE]], %c8
// CHECK:   %[[ORDERED:.+]] = arith.maxsi %[[END]], %[[FIRST]]
// CHECK:   arith.minsi %[[ORDERED]], %c8
// CHECK:   scf.for
func.func @offsets_are_clamped(%x: !floats, %offsets: memref<4xindex>) {
  cccl.scan segments(%offsets : memref<4xindex>) ins(%x : !floats) outs(%x : !floats)
    operator (%a: f32, %b: f32) { cccl.yield %a : f32 }
  return
}

// CHECK-LABEL: @select
// CHECK: %[[COUNT:.+]] = scf.for {{.+}} iter_args(%[[KEPT:.+]] = %c0)
// CHECK:   %[[V:.+]] = memref.load %arg0
// CHECK:   %[[KEEP:.+]] = arith.cmpi ne, %{{.+}}, %c0_i32
// CHECK:   scf.if %[[KEEP]]
// CHECK:     memref.store %[[V]], %arg2[%[[KEPT]]]
// CHECK: memref.store %[[COUNT]], %arg3[]
func.func @select(%x: !floats, %flags: !ints, %out: !floats, %count: memref<index>) {
  cccl.select ins(%x, %flags : !floats, !ints) outs(%out : !floats)
      out_count(%count : memref<index>)
  return
}

// Floats compare by value, and not by their bits.
// CHECK-LABEL: @run_length_encode
// CHECK: %[[LAST:.+]]:{{[0-9]+}} = scf.for
// CHECK:   arith.cmpf oeq
// CHECK: memref.store %[[LAST]]#0, %arg3[]
func.func @run_length_encode(%x: !floats, %values: !floats, %lengths: !ints, %runs: memref<index>) {
  cccl.run_length_encode ins(%x : !floats) outs(%values, %lengths : !floats, !ints)
      out_count(%runs : memref<index>)
  return
}

// All items are set aside before any is stored, so the sort can be in place.
// CHECK-LABEL: @sort
// CHECK: %[[SCRATCH:.+]] = memref.alloc() : memref<16xi32>
// CHECK: memref.load %arg0
// CHECK-NEXT: memref.store %{{.+}}, %[[SCRATCH]]
// CHECK: scf.while
// CHECK-NOT: %arg0
// CHECK: memref.store %{{.+}}, %arg0
// CHECK: memref.dealloc %[[SCRATCH]]
func.func @sort(%x: !ints) {
  cccl.sort by [signed] ins(%x : !ints) outs(%x : !ints)
  return
}

// An entry is taken only if it comes strictly before the item.
// CHECK-LABEL: @merge
// CHECK: scf.for %{{.+}} = %c0 to %c11
// CHECK:   %[[ENTRY:.+]] = memref.load %arg1
// CHECK:   %[[ITEM:.+]] = memref.load %arg0
// CHECK:   arith.cmpf olt, %[[ENTRY]], %[[ITEM]]
func.func @merge(%x: !floats, %y: memref<3xf32>, %out: memref<11xf32>) {
  cccl.merge ins(%x : !floats) with(%y : memref<3xf32>) outs(%out : memref<11xf32>)
    operator (%a: f32, %b: f32) {
      %less = arith.cmpf olt, %a, %b : f32
      cccl.yield %less : i1
    }
  return
}

// One unsigned comparison drops the negative bins too.
// CHECK-LABEL: @reduce_by_index
// CHECK: %[[NARROW:.+]] = memref.load %arg0
// CHECK: %[[BIN:.+]] = arith.index_cast %[[NARROW]]
// CHECK: %[[VALID:.+]] = arith.cmpi ult, %[[BIN]], %c5
// CHECK: scf.if %[[VALID]]
// CHECK:   arith.mulf
func.func @reduce_by_index(%bins: !ints, %x: !floats, %out: memref<5xf32>) {
  cccl.reduce_by_index ins(%bins, %x : !ints, !floats) outs(%out : memref<5xf32>)
    operator (%a: f32, %b: f32) {
      %product = arith.mulf %a, %b : f32
      cccl.yield %product : f32
    }
  return
}
