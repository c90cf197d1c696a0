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

func.func private @stateless() attributes {cccl.export = array<i32: 0>}
func.func private @visit(index, memref<?xf32>, index) attributes {cccl.export = array<i32: 2, 1>}

// CHECK-LABEL: @cub_call
// CHECK-NEXT: cccl.cub_call "for_each" {} as "bare" functions {count = @stateless} sizes(%arg0){{$}}
// CHECK-NEXT: cccl.cub_call "scan" {item = "bytes<8, 4>", mode = "inclusive"} as "full" functions {store = @visit}
// CHECK-SAME: sizes(%arg0, %arg1) addresses(%arg1) state(%arg0, %arg2 : index, memref<?xf32>) {note}{{$}}
func.func @cub_call(%n: index, %address: index, %x: memref<?xf32>) {
  cccl.cub_call "for_each" {} as "bare" functions {count = @stateless} sizes(%n)
  cccl.cub_call "scan" {item = "bytes<8, 4>", mode = "inclusive"} as "full" functions {store = @visit}
      sizes(%n, %address) addresses(%address) state(%n, %x : index, memref<?xf32>) {note}
  return
}
