// RUN: cccl-opt %s --cccl-expand-ops | FileCheck %s

// CHECK-LABEL: @make_struct
// CHECK-DAG: %[[LOW:.+]] = arith.extui %arg0 : i8 to i32
// CHECK-DAG: %[[HIGH:.+]] = arith.extui %arg1 : i16 to i32
// CHECK-DAG: %[[SHIFTED:.+]] = arith.shli %[[HIGH]], %c16_i32
// CHECK-DAG: %[[FIRST:.+]] = arith.ori %[[SHIFTED]], %[[LOW]]
// CHECK-DAG: %[[SECOND:.+]] = arith.bitcast %arg2 : f32 to i32
// CHECK: cccl.from_words %[[FIRST]], %[[SECOND]]
!record = !cccl.struct<i8, i16, f32>
func.func @make_struct(%a: i8, %b: i16, %c: f32) -> !record {
  %s = cccl.make_struct %a, %b, %c : !record
  return %s : !record
}

// CHECK-LABEL: @get_field
// CHECK: %[[WORDS:.+]]:2 = cccl.to_words %arg0
// CHECK: %[[SHIFTED:.+]] = arith.shrui %[[WORDS]]#0, %c16_i32
// CHECK: %[[B:.+]] = arith.trunci %[[SHIFTED]] : i32 to i16
// CHECK: return %[[B]]
func.func @get_field(%s: !record) -> i16 {
  %b = cccl.get_field %s[1] : !record
  return %b : i16
}

// Each op rounds its own result.
// CHECK-LABEL: @half_precision
// CHECK: %[[PRODUCT:.+]] = arith.mulf %{{.+}}, %{{.+}} : f32
// CHECK: %[[ROUNDED:.+]] = arith.truncf %[[PRODUCT]] : f32 to f16
// CHECK: %[[WIDE:.+]] = arith.extf %[[ROUNDED]]
// CHECK: %[[ROOT:.+]] = math.sqrt %[[WIDE]] : f32
// CHECK: arith.truncf %[[ROOT]] : f32 to f16
func.func @half_precision(%a: f16, %b: f16) -> f16 {
  %product = arith.mulf %a, %b : f16
  %root = math.sqrt %product : f16
  return %root : f16
}

// CHECK-LABEL: @powers
// CHECK: scf.while
// CHECK:   arith.muli
// CHECK: scf.while
// CHECK:   arith.mulf
// CHECK-NOT: math.
func.func @powers(%i: i32, %x: f32, %n: i64) -> (i32, f32) {
  %a = math.ipowi %i, %i : i32
  %b = math.fpowi %x, %n : f32, i64
  return %a, %b : i32, f32
}

// CHECK-LABEL: @lacking_ops
// CHECK-NOT: {{sincos|math\.is|ceildivsi|floordivsi|addui_extended}}
// CHECK: return
func.func @lacking_ops(%x: f32, %i: i32, %j: i32) -> (f32, f32, i1, i1, i1, i32, i32, i1) {
  %sin, %cos = math.sincos %x : f32
  %normal = math.isnormal %x : f32
  %finite = math.isfinite %x : f32
  %infinite = math.isinf %x : f32
  %up = arith.ceildivsi %i, %j : i32
  %down = arith.floordivsi %i, %j : i32
  %sum, %carry = arith.addui_extended %i, %j : i32, i1
  return %sin, %cos, %normal, %finite, %infinite, %up, %down, %carry
      : f32, f32, i1, i1, i1, i32, i32, i1
}

// CHECK-LABEL: @clamp
// CHECK: %[[CAPPED:.+]] = arith.minimumf %arg0, %arg2
// CHECK: arith.maximumf %[[CAPPED]], %arg1
func.func @clamp(%x: f32, %low: f32, %high: f32) -> f32 {
  %clamped = math.clampf %x to [%low, %high] : f32
  return %clamped : f32
}

// CHECK-LABEL: @switch_on_all_64_bits
// CHECK: %[[MATCHES:.+]] = arith.cmpi eq, %arg0, %c4294967296
// CHECK: scf.if %[[MATCHES]]
// CHECK:   "case"
// CHECK: else
// CHECK:   "default"
func.func @switch_on_all_64_bits(%key: index) {
  scf.index_switch %key
  case 4294967296 {
    gpu.printf "case"
    scf.yield
  }
  default {
    gpu.printf "default"
    scf.yield
  }
  return
}

// CHECK-LABEL: @atomics
// CHECK: memref.atomic_rmw addf
// CHECK: memref.atomic_rmw maxs
// CHECK: memref.generic_atomic_rmw %arg0
// CHECK:   arith.maximumf
// CHECK: memref.generic_atomic_rmw %arg1
// CHECK:   arith.muli
// CHECK: memref.generic_atomic_rmw %arg2
// CHECK:   memref.atomic_yield %arg5
func.func @atomics(%a: memref<f32>, %b: memref<i32>, %c: memref<i8>, %x: f32, %i: i32, %byte: i8) {
  memref.atomic_rmw addf %x, %a[] : (f32, memref<f32>) -> f32
  memref.atomic_rmw maxs %i, %b[] : (i32, memref<i32>) -> i32
  memref.atomic_rmw maximumf %x, %a[] : (f32, memref<f32>) -> f32
  memref.atomic_rmw muli %i, %b[] : (i32, memref<i32>) -> i32
  memref.atomic_rmw assign %byte, %c[] : (i8, memref<i8>) -> i8
  return
}

// CHECK-LABEL: @printf
// CHECK-DAG: %[[FLAG:.+]] = arith.extui %arg0 : i1 to i32
// CHECK-DAG: %[[SIGNED:.+]] = arith.extsi %arg1 : i8 to i32
// CHECK-DAG: %[[UNSIGNED:.+]] = arith.extui %arg1 : i8 to i64
// CHECK-DAG: %[[REAL:.+]] = arith.extf %arg2 : f32 to f64
// CHECK: gpu.printf "{{.+}}", %[[FLAG]], %[[SIGNED]], %[[UNSIGNED]], %[[REAL]]
func.func @printf(%flag: i1, %byte: i8, %x: f32) {
  gpu.printf "%d %+3d %#llx %.2f%%", %flag, %byte, %byte, %x : i1, i8, i8, f32
  return
}
