// RUN: cccl-opt %s --cccl-normalize --convert-cccl-to-loops --canonicalize \
// RUN:   | FileCheck %s --implicit-check-not=cccl.

// CHECK-LABEL: @maps
// CHECK: scf.for %[[I:.+]] = %c0 to %c2
// CHECK:   scf.for %[[J:.+]] = %c0 to %c3
// CHECK:     %[[A:.+]] = memref.load %arg0[%[[J]], %[[I]]]
// CHECK:     %[[B:.+]] = memref.load %arg1[%[[J]]]
// CHECK:     %[[D:.+]] = arith.subf %[[A]], %[[B]]
// CHECK:     memref.store %[[D]], %arg2[%[[I]], %[[J]]]
func.func @maps(%x: memref<3x2xf32>, %row: memref<3xf32>, %out: memref<2x3xf32>) {
  cccl.transform ins(%x, %row : memref<3x2xf32>, memref<3xf32>) outs(%out : memref<2x3xf32>)
      maps [affine_map<(i, j) -> (j, i)>, affine_map<(i, j) -> (j)>]
    operator (%a: f32, %b: f32) {
      %d = arith.subf %a, %b : f32
      cccl.yield %d : f32
    }
  return
}

// CHECK-LABEL: @masked_scatter
// CHECK: scf.for %[[I:.+]] = %c0
// CHECK:   %[[TO:.+]] = memref.load %arg0[%[[I]]]
// CHECK:   %[[KEEP:.+]] = memref.load %arg1[%[[I]]]
// CHECK:   scf.if %[[KEEP]]
// CHECK:     memref.store %[[I]], %arg2[%[[TO]]]
func.func @masked_scatter(%to: memref<?xindex>, %keep: memref<?xi1>, %out: memref<?xindex>) {
  cccl.transform ins(%to, %keep : memref<?xindex>, memref<?xi1>) outs(%out : memref<?xindex>)
    store (%i: index, %j: index, %mask: i1) { cccl.write %i[%j] if %mask : index }
  return
}

// CHECK-LABEL: @count_is_clamped
// CHECK: %[[NARROW:.+]] = memref.load %arg0[]
// CHECK: %[[COUNT:.+]] = arith.index_cast %[[NARROW]]
// CHECK: %[[POSITIVE:.+]] = arith.maxsi %[[COUNT]], %c0
// CHECK: %[[END:.+]] = arith.minsi %[[POSITIVE]], %c8
// CHECK: scf.for %[[I:.+]] = %c0 to %[[END]]
// CHECK:   gpu.printf "%ld", %[[I]]
func.func @count_is_clamped(%count: memref<i32>) {
  cccl.for_each shape(8) count(%count : memref<i32>)
    operator (%i: index) {
      gpu.printf "%ld", %i : index
      cccl.yield
    }
  return
}

// The operator is a subtraction, to show which operand is the earlier.
// CHECK-LABEL: @reduce
// CHECK: %[[INIT:.+]] = memref.load %arg1[]
// CHECK: %[[TOTAL:.+]] = scf.for {{.+}} iter_args(%[[EARLIER:.+]] = %[[INIT]]) -> (i32)
// CHECK:   %[[LATER:.+]] = memref.load %arg0
// CHECK:   arith.subi %[[EARLIER]], %[[LATER]]
// CHECK: memref.store %[[TOTAL]], %arg2[]
func.func @reduce(%x: memref<?xi32>, %init: memref<i32>, %out: memref<i32>) {
  cccl.reduce init(%init : memref<i32>) ins(%x : memref<?xi32>) outs(%out : memref<i32>)
    operator (%a: i32, %b: i32) {
      %d = arith.subi %a, %b : i32
      cccl.yield %d : i32
    }
  return
}

// CHECK-LABEL: @reduce_without_init
// CHECK: %[[STATE:.+]]:2 = scf.for {{.+}} iter_args(%[[STARTED:[^ ]+]] = %false,
// CHECK:   scf.if %[[STARTED]]
// CHECK:     arith.divsi
// CHECK: scf.if %[[STATE]]#0
// CHECK:   memref.store %[[STATE]]#1, %arg1[]
func.func @reduce_without_init(%x: memref<?xi32>, %out: memref<i32>) {
  cccl.reduce ins(%x : memref<?xi32>) outs(%out : memref<i32>)
    operator (%a: i32, %b: i32) {
      %q = arith.divsi %a, %b : i32
      cccl.yield %q : i32
    }
  return
}

// CHECK-LABEL: @inclusive_scan
// CHECK: scf.for %[[I:.+]] = %c0 {{.+}} iter_args(%[[BEFORE:.+]] = %arg1)
// CHECK:   %[[ITEM:.+]] = memref.load %arg0[%[[I]]]
// CHECK:   %[[AFTER:.+]] = arith.subi %[[BEFORE]], %[[ITEM]]
// CHECK:   memref.store %[[AFTER]], %arg0[%[[I]]]
// CHECK:   scf.yield %[[AFTER]]
func.func @inclusive_scan(%x: memref<8xi32>, %init: i32) {
  cccl.scan init(%init : i32) ins(%x : memref<8xi32>) outs(%x : memref<8xi32>)
    operator (%a: i32, %b: i32) {
      %d = arith.subi %a, %b : i32
      cccl.yield %d : i32
    }
  return
}

// CHECK-LABEL: @exclusive_reverse_scan
// CHECK: scf.for %[[STEP:.+]] = %c0 {{.+}} iter_args(%[[BEFORE:.+]] = %arg1)
// CHECK:   %[[I:.+]] = arith.subi %c7, %[[STEP]]
// CHECK:   %[[ITEM:.+]] = memref.load %arg0[%[[I]]]
// CHECK:   %[[AFTER:.+]] = arith.subi %[[BEFORE]], %[[ITEM]]
// CHECK:   memref.store %[[BEFORE]], %arg0[%[[I]]]
// CHECK:   scf.yield %[[AFTER]]
func.func @exclusive_reverse_scan(%x: memref<8xi32>, %init: i32) {
  cccl.scan exclusive reverse init(%init : i32) ins(%x : memref<8xi32>) outs(%x : memref<8xi32>)
    operator (%a: i32, %b: i32) {
      %d = arith.subi %a, %b : i32
      cccl.yield %d : i32
    }
  return
}

// CHECK-LABEL: @nested
// CHECK: scf.for %[[I:.+]] = %c0 to %c2
// CHECK:   scf.for %[[J:.+]] = %c0 to %c3
// CHECK:     gpu.printf "%ld %ld", %[[I]], %[[J]]
func.func @nested() {
  cccl.for_each shape(2)
    operator (%i: index) {
      cccl.for_each shape(3)
        operator (%j: index) {
          gpu.printf "%ld %ld", %i, %j : index, index
          cccl.yield
        }
      cccl.yield
    }
  return
}
