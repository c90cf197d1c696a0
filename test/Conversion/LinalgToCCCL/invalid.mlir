// RUN: cccl-opt %s --convert-linalg-to-cccl --split-input-file --verify-diagnostics

func.func @element(%x: tensor<4xi4>) -> tensor<4xi4> {
  // expected-error @below {{works on 'tensor<4xi4>', which is not a ranked array of elements}}
  %r = linalg.copy ins(%x : tensor<4xi4>) outs(%x : tensor<4xi4>) -> tensor<4xi4>
  return %r : tensor<4xi4>
}

// -----

func.func @unranked(%x: tensor<*xf32>) -> tensor<*xf32> {
  // expected-error @below {{works on 'tensor<*xf32>', which is not a ranked array of elements}}
  %r = math.exp %x : tensor<*xf32>
  return %r : tensor<*xf32>
}

// -----

func.func @softmax_of_memrefs(%x: memref<4xf32>, %y: memref<4xf32>) {
  // expected-error @below {{cannot be compiled; write it as a 'linalg.generic'}}
  linalg.softmax dimension(0) ins(%x : memref<4xf32>) outs(%y : memref<4xf32>)
  return
}
