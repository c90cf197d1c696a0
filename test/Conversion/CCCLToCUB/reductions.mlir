// RUN: cccl-opt %s --cccl-normalize --convert-cccl-to-cub --canonicalize --split-input-file \
// RUN:   | FileCheck %s --implicit-check-not=cccl.cub_call --implicit-check-not=gpu.alloc

// CUB reads an array itself, and `init` joins in the store.
// CHECK-LABEL: func.func private @cccl_sum_cub_reduce_store
// CHECK:   arith.addf
// CHECK:   memref.store
// CHECK: cccl.cub_call "reduce" {combine = "plus", convert = "none", element = "f32", input = "pointer", item = "f32"}
// CHECK-SAME: functions {count = @cccl_sum_cub_reduce_count, store = @cccl_sum_cub_reduce_store}
func.func @sum(%x: memref<?xf32>, %init: f32, %out: memref<f32>) {
  cccl.reduce init(%init : f32) ins(%x : memref<?xf32>) outs(%out : memref<f32>) backend<cub>
    operator (%a: f32, %b: f32) {
      %sum = arith.addf %a, %b : f32
      cccl.yield %sum : f32
    }
  return
}

// -----

// A load of the element alone leaves the array a pointer. One that uses the index does not.
// CHECK-LABEL: func.func private @cccl_loads_cub_reduce_convert
// CHECK-NEXT: arith.extsi %{{.+}} : i8 to i64
// CHECK: func.func private @cccl_loads_cub_reduce_1_load
// CHECK:   memref.load
// CHECK: cccl.cub_call "reduce" {combine = "plus", convert = "function", element = "u8", input = "pointer", item = "u64"}
// CHECK: cccl.cub_call "reduce" {combine = "plus", convert = "none", element = "u64", input = "function", item = "u64"}
!add = !cccl.operator<(i64, i64) -> i64>
func.func @loads(%x: memref<?xi8>, %out: memref<i64>) {
  %add = cccl.lambda (%a: i64, %b: i64) {
    %sum = arith.addi %a, %b : i64
    cccl.yield %sum : i64
  }
  cccl.reduce ins(%x : memref<?xi8>) outs(%out : memref<i64>) backend<cub>
    load (%i: index, %v: i8) {
      %wide = arith.extsi %v : i8 to i64
      cccl.yield %wide : i64
    }
    using(%add : !add)
  cccl.reduce ins(%x : memref<?xi8>) outs(%out : memref<i64>) backend<cub>
    load (%i: index, %v: i8) {
      %wide = arith.extsi %v : i8 to i64
      %position = arith.index_cast %i : index to i64
      %weighted = arith.muli %wide, %position : i64
      cccl.yield %weighted : i64
    }
    using(%add : !add)
  return
}

// -----

// CHECK-LABEL: func.func @groups
// CHECK: cccl.cub_call "segmented_reduce" {{.+}} input = "pointer"{{.+}} functions {bounds = @
// Rows.
// CHECK: cccl.cub_call "segmented_reduce" {{.+}} input = "pointer"{{.+}} functions {bounds = @
// Columns.
// CHECK: cccl.cub_call "segmented_reduce" {{.+}} input = "function"{{.+}} functions {bounds = @
!ints = memref<?xi32>
!add = !cccl.operator<(i32, i32) -> i32>
func.func @groups(%x: !ints, %offsets: !ints, %rows: memref<?x?xi32>, %out: !ints) {
  %add = cccl.lambda (%a: i32, %b: i32) {
    %sum = arith.addi %a, %b : i32
    cccl.yield %sum : i32
  }
  cccl.reduce segments(%offsets : !ints) ins(%x : !ints) outs(%out : !ints) backend<cub> using(%add : !add)
  cccl.reduce along [1] ins(%rows : memref<?x?xi32>) outs(%out : !ints) backend<cub> using(%add : !add)
  cccl.reduce along [0] ins(%rows : memref<?x?xi32>) outs(%out : !ints) backend<cub> using(%add : !add)
  return
}

// -----

// CUB's reductions reorder items, so an operator that may not commute takes the last prefix.
// CHECK-LABEL: func.func @ordered
// CHECK: %[[TOTAL:.+]] = gpu.alloc
// CHECK: cccl.cub_call "scan" {combine = "function", input = "pointer", item = "u32", mode = "inclusive", output = "function"}
// CHECK: cccl.cub_call "for_each" {{.+}} state({{.*}}%arg1
// CHECK: gpu.dealloc %[[TOTAL]]
func.func @ordered(%x: memref<?xi32>, %out: memref<i32>) {
  cccl.reduce ins(%x : memref<?xi32>) outs(%out : memref<i32>) backend<cub>
    operator (%earlier: i32, %later: i32) { cccl.yield %later : i32 }
  return
}

// A struct commutes if each field does, and the same field of the other is its operand.
// CHECK-LABEL: func.func @fields
!inner = !cccl.struct<i32, i32>
!outer = !cccl.struct<!inner>
func.func @fields(%x: memref<?x!outer>, %out: memref<!outer>) {
  // CHECK: cccl.cub_call "reduce"
  cccl.reduce ins(%x : memref<?x!outer>) outs(%out : memref<!outer>) backend<cub>
    operator (%a: !outer, %b: !outer) {
      %p = cccl.get_field %a[0] : !outer
      %q = cccl.get_field %b[0] : !outer
      %p0 = cccl.get_field %p[0] : !inner
      %p1 = cccl.get_field %p[1] : !inner
      %q0 = cccl.get_field %q[0] : !inner
      %q1 = cccl.get_field %q[1] : !inner
      %sum = arith.addi %p0, %q0 : i32
      %product = arith.muli %q1, %p1 : i32
      %inner = cccl.make_struct %sum, %product : !inner
      %outer = cccl.make_struct %inner : !outer
      cccl.yield %outer : !outer
    }
  return
}

