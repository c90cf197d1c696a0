// RUN: cccl-opt %s --convert-cccl-host-to-llvm --canonicalize --split-input-file | FileCheck %s

// CHECK: llvm.func @less(!llvm.ptr, !llvm.ptr, !llvm.ptr) attributes {cccl.extern
cccl.extern @less(f32, f64) -> i1

// Everything goes by pointer, and a predicate's result is one byte.
// CHECK-LABEL: @user.stateless
// CHECK-DAG: llvm.store %arg0, %[[A:.+]] : f32
// CHECK-DAG: llvm.store %arg1, %[[B:.+]] : f64
// CHECK: llvm.call @less(%[[A]], %[[B]], %[[RESULT:[0-9]+]])
// CHECK: %[[BYTE:.+]] = llvm.load %[[RESULT]] : !llvm.ptr -> i8
// CHECK: llvm.icmp "ne" %[[BYTE]]
func.func private @stateless(%a: f32, %b: f64) -> i1 {
  %less = cccl.call_extern @less(%a, %b) : (f32, f64) -> i1
  return %less : i1
}

// -----

cccl.extern @step state(i16, memref<f32>) (i64)
cccl.extern @peek state(i16, memref<f32>) () -> (i8, f32)

// The state and the results are C structs, and an array is a pointer.
// CHECK-LABEL: @user.iterator
// CHECK: llvm.store %arg0, %[[STATE:.+]] : i16
// CHECK: %[[MEMBER:.+]] = llvm.getelementptr %[[STATE]][8]
// CHECK: llvm.store %{{.+}}, %[[MEMBER]] : !llvm.ptr, !llvm.ptr
// CHECK: llvm.store %{{.+}}, %[[OFFSET:.+]] : i64
// CHECK: llvm.call @step(%[[STATE]], %[[OFFSET]])
// CHECK: llvm.call @peek(%[[STATE]], %[[RESULTS:[0-9]+]])
// CHECK: %[[SECOND:.+]] = llvm.getelementptr %[[RESULTS]][4]
// CHECK: llvm.load %[[SECOND]] : !llvm.ptr -> f32
func.func private @iterator(%tag: i16, %array: memref<f32>, %i: i64) -> f32 {
  %r:2 = cccl.call_extern @peek() state(%tag, %array : i16, memref<f32>) advance @step(%i)
      : () -> (i8, f32)
  return %r#1 : f32
}
