// RUN: cccl-opt %s | cccl-opt | FileCheck %s
// RUN: cccl-opt %s --mlir-print-op-generic | cccl-opt | FileCheck %s
// RUN: cccl-opt %s --emit-bytecode | cccl-opt | FileCheck %s

// CHECK: cccl.extern @effect(){{$}}
cccl.extern @effect()
// CHECK: cccl.extern pure @split(f64) -> (f32, f32){{$}}
cccl.extern pure @split(f64) -> (f32, f32)
// CHECK: cccl.extern @lookup state(tensor<?xf32>, i8) (i64) -> f32{{$}}
cccl.extern @lookup state(tensor<?xf32>, i8) (i64) -> f32
// CHECK: cccl.extern @step state(tensor<?xf32>, i8) (i64) source "#include \22step.h\22\0A" {note}
cccl.extern @step state(tensor<?xf32>, i8) (i64) source "#include \"step.h\"\n" {note}

func.func private @gather(memref<?xf32>, index) -> f32

// CHECK-LABEL: @operator
// CHECK-NEXT: cccl.operator @effect : !cccl.operator<() -> ()>
// CHECK-NEXT: cccl.operator @gather state(%arg0 : memref<?xf32>) : !cccl.operator<(index) -> f32>
// CHECK-NEXT: cccl.operator @lookup state(%arg0, %arg2 : memref<?xf32>, i8) : !cccl.operator<(i64) -> f32>
// CHECK-NEXT: cccl.operator @lookup state(%arg1, %arg2 : tensor<4xf32>, i8) : !cccl.operator<(i64) -> f32>
func.func @operator(%buffer: memref<?xf32>, %table: tensor<4xf32>, %flag: i8) {
  %0 = cccl.operator @effect : !cccl.operator<() -> ()>
  %1 = cccl.operator @gather state(%buffer : memref<?xf32>) : !cccl.operator<(index) -> f32>
  // A tensor in an extern's state admits a memref, and any compatible shape.
  %2 = cccl.operator @lookup state(%buffer, %flag : memref<?xf32>, i8) : !cccl.operator<(i64) -> f32>
  %3 = cccl.operator @lookup state(%table, %flag : tensor<4xf32>, i8) : !cccl.operator<(i64) -> f32>
  return
}

// CHECK-LABEL: @lambda
// CHECK-NEXT: %[[OP:.+]] = cccl.lambda (%[[I:.+]]: index) {
// CHECK-NEXT:   cccl.yield %arg0, %[[I]] : f32, index
// CHECK-NEXT: } {note}
// CHECK-NEXT: %{{.+}}:2 = cccl.apply %[[OP]](%arg1) : !cccl.operator<(index) -> (f32, index)>
func.func @lambda(%x: f32, %n: index) {
  %op = cccl.lambda (%i: index) { cccl.yield %x, %i : f32, index } {note}
  %r:2 = cccl.apply %op(%n) : !cccl.operator<(index) -> (f32, index)>
  return
}

// CHECK-LABEL: @call_extern
// CHECK-NEXT: cccl.call_extern @effect() : () -> ()
// CHECK-NEXT: %{{.+}}:2 = cccl.call_extern pure @split(%arg0) : (f64) -> (f32, f32)
// CHECK-NEXT: cccl.call_extern @lookup(%arg3) state(%arg1, %arg2 : tensor<?xf32>, i8) advance @step(%arg4) : (i64) -> f32
func.func @call_extern(%x: f64, %table: tensor<?xf32>, %flag: i8, %key: i64, %offset: i64) {
  cccl.call_extern @effect() : () -> ()
  %parts:2 = cccl.call_extern pure @split(%x) : (f64) -> (f32, f32)
  %found = cccl.call_extern @lookup(%key) state(%table, %flag : tensor<?xf32>, i8)
      advance @step(%offset) : (i64) -> f32
  return
}
