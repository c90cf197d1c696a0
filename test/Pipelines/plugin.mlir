// The system's mlir-opt loads the dialect, and its own passes keep the meaning of our ops.
// REQUIRES: shared-mlir
// DEFINE: %{opt} = %{preload} mlir-opt %s --load-dialect-plugin=%{plugin}

// RUN: %{opt} --inline --canonicalize --cse | FileCheck %s --check-prefix=CLEAN
// CLEAN-LABEL: func.func @twice
// CLEAN: %[[SUM:.+]] = cccl.reduce
// CLEAN: arith.addf
// CLEAN-NOT: cccl.reduce
// CLEAN: cccl.for_each
// CLEAN: cccl.for_each
// CLEAN: return %[[SUM]], %[[SUM]]

// RUN: %{opt} --pass-pipeline='builtin.module(inline,cccl-normalize,one-shot-bufferize{bufferize-function-boundaries})' \
// RUN:   | FileCheck %s --check-prefix=BUFFERS --implicit-check-not=tensor
// BUFFERS: cccl.reduce {{.*}} ins(%arg0 : memref<?xf32, strided<[?], offset: ?>>)

// RUN: %{opt} --load-pass-plugin=%{plugin} --remarks-filter=cccl -o /dev/null \
// RUN:   --pass-pipeline='builtin.module(cccl-prepare-entry-points,cccl-bufferization-pipeline,cccl-sim-pipeline)' 2>&1 \
// RUN:   | FileCheck %s --check-prefix=KERNELS
// KERNELS: remark: [Analysis] Kernel {{.*}}kernel cccl_twice_reduce

// RUN: not mlir-opt %s 2>&1 | FileCheck %s --check-prefix=WITHOUT
// WITHOUT: error: {{.*}}cccl

!add = !cccl.operator<(f32, f32) -> f32>

func.func private @add(%a: f32, %b: f32) -> f32 {
  %sum = arith.addf %a, %b : f32
  return %sum : f32
}

func.func private @sum(%x: tensor<?xf32>) -> tensor<f32> {
  %add = cccl.operator @add : !add
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<f32>
  %sum = cccl.reduce init(%zero : f32) ins(%x : tensor<?xf32>) outs(%empty : tensor<f32>)
    using(%add : !add)
  return %sum : tensor<f32>
}

func.func private @count(%calls: memref<1xi32>) {
  cccl.for_each shape(1) operator (%i: index) {
    cccl.tally %calls[%i] : memref<1xi32>
    cccl.yield
  }
  return
}

func.func @twice(%x: tensor<?xf32>, %calls: memref<1xi32>) -> (tensor<f32>, tensor<f32>) {
  %a = call @sum(%x) : (tensor<?xf32>) -> tensor<f32>
  %b = call @sum(%x) : (tensor<?xf32>) -> tensor<f32>
  %unused = call @sum(%x) : (tensor<?xf32>) -> tensor<f32>
  call @count(%calls) : (memref<1xi32>) -> ()
  call @count(%calls) : (memref<1xi32>) -> ()
  return %a, %b : tensor<f32>, tensor<f32>
}
