// RUN: cccl-opt %s --cccl-normalize --cccl-insert-index-checks --canonicalize --cse \
// RUN:   | FileCheck %s --implicit-check-not=cccl.assert

// Each check is listed.

!indices = memref<4xindex>

// Only the first fault is recorded, and the access gives zero.
// CHECK-LABEL: @gather
// CHECK: %[[FLAG:.+]] = memref.alloc() : memref<i32>
// CHECK: memref.store %c0_i32, %[[FLAG]][]
// CHECK: load (%{{.+}}: index, %[[AT:.+]]: index) {
// CHECK:   %[[VALID:.+]] = arith.cmpi ult, %[[AT]], %c9
// CHECK:   scf.if %[[VALID]] -> (index) {
// CHECK-NEXT: memref.load %arg0[%[[AT]]]
// CHECK:   } else {
// CHECK:     %[[OLD:.+]] = memref.atomic_rmw assign %c1_i32, %[[FLAG]][]
// CHECK:     %[[IS_FIRST:.+]] = arith.cmpi eq, %[[OLD]], %c0_i32
// CHECK:     scf.if %[[IS_FIRST]]
// CHECK-NEXT:  memref.store %[[AT]], %[[BAD:.+]][]
// CHECK:     scf.yield %c0
// CHECK: cccl.write
// CHECK: memref.load %[[FLAG]][]
// CHECK: scf.if
// CHECK:   %[[INDEX:.+]] = memref.load %[[BAD]][]
// CHECK:   cccl.assert %{{.+}}, "'cccl.transform' op uses index {} in dimension {} of an array of length {}"(%[[INDEX]],
// CHECK: memref.dealloc %[[FLAG]]
func.func @gather(%x: memref<9xindex>, %from: !indices, %out: !indices) {
  %items = cccl.permutation_iterator %x, %from
      : (memref<9xindex>, !indices) -> !cccl.input_iterator<index>
  cccl.transform ins(%items : !cccl.input_iterator<index>) outs(%out : !indices)
  return
}

// An index that is masked off may be anything.
// CHECK-LABEL: @masked_scatter
// CHECK: store (%[[I:.+]]: index, %[[TO:.+]]: index) {
// CHECK-NEXT: %[[MASK:.+]] = scf.if %arg2 -> (i1) {
// CHECK-NEXT:   arith.cmpi ult, %[[TO]], %c9
// CHECK:   cccl.write %[[I]][%[[TO]]] if %[[MASK]]
// CHECK: cccl.assert {{.+}} "'cccl.unique' op uses index
func.func @masked_scatter(%to: !indices, %out: memref<9xindex>, %mask: i1) {
  cccl.unique ins(%to : !indices) outs(%out : memref<9xindex>)
    store (%i: index, %j: index) { cccl.write %i[%j] if %mask : index }
  return
}

// CHECK-LABEL: @each_dimension_of_an_atomic
// CHECK: %[[ROW:.+]] = arith.cmpi ult, %{{.+}}, %c5
// CHECK: %[[COLUMN:.+]] = arith.cmpi ult, %{{.+}}, %c6
// CHECK: %[[BOTH:.+]] = arith.andi %[[ROW]], %[[COLUMN]]
// CHECK: scf.if %[[BOTH]]
// CHECK-NEXT: memref.atomic_rmw addi
// CHECK: cccl.assert
func.func @each_dimension_of_an_atomic(%at: !indices, %bins: memref<5x6xi64>, %weight: i64) {
  cccl.for_each ins(%at : !indices)
    operator (%i: index, %j: index) {
      memref.atomic_rmw addi %weight, %bins[%i, %j] : (i64, memref<5x6xi64>) -> i64
      cccl.yield
    }
  return
}

// The host can report only after the outermost algorithm.
// CHECK-LABEL: @nested
// CHECK: cccl.for_each
// CHECK:   cccl.transform
// CHECK:     cccl.write {{.+}} if
// CHECK: cccl.assert {{.+}} "'cccl.for_each' op uses index
func.func @nested(%to: !indices, %out: memref<?xindex>) {
  cccl.for_each shape(2)
    operator (%outer: index) {
      cccl.transform ins(%to : !indices) outs(%out : memref<?xindex>)
        store (%i: index, %j: index) { cccl.write %outer[%j] : index }
      cccl.yield
    }
  return
}

// CHECK-LABEL: @no_indices
// CHECK-NOT: memref.alloc
func.func @no_indices(%scalar: memref<index>, %out: !indices) {
  cccl.transform outs(%out : !indices)
    load (%i: index) {
      %v = memref.load %scalar[] : memref<index>
      cccl.yield %v : index
    }
  return
}
