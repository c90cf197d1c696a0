// RUN: cccl-opt %s --cccl-prepare-entry-points | FileCheck %s
// RUN: cccl-opt %s --cccl-prepare-entry-points=function=negate | FileCheck %s --check-prefix=ONE
// RUN: not cccl-opt %s --cccl-prepare-entry-points=function=absent 2>&1 \
// RUN:   | FileCheck %s --check-prefix=ABSENT

// ABSENT: error: no function is named 'absent'; there is 'arguments', 'frees'

// CHECK: func.func private @negate
// ONE: func.func @negate
// ONE-NOT: func.func @
func.func @negate(%x: f32) -> f32 {
  %y = arith.negf %x : f32
  return %y : f32
}

// CHECK: func.func private @makes_operator
func.func @makes_operator() -> !cccl.operator<(f32) -> f32> {
  %op = cccl.operator @negate : !cccl.operator<(f32) -> f32>
  return %op : !cccl.operator<(f32) -> f32>
}

// CHECK: func.func @arguments(
// CHECK-SAME: %arg0: tensor<?xf32> {bufferization.writable = false},
// CHECK-SAME: %arg1: tensor<?xf32> {bufferization.writable = true},
// CHECK-SAME: %arg2: memref<?xf32>, %arg3: f32)
func.func @arguments(%kept: tensor<?xf32>, %given: tensor<?xf32> {bufferization.writable = true},
                     %buffer: memref<?xf32>, %scalar: f32) {
  return
}

// CHECK: func.func @frees
// CHECK-NEXT: memref.alloc
// CHECK-NEXT: return
func.func @frees() {
  %buffer = memref.alloc() : memref<4xf32>
  memref.dealloc %buffer : memref<4xf32>
  return
}
