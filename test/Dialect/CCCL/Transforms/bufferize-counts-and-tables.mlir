// RUN: cccl-opt %s --one-shot-bufferize="bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map" \
// RUN:   | FileCheck %s --implicit-check-not=memref.alloc --implicit-check-not=memref.copy

// Each allocation and each copy is listed.

!ints = tensor<4xi32>

//===----------------------------------------------------------------------===//
// Counts
//===----------------------------------------------------------------------===//

// CHECK-LABEL: @counts_follow_outputs
// CHECK: cccl.partition out_count(%arg3, %arg4 : memref<i32>, memref<i64>) ins({{.+}}) outs(%arg1, %arg2 :
// CHECK: return %arg4, %arg2
func.func @counts_follow_outputs(%x: !ints, %a: memref<4xi32>, %b: !ints, %m: memref<i32>,
                                 %n: tensor<i64>) -> (tensor<i64>, !ints) {
  %rest, %size = cccl.partition ins(%x, %x : !ints, !ints) outs(%a, %b : memref<4xi32>, !ints)
      out_count(%m, %n : memref<i32>, tensor<i64>)
  return %size, %rest : tensor<i64>, !ints
}

// A count is always written, so its old value is not copied.
// CHECK-LABEL: @count_sizes_the_next_op
// CHECK: %[[NEW:.+]] = memref.alloc() {{.*}} : memref<i64>
// CHECK: cccl.unique out_count(%[[NEW]] : memref<i64>) {{.+}} count(%arg2 : memref<i64>)
// CHECK: cccl.sort by [signed] ins(%arg1 : {{.+}}) outs(%arg1 : {{.+}}) count(%[[NEW]] :
func.func @count_sizes_the_next_op(%x: !ints, %out: !ints, %n: tensor<i64>) -> !ints {
  %kept, %m = cccl.unique ins(%x : !ints) count(%n : tensor<i64>) outs(%out : !ints)
      out_count(%n : tensor<i64>)
  %sorted = cccl.sort by [signed] ins(%kept : !ints) outs(%kept : !ints) count(%m : tensor<i64>)
  return %sorted : !ints
}

//===----------------------------------------------------------------------===//
// In place, or not
//===----------------------------------------------------------------------===//

// CHECK-LABEL: @sort_in_place
// CHECK: cccl.sort by [signed] ins(%arg0, %arg1 : {{.+}}) outs(%arg0, %arg1 :
func.func @sort_in_place(%k: !ints, %v: !ints) -> (!ints, !ints) {
  %r:2 = cccl.sort by [signed] ins(%k, %v : !ints, !ints) outs(%k, %v : !ints, !ints)
  return %r#0, %r#1 : !ints, !ints
}

// CHECK-LABEL: @unsorted_is_still_needed
// CHECK: %[[NEW:.+]] = memref.alloc
// CHECK: cccl.sort by [signed] ins(%arg0 : {{.+}}) outs(%[[NEW]] :
func.func @unsorted_is_still_needed(%x: !ints) -> (!ints, !ints) {
  %sorted = cccl.sort by [signed] ins(%x : !ints) outs(%x : !ints)
  return %x, %sorted : !ints, !ints
}

// CHECK-LABEL: @neighbours_are_read
// CHECK: %[[NEW:.+]] = memref.alloc
// CHECK: cccl.adjacent_difference ins(%arg0 : {{.+}}) outs(%[[NEW]] :
func.func @neighbours_are_read(%x: !ints) -> !ints {
  %steps = cccl.adjacent_difference ins(%x : !ints) outs(%x : !ints)
    operator (%a: i32, %b: i32) { cccl.yield %a : i32 }
  return %steps : !ints
}

// CHECK-LABEL: @table_is_read
// CHECK: %[[NEW:.+]] = memref.alloc
// CHECK: cccl.search by [signed] within(%arg1 : {{.+}}) ins({{.+}}) outs(%[[NEW]] :
func.func @table_is_read(%x: !ints, %sorted: !ints) -> !ints {
  %bounds = cccl.search by [signed] within(%sorted : !ints) ins(%x : !ints) outs(%sorted : !ints)
  return %bounds : !ints
}

