// RUN: cccl-opt %s --cccl-normalize --convert-cccl-to-gpu="sm=75 items-per-thread=128" \
// RUN:   --split-input-file --verify-diagnostics

func.func @nested() {
  cccl.for_each shape(2)
    operator (%i: index) {
      // expected-error @below {{is inside another algorithm; run 'cccl-separate-device-code' first}}
      cccl.for_each shape(3) operator (%j: index) { cccl.yield }
      cccl.yield
    }
  return
}

// -----

func.func @not_decomposed(%x: memref<?xi32>, %out: memref<?xi32>) {
  // expected-error @below {{has no kernel; run 'cccl-decompose' first}}
  cccl.top_k by [signed] ins(%x : memref<?xi32>) outs(%out : memref<?xi32>)
  return
}

// -----

!blobs = memref<?x!cccl.opaque<size = 1024, align = 8>>
func.func @large_items(%x: !blobs, %flags: memref<?xi1>, %a: !blobs, %b: !blobs) {
  // expected-error @below {{has items of 2048 bytes, but the limit is 1536}}
  cccl.select ins(%x, %x, %flags : !blobs, !blobs, memref<?xi1>) outs(%a, %b : !blobs, !blobs)
  return
}

// -----

func.func @large_tile(%x: memref<?xi32>, %out: memref<?xi32>) {
  // expected-error-re @below {{needs {{[0-9]+}} bytes of shared memory, but a block can have 65536}}
  cccl.select ins(%x, %x : memref<?xi32>, memref<?xi32>) outs(%out : memref<?xi32>)
  return
}
