// RUN: cccl-opt %s --convert-linalg-to-cccl | FileCheck %s --implicit-check-not=' linalg.'

// CHECK-LABEL: @transpose
// CHECK: cccl.transform {{.*}}ins(%arg0 : tensor<2x3xf32>) outs(%arg1 : tensor<3x2xf32>)
func.func @transpose(%x: tensor<2x3xf32>, %y: tensor<3x2xf32>) -> tensor<3x2xf32> {
  %r = linalg.transpose ins(%x : tensor<2x3xf32>) outs(%y : tensor<3x2xf32>) permutation = [1, 0]
  return %r : tensor<3x2xf32>
}

// CHECK-LABEL: @splat_is_the_init
// CHECK: cccl.reduce {{.*}}init(%{{.+}} : f32)
// CHECK-NOT: tensor.extract
// CHECK: return
func.func @splat_is_the_init(%x: tensor<4x8xf32>) -> tensor<4xf32> {
  %zeros = arith.constant dense<0.0> : tensor<4xf32>
  %r = linalg.reduce { arith.addf } ins(%x : tensor<4x8xf32>) outs(%zeros : tensor<4xf32>)
      dimensions = [1]
  return %r : tensor<4xf32>
}

// CHECK-LABEL: @other_initial_values_join_in_the_store
// CHECK: cccl.reduce along [1]
// CHECK-NOT: init(
// CHECK: store (%[[I:[^:]+]]: index, %[[TOTAL:[^:]+]]: f32)
// CHECK: %[[OLD:.+]] = tensor.extract %arg2[%[[I]]]
// CHECK: arith.addf %[[OLD]], %[[TOTAL]]
func.func @other_initial_values_join_in_the_store(%a: tensor<4x8xf32>, %x: tensor<8xf32>,
                                                  %y: tensor<4xf32>) -> tensor<4xf32> {
  %r = linalg.matvec ins(%a, %x : tensor<4x8xf32>, tensor<8xf32>) outs(%y : tensor<4xf32>)
      -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// CHECK-LABEL: @not_associative
// CHECK-NOT: cccl.reduce
// CHECK: cccl.transform
// CHECK: scf.for {{.*}} iter_args(%[[SO_FAR:[^ ]+]] =
// CHECK: arith.divf %[[SO_FAR]],
func.func @not_associative(%x: tensor<4x8xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %r = linalg.reduce ins(%x : tensor<4x8xf32>) outs(%y : tensor<4xf32>) dimensions = [1]
    (%v: f32, %so_far: f32) {
      %q = arith.divf %so_far, %v : f32
      linalg.yield %q : f32
    }
  return %r : tensor<4xf32>
}

// CHECK-LABEL: @windows_are_gathered
// CHECK: cccl.reduce
// CHECK: %[[AT:.+]] = arith.addi
// CHECK: memref.load %arg0[%[[AT]]]
func.func @windows_are_gathered(%x: memref<9xf32>, %w: memref<3xf32>, %y: memref<7xf32>) {
  linalg.conv_1d ins(%x, %w : memref<9xf32>, memref<3xf32>) outs(%y : memref<7xf32>)
  return
}
