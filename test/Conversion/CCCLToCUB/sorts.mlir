// RUN: cccl-opt %s --cccl-normalize --convert-cccl-to-cub --canonicalize \
// RUN:   | FileCheck %s --implicit-check-not=cccl.cub_call

// Each "for_each" fills the scratch arrays that CUB sorts, or empties them.

!ints = memref<?xi32>
!longs = memref<?xi64>
!floats = memref<?xf32>

// The sizes are of the array, a key and a value, and then come the bits.
// CHECK-LABEL: func.func @integer_keys
// CHECK: cccl.cub_call "radix_sort" {key = "s32", order = "ascending", value = "none"} {{.+}} sizes(%{{[^,]+}}, %c4, %c0, %c0, %c32)
// CHECK: cccl.cub_call "radix_sort" {key = "u32", order = "descending", value = "none"} {{.+}} sizes(%{{[^,]+}}, %c4, %c0, %arg2, %arg3)
func.func @integer_keys(%x: !ints, %out: !ints, %begin: index, %end: index) {
  cccl.sort by [signed] ins(%x : !ints) outs(%out : !ints) backend<cub>
  cccl.sort by [unsigned descending] bits(%begin, %end) ins(%x : !ints) outs(%out : !ints) backend<cub>
  return
}

// Only the addresses tell whether keys go over values, and then they are staged.
// CHECK-LABEL: func.func @pairs
// CHECK: %[[KEYS:.+]] = gpu.alloc
// CHECK: %[[VALUES:.+]] = gpu.alloc
// CHECK: scf.if
// CHECK-NEXT: } else {
// CHECK-NEXT: cccl.cub_call "for_each"
// CHECK: cccl.cub_call "radix_sort" {key = "s32", order = "ascending", value = "u64"}
// CHECK: gpu.dealloc %[[KEYS]]
// CHECK: gpu.dealloc %[[VALUES]]
func.func @pairs(%k: !ints, %v: !longs, %keys: !ints, %values: !longs) {
  cccl.sort by [signed] ins(%k, %v : !ints, !longs) outs(%keys, %values : !ints, !longs) backend<cub>
  return
}

// The key is the ordering's bits, direction included, and the item is the value.
// CHECK-LABEL: func.func @float_keys
// CHECK: cccl.cub_call "for_each"
// CHECK: cccl.cub_call "radix_sort" {key = "u32", order = "ascending", value = "f32"}
// CHECK: cccl.cub_call "for_each"
func.func @float_keys(%x: !floats, %out: !floats) {
  cccl.sort by [float descending] ins(%x : !floats) outs(%out : !floats) backend<cub>
  return
}

// CHECK-LABEL: func.func @two_keys
// CHECK: cccl.cub_call "for_each"
// CHECK: cccl.cub_call "radix_sort" {key = "bytes<16, 8>", order = "ascending", value = "bytes<16, 8>"} {{.+}} %c0, %c96)
// CHECK: cccl.cub_call "for_each"
func.func @two_keys(%x: !ints, %y: !longs) {
  cccl.sort by [signed, unsigned] ins(%x, %y : !ints, !longs) outs(%x, %y : !ints, !longs) backend<cub>
  return
}

// CHECK-LABEL: func.func @more_than_256_bits
// CHECK: cccl.cub_call "merge_sort" {key = "u64", value = "none"}
func.func @more_than_256_bits(%x: !longs, %out: !longs) {
  cccl.sort by [signed, signed, signed, signed, signed] ins(%x : !longs) outs(%out : !longs) backend<cub>
    operator (%v: i64) { cccl.yield %v, %v, %v, %v, %v : i64, i64, i64, i64, i64 }
  return
}

// CHECK-LABEL: func.func private @cccl_comparator_cub_merge_sort_compare
// CHECK:   math.absi
// CHECK: cccl.cub_call "merge_sort" {key = "u32", value = "none"}
func.func @comparator(%x: !ints, %out: !ints) {
  cccl.sort ins(%x : !ints) outs(%out : !ints) backend<cub>
    operator (%a: i32, %b: i32) {
      %m = math.absi %a : i32
      %n = math.absi %b : i32
      %less = arith.cmpi ult, %m, %n : i32
      cccl.yield %less : i1
    }
  return
}

// CHECK-LABEL: func.func @segments
// CHECK: cccl.cub_call "segmented_sort" {key = "s32", order = "descending", value = "none"} {{.+}} functions {bounds = @
func.func @segments(%x: !ints, %offsets: !ints, %out: !ints) {
  cccl.sort by [signed descending] segments(%offsets : !ints) ins(%x : !ints) outs(%out : !ints) backend<cub>
  return
}

// CUB's segmented sort has no range of bits, so the keys are masked.
// CHECK-LABEL: func.func private @cccl_bits_of_rows_cub_for_each_store
// CHECK:   arith.andi
// CHECK: func.func @bits_of_rows
// CHECK: cccl.cub_call "for_each"
// CHECK: cccl.cub_call "segmented_sort" {key = "u32", order = "ascending", value = "u32"}
// CHECK: cccl.cub_call "for_each"
func.func @bits_of_rows(%x: memref<?x?xi32>, %begin: index, %end: index) {
  cccl.sort by [unsigned] bits(%begin, %end) along [1] ins(%x : memref<?x?xi32>) outs(%x : memref<?x?xi32>) backend<cub>
  return
}

// A scan gives each item its segment's label, which is compared before the keys.
// CHECK-LABEL: func.func private @cccl_labelled_cub_merge_sort_compare
// CHECK:   arith.cmpi eq, %{{.+}} : index
// CHECK:   scf.if
// CHECK:     math.absi
// CHECK: func.func @labelled
// CHECK: gpu.memset
// CHECK: cccl.cub_call "for_each"
// CHECK: cccl.cub_call "scan" {combine = "maximum", input = "pointer", item = "u64", mode = "inclusive", output = "pointer"}
// CHECK: cccl.cub_call "for_each"
// CHECK: cccl.cub_call "merge_sort" {key = "bytes<16, 8>", value = "none"}
// CHECK: cccl.cub_call "for_each"
func.func @labelled(%x: !ints, %offsets: !ints, %out: !ints) {
  cccl.sort segments(%offsets : !ints) ins(%x : !ints) outs(%out : !ints) backend<cub>
    operator (%a: i32, %b: i32) {
      %m = math.absi %a : i32
      %n = math.absi %b : i32
      %less = arith.cmpi ult, %m, %n : i32
      cccl.yield %less : i1
    }
  return
}

// CHECK-LABEL: func.func private @cccl_merge_cub_merge_count
// CHECK-SAME: -> (index, index)
// CHECK: cccl.cub_call "merge" {input = "pointer", input2 = "pointer", item = "u32", output = "pointer"} {{.+}} sizes(%c11)
func.func @merge(%x: memref<8xi32>, %y: memref<3xi32>, %out: memref<11xi32>) {
  cccl.merge by [signed] with(%y : memref<3xi32>) ins(%x : memref<8xi32>) outs(%out : memref<11xi32>) backend<cub>
  return
}
