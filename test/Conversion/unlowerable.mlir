// RUN: cccl-opt %s --split-input-file --verify-diagnostics --cccl-insert-buffer-checks
// RUN: cccl-opt %s --split-input-file --verify-diagnostics --convert-cccl-to-loops
// RUN: cccl-opt %s --split-input-file --verify-diagnostics --convert-cccl-to-gpu

func.func @not_normalized(%x: memref<4xf32>) {
  // expected-error @below {{is not in normal form; run 'cccl-normalize' first}}
  cccl.transform ins(%x : memref<4xf32>) outs(%x : memref<4xf32>)
  return
}

// -----

func.func @not_bufferized(%x: tensor<4xf32>) {
  // expected-error @below {{works on tensors; run 'one-shot-bufferize' first}}
  cccl.for_each ins(%x : tensor<4xf32>) shape(4)
    load (%i: index, %v: f32) { cccl.yield }
    operator (%i: index) { cccl.yield }
  return
}
