// RUN: cccl-opt %s --cccl-normalize --cccl-decompose > %t
// RUN: cccl-opt %t --canonicalize --cse \
// RUN:   | FileCheck %s --implicit-check-not='cccl.{{[a-z_]+ .*shape\(}}'

// Each algorithm is listed, and none needs another rewrite.
// RUN: cccl-opt %t --cccl-decompose | diff %t -

!ints = memref<8xi32>
!floats = memref<8xf32>

//===----------------------------------------------------------------------===//
// One simpler op
//===----------------------------------------------------------------------===//

// CHECK-LABEL: @adjacent_difference
// CHECK: cccl.transform ins(%arg0 : {{.+}}) outs(%arg1 :
// CHECK-NEXT: load (%[[I:.+]]: index, %[[ITEM:.+]]: i32) {
// CHECK:   %[[BEFORE:.+]] = arith.addi %[[I]], %c-1
// CHECK:   %[[AT:.+]] = arith.select %[[EXISTS:.+]], %[[BEFORE]], %[[I]]
// CHECK:   %[[EARLIER:.+]] = memref.load %arg0[%[[AT]]]
// CHECK:   scf.if %[[EXISTS]]
// CHECK:     arith.subi %[[ITEM]], %[[EARLIER]]
// CHECK:   } else {
// CHECK-NEXT: scf.yield %[[ITEM]]
func.func @adjacent_difference(%x: !ints, %out: !ints) {
  cccl.adjacent_difference ins(%x : !ints) outs(%out : !ints)
    operator (%a: i32, %b: i32) {
      %step = arith.subi %b, %a : i32
      cccl.yield %step : i32
    }
  return
}

// CHECK-LABEL: @search
// CHECK: cccl.transform ins(%arg0 : {{.+}}) outs(%arg2 :
// CHECK:   operator (%[[ITEM:.+]]: f32) {
// CHECK:     scf.while (%{{.+}} = %c0, %{{.+}} = %c5)
// CHECK:       %[[ENTRY:.+]] = memref.load %arg1
// CHECK:       arith.cmpf olt, %[[ENTRY]], %[[ITEM]]
func.func @search(%x: !floats, %sorted: memref<5xf32>, %out: !ints) {
  cccl.search within(%sorted : memref<5xf32>) ins(%x : !floats) outs(%out : !ints)
    operator (%a: f32, %b: f32) {
      %less = arith.cmpf olt, %a, %b : f32
      cccl.yield %less : i1
    }
  return
}

// CHECK-LABEL: @run_length_encode
// CHECK: cccl.reduce out_count(%arg3 : memref<i64>) keys 1 ins(%arg0 : {{.+}}) outs(%arg1, %arg2 :
// CHECK:   cccl.yield %{{.+}}, %c1_i32 : f32, i32
// CHECK:   arith.addi {{.+}} : i32
func.func @run_length_encode(%x: !floats, %values: !floats, %lengths: !ints, %runs: memref<i64>) {
  cccl.run_length_encode ins(%x : !floats) outs(%values, %lengths : !floats, !ints)
      out_count(%runs : memref<i64>)
  return
}

//===----------------------------------------------------------------------===//
// Bins
//===----------------------------------------------------------------------===//

// The divisions stay outside the load.
// CHECK-LABEL: @integer_histogram
// CHECK: arith.divui
// CHECK: cccl.reduce_by_index init(%c0_i32 : i32) bins(%c8) ins(%arg0 : {{.+}}) outs(%arg3 :
// CHECK-NOT: arith.{{div|rem}}
// CHECK:   cccl.yield %{{.+}}, %c1_i32 : i32, i32
func.func @integer_histogram(%x: !ints, %lower: i32, %upper: i32, %out: !ints) {
  cccl.histogram range(%lower, %upper : i32, i32) ins(%x : !ints) outs(%out : !ints)
  return
}

// CHECK-LABEL: @half_histogram
// CHECK: %[[QUOTIENT:.+]] = arith.divf {{.+}} : f32
// CHECK: %[[SCALE:.+]] = arith.minnumf %[[QUOTIENT]]
// CHECK: cccl.reduce_by_index
// CHECK:   arith.mulf %{{.+}}, %[[SCALE]]
func.func @half_histogram(%x: memref<8xf16>, %lower: f16, %upper: f16, %out: !ints) {
  cccl.histogram range(%lower, %upper : f16, f16) ins(%x : memref<8xf16>) outs(%out : !ints)
  return
}

