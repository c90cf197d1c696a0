// RUN: cccl-opt %s --convert-linalg-to-cccl | FileCheck %s

// CHECK-LABEL: @elementwise
// CHECK: cccl.transform {{.*}}ins(%arg0, %arg1 : tensor<?xf32>, tensor<?xf32>) outs(%{{.+}} : tensor<?xi1>)
// CHECK: arith.cmpf olt, %{{.+}}, %{{.+}} : f32
func.func @elementwise(%x: tensor<?xf32>, %y: tensor<?xf32>) -> tensor<?xi1> {
  %r = arith.cmpf olt, %x, %y : tensor<?xf32>
  return %r : tensor<?xi1>
}

// CHECK-LABEL: @choice_of_whole_tensors
// CHECK-NEXT: arith.select %arg0, %arg1, %arg2 : tensor<?xf32>
func.func @choice_of_whole_tensors(%c: i1, %x: tensor<?xf32>, %y: tensor<?xf32>) -> tensor<?xf32> {
  %r = arith.select %c, %x, %y : tensor<?xf32>
  return %r : tensor<?xf32>
}

// CHECK-LABEL: @pad_reads_only_inside
// CHECK: cccl.transform {{.*}}outs(%{{.+}} : tensor<7xf32>)
// CHECK: scf.if
// CHECK-NEXT: tensor.extract %arg0
// CHECK: else
// CHECK-NEXT: scf.yield %arg1
func.func @pad_reads_only_inside(%x: tensor<4xf32>, %v: f32) -> tensor<7xf32> {
  %r = tensor.pad %x low[1] high[2] {
  ^bb0(%i: index):
    tensor.yield %v : f32
  } : tensor<4xf32> to tensor<7xf32>
  return %r : tensor<7xf32>
}

// CHECK-LABEL: @concat
// CHECK: cccl.transform
// CHECK: scf.if
// CHECK: tensor.extract %arg0
// CHECK: else
// CHECK: tensor.extract %arg1
func.func @concat(%x: tensor<4xf32>, %y: tensor<?xf32>) -> tensor<?xf32> {
  %r = tensor.concat dim(0) %x, %y : (tensor<4xf32>, tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}