// CHECK-LABEL: func.func @crossed_fields
func.func @crossed_fields(%x: memref<?x!inner>, %out: memref<!inner>) {
  // CHECK: gpu.alloc
  // CHECK: cccl.cub_call "scan"
  // CHECK: cccl.cub_call "for_each"
  cccl.reduce ins(%x : memref<?x!inner>) outs(%out : memref<!inner>) backend<cub>
    operator (%p: !inner, %q: !inner) {
      %p0 = cccl.get_field %p[0] : !inner
      %q1 = cccl.get_field %q[1] : !inner
      %sum = arith.addi %p0, %q1 : i32
      %both = cccl.make_struct %sum, %sum : !inner
      cccl.yield %both : !inner
    }
  return
}

// CHECK-LABEL: func.func @one_sided_field
func.func @one_sided_field(%x: memref<?x!inner>, %out: memref<!inner>) {
  // CHECK: gpu.alloc
  // CHECK: cccl.cub_call "scan"
  // CHECK: cccl.cub_call "for_each"
  cccl.reduce ins(%x : memref<?x!inner>) outs(%out : memref<!inner>) backend<cub>
    operator (%p: !inner, %q: !inner) {
      %p0 = cccl.get_field %p[0] : !inner
      %q0 = cccl.get_field %q[0] : !inner
      %q1 = cccl.get_field %q[1] : !inner
      %sum = arith.addi %p0, %q0 : i32
      %square = arith.muli %q1, %q1 : i32
      %both = cccl.make_struct %sum, %square : !inner
      cccl.yield %both : !inner
    }
  return
}

// CHECK-LABEL: func.func @declared_commutative
// CHECK: cccl.cub_call "reduce" {combine = "function", {{.+}} item = "u32"} {{.+}} functions {combine = @
func.func @declared_commutative(%x: memref<?xi32>, %out: memref<i32>) {
  cccl.reduce commutative ins(%x : memref<?xi32>) outs(%out : memref<i32>) backend<cub>
    operator (%a: i32, %b: i32) {
      gpu.printf "A reduction has no padding, so this needs no guard."
      cccl.yield %b : i32
    }
  return
}

// -----

// CHECK-LABEL: func.func @integer_keys
// CHECK: cccl.assert {{.+}} items, but CUB's offsets hold 2147483647
// CHECK: cccl.cub_call "reduce_by_key" {combine = "plus", input = "pointer", input2 = "pointer", item = "u32", key = "u64", tuning = "totals"}
// CHECK-SAME: functions {compare = @{{[a-z_]+}}, count = @{{[a-z_]+}}, finish = @{{[a-z_]+}}, store = @
!keys = memref<?xi64>
!ints = memref<?xi32>
func.func @integer_keys(%k: !keys, %x: !ints, %runs: memref<i64>) {
  cccl.reduce keys 1 ins(%k, %x : !keys, !ints) outs(%k, %x : !keys, !ints)
      out_count(%runs : memref<i64>) backend<cub>
    operator (%a: i32, %b: i32) {
      %sum = arith.addi %a, %b : i32
      cccl.yield %sum : i32
    }
  return
}

// CHECK-LABEL: func.func @run_lengths
// CHECK: cccl.assert
// CHECK: cccl.cub_call "reduce_by_key" {combine = "plus", input = "pointer", input2 = "function", item = "u32", key = "u64", tuning = "lengths"}
func.func @run_lengths(%k: !keys, %keys: !keys, %lengths: !ints) {
  %one = arith.constant 1 : i32
  cccl.reduce keys 1 ins(%k : !keys) outs(%keys, %lengths : !keys, !ints) backend<cub>
    load (%i: index, %key: i64) { cccl.yield %key, %one : i64, i32 }
    operator (%a: i32, %b: i32) {
      %sum = arith.addi %a, %b : i32
      cccl.yield %sum : i32
    }
  return
}

// -----

// CUB gives a run's last key, but 0.0 equals -0.0. So the first goes along with the sum.
// CHECK-LABEL: func.func private @cccl_float_keys_cub_reduce_by_key_combine
// CHECK-SAME: %[[FIRST:[^ ]+]]: f32, %[[A:[^ ]+]]: i32, %{{[^ ]+}}: f32, %[[B:[^ ]+]]: i32) -> (f32, i32)
// CHECK-NEXT: %[[SUM:.+]] = arith.addi %[[A]], %[[B]]
// CHECK-NEXT: return %[[FIRST]], %[[SUM]]
// CHECK: func.func private @cccl_float_keys_cub_reduce_by_key_store
// CHECK-SAME: index, %{{[^ ]+}}: f32, %[[CARRIED:[^ ]+]]: f32, %{{[^ ]+}}: i32)
// CHECK:   memref.store %[[CARRIED]],
// CHECK: cccl.cub_call "reduce_by_key" {combine = "function", input = "pointer", input2 = "function", item = "u64", key = "f32", tuning = "totals"}
!keys = memref<?xf32>
!ints = memref<?xi32>
func.func @float_keys(%k: !keys, %x: !ints, %keys: !keys, %sums: !ints) {
  cccl.reduce keys 1 ins(%k, %x : !keys, !ints) outs(%keys, %sums : !keys, !ints) backend<cub>
    operator (%a: i32, %b: i32) {
      %sum = arith.addi %a, %b : i32
      cccl.yield %sum : i32
    }
  return
}
