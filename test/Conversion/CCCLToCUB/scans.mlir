// RUN: cccl-opt %s --cccl-normalize --convert-cccl-to-cub --canonicalize --split-input-file \
// RUN:   | FileCheck %s --implicit-check-not=cccl.cub_call --implicit-check-not=gpu.alloc

// CHECK-LABEL: func.func @forms
!ints = memref<?xi32>
!keys = memref<?xi16>
!add = !cccl.operator<(i32, i32) -> i32>
func.func @forms(%x: !ints, %out: !ints, %init: i32, %offsets: !ints, %k: !keys) {
  %add = cccl.lambda (%a: i32, %b: i32) {
    %sum = arith.addi %a, %b : i32
    cccl.yield %sum : i32
  }
  // CHECK: cccl.cub_call "scan" {combine = "plus", input = "pointer", item = "u32", mode = "inclusive", output = "pointer"}
  // CHECK-SAME: functions {count = @cccl_forms_cub_scan_count}
  cccl.scan ins(%x : !ints) outs(%out : !ints) backend<cub> using(%add : !add)

  // CHECK: cccl.cub_call "scan" {combine = "plus", input = "pointer", item = "u32", mode = "exclusive", output = "pointer"}
  // CHECK-SAME: init = @cccl_forms_cub_scan_1_init}
  cccl.scan exclusive init(%init : i32) ins(%x : !ints) outs(%out : !ints) backend<cub> using(%add : !add)

  // The store applies an inclusive scan's `init`.
  // CHECK: cccl.cub_call "scan" {combine = "plus", input = "pointer", item = "u32", mode = "inclusive", output = "function"}
  // CHECK-SAME: state({{.*}}%arg2
  cccl.scan init(%init : i32) ins(%x : !ints) outs(%out : !ints) backend<cub> using(%add : !add)

  // With no `init`, the first prefix does not exist.
  // CHECK: cccl.cub_call "scan" {combine = "function", input = "function", item = "guarded<8, 8>", mode = "exclusive", output = "function"}
  cccl.scan exclusive ins(%x : !ints) outs(%out : !ints) backend<cub> using(%add : !add)

  // CHECK: cccl.cub_call "scan" {combine = "plus", input = "function", item = "u32", mode = "inclusive", output = "function"}
  cccl.scan reverse ins(%x : !ints) outs(%out : !ints) backend<cub> using(%add : !add)

  // CHECK: cccl.cub_call "segmented_scan" {combine = "plus", input = "pointer", item = "u32", mode = "inclusive", output = "pointer"}
  // CHECK-SAME: functions {bounds = @
  cccl.scan segments(%offsets : !ints) ins(%x : !ints) outs(%out : !ints) backend<cub> using(%add : !add)

  // CHECK: cccl.cub_call "scan_by_key" {combine = "plus", input = "pointer", input2 = "pointer", item = "u32", key = "u16", mode = "inclusive", output = "pointer"}
  // CHECK-SAME: functions {compare = @
  cccl.scan keys 1 ins(%k, %x : !keys, !ints) outs(%out : !ints) backend<cub> using(%add : !add)
  return
}

// -----

// CUB also combines its padding, which an operator that can trap must not see.
// CHECK-LABEL: func.func private @cccl_guarded_cub_scan_combine
// CHECK-SAME: i32, %[[HAS_A:[^ ]+]]: i1, %{{[^ ]+}}: i32, %[[HAS_B:[^ ]+]]: i1) -> (i32, i1)
// CHECK: scf.if %[[HAS_B]]
// CHECK-NEXT: scf.if %[[HAS_A]]
// CHECK-NEXT: arith.divsi
// CHECK: func.func private @cccl_guarded_cub_scan_load
// CHECK:   return %{{.+}}, %true
// CHECK: cccl.cub_call "scan" {combine = "function", input = "function", item = "guarded<8, 8>", mode = "inclusive", output = "function"}
func.func @guarded(%x: memref<?xi32>) {
  cccl.scan ins(%x : memref<?xi32>) outs(%x : memref<?xi32>) backend<cub>
    operator (%a: i32, %b: i32) {
      %quotient = arith.divsi %a, %b : i32
      cccl.yield %quotient : i32
    }
  return
}

