// RUN: not cccl-opt %s --gpu-module-to-binary=format=isa 2>&1 | FileCheck %s --check-prefix=PTX
// RUN: not env CCCL_MLIR_CUDA_ROOT=%t.absent cccl-opt %s --gpu-module-to-binary 2>&1 \
// RUN:   | FileCheck %s --check-prefix=TOOLKIT

// PTX: [[#@LINE+2]]:1: error: #cccl.nvvm_target makes LTO-IR, which is PTX only after linking
// TOOLKIT: [[#@LINE+1]]:1: error: CCCL_MLIR_CUDA_ROOT: {{.+}} has no libnvvm.so
gpu.module @kernels [#cccl.nvvm_target<sm = 90>] {}
