// RUN: cccl-opt %s --sccp | FileCheck %s
// RUN: cccl-opt %s --int-range-optimizations | FileCheck %s

// What a region yields goes to the algorithm, so no analysis may take it for the
// value of an argument or a result.

// CHECK-LABEL: @yields_do_not_flow
// CHECK: %[[R:.+]] = cccl.scan
// CHECK:   operator (%[[A:.+]]: i32, %[[B:.+]]: i32) {
// CHECK:     arith.maxsi %[[A]], %[[B]]
// CHECK:   store (%{{.+}}: index, %[[V:.+]]: i32) {
// CHECK:     cccl.write %[[V]]
// CHECK: return %[[R]]
func.func @yields_do_not_flow(%out: tensor<4xi32>) -> tensor<4xi32> {
  %one = arith.constant 1 : i32
  %r = cccl.scan init(%one : i32) outs(%out : tensor<4xi32>)
    load (%i: index) { cccl.yield %one : i32 }
    operator (%a: i32, %b: i32) {
      %max = arith.maxsi %a, %b : i32
      cccl.yield %max : i32
    }
    store (%i: index, %v: i32) { cccl.write %v : i32 }
  return %r : tensor<4xi32>
}