// -----

// Garbage could make a loop run for years. Upstream takes both to be pure.
// CHECK-LABEL: func.func @loops_and_remainders
// CHECK: cccl.cub_call "scan" {{.+}} item = "guarded<8, 8>"
// CHECK: cccl.cub_call "scan" {{.+}} item = "guarded<8, 8>"
// CHECK: cccl.cub_call "scan" {{.+}} item = "u32"
func.func @loops_and_remainders(%x: memref<?xi32>) {
  %c1 = arith.constant 1 : i32
  %c7 = arith.constant 7 : i32
  cccl.scan ins(%x : memref<?xi32>) outs(%x : memref<?xi32>) backend<cub>
    operator (%a: i32, %b: i32) {
      %sum = scf.for %i = %c1 to %b step %c1 iter_args(%s = %a) -> i32 : i32 {
        %next = arith.addi %s, %i : i32
        scf.yield %next : i32
      }
      cccl.yield %sum : i32
    }
  cccl.scan ins(%x : memref<?xi32>) outs(%x : memref<?xi32>) backend<cub>
    operator (%a: i32, %b: i32) {
      %rest = arith.remui %a, %b : i32
      cccl.yield %rest : i32
    }
  cccl.scan ins(%x : memref<?xi32>) outs(%x : memref<?xi32>) backend<cub>
    operator (%a: i32, %b: i32) {
      %sum = arith.addi %a, %b : i32
      %rest = arith.remui %sum, %c7 : i32
      cccl.yield %rest : i32
    }
  return
}

// -----

// An array is a pointer only if it is also an array of CUB's type.
// CHECK-LABEL: func.func @carriers
// CHECK: cccl.cub_call "scan" {{.+}} input = "pointer", item = "bytes<24, 8>", {{.+}} output = "pointer"}
// CHECK: cccl.cub_call "scan" {{.+}} input = "function", item = "u32", {{.+}} output = "function"}
// CHECK: cccl.cub_call "scan" {{.+}} input = "function", item = "u64", {{.+}} output = "function"}
!large = !cccl.opaque<size = 24, align = 8>
!odd = !cccl.opaque<size = 3, align = 1>
func.func @carriers(%x: memref<?x!large>, %y: memref<?x!odd>, %z: memref<?xcomplex<f32>>) {
  cccl.scan ins(%x : memref<?x!large>) outs(%x : memref<?x!large>) backend<cub>
    operator (%a: !large, %b: !large) { cccl.yield %a : !large }
  cccl.scan ins(%y : memref<?x!odd>) outs(%y : memref<?x!odd>) backend<cub>
    operator (%a: !odd, %b: !odd) { cccl.yield %a : !odd }
  cccl.scan ins(%z : memref<?xcomplex<f32>>) outs(%z : memref<?xcomplex<f32>>) backend<cub>
    operator (%a: complex<f32>, %b: complex<f32>) { cccl.yield %a : complex<f32> }
  return
}

// -----

// CUB's own accesses would lose the modifier.
// CHECK-LABEL: func.func @cache_modifier
// CHECK: cccl.cub_call "scan" {{.+}} input = "function", {{.+}} output = "pointer"}
!in = !cccl.input_iterator<i32>
func.func @cache_modifier(%x: memref<?xi32>, %out: memref<?xi32>) {
  %source = cccl.cache_modified_iterator streaming %x : (memref<?xi32>) -> !in
  cccl.scan ins(%source : !in) outs(%out : memref<?xi32>) backend<cub>
    operator (%a: i32, %b: i32) { cccl.yield %a : i32 }
  return
}
