// RUN: cccl-opt %s --cccl-normalize --cccl-insert-table-checks --canonicalize \
// RUN:   | FileCheck %s --implicit-check-not=cccl.assert

// Each check is listed.

!ints = memref<8xi32>

// Segments that share their bounds cannot overlap.
// CHECK-LABEL: @offsets
// CHECK: cccl.reduce init({{.+}}) outs(%[[SEGMENT:.+]], %[[START:.+]], %[[END:.+]] : memref<index>, {{.+}}) shape(7) count(%arg2 : memref<i64>)
// CHECK-COUNT-2: memref.load %arg1
// CHECK: %[[S:.+]] = memref.load %[[SEGMENT]][]
// CHECK: %[[A:.+]] = memref.load %[[START]][]
// CHECK: %[[B:.+]] = memref.load %[[END]][]
// CHECK: cccl.assert {{.+}} "'cccl.sort' op segment {} starts at the negative offset {}"(%[[S]], %[[A]])
// CHECK: cccl.assert {{.+}} segment {} is reversed: it starts at {} and ends at {}"(%[[S]], %[[A]], %[[B]])
// CHECK: cccl.assert {{.+}} segment {} ends at {}, past the end of the {} items"(%[[S]], %[[B]], %c8)
// CHECK: cccl.sort by [signed] segments(%arg1
func.func @offsets(%x: !ints, %offsets: !ints, %count: memref<i64>) {
  cccl.sort by [signed] segments(%offsets : !ints) table_count(%count : memref<i64>)
      ins(%x : !ints) outs(%x : !ints)
  return
}

// CHECK-LABEL: @reduce_may_overlap
// CHECK-COUNT-3: cccl.assert
// CHECK: cccl.reduce segments
func.func @reduce_may_overlap(%x: !ints, %starts: !ints, %ends: !ints, %out: !ints) {
  cccl.reduce segments(%starts, %ends : !ints, !ints) ins(%x : !ints) outs(%out : !ints)
    operator (%a: i32, %b: i32) { cccl.yield %b : i32 }
  return
}

// CHECK-LABEL: @scan_may_not
// CHECK-COUNT-3: cccl.assert
// CHECK: cccl.sort by [signed] outs(
// CHECK: cccl.reduce
// CHECK: cccl.assert {{.+}} "'cccl.scan' op segment {} overlaps segment {}"
// CHECK: cccl.scan segments
func.func @scan_may_not(%x: !ints, %starts: !ints, %ends: !ints) {
  cccl.scan segments(%starts, %ends : !ints, !ints) ins(%x : !ints) outs(%x : !ints)
    operator (%a: i32, %b: i32) { cccl.yield %b : i32 }
  return
}

// The comparison is true of NaN.
// CHECK-LABEL: @float_edges
// CHECK: cccl.reduce {{.+}} shape(4)
// CHECK:   arith.cmpf ugt
// CHECK: cccl.assert {{.+}} "'cccl.histogram' op edge {} and the next are out of order"
// CHECK: cccl.histogram edges
func.func @float_edges(%x: memref<?xf32>, %edges: memref<5xf32>, %out: memref<4xi32>) {
  cccl.histogram edges(%edges : memref<5xf32>) ins(%x : memref<?xf32>) outs(%out : memref<4xi32>)
  return
}

// CHECK-LABEL: @unsigned_edges
// CHECK: arith.cmpi ult, {{.+}} : i32
// CHECK: cccl.assert {{.+}} out of order"
func.func @unsigned_edges(%x: !ints, %edges: memref<9xi32>, %out: !ints) {
  cccl.histogram unsigned edges(%edges : memref<9xi32>) ins(%x : !ints) outs(%out : !ints)
  return
}

// CHECK-LABEL: @effects_run_once
// CHECK: %[[COPY:.+]] = memref.alloc() : memref<8xi32>
// CHECK: gpu.printf
// CHECK-NOT: gpu.printf
// CHECK-COUNT-3: cccl.assert
// CHECK: cccl.sort by [signed] segments(%[[COPY]] :
// CHECK-NOT: gpu.printf
// CHECK: memref.dealloc %[[COPY]]
func.func @effects_run_once(%x: !ints, %offsets: !ints) {
  cccl.sort by [signed] segments(%offsets : !ints) ins(%x : !ints) outs(%x : !ints)
    table (%i: index, %offset: i32) {
      gpu.printf "read"
      cccl.yield %offset : i32
    }
  return
}

// CHECK-LABEL: @sorted_tables_hold_no_bounds
// CHECK-NOT: cccl.reduce
// CHECK: cccl.search
func.func @sorted_tables_hold_no_bounds(%x: !ints, %sorted: !ints, %out: !ints) {
  cccl.search by [signed] within(%sorted : !ints) ins(%x : !ints) outs(%out : !ints)
  return
}