//===----------------------------------------------------------------------===//
// An output whose elements may keep their values is copied.
//===----------------------------------------------------------------------===//

// CHECK-LABEL: @gaps_between_segments
// CHECK: %[[NEW:.+]] = memref.alloc
// CHECK: memref.copy %arg0, %[[NEW]]
// CHECK: cccl.sort by [signed] segments(%arg0 : {{.+}}) ins(%arg0 : {{.+}}) outs(%[[NEW]] :
func.func @gaps_between_segments(%x: !ints) -> !ints {
  %sorted = cccl.sort by [signed] segments(%x : !ints) ins(%x : !ints) outs(%x : !ints)
  return %sorted : !ints
}

// CHECK-LABEL: @bins_without_init
// CHECK: %[[KEPT:.+]] = memref.alloc
// CHECK: memref.copy %arg1, %[[KEPT]]
// CHECK: cccl.reduce_by_index ins({{.+}}) outs(%[[KEPT]] :
// CHECK: %[[FRESH:.+]] = memref.alloc
// CHECK: cccl.reduce_by_index init({{.+}}) ins({{.+}}) outs(%[[FRESH]] :
func.func @bins_without_init(%x: !ints, %out: !ints, %init: i32) -> (!ints, !ints, !ints) {
  %kept = cccl.reduce_by_index ins(%x, %x : !ints, !ints) outs(%out : !ints)
    operator (%a: i32, %b: i32) { cccl.yield %a : i32 }
  %fresh = cccl.reduce_by_index init(%init : i32) ins(%x, %x : !ints, !ints) outs(%out : !ints)
    operator (%a: i32, %b: i32) { cccl.yield %a : i32 }
  return %out, %kept, %fresh : !ints, !ints, !ints
}

// CHECK-LABEL: @counts_leave_tails
// CHECK: %[[TOP:.+]] = memref.alloc
// CHECK: memref.copy %arg1, %[[TOP]]
// CHECK: cccl.top_k {{.+}} outs(%[[TOP]] :
// CHECK: %[[MERGED:.+]] = memref.alloc
// CHECK: memref.copy %arg1, %[[MERGED]]
// CHECK: cccl.merge {{.+}} outs(%[[MERGED]] :
func.func @counts_leave_tails(%x: tensor<?xi32>, %out: !ints, %n: tensor<i64>)
    -> (!ints, !ints, !ints) {
  %top = cccl.top_k by [signed] ins(%x : tensor<?xi32>) count(%n : tensor<i64>) outs(%out : !ints)
  %merged = cccl.merge by [signed] ins(%x : tensor<?xi32>) with(%x : tensor<?xi32>)
      table_count(%n : tensor<i64>) outs(%out : !ints)
  return %out, %top, %merged : !ints, !ints, !ints
}

//===----------------------------------------------------------------------===//
// Cache hints
//===----------------------------------------------------------------------===//

// CHECK-LABEL: @hint_is_a_view
// CHECK: %[[VIEW:.+]] = cccl.cache_hint streaming %arg0 : memref<4xi32>
// CHECK: cccl.sort by [signed] ins(%arg0 : {{.+}}) outs(%[[VIEW]] :
func.func @hint_is_a_view(%x: !ints) -> !ints {
  %hinted = cccl.cache_hint streaming %x : !ints
  %sorted = cccl.sort by [signed] ins(%x : !ints) outs(%hinted : !ints)
  return %sorted : !ints
}

// CHECK-LABEL: @read_through_hint_is_seen
// CHECK: %[[VIEW:.+]] = cccl.cache_hint read_only %arg0
// CHECK: %[[SAVED:.+]] = memref.alloc
// CHECK: memref.copy %[[VIEW]], %[[SAVED]]
// CHECK: cccl.sort by [signed] ins(%arg0 : {{.+}}) outs(%arg0 :
// CHECK: cccl.transform ins(%[[SAVED]] :
func.func @read_through_hint_is_seen(%x: !ints, %out: memref<4xi32>) -> !ints {
  %hinted = cccl.cache_hint read_only %x : !ints
  %sorted = cccl.sort by [signed] ins(%x : !ints) outs(%x : !ints)
  cccl.transform ins(%hinted : !ints) outs(%out : memref<4xi32>)
  return %sorted : !ints
}