// CHECK-LABEL: @edges
// CHECK: cccl.reduce_by_index init({{.+}}) bins(%c8)
// CHECK:   scf.while (%{{.+}} = %c0, %{{.+}} = %c9)
// CHECK:     memref.load %arg1
func.func @edges(%x: !floats, %edges: memref<9xf32>, %out: !ints) {
  cccl.histogram edges(%edges : memref<9xf32>) ins(%x : !floats) outs(%out : !ints)
  return
}

// CHECK-LABEL: @atomics_stay
// CHECK: cccl.reduce_by_index
func.func @atomics_stay(%bins: !ints, %x: !floats, %sums: !floats, %tops: !ints) {
  cccl.reduce_by_index ins(%bins, %x, %bins : !ints, !floats, !ints)
      outs(%sums, %tops : !floats, !ints)
    operator (%a: f32, %i: i32, %b: f32, %j: i32) {
      %sum = arith.addf %b, %a : f32
      %top = arith.maxsi %i, %j : i32
      cccl.yield %sum, %top : f32, i32
    }
  return
}

// Five bins need three bits.
// CHECK-LABEL: @no_atomic
// CHECK: cccl.select out_count(%[[N:.+]] : memref<index>) ins(%arg0, %arg1 : {{.+}}) outs(%[[ITEMS:[^:]+]] :
// CHECK: cccl.sort by [unsigned] bits(%c0, %c3) ins(%[[ITEMS]] : {{.+}}) outs(%[[ITEMS]] : {{.+}} count(%[[N]] :
// CHECK: cccl.for_each shape(5)
// CHECK: cccl.reduce keys 1 ins(%[[ITEMS]] : {{.+}} count(%[[N]] :
// CHECK:   arith.mulf
// CHECK: cccl.for_each shape(5)
// CHECK:   arith.mulf %arg3,
// CHECK:   memref.store %{{.+}}, %arg2
func.func @no_atomic(%bins: !ints, %x: !floats, %out: memref<5xf32>, %init: f32) {
  cccl.reduce_by_index init(%init : f32) ins(%bins, %x : !ints, !floats) outs(%out : memref<5xf32>)
    operator (%a: f32, %b: f32) {
      %product = arith.mulf %a, %b : f32
      cccl.yield %product : f32
    }
  return
}

// CHECK-LABEL: @too_narrow_for_an_atomic
// CHECK: cccl.select
// CHECK: cccl.sort
// CHECK: cccl.for_each
// CHECK: cccl.reduce keys 1
// CHECK: cccl.for_each
func.func @too_narrow_for_an_atomic(%bins: !ints, %x: memref<8xi16>, %out: memref<5xi16>) {
  cccl.reduce_by_index ins(%bins, %x : !ints, memref<8xi16>) outs(%out : memref<5xi16>)
    operator (%a: i16, %b: i16) {
      %sum = arith.addi %a, %b : i16
      cccl.yield %sum : i16
    }
  return
}

//===----------------------------------------------------------------------===//
// Orders
//===----------------------------------------------------------------------===//

// Only k items are sorted.
// CHECK-LABEL: @top_k
// CHECK: cccl.for_each shape()
// CHECK: scf.for %{{.+}} = %c0 to %c32
// CHECK:   cccl.reduce_by_index {{.+}} ins(%arg0 : {{.+}}) outs(%[[TALLIES:.+]] : memref<?xi64>)
// CHECK:   cccl.scan ins(%[[TALLIES]] :
// CHECK:   cccl.for_each shape()
// CHECK: cccl.partition ins(%arg0 : {{.+}}) outs(%[[KEPT:.+]] : memref<3xf32>)
// CHECK: cccl.sort by [float descending] ins(%[[KEPT]] : {{.+}}) outs(%arg1 : {{.+}}) shape(3)
func.func @top_k(%x: !floats, %out: memref<3xf32>) {
  cccl.top_k by [float descending] ins(%x : !floats) outs(%out : memref<3xf32>)
  return
}

