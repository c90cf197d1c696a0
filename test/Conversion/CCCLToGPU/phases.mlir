// RUN: cccl-opt %s --cccl-normalize --convert-cccl-to-gpu --canonicalize \
// RUN:   | FileCheck %s --implicit-check-not=gpu.launch --implicit-check-not=gpu.memcpy

// The launches of each algorithm. The host never waits for one.

!ints = memref<?xi32>
!matrix = memref<?x?xi32>

// CHECK-LABEL: @select
// CHECK: gpu.launch {{.+}} function(@select)
// CHECK: llvm.load {{.+}} -> vector<4xi32>
func.func @select(%x: !ints, %flags: !ints, %out: !ints, %n: memref<i64>) {
  cccl.select ins(%x, %flags : !ints, !ints) outs(%out : !ints) out_count(%n : memref<i64>)
  return
}

// CHECK-LABEL: @by_key
// CHECK: gpu.launch {{.+}} function(@unique)
// CHECK: gpu.launch {{.+}} function(@reduce)
// CHECK: gpu.launch {{.+}} function(@scan)
func.func @by_key(%k: !ints, %x: !ints, %keys: !ints, %out: !ints) {
  cccl.unique ins(%k : !ints) outs(%keys : !ints)
  cccl.reduce keys 1 ins(%k, %x : !ints, !ints) outs(%keys, %out : !ints, !ints)
    operator (%a: i32, %b: i32) { cccl.yield %b : i32 }
  cccl.scan keys 1 ins(%k, %x : !ints, !ints) outs(%out : !ints)
    operator (%a: i32, %b: i32) { cccl.yield %a : i32 }
  return
}

// CHECK-LABEL: @columns
// CHECK: gpu.launch {{.+}} function(@scan_lines)
// CHECK: gpu.launch {{.+}} function(@scan_chunks)
// CHECK: gpu.launch {{.+}} function(@scan_totals)
// CHECK: gpu.launch {{.+}} function(@scan_rescan)
func.func @columns(%x: !matrix) {
  cccl.scan along [0] ins(%x : !matrix) outs(%x : !matrix)
    operator (%a: i32, %b: i32) { cccl.yield %a : i32 }
  return
}

// Only segments that may overlap are measured first.
// CHECK-LABEL: @segments
// CHECK: gpu.launch {{.+}} function(@reduce_segments)
// CHECK: gpu.launch {{.+}} function(@reduce_chunks)
// CHECK: gpu.launch {{.+}} function(@reduce_measure)
// CHECK-COUNT-2: gpu.launch
func.func @segments(%x: !ints, %starts: !ints, %ends: !ints, %out: !ints) {
  cccl.reduce segments(%starts : !ints) ins(%x : !ints) outs(%out : !ints)
    operator (%a: i32, %b: i32) { cccl.yield %a : i32 }
  cccl.reduce segments(%starts, %ends : !ints, !ints) ins(%x : !ints) outs(%out : !ints)
    operator (%a: i32, %b: i32) { cccl.yield %a : i32 }
  return
}

// CHECK-LABEL: @bins
// CHECK: gpu.launch {{.+}} function(@reduce_by_index_clear)
// CHECK: gpu.launch {{.+}} function(@reduce_by_index_few)
// CHECK: memref.atomic_rmw maxs {{.+}} #gpu.address_space<workgroup>
// CHECK: gpu.launch {{.+}} function(@reduce_by_index_many)
// CHECK: llvm.cmpxchg
// CHECK: gpu.launch {{.+}} function(@reduce_by_index_store)
func.func @bins(%bin: !ints, %x: !ints, %out: !ints) {
  cccl.reduce_by_index ins(%bin, %x : !ints, !ints) outs(%out : !ints)
    operator (%a: i32, %b: i32) {
      %max = arith.maxsi %a, %b : i32
      cccl.yield %max : i32
    }
  return
}

// CHECK-LABEL: @radix_sort
// CHECK: gpu.launch {{.+}} function(@sort_count)
// CHECK: gpu.terminator
// CHECK: scf.for
// CHECK: gpu.launch {{.+}} function(@sort_pass)
// CHECK: nvvm.match.sync any {{.+}} {cccl.match_bits = 8 : i64}
func.func @radix_sort(%x: !ints) {
  cccl.sort by [signed] ins(%x : !ints) outs(%x : !ints)
  return
}

// CHECK-LABEL: @merge_sort
// CHECK: gpu.launch {{.+}} function(@sort_packed)
// CHECK: gpu.launch {{.+}} function(@sort_tiles)
// CHECK: gpu.launch {{.+}} function(@sort_split)
// CHECK: gpu.launch {{.+}} function(@sort_merge)
func.func @merge_sort(%x: !matrix) {
  cccl.sort by [signed] along [1] ins(%x : !matrix) outs(%x : !matrix)
  return
}

// CHECK-LABEL: @cache_hints
// CHECK: gpu.launch
// CHECK-NOT: memref.{{load|store}}
// CHECK: llvm.load {{.+}} cccl.cache = #cccl<cache read_only>} : !llvm.ptr<1> -> vector<4xi32>
// CHECK: llvm.store {{.+}} cccl.cache = #cccl<cache streaming>} : vector<4xi32>
// CHECK-NOT: memref.{{load|store}}
func.func @cache_hints(%x: !ints, %out: !ints) {
  %source = cccl.cache_hint read_only %x : !ints
  %sink = cccl.cache_hint streaming %out : !ints
  cccl.transform ins(%source : !ints) outs(%sink : !ints)
  return
}
