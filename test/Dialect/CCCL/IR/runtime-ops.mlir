// RUN: cccl-opt %s | cccl-opt | FileCheck %s
// RUN: cccl-opt %s --mlir-print-op-generic | cccl-opt | FileCheck %s
// RUN: cccl-opt %s --emit-bytecode | cccl-opt | FileCheck %s

// CHECK-LABEL: @runtime_ops
// CHECK-NEXT: cccl.assert %arg0, "failed"{{$}}
// CHECK-NEXT: cccl.assert %arg0, "{} is not {}"(%arg1, %arg1)
// CHECK-NEXT: cccl.workspace %arg1 : memref<?xi8>
// CHECK-NEXT: cccl.device_global %arg2 : memref<2xi32>
func.func @runtime_ops(%holds: i1, %n: index, %global: memref<2xi32>) {
  cccl.assert %holds, "failed"
  cccl.assert %holds, "{} is not {}"(%n, %n)
  %workspace = cccl.workspace %n : memref<?xi8>
  %device = cccl.device_global %global : memref<2xi32>
  return
}
