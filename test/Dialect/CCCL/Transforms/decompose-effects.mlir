// RUN: cccl-opt %s --cccl-normalize --cccl-decompose --canonicalize \
// RUN:   | FileCheck %s --implicit-check-not=gpu.printf

// Each copy of a side effect is listed.

!ints = memref<8xi32>

// CHECK-LABEL: @adjacent_difference
// CHECK: cccl.transform ins(%arg0 : {{.+}}) outs(%[[COPY:.+]] : memref<8xi32>) shape(8) count(%arg2 :
// CHECK:   gpu.printf
// CHECK: cccl.transform ins(%[[COPY]] : {{.+}}) outs(%arg1 : {{.+}}) shape(8) count(%arg2 :
// CHECK: memref.dealloc %[[COPY]]
func.func @adjacent_difference(%x: !ints, %out: !ints, %count: memref<i64>) {
  cccl.adjacent_difference ins(%x : !ints) outs(%out : !ints) count(%count : memref<i64>)
    load (%i: index, %v: i32) {
      gpu.printf "load"
      cccl.yield %v : i32
    }
    operator (%a: i32, %b: i32) { cccl.yield %a : i32 }
  return
}

// The copy is in the domain's order, so the maps go with the load.
// CHECK-LABEL: @radix_sort
// CHECK: cccl.transform ins(%arg0 : {{.+}}) outs(%[[COPY:.+]] : memref<2x3xi32>) shape(2, 3) maps
// CHECK:   gpu.printf
// CHECK: cccl.sort by [signed] ins(%[[COPY]] : {{.+}}) shape(2, 3){{$}}
func.func @radix_sort(%x: memref<3x2xi32>, %out: memref<2x3xi32>) {
  cccl.sort by [signed] ins(%x : memref<3x2xi32>) outs(%out : memref<2x3xi32>)
      maps [affine_map<(i, j) -> (j, i)>]
    load (%i: index, %j: index, %v: i32) {
      gpu.printf "load"
      cccl.yield %v : i32
    }
  return
}

// CHECK-LABEL: @top_k
// CHECK: cccl.transform ins(%arg0 : {{.+}}) outs(%[[COPY:.+]] : memref<8xi32>)
// CHECK:   gpu.printf
// CHECK: cccl.reduce_by_index {{.+}} ins(%[[COPY]] :
// CHECK: cccl.partition ins(%[[COPY]] :
// CHECK: memref.dealloc %[[COPY]] :
func.func @top_k(%x: !ints, %out: memref<3xi32>) {
  cccl.top_k by [signed] ins(%x : !ints) outs(%out : memref<3xi32>)
    load (%i: index, %v: i32) {
      gpu.printf "load"
      cccl.yield %v : i32
    }
  return
}

// CHECK-LABEL: @both_sides_of_a_merge
// CHECK: %[[TABLE:.+]] = memref.alloc() : memref<3xi32>
// CHECK: cccl.for_each shape(3)
// CHECK:   gpu.printf "entry"
// CHECK: cccl.transform ins(%arg0 : {{.+}}) outs(%[[ITEMS:.+]] : memref<8xi32>)
// CHECK:   gpu.printf "load"
// CHECK: cccl.merge by [signed] with(%[[TABLE]] : {{.+}}) ins(%[[ITEMS]] :
func.func @both_sides_of_a_merge(%x: !ints, %y: memref<3xi32>, %out: memref<11xi32>) {
  cccl.merge by [signed] ins(%x : !ints) with(%y : memref<3xi32>) outs(%out : memref<11xi32>)
    table (%i: index, %v: i32) {
      gpu.printf "entry"
      cccl.yield %v : i32
    }
    load (%i: index, %v: i32) {
      gpu.printf "load"
      cccl.yield %v : i32
    }
  return
}

func.func private @unknown(index) -> i32

// CHECK-LABEL: @call_may_have_effects
// CHECK: cccl.transform
// CHECK:   call @unknown
// CHECK: cccl.sort
// CHECK-NOT: call @unknown
func.func @call_may_have_effects(%out: !ints) {
  cccl.sort by [signed] outs(%out : !ints)
    load (%i: index) {
      %v = func.call @unknown(%i) : (index) -> i32
      cccl.yield %v : i32
    }
  return
}

//===----------------------------------------------------------------------===//
// These need no copy.
//===----------------------------------------------------------------------===//

// CHECK-LABEL: @reads_may_repeat
// CHECK-NOT: memref.alloc
// CHECK: cccl.sort
func.func @reads_may_repeat(%x: !ints, %out: !ints) {
  cccl.sort by [signed] outs(%out : !ints)
    load (%i: index) {
      %v = memref.load %x[%i] : !ints
      cccl.yield %v : i32
    }
  return
}

// CHECK-LABEL: @merge_sort_loads_once
// CHECK-NOT: memref.alloc
// CHECK: cccl.sort
// CHECK:   gpu.printf
func.func @merge_sort_loads_once(%x: !ints, %less: i1) {
  cccl.sort ins(%x : !ints) outs(%x : !ints)
    load (%i: index, %v: i32) {
      gpu.printf "load"
      cccl.yield %v : i32
    }
    operator (%a: i32, %b: i32) { cccl.yield %less : i1 }
  return
}
