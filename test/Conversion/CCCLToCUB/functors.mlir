// RUN: cccl-opt %s --cccl-normalize --convert-cccl-to-cub | FileCheck %s

// An operator that is one of CUB's own functors needs no function.

// CHECK-LABEL: func.func @addi_i32(
// CHECK: cccl.cub_call "scan" {combine = "plus", {{.+}} item = "u32",{{.+}} functions {count = @
func.func @addi_i32(%x: memref<?xi32>) {
  cccl.scan ins(%x : memref<?xi32>) outs(%x : memref<?xi32>) backend<cub>
    operator (%a: i32, %b: i32) {
      %c = arith.addi %a, %b : i32
      cccl.yield %c : i32
    }
  return
}

// CHECK-LABEL: func.func @addf_f64(
// CHECK: cccl.cub_call "scan" {combine = "plus", {{.+}} item = "f64",{{.+}} functions {count = @
func.func @addf_f64(%x: memref<?xf64>) {
  cccl.scan ins(%x : memref<?xf64>) outs(%x : memref<?xf64>) backend<cub>
    operator (%a: f64, %b: f64) {
      %c = arith.addf %a, %b : f64
      cccl.yield %c : f64
    }
  return
}

// CHECK-LABEL: func.func @minui_i8(
// CHECK: cccl.cub_call "scan" {combine = "minimum", {{.+}} item = "u8",{{.+}} functions {count = @
func.func @minui_i8(%x: memref<?xi8>) {
  cccl.scan ins(%x : memref<?xi8>) outs(%x : memref<?xi8>) backend<cub>
    operator (%a: i8, %b: i8) {
      %c = arith.minui %a, %b : i8
      cccl.yield %c : i8
    }
  return
}

// CHECK-LABEL: func.func @maxui_i64(
// CHECK: cccl.cub_call "scan" {combine = "maximum", {{.+}} item = "u64",{{.+}} functions {count = @
func.func @maxui_i64(%x: memref<?xi64>) {
  cccl.scan ins(%x : memref<?xi64>) outs(%x : memref<?xi64>) backend<cub>
    operator (%a: i64, %b: i64) {
      %c = arith.maxui %a, %b : i64
      cccl.yield %c : i64
    }
  return
}

// CHECK-LABEL: func.func @minsi_i16(
// CHECK: cccl.cub_call "scan" {combine = "minimum", {{.+}} item = "s16",{{.+}} functions {count = @
func.func @minsi_i16(%x: memref<?xi16>) {
  cccl.scan ins(%x : memref<?xi16>) outs(%x : memref<?xi16>) backend<cub>
    operator (%a: i16, %b: i16) {
      %c = arith.minsi %a, %b : i16
      cccl.yield %c : i16
    }
  return
}

// CHECK-LABEL: func.func @maxsi_i32(
// CHECK: cccl.cub_call "scan" {combine = "maximum", {{.+}} item = "s32",{{.+}} functions {count = @
func.func @maxsi_i32(%x: memref<?xi32>) {
  cccl.scan ins(%x : memref<?xi32>) outs(%x : memref<?xi32>) backend<cub>
    operator (%a: i32, %b: i32) {
      %c = arith.maxsi %a, %b : i32
      cccl.yield %c : i32
    }
  return
}

// These are not: CUB treats NaN in its own way, and holds a half or a bit as an integer.

// CHECK-LABEL: func.func @maximumf_f32(
// CHECK: cccl.cub_call "scan" {combine = "function", {{.+}} item = "f32",{{.+}} functions {combine = @
func.func @maximumf_f32(%x: memref<?xf32>) {
  cccl.scan ins(%x : memref<?xf32>) outs(%x : memref<?xf32>) backend<cub>
    operator (%a: f32, %b: f32) {
      %c = arith.maximumf %a, %b : f32
      cccl.yield %c : f32
    }
  return
}

// CHECK-LABEL: func.func @minnumf_f32(
// CHECK: cccl.cub_call "scan" {combine = "function", {{.+}} item = "f32",{{.+}} functions {combine = @
func.func @minnumf_f32(%x: memref<?xf32>) {
  cccl.scan ins(%x : memref<?xf32>) outs(%x : memref<?xf32>) backend<cub>
    operator (%a: f32, %b: f32) {
      %c = arith.minnumf %a, %b : f32
      cccl.yield %c : f32
    }
  return
}

// CHECK-LABEL: func.func @addf_f16(
// CHECK: cccl.cub_call "scan" {combine = "function", {{.+}} item = "u16",{{.+}} functions {combine = @
func.func @addf_f16(%x: memref<?xf16>) {
  cccl.scan ins(%x : memref<?xf16>) outs(%x : memref<?xf16>) backend<cub>
    operator (%a: f16, %b: f16) {
      %c = arith.addf %a, %b : f16
      cccl.yield %c : f16
    }
  return
}

// CHECK-LABEL: func.func @addf_bf16(
// CHECK: cccl.cub_call "scan" {combine = "function", {{.+}} item = "u16",{{.+}} functions {combine = @
func.func @addf_bf16(%x: memref<?xbf16>) {
  cccl.scan ins(%x : memref<?xbf16>) outs(%x : memref<?xbf16>) backend<cub>
    operator (%a: bf16, %b: bf16) {
      %c = arith.addf %a, %b : bf16
      cccl.yield %c : bf16
    }
  return
}

// CHECK-LABEL: func.func @addi_i1(
// CHECK: cccl.cub_call "scan" {combine = "function", {{.+}} item = "u8",{{.+}} functions {combine = @
func.func @addi_i1(%x: memref<?xi1>) {
  cccl.scan ins(%x : memref<?xi1>) outs(%x : memref<?xi1>) backend<cub>
    operator (%a: i1, %b: i1) {
      %c = arith.addi %a, %b : i1
      cccl.yield %c : i1
    }
  return
}

// CHECK-LABEL: func.func @muli_i32(
// CHECK: cccl.cub_call "scan" {combine = "function", {{.+}} item = "u32",{{.+}} functions {combine = @
func.func @muli_i32(%x: memref<?xi32>) {
  cccl.scan ins(%x : memref<?xi32>) outs(%x : memref<?xi32>) backend<cub>
    operator (%a: i32, %b: i32) {
      %c = arith.muli %a, %b : i32
      cccl.yield %c : i32
    }
  return
}

// CHECK-LABEL: func.func @one_operand_twice(
// CHECK: cccl.cub_call "scan" {combine = "function", {{.+}} item = "u32",{{.+}} functions {combine = @
func.func @one_operand_twice(%x: memref<?xi32>) {
  cccl.scan ins(%x : memref<?xi32>) outs(%x : memref<?xi32>) backend<cub>
    operator (%a: i32, %b: i32) {
      %c = arith.addi %a, %a : i32
      cccl.yield %c : i32
    }
  return
}
