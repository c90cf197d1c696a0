// RUN: cccl-opt %s --cccl-prepare-entry-points --cccl-bufferization-pipeline=fuse=false \
// RUN:   --split-input-file \
// RUN:   | FileCheck %s --implicit-check-not=tensor --implicit-check-not=func.func \
// RUN:     --implicit-check-not=memref.copy --implicit-check-not=_iterator

!unary = !cccl.operator<(index) -> f32>

func.func @lookup(%table: tensor<4xf32>, %i: index) -> f32 {
  %v = tensor.extract %table[%i] : tensor<4xf32>
  return %v : f32
}

// The iterator is made before the table's buffer could be reused, and read after.
// CHECK-LABEL: func.func @state_is_not_overwritten
// CHECK: %[[NEGATED:.+]] = memref.alloc
// CHECK: cccl.transform ins(%arg0 : {{.+}}) outs(%[[NEGATED]] :
// CHECK: cccl.transform ins(%arg1 :
// CHECK:   memref.load %arg0
func.func @state_is_not_overwritten(%table: tensor<4xf32> {bufferization.writable = true},
                                    %from: tensor<?xindex>, %out: memref<?xf32>) -> tensor<4xf32> {
  %op = cccl.operator @lookup state(%table : tensor<4xf32>) : !unary
  %in = cccl.transform_iterator %from, %op : (tensor<?xindex>, !unary) -> !cccl.input_iterator<f32>
  %negated = cccl.transform ins(%table : tensor<4xf32>) outs(%table : tensor<4xf32>)
    operator (%v: f32) {
      %n = arith.negf %v : f32
      cccl.yield %n : f32
    }
  cccl.transform ins(%in : !cccl.input_iterator<f32>) outs(%out : memref<?xf32>)
  return %negated : tensor<4xf32>
}

// -----

// The temporary is updated in place and then freed, and a copy is a transform.
// CHECK-LABEL: func.func @chain
// CHECK: %[[TEMPORARY:.+]] = memref.alloc
// CHECK: cccl.transform ins(%arg0 : {{.+}}) outs(%[[TEMPORARY]] :
// CHECK-NOT: memref.alloc
// CHECK: cccl.scan exclusive ins(%arg0 : {{.+}}) outs(%[[TEMPORARY]] :
// CHECK-NOT: memref.alloc
// CHECK: cccl.scan reverse ins(%[[TEMPORARY]] : {{.+}}) outs(%[[TEMPORARY]] :
// CHECK: cccl.assert {{.+}} output 0 has length
// CHECK: cccl.transform ins(%[[TEMPORARY]] : {{.+}}) outs(%arg1 :
// CHECK: memref.dealloc %[[TEMPORARY]]
func.func @chain(%x: tensor<?xf32>, %out: memref<?xf32>) {
  %y = cccl.scan exclusive ins(%x : tensor<?xf32>) outs(%x : tensor<?xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %b : f32 }
  %z = cccl.scan reverse ins(%y : tensor<?xf32>) outs(%y : tensor<?xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %b : f32 }
  cccl.transform ins(%z : tensor<?xf32>) outs(%out : memref<?xf32>)
  return
}
