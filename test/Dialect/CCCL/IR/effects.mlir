// RUN: cccl-opt %s --cse | FileCheck %s

// `cse` merges equal ops, and erases unused ones, as far as their effects allow.

cccl.extern pure @pure_read state(tensor<?xf32>) () -> f32
cccl.extern @impure() -> f32

// CHECK-LABEL: @unused_values
// CHECK-NEXT: return
func.func @unused_values(%x: memref<?xf32>, %t: tensor<?xf32>, %v: f32) {
  %0 = cccl.transform ins(%x : memref<?xf32>) outs(%t : tensor<?xf32>)
  %1 = cccl.scan ins(%t : tensor<?xf32>) outs(%t : tensor<?xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %b : f32 }
  cccl.for_each ins(%x : memref<?xf32>) operator (%i: index, %a: f32) { cccl.yield }
  %2 = cccl.call_extern pure @pure_read() state(%x : memref<?xf32>) : () -> f32
  %3 = cccl.operator @impure : !cccl.operator<() -> f32>
  %4 = cccl.lambda (%i: index) {
    memref.store %v, %x[%i] : memref<?xf32>
    cccl.yield
  }
  %5 = cccl.zip_iterator %x : (memref<?xf32>) -> !cccl.output_iterator<f32>
  %6 = cccl.counting_iterator %v : f32
  %7 = cccl.make_struct %v : !cccl.struct<f32>
  return
}

// CHECK-LABEL: @writes_to_a_memref
// CHECK-COUNT-2: cccl.scan
func.func @writes_to_a_memref(%x: memref<?xf32>) {
  cccl.scan ins(%x : memref<?xf32>) outs(%x : memref<?xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %a : f32 }
  cccl.scan ins(%x : memref<?xf32>) outs(%x : memref<?xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %a : f32 }
  return
}

// CHECK-LABEL: @effects_of_each_region
// CHECK: gpu.printf "load"
// CHECK: gpu.printf "operator"
// CHECK: gpu.printf "store"
func.func @effects_of_each_region(%t: tensor<?xf32>) {
  %0 = cccl.transform ins(%t : tensor<?xf32>) outs(%t : tensor<?xf32>)
    load (%i: index, %v: f32) {
      gpu.printf "load"
      cccl.yield %v : f32
    }
  %1 = cccl.transform ins(%t : tensor<?xf32>) outs(%t : tensor<?xf32>)
    operator (%v: f32) {
      gpu.printf "operator"
      cccl.yield %v : f32
    }
  %2 = cccl.transform ins(%t : tensor<?xf32>) outs(%t : tensor<?xf32>)
    store (%i: index, %v: f32) {
      gpu.printf "store"
      cccl.write %v : f32
    }
  return
}

// CHECK-LABEL: @unknown_operators_and_iterators
// CHECK: using(%arg1
// CHECK: cccl.transform ins(%arg2
// CHECK: cccl.transform {{.+}} outs(%arg3
// CHECK-COUNT-2: cccl.call_extern @impure
func.func @unknown_operators_and_iterators(%t: tensor<?xf32>, %op: !cccl.operator<(f32) -> f32>,
    %in: !cccl.input_iterator<f32>, %out: !cccl.output_iterator<f32>) {
  %0 = cccl.transform ins(%t : tensor<?xf32>) outs(%t : tensor<?xf32>)
    using(%op : !cccl.operator<(f32) -> f32>)
  %1 = cccl.transform ins(%in : !cccl.input_iterator<f32>) outs(%t : tensor<?xf32>)
  cccl.transform ins(%t : tensor<?xf32>) outs(%out : !cccl.output_iterator<f32>)
  %2 = cccl.call_extern @impure() : () -> f32
  %3 = cccl.call_extern @impure() : () -> f32
  return
}

// CHECK-LABEL: @equal_algorithms
// CHECK: %[[FORWARD:.+]] = cccl.scan ins
// CHECK: %[[REVERSE:.+]] = cccl.scan reverse
// CHECK: return %[[FORWARD]], %[[FORWARD]], %[[REVERSE]]
func.func @equal_algorithms(%t: tensor<?xf32>) -> (tensor<?xf32>, tensor<?xf32>, tensor<?xf32>) {
  %0 = cccl.scan ins(%t : tensor<?xf32>) outs(%t : tensor<?xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %a : f32 }
  %1 = cccl.scan ins(%t : tensor<?xf32>) outs(%t : tensor<?xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %a : f32 }
  %2 = cccl.scan reverse ins(%t : tensor<?xf32>) outs(%t : tensor<?xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %a : f32 }
  return %0, %1, %2 : tensor<?xf32>, tensor<?xf32>, tensor<?xf32>
}

// CHECK-LABEL: @count_is_read
// CHECK: %[[BEFORE:.+]] = cccl.transform
// CHECK: memref.store
// CHECK: %[[AFTER:.+]] = cccl.transform
// CHECK: return %[[BEFORE]], %[[AFTER]]
func.func @count_is_read(%t: tensor<?xf32>, %count: memref<i64>, %n: i64)
    -> (tensor<?xf32>, tensor<?xf32>) {
  %0 = cccl.transform ins(%t : tensor<?xf32>) outs(%t : tensor<?xf32>) count(%count : memref<i64>)
  memref.store %n, %count[] : memref<i64>
  %1 = cccl.transform ins(%t : tensor<?xf32>) outs(%t : tensor<?xf32>) count(%count : memref<i64>)
  return %0, %1 : tensor<?xf32>, tensor<?xf32>
}

// CHECK-LABEL: @pure_call_reads_its_state
// CHECK: %[[BEFORE:.+]] = cccl.call_extern
// CHECK: cccl.transform
// CHECK: %[[AFTER:.+]] = cccl.call_extern
// CHECK: return %[[BEFORE]], %[[BEFORE]], %[[AFTER]]
func.func @pure_call_reads_its_state(%x: memref<?xf32>, %y: memref<?xf32>) -> (f32, f32, f32) {
  %0 = cccl.call_extern pure @pure_read() state(%x : memref<?xf32>) : () -> f32
  %1 = cccl.call_extern pure @pure_read() state(%x : memref<?xf32>) : () -> f32
  cccl.transform ins(%y : memref<?xf32>) outs(%x : memref<?xf32>)
  %2 = cccl.call_extern pure @pure_read() state(%x : memref<?xf32>) : () -> f32
  return %0, %1, %2 : f32, f32, f32
}

// CHECK-LABEL: @runtime_ops
// CHECK: cccl.assert
// CHECK-COUNT-2: cccl.workspace
func.func @runtime_ops(%holds: i1, %bytes: index) -> (memref<?xi8>, memref<?xi8>) {
  cccl.assert %holds, "failed"
  %0 = cccl.workspace %bytes : memref<?xi8>
  %1 = cccl.workspace %bytes : memref<?xi8>
  return %0, %1 : memref<?xi8>, memref<?xi8>
}

// CHECK-LABEL: @out_count_is_written
// CHECK: cccl.unique
func.func @out_count_is_written(%x: tensor<?xf32>, %count: memref<i64>) {
  %0 = cccl.unique ins(%x : tensor<?xf32>) outs(%x : tensor<?xf32>) out_count(%count : memref<i64>)
  return
}

// CHECK-LABEL: @table_is_only_read
// CHECK-NEXT: return
func.func @table_is_only_read(%x: tensor<?xf32>, %offsets: memref<?xi32>) {
  %0 = cccl.sort by [float] segments(%offsets : memref<?xi32>) ins(%x : tensor<?xf32>)
      outs(%x : tensor<?xf32>)
  return
}
