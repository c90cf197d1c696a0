// RUN: cccl-opt %s --inline | FileCheck %s

!binary = !cccl.operator<(f32, f32) -> f32>

func.func private @add(%a: f32, %b: f32) -> f32 {
  %sum = arith.addf %a, %b : f32
  return %sum : f32
}

func.func private @scan(%x: memref<?xf32>, %op: !binary) {
  cccl.scan ins(%x : memref<?xf32>) outs(%x : memref<?xf32>) using(%op : !binary)
  return
}

// CHECK-LABEL: func.func @operator_through_call
// CHECK-NEXT: cccl.scan ins(%arg0 : memref<?xf32>)
// CHECK-NEXT:   operator (%[[A:.+]]: f32, %[[B:.+]]: f32) {
// CHECK-NEXT:     %[[SUM:.+]] = arith.addf %[[A]], %[[B]]
// CHECK-NEXT:     cccl.yield %[[SUM]]
func.func @operator_through_call(%x: memref<?xf32>) {
  %add = cccl.operator @add : !binary
  call @scan(%x, %add) : (memref<?xf32>, !binary) -> ()
  return
}

// CHECK-LABEL: func.func @into_lambda
// CHECK-NEXT: cccl.lambda
// CHECK-NEXT:   arith.addf
func.func @into_lambda() -> !binary {
  %op = cccl.lambda (%a: f32, %b: f32) {
    %sum = func.call @add(%a, %b) : (f32, f32) -> f32
    cccl.yield %sum : f32
  }
  return %op : !binary
}

func.func private @branches(%i: index, %verbose: i1) {
  cf.cond_br %verbose, ^print, ^exit
^print:
  gpu.printf "%ld", %i : index
  cf.br ^exit
^exit:
  return
}

// CHECK-LABEL: func.func @regions_stay_single_blocks
// CHECK: func.call @branches
func.func @regions_stay_single_blocks(%verbose: i1) {
  cccl.for_each shape(4)
    operator (%i: index) {
      func.call @branches(%i, %verbose) : (index, i1) -> ()
      cccl.yield
    }
  return
}
