// RUN: cccl-opt %s --cccl-prepare-entry-points --cccl-bufferization-pipeline -o %t

// Only the LLVM dialect is left, beside the kernels' container.
// DEFINE: %{check} = FileCheck %s --implicit-check-not=unrealized_conversion_cast \
// DEFINE:   --implicit-check-not='{{ (arith|bufferization|cccl|cf|func|math|memref|scf|vector)\.}}'

// RUN: cccl-opt %t --cccl-host-pipeline | %{check} --check-prefix=HOST --implicit-check-not=gpu.
// HOST: llvm.func @packed.sum_of_prefixes
// HOST: llvm.call @ccclRtAllocateHost
// HOST: llvm.call @my_add
// HOST: llvm.call @ccclRtFree

// RUN: cccl-opt %t --cccl-sim-pipeline="block-threads=32 items-per-thread=2" \
// RUN:   | %{check} --check-prefixes=LAUNCH,SIM
// RUN: cccl-opt %t --cccl-cuda-pipeline=sm=80 | %{check} --check-prefixes=LAUNCH,CUDA
// LAUNCH: llvm.func @packed.sum_of_prefixes
// LAUNCH: llvm.call @ccclRtAllocateDevice
// LAUNCH-COUNT-2: llvm.call @ccclRtLaunch
// LAUNCH-NOT: llvm.call @ccclRt{{Launch|CopyToHost}}
// SIM: gpu.module @cccl_kernels
// SIM: llvm.func @packed.cccl_sum_of_prefixes_scan
// SIM: llvm.call @my_add
// SIM: llvm.func @packed.cccl_sum_of_prefixes_reduce
// CUDA: gpu.binary @cccl_kernels [#gpu.object<#cccl.nvvm_target<sm = 80>, bin = "\EDCN\7F

// RUN: not cccl-opt %t --cccl-sim-pipeline=warps=2 2>&1 | FileCheck %s --check-prefix=KEY
// KEY: error: unknown tuning key 'warps'; the keys are block-threads,
// RUN: not cccl-opt %t --cccl-cuda-pipeline=max-blocks=many 2>&1 | FileCheck %s --check-prefix=VALUE
// VALUE: error: max-blocks must be a whole number, but is 'many'
// RUN: not cccl-opt %t --cccl-sim-pipeline=tree-radix=3 2>&1 | FileCheck %s --check-prefix=RANGE
// RANGE: error: tree-radix must be

!binary = !cccl.operator<(f32, f32) -> f32>
cccl.extern pure @my_add(f32, f32) -> f32

func.func @sum_of_prefixes(%x: tensor<?xf32>) -> tensor<f32> {
  %add = cccl.operator @my_add : !binary
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<f32>
  %prefixes = cccl.scan ins(%x : tensor<?xf32>) outs(%x : tensor<?xf32>) using(%add : !binary)
  %sum = cccl.reduce init(%zero : f32) ins(%prefixes : tensor<?xf32>) outs(%empty : tensor<f32>)
    using(%add : !binary)
  return %sum : tensor<f32>
}