// CHECK-LABEL: @small_items_stay
// CHECK-NOT: memref.alloc
// CHECK: cccl.sort by [signed] ins(%arg0, %arg1 :
// CHECK: cccl.merge by [signed] with(%arg0 :
func.func @small_items_stay(%k: !ints, %v: !floats, %out: memref<16xi32>) {
  cccl.sort by [signed] ins(%k, %v : !ints, !floats) outs(%k, %v : !ints, !floats)
  cccl.merge by [signed] with(%k : !ints) ins(%k : !ints) outs(%out : memref<16xi32>)
  return
}

!blob = !cccl.opaque<size = 512, align = 8>
!blobs = memref<8x!blob>

// Only the keys and the positions are sorted.
// CHECK-LABEL: @large_payload
// CHECK: %[[ASIDE:.+]] = memref.alloc() : memref<8x!cccl.opaque
// CHECK: cccl.transform ins(%arg0, %arg1 : {{.+}}) outs(%[[SMALL:[^:]+]] :
// CHECK-NEXT: load (%[[I:.+]]: index, %[[KEY:.+]]: i32, %[[BLOB:.+]]: !cccl.opaque
// CHECK:   memref.store %[[BLOB]], %[[ASIDE]][%[[I]]]
// CHECK:   cccl.yield %[[KEY]], %[[I]] : i32, index
// CHECK: cccl.sort by [signed] bits(%arg2, %arg3) ins(%[[SMALL]] : {{.+}}) outs(%arg0, %arg1 :
// CHECK: store (%{{.+}}: index, %{{.+}}: i32, %[[FROM:.+]]: index) {
// CHECK:   memref.load %[[ASIDE]][%[[FROM]]]
// CHECK: memref.dealloc %[[ASIDE]]
func.func @large_payload(%k: !ints, %v: !blobs, %begin: index, %end: index) {
  cccl.sort by [signed] bits(%begin, %end) ins(%k, %v : !ints, !blobs) outs(%k, %v : !ints, !blobs)
  return
}

func.func private @less(!blob, !blob) -> i1

// CHECK-LABEL: @large_keys_in_segments
// CHECK: cccl.sort segments(%arg1 : {{.+}}) table_length(%c7) table_count(%arg2 :
// CHECK: operator (%[[I:.+]]: index, %[[J:.+]]: index) {
// CHECK-NEXT: %[[A:.+]] = memref.load %[[ASIDE:.+]][%[[I]]]
// CHECK-NEXT: %[[B:.+]] = memref.load %[[ASIDE]][%[[J]]]
// CHECK-NEXT: call @less(%[[A]], %[[B]])
func.func @large_keys_in_segments(%x: !blobs, %offsets: !ints, %count: memref<i64>) {
  cccl.sort segments(%offsets : !ints) table_count(%count : memref<i64>) ins(%x : !blobs)
      outs(%x : !blobs)
    operator (%a: !blob, %b: !blob) {
      %less = func.call @less(%a, %b) : (!blob, !blob) -> i1
      cccl.yield %less : i1
    }
  return
}

// The table's positions follow those of the items.
// CHECK-LABEL: @large_merge
// CHECK: cccl.merge table_length(%c3) outs(%arg2 : {{.+}}) shape(8)
// CHECK-NEXT: table (%[[I:.+]]: index) {
// CHECK-NEXT:   arith.addi %[[I]], %c8
// CHECK: operator (%{{.+}}: index, %{{.+}}: index) {
// CHECK:   call @less
func.func @large_merge(%x: !blobs, %y: memref<3x!blob>, %out: memref<11x!blob>) {
  cccl.merge ins(%x : !blobs) with(%y : memref<3x!blob>) outs(%out : memref<11x!blob>)
    operator (%a: !blob, %b: !blob) {
      %less = func.call @less(%a, %b) : (!blob, !blob) -> i1
      cccl.yield %less : i1
    }
  return
}

// CHECK-LABEL: @unique_with_large_keys
// CHECK: cccl.select out_count(%arg2 : {{.+}}) ins(%arg0 : {{.+}}) outs(%arg1 :
// CHECK:   scf.if
// CHECK:     memref.load %arg0
!wide = !cccl.opaque<size = 40, align = 8>
func.func @unique_with_large_keys(%x: memref<8x!wide>, %out: memref<8x!wide>, %n: memref<i64>) {
  cccl.unique ins(%x : memref<8x!wide>) outs(%out : memref<8x!wide>) out_count(%n : memref<i64>)
  return
}
