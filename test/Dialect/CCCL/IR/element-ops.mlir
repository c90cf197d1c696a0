// RUN: cccl-opt %s | cccl-opt | FileCheck %s
// RUN: cccl-opt %s --mlir-print-op-generic | cccl-opt | FileCheck %s
// RUN: cccl-opt %s --emit-bytecode | cccl-opt | FileCheck %s

// CHECK-LABEL: @struct
// CHECK-NEXT: %[[S:.+]] = cccl.make_struct %arg0, %arg1 : !cccl.struct<"a": i32, "b": f32>
// CHECK-NEXT: %[[B:.+]] = cccl.get_field %[[S]][1] : !cccl.struct<"a": i32, "b": f32>
// CHECK-NEXT: return %[[B]] : f32
func.func @struct(%a: i32, %b: f32) -> f32 {
  %s = cccl.make_struct %a, %b : !cccl.struct<"a": i32, "b": f32>
  %field = cccl.get_field %s[1] : !cccl.struct<"a": i32, "b": f32>
  return %field : f32
}

// CHECK-LABEL: @words
// CHECK-NEXT: %[[W:.+]]:2 = cccl.to_words %arg0 : !cccl.struct<i8, i16>
// CHECK-NEXT: cccl.from_words %[[W]]#1, %[[W]]#0 : !cccl.opaque<size = 4, align = 2>
// CHECK-NEXT: return %[[W]]#0 : i16
func.func @words(%s: !cccl.struct<i8, i16>) -> i16 {
  %words:2 = cccl.to_words %s : !cccl.struct<i8, i16>
  %blob = cccl.from_words %words#1, %words#0 : !cccl.opaque<size = 4, align = 2>
  return %words#0 : i16
}

// CHECK-LABEL: @words_are_at_most_8_bytes
// CHECK-NEXT: %[[W:.+]]:4 = cccl.to_words
// CHECK-NEXT: return %[[W]]#3 : i64
func.func @words_are_at_most_8_bytes(%blob: !cccl.opaque<size = 32, align = 16>) -> i64 {
  %words:4 = cccl.to_words %blob : !cccl.opaque<size = 32, align = 16>
  return %words#3 : i64
}
