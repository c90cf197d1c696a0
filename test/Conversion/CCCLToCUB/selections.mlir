// RUN: cccl-opt %s --cccl-normalize --convert-cccl-to-cub --canonicalize --split-input-file \
// RUN:   | FileCheck %s --implicit-check-not=cccl.cub_call --implicit-check-not=gpu.printf

// CHECK-LABEL: func.func private @cccl_predicate_cub_select_test
// CHECK-NEXT: arith.cmpi slt
// CHECK: func.func private @cccl_predicate_cub_select_finish
// CHECK:   memref.store %{{.+}}[] : memref<i64>
// CHECK: cccl.cub_call "select" {flags = "none", input = "pointer", item = "u32", keep = "matches", output = "pointer"}
// CHECK: cccl.cub_call "select" {flags = "none", input = "pointer", item = "u32", keep = "both_parts", output = "function"}
!ints = memref<?xi32>
!test = !cccl.operator<(i32) -> i1>
func.func @predicate(%x: !ints, %pivot: i32, %a: !ints, %b: !ints, %count: memref<i64>) {
  %is_less = cccl.lambda (%v: i32) {
    %less = arith.cmpi slt, %v, %pivot : i32
    cccl.yield %less : i1
  }
  cccl.select ins(%x : !ints) outs(%a : !ints) out_count(%count : memref<i64>) backend<cub>
    using(%is_less : !test)
  cccl.partition ins(%x : !ints) outs(%a, %b : !ints, !ints) backend<cub> using(%is_less : !test)
  return
}

// -----

// CHECK-LABEL: func.func private @cccl_flags_cub_select_load2
// CHECK-SAME: -> i1
// CHECK-NEXT: %[[FLAG:.+]] = memref.load {{.+}} : memref<?xi1>
// CHECK-NEXT: return %[[FLAG]]
// CHECK: cccl.cub_call "select" {flags = "function", input = "pointer", item = "u16", keep = "matches", output = "pointer"}
func.func @flags(%x: memref<?xi16>, %flags: memref<?xi1>, %out: memref<?xi16>) {
  cccl.select ins(%x, %flags : memref<?xi16>, memref<?xi1>) outs(%out : memref<?xi16>) backend<cub>
  return
}

// -----

// A load with a side effect must not be repeated, so its flag goes along with the item.
// CHECK-LABEL: func.func private @cccl_loaded_once_cub_select_load(
// CHECK:   gpu.printf
// CHECK: func.func private @cccl_loaded_once_cub_select_test
// CHECK-SAME: i16, %[[FLAG:[^ ]+]]: i1) -> i1
// CHECK-NEXT: return %[[FLAG]]
// CHECK: cccl.cub_call "select" {flags = "none", input = "function", item = "u32", keep = "matches", output = "function"}
func.func @loaded_once(%x: memref<?xi16>, %flags: memref<?xi1>, %out: memref<?xi16>) {
  cccl.select ins(%x, %flags : memref<?xi16>, memref<?xi1>) outs(%out : memref<?xi16>) backend<cub>
    load (%i: index, %v: i16, %flag: i1) {
      gpu.printf "load"
      cccl.yield %v, %flag : i16, i1
    }
  return
}

// -----

// CHECK-LABEL: func.func private @cccl_three_parts_cub_three_way_partition_test(
// CHECK-NEXT: arith.cmpi slt
// CHECK: func.func private @cccl_three_parts_cub_three_way_partition_test2(
// CHECK-NEXT: arith.cmpi eq
// CHECK: cccl.cub_call "three_way_partition" {input = "pointer", item = "u32", output = "function"}
!ints = memref<?xi32>
func.func @three_parts(%x: !ints, %pivot: i32, %a: !ints, %b: !ints, %c: !ints) {
  cccl.partition ins(%x : !ints) outs(%a, %b, %c : !ints, !ints, !ints) backend<cub>
    operator (%v: i32) {
      %less = arith.cmpi slt, %v, %pivot : i32
      %same = arith.cmpi eq, %v, %pivot : i32
      cccl.yield %less, %same : i1, i1
    }
  return
}

// -----

// A side effect happens once, in the load, and the tests only read its flags.
// CHECK-LABEL: func.func private @cccl_effects_cub_three_way_partition_load
// CHECK-SAME: -> (i32, i1, i1)
// CHECK:   gpu.printf
// CHECK: func.func private @cccl_effects_cub_three_way_partition_test(
// CHECK-SAME: i32, %[[FIRST:[^ ]+]]: i1, %{{[^ ]+}}: i1) -> i1
// CHECK-NEXT: return %[[FIRST]]
// CHECK: func.func private @cccl_effects_cub_three_way_partition_test2(
// CHECK-SAME: i1, %[[SECOND:[^ ]+]]: i1) -> i1
// CHECK-NEXT: return %[[SECOND]]
// CHECK: cccl.cub_call "three_way_partition" {input = "function", item = "u64", output = "function"}
!ints = memref<?xi32>
func.func @effects(%x: !ints, %pivot: i32, %a: !ints, %b: !ints, %c: !ints) {
  cccl.partition ins(%x : !ints) outs(%a, %b, %c : !ints, !ints, !ints) backend<cub>
    operator (%v: i32) {
      gpu.printf "test"
      %less = arith.cmpi slt, %v, %pivot : i32
      %same = arith.cmpi eq, %v, %pivot : i32
      cccl.yield %less, %same : i1, i1
    }
  return
}

// -----

// CHECK-LABEL: func.func @unique
!keys = memref<?xi32>
!values = memref<?xi16>
func.func @unique(%k: !keys, %v: !values, %keys: !keys, %values: !values) {
  // CHECK: cccl.cub_call "select" {flags = "none", input = "pointer", item = "u32", keep = "run_heads", output = "pointer"}
  // CHECK-SAME: functions {compare = @
  cccl.unique ins(%k : !keys) outs(%keys : !keys) backend<cub>

  // CHECK: cccl.cub_call "unique_by_key" {input = "pointer", input2 = "pointer", key = "u32", output = "pointer", output2 = "pointer", value = "u16"}
  cccl.unique keys 1 ins(%k, %v : !keys, !values) outs(%keys, %values : !keys, !values) backend<cub>

  // CUB stores keys apart from values, and this store needs both.
  // CHECK: cccl.cub_call "select" {flags = "none", input = "function", item = "u64", keep = "run_heads", output = "function"}
  cccl.unique keys 1 ins(%k, %v : !keys, !values) outs(%keys : !keys) backend<cub>
    store (%i: index, %key: i32, %value: i16) {
      %wide = arith.extsi %value : i16 to i32
      %sum = arith.addi %key, %wide : i32
      cccl.write %sum : i32
    }
  return
}
