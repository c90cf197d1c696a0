// RUN: cccl-opt %s | cccl-opt | FileCheck %s
// RUN: cccl-opt %s --mlir-print-op-generic | cccl-opt | FileCheck %s
// RUN: cccl-opt %s --emit-bytecode | cccl-opt | FileCheck %s

!floats = memref<?xf32>

// CHECK-LABEL: @select
// CHECK: %[[R:.+]]:2 = cccl.select out_count(%arg2 : tensor<index>) ins(%arg0 : tensor<?x?xf32>) outs(%arg1 : tensor<?xf32>){{$}}
// CHECK-NEXT: operator (%{{.+}}: f32) {
// CHECK: return %[[R]]#0, %[[R]]#1 : tensor<?xf32>, tensor<index>
func.func @select(%x: tensor<?x?xf32>, %out: tensor<?xf32>, %count: tensor<index>, %keep: i1)
    -> (tensor<?xf32>, tensor<index>) {
  %kept, %n = cccl.select ins(%x : tensor<?x?xf32>) outs(%out : tensor<?xf32>)
      out_count(%count : tensor<index>)
    operator (%v: f32) { cccl.yield %keep : i1 }
  return %kept, %n : tensor<?xf32>, tensor<index>
}

// CHECK-LABEL: @flags
// CHECK-NEXT: cccl.select ins(%arg0, %arg1 : memref<?xf32>, memref<?xi8>) outs(%arg2 : memref<?xf32>){{$}}
// CHECK-NEXT: cccl.partition ins({{.+}}) outs(%arg2, %arg3 : memref<?xf32>, memref<?xf32>){{$}}
// CHECK-NEXT: return
func.func @flags(%x: !floats, %flags: memref<?xi8>, %a: !floats, %b: !floats) {
  cccl.select ins(%x, %flags : !floats, memref<?xi8>) outs(%a : !floats)
  cccl.partition ins(%x, %flags : !floats, memref<?xi8>) outs(%a, %b : !floats, !floats)
  return
}

// CHECK-LABEL: @three_parts
// CHECK: cccl.partition out_count(%arg2, %arg3 : memref<i32>, memref<i64>) ins(
// CHECK:   store (%[[I:.+]]: index, %[[PART:.+]]: index, %[[V:.+]]: f32) {
// CHECK-NEXT: cccl.write %[[V]][%[[PART]], %[[I]]] : f32
func.func @three_parts(%x: !floats, %rows: memref<3x?xf32>, %m: memref<i32>, %n: memref<i64>,
                       %p: i1) {
  cccl.partition ins(%x : !floats) outs(%rows : memref<3x?xf32>)
      out_count(%m, %n : memref<i32>, memref<i64>)
    operator (%v: f32) { cccl.yield %p, %p : i1, i1 }
    store (%i: index, %part: index, %v: f32) { cccl.write %v[%part, %i] : f32 }
  return
}

// CHECK-LABEL: @unique
// CHECK-NEXT: cccl.unique ins(%arg0 : memref<?xf32>) outs(%arg1 : memref<?xf32>){{$}}
// CHECK-NEXT: cccl.unique keys 1 out_count(%arg3 : memref<i64>) ins(
// CHECK-NEXT:   operator (%{{[^:]+}}: f32, %{{[^:]+}}: f32) {
func.func @unique(%x: !floats, %a: !floats, %b: !floats, %n: memref<i64>, %same: i1) {
  cccl.unique ins(%x : !floats) outs(%a : !floats)
  cccl.unique ins(%x, %x : !floats, !floats) outs(%a, %b : !floats, !floats)
      out_count(%n : memref<i64>) keys 1
    operator (%earlier: f32, %later: f32) { cccl.yield %same : i1 }
  return
}

// CHECK-LABEL: @run_length_encode
// CHECK-NEXT: cccl.run_length_encode out_count(%arg3 : memref<i64>) ins(%arg0 : memref<?xf32>) outs(%arg1, %arg2 : memref<?xf32>, memref<?xi8>){{$}}
func.func @run_length_encode(%x: !floats, %values: !floats, %lengths: memref<?xi8>,
                             %runs: memref<i64>) {
  cccl.run_length_encode ins(%x : !floats) outs(%values, %lengths : !floats, memref<?xi8>)
      out_count(%runs : memref<i64>)
  return
}
