// DEFINE: %{ours} = --cccl-prepare-entry-points --cccl-bufferization-pipeline --cccl-upstream-gpu-pipeline
// DEFINE: %{theirs} = --gpu-lower-to-nvvm-pipeline="cubin-chip=sm_90 cubin-features=+ptx80 cubin-format=isa"
// DEFINE: %{check} = FileCheck --implicit-check-not=unrealized_conversion_cast \
// DEFINE:   --implicit-check-not='{{ (arith|bufferization|cccl|cf|func|math|memref|scf|vector)\.}}'
// RUN: split-file %s %t

// With no structs, nothing of our dialect is left, so mlir-opt needs no plugin.
// RUN: cccl-opt %t/plain.mlir %{ours} | mlir-opt %{theirs} | %{check} %t/plain.mlir
// RUN: cccl-opt %t/structs.mlir %{ours} %{theirs} | %{check} %t/structs.mlir
// RUN: cccl-opt %t/extern.mlir %{ours} --verify-diagnostics

// Every family of kernels goes through.
// RUN: cccl-opt %{root}/benchmarks/programs/axes.mlir %{ours} | mlir-opt %{theirs} | %{check} %s --check-prefix=ANY
// RUN: cccl-opt %{root}/benchmarks/programs/keyed.mlir %{ours} | mlir-opt %{theirs} | %{check} %s --check-prefix=ANY
// RUN: cccl-opt %{root}/benchmarks/programs/segmented.mlir %{ours} | mlir-opt %{theirs} | %{check} %s --check-prefix=ANY
// RUN: cccl-opt %{root}/benchmarks/programs/sorting.mlir %{ours} | mlir-opt %{theirs} | %{check} %s --check-prefix=ANY
// ANY: gpu.launch_func
// ANY: gpu.binary @cccl_kernels {{.*}}.visible .entry cccl_

//--- plain.mlir
// CHECK: llvm.func @largest_weights
// CHECK-DAG: llvm.call @mgpuMemAlloc
// CHECK-DAG: llvm.call @mgpuMemcpy
// CHECK-DAG: llvm.call @mgpuMemFree
// CHECK-DAG: gpu.launch_func
// CHECK: gpu.binary @cccl_kernels
// CHECK-SAME: .target sm_90
// CHECK-SAME: .entry cccl_largest_weights_scan
// CHECK-SAME: shfl.sync
// CHECK-SAME: .entry cccl_largest_weights_reduce_by_index_few
// CHECK-SAME: .entry cccl_largest_weights_reduce(
func.func @largest_weights(%bins: tensor<?xi32>, %x: tensor<?xf32>) -> f32 {
  %start = arith.constant dense<[1.0, 2.0, 3.0]> : tensor<3xf32>
  %sums = cccl.scan ins(%x : tensor<?xf32>) outs(%x : tensor<?xf32>)
    operator (%a: f32, %b: f32) {
      %sum = arith.addf %a, %b : f32
      cccl.yield %sum : f32
    }
  %hinted = cccl.cache_hint streaming %bins : tensor<?xi32>
  %largest = cccl.reduce_by_index ins(%hinted, %sums : tensor<?xi32>, tensor<?xf32>)
      outs(%start : tensor<3xf32>)
    operator (%a: f32, %b: f32) {
      %max = arith.maximumf %a, %b : f32
      cccl.yield %max : f32
    }
  %zero = arith.constant dense<0.0> : tensor<f32>
  %total = linalg.reduce { arith.addf } ins(%largest : tensor<3xf32>) outs(%zero : tensor<f32>)
      dimensions = [0]
  %value = tensor.extract %total[] : tensor<f32>
  return %value : f32
}

//--- structs.mlir
// CHECK: gpu.binary @cccl_kernels {{.*}}.entry cccl_first_so_far_scan
!triple = !cccl.struct<i32, f32, i32>
func.func @first_so_far(%x: memref<?x!triple>) {
  cccl.scan ins(%x : memref<?x!triple>) outs(%x : memref<?x!triple>)
    operator (%a: !triple, %b: !triple) { cccl.yield %a : !triple }
  return
}

//--- extern.mlir
// expected-error @below {{is linked as LTO-IR, which upstream's pipeline cannot do}}
cccl.extern @negate(f32) -> f32
func.func @negated(%x: memref<?xf32>) {
  %op = cccl.operator @negate : !cccl.operator<(f32) -> f32>
  cccl.transform ins(%x : memref<?xf32>) outs(%x : memref<?xf32>)
    using(%op : !cccl.operator<(f32) -> f32>)
  return
}
