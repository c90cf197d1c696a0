// RUN: cccl-opt %s | cccl-opt | FileCheck %s
// RUN: cccl-opt %s --mlir-print-op-generic | cccl-opt | FileCheck %s
// RUN: cccl-opt %s --canonicalize | FileCheck %s

// CHECK-LABEL: @tally
// CHECK:      cccl.tally %arg1[%[[BIN:.+]]] : memref<256xi32>
// CHECK-NEXT: cccl.tally %arg2[%[[BIN]]] : memref<?xi64>
func.func @tally(%x: memref<?xindex>, %narrow: memref<256xi32>, %wide: memref<?xi64>) {
  cccl.for_each ins(%x : memref<?xindex>)
    operator (%i: index, %bin: index) {
      cccl.tally %narrow[%bin] : memref<256xi32>
      cccl.tally %wide[%bin] : memref<?xi64>
      cccl.yield
    }
  return
}
