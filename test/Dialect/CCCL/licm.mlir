// RUN: cccl-opt %s --loop-invariant-code-motion | FileCheck %s

// An iterator only describes an access. The algorithm makes it, and must stay.
// CHECK-LABEL: @access_stays_in_the_loop
// CHECK: cccl.zip_iterator
// CHECK: scf.for
// CHECK: cccl.scan
func.func @access_stays_in_the_loop(%x: memref<?xi32>, %begin: index, %end: index, %step: index) {
  scf.for %i = %begin to %end step %step {
    %items = cccl.zip_iterator %x : (memref<?xi32>) -> !cccl.input_iterator<i32>
    cccl.scan ins(%items : !cccl.input_iterator<i32>) outs(%x : memref<?xi32>)
      operator (%a: i32, %b: i32) {
        %sum = arith.addi %a, %b : i32
        cccl.yield %sum : i32
      }
  }
  return
}
