// RUN: cccl-opt %s --cccl-normalize --convert-cccl-to-cub --split-input-file --verify-diagnostics

func.func @nested() {
  cccl.for_each shape(2)
    operator (%i: index) {
      // expected-error @below {{is inside another algorithm; run 'cccl-separate-device-code' first}}
      cccl.for_each shape(3) backend<cub> operator (%j: index) { cccl.yield }
      cccl.yield
    }
  return
}

// -----

func.func @not_bufferized(%x: tensor<?xi32>, %out: memref<?xi32>) {
  // expected-error @below {{works on tensors; run 'one-shot-bufferize' first}}
  cccl.transform ins(%x : tensor<?xi32>) outs(%out : memref<?xi32>) backend<cub>
  return
}

// -----

func.func @not_decomposed(%x: memref<?xi32>, %out: memref<?xi32>) {
  // expected-error @below {{has no algorithm in CUB; run 'cccl-decompose' first}}
  cccl.top_k by [signed] ins(%x : memref<?xi32>) outs(%out : memref<?xi32>) backend<cub>
  return
}

// -----

// There is a native kernel for this.
func.func @weighted_bins(%x: memref<?xi32>, %out: memref<?xi32>) {
  // expected-error @below {{has no algorithm in CUB; run 'cccl-decompose' first}}
  cccl.reduce_by_index ins(%x, %x : memref<?xi32>, memref<?xi32>) outs(%out : memref<?xi32>) backend<cub>
    operator (%a: i32, %b: i32) {
      %sum = arith.addi %a, %b : i32
      cccl.yield %sum : i32
    }
  return
}
