// RUN: cccl-opt %s | cccl-opt | FileCheck %s
// RUN: cccl-opt %s --mlir-print-op-generic | cccl-opt | FileCheck %s
// RUN: cccl-opt %s --emit-bytecode | cccl-opt | FileCheck %s

// CHECK-LABEL: @two_totals
// CHECK-NEXT: = cccl.line_transform along [1] ins(%arg0, %arg1 : tensor<?x?xf32>, tensor<?x?xi32>) outs(%arg0 : tensor<?x?xf32>)
// CHECK: %[[T:.+]]:2 = cccl.all_reduce %{{.+}}, %{{.+}} : f32, i32 operator (%{{.+}}: f32, %{{.+}}: i32, %{{.+}}: f32, %{{.+}}: i32) {
// CHECK: cccl.yield %[[T]]#0 : f32
func.func @two_totals(%x: tensor<?x?xf32>, %k: tensor<?x?xi32>) {
  %r = cccl.line_transform ins(%x, %k : tensor<?x?xf32>, tensor<?x?xi32>)
      outs(%x : tensor<?x?xf32>) along [1]
    operator (%i: index, %j: index, %v: f32, %w: i32) {
      %t:2 = cccl.all_reduce %v, %w : f32, i32 operator (%a: f32, %m: i32, %b: f32, %n: i32) {
        %ab = arith.addf %a, %b : f32
        %mn = arith.maxsi %m, %n : i32
        cccl.yield %ab, %mn : f32, i32
      }
      cccl.yield %t#0 : f32
    }
  return
}
