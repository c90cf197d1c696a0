// RUN: cccl-opt %s | cccl-opt | FileCheck %s
// RUN: cccl-opt %s --mlir-print-op-generic | cccl-opt | FileCheck %s
// RUN: cccl-opt %s --emit-bytecode | cccl-opt | FileCheck %s

// CHECK-LABEL: @clause
// CHECK-NEXT: cccl.transform ins(%arg0 : memref<4xi32>) outs(%arg0 : memref<4xi32>) backend<auto>{{$}}
// CHECK-NEXT: cccl.sort by [signed] ins({{.+}}) backend<native> attributes {note}{{$}}
// CHECK-NEXT: cccl.for_each shape(4) backend<cub>{{$}}
// CHECK-NEXT:   operator
func.func @clause(%x: memref<4xi32>) {
  cccl.transform ins(%x : memref<4xi32>) outs(%x : memref<4xi32>) backend<auto>
  cccl.sort backend<native> by [signed] ins(%x : memref<4xi32>) outs(%x : memref<4xi32>)
      attributes {note}
  cccl.for_each shape(4) backend<cub> operator (%i: index) { cccl.yield }
  return
}
