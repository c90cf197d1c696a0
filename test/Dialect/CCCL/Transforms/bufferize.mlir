// RUN: cccl-opt %s --one-shot-bufferize="bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map" > %t
// RUN: FileCheck %s < %t --implicit-check-not=memref.alloc --implicit-check-not=memref.copy
// RUN: cccl-opt %t --buffer-deallocation-pipeline | FileCheck %s --check-prefix=FREE

// Each allocation and each copy is listed.

// CHECK-LABEL: @in_place
// CHECK: cccl.transform ins(%arg0 : memref<4xf32>) outs(%arg0 : memref<4xf32>) attributes {note}
// CHECK: cccl.scan reverse ins(%arg0 : memref<4xf32>) outs(%arg0 : memref<4xf32>)
// CHECK: return %arg0
func.func @in_place(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = cccl.transform ins(%x : tensor<4xf32>) outs(%x : tensor<4xf32>) attributes {note}
  %z = cccl.scan reverse ins(%y : tensor<4xf32>) outs(%y : tensor<4xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %a : f32 }
  return %z : tensor<4xf32>
}

// CHECK-LABEL: @results_skip_memrefs
// CHECK: return %arg3, %arg2
func.func @results_skip_memrefs(%x: tensor<4xf32>, %a: memref<4xf32>, %b: tensor<4xf32>,
                                %c: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %r:2 = cccl.transform ins(%x : tensor<4xf32>)
      outs(%a, %b, %c : memref<4xf32>, tensor<4xf32>, tensor<4xf32>)
    operator (%v: f32) { cccl.yield %v, %v, %v : f32, f32, f32 }
  return %r#1, %r#0 : tensor<4xf32>, tensor<4xf32>
}

//===----------------------------------------------------------------------===//
// An output that is read at another index needs a new buffer.
//===----------------------------------------------------------------------===//

// CHECK-LABEL: @gather_from_output
// CHECK: %[[NEW:.+]] = memref.alloc
// CHECK: cccl.transform ins(%arg1 : memref<4xindex>) outs(%[[NEW]] :
// CHECK:   memref.load %arg0
func.func @gather_from_output(%x: tensor<4xf32>, %from: tensor<4xindex>) -> tensor<4xf32> {
  %y = cccl.transform ins(%from : tensor<4xindex>) outs(%x : tensor<4xf32>)
    load (%i: index, %j: index) {
      %v = tensor.extract %x[%j] : tensor<4xf32>
      cccl.yield %v : f32
    }
  return %y : tensor<4xf32>
}

cccl.extern @lookup state(tensor<4xf32>) (f32) -> f32

// CHECK-LABEL: @output_as_state
// CHECK: %[[NEW:.+]] = memref.alloc
// CHECK: cccl.transform ins(%arg0 : memref<4xf32>) outs(%[[NEW]] :
// CHECK:   cccl.call_extern {{.+}} state(%arg0 : memref<4xf32>)
func.func @output_as_state(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = cccl.transform ins(%x : tensor<4xf32>) outs(%x : tensor<4xf32>)
    operator (%v: f32) {
      %found = cccl.call_extern @lookup(%v) state(%x : tensor<4xf32>) : (f32) -> f32
      cccl.yield %found : f32
    }
  return %y : tensor<4xf32>
}

// CHECK-LABEL: @transpose
// CHECK: %[[NEW:.+]] = memref.alloc
// CHECK: cccl.transform ins(%arg0 : memref<2x2xf32>) outs(%[[NEW]] :
func.func @transpose(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %y = cccl.transform ins(%x : tensor<2x2xf32>) outs(%x : tensor<2x2xf32>)
      maps [affine_map<(i, j) -> (j, i)>]
  return %y : tensor<2x2xf32>
}

// CHECK-LABEL: @scatter_over_input
// CHECK: %[[NEW:.+]] = memref.alloc
// CHECK: memref.copy %arg0, %[[NEW]]
// CHECK: cccl.transform ins(%arg0 : memref<4xindex>) outs(%[[NEW]] :
func.func @scatter_over_input(%x: tensor<4xindex>) -> tensor<4xindex> {
  %y = cccl.transform ins(%x : tensor<4xindex>) outs(%x : tensor<4xindex>)
    store (%i: index, %j: index) { cccl.write %i[%j] : index }
  return %y : tensor<4xindex>
}

// CHECK-LABEL: @reduce_over_init
// CHECK: %[[NEW:.+]] = memref.alloc
// CHECK: cccl.reduce init(%arg1 : memref<f32>) ins(%arg0 : memref<4xf32>) outs(%[[NEW]] :
func.func @reduce_over_init(%x: tensor<4xf32>, %init: tensor<f32>) -> tensor<f32> {
  %y = cccl.reduce init(%init : tensor<f32>) ins(%x : tensor<4xf32>) outs(%init : tensor<f32>)
    operator (%a: f32, %b: f32) { cccl.yield %a : f32 }
  return %y : tensor<f32>
}

//===----------------------------------------------------------------------===//
// A read-only destination is copied only if some element may keep its value.
//===----------------------------------------------------------------------===//

// CHECK-LABEL: @overwritten
// CHECK-COUNT-3: memref.alloc
func.func @overwritten(%x: tensor<4xf32> {bufferization.writable = false},
                       %total: tensor<f32> {bufferization.writable = false},
                       %init: f32, %count: tensor<i64>)
    -> (tensor<4xf32>, tensor<4xf32>, tensor<f32>) {
  %0 = cccl.transform ins(%x : tensor<4xf32>) outs(%x : tensor<4xf32>)
  %1 = cccl.scan exclusive init(%init : f32) ins(%x : tensor<4xf32>) outs(%x : tensor<4xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %a : f32 }
  %2 = cccl.reduce init(%init : f32) ins(%x : tensor<4xf32>) outs(%total : tensor<f32>)
      count(%count : tensor<i64>)
    operator (%a: f32, %b: f32) { cccl.yield %a : f32 }
  return %0, %1, %2 : tensor<4xf32>, tensor<4xf32>, tensor<f32>
}

// CHECK-LABEL: @masked
// CHECK: memref.alloc
// CHECK: memref.copy %arg0
func.func @masked(%x: tensor<4xi1> {bufferization.writable = false}) -> tensor<4xi1> {
  %y = cccl.transform ins(%x : tensor<4xi1>) outs(%x : tensor<4xi1>)
    store (%i: index, %v: i1) { cccl.write %v if %v : i1 }
  return %y : tensor<4xi1>
}

// CHECK-LABEL: @counted
// CHECK: memref.alloc
// CHECK: memref.copy %arg0
// CHECK: count(%arg1 : memref<i64>)
func.func @counted(%x: tensor<4xf32> {bufferization.writable = false}, %count: tensor<i64>)
    -> tensor<4xf32> {
  %y = cccl.transform ins(%x : tensor<4xf32>) outs(%x : tensor<4xf32>) count(%count : tensor<i64>)
  return %y : tensor<4xf32>
}

// CHECK-LABEL: @no_init
// CHECK: memref.alloc
// CHECK: memref.copy %arg0
// CHECK: cccl.scan
// CHECK: memref.alloc
// CHECK: memref.copy %arg1
// CHECK: cccl.reduce
func.func @no_init(%x: tensor<?xf32> {bufferization.writable = false},
                   %total: tensor<f32> {bufferization.writable = false})
    -> (tensor<?xf32>, tensor<f32>) {
  %0 = cccl.scan exclusive ins(%x : tensor<?xf32>) outs(%x : tensor<?xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %a : f32 }
  %1 = cccl.reduce ins(%x : tensor<?xf32>) outs(%total : tensor<f32>)
    operator (%a: f32, %b: f32) { cccl.yield %a : f32 }
  return %0, %1 : tensor<?xf32>, tensor<f32>
}

//===----------------------------------------------------------------------===//
// Deallocation
//===----------------------------------------------------------------------===//

// CHECK-LABEL: @temporary
// CHECK-COUNT-2: memref.alloc
// FREE-LABEL: @temporary
// FREE: %[[TEMPORARY:.+]] = memref.alloc
// FREE: %[[RESULT:.+]] = memref.alloc
// FREE:   memref.load %[[TEMPORARY]]
// FREE: memref.dealloc %[[TEMPORARY]]
// FREE-NEXT: return %[[RESULT]]
func.func @temporary(%x: tensor<4xindex>) -> tensor<4xindex> {
  %empty = bufferization.alloc_tensor() : tensor<4xindex>
  %copy = cccl.transform ins(%x : tensor<4xindex>) outs(%empty : tensor<4xindex>)
  %out = bufferization.alloc_tensor() : tensor<4xindex>
  %y = cccl.transform ins(%x : tensor<4xindex>) outs(%out : tensor<4xindex>)
    operator (%j: index) {
      %v = tensor.extract %copy[%j] : tensor<4xindex>
      cccl.yield %v : index
    }
  return %y : tensor<4xindex>
}

// CHECK-LABEL: @temporary_in_region
// CHECK: cccl.transform
// CHECK:   memref.alloc
// FREE-LABEL: @temporary_in_region
// FREE: cccl.transform
// FREE:   %[[PAIR:.+]] = memref.alloc
// FREE:   memref.dealloc %[[PAIR]]
// FREE-NEXT: cccl.yield
func.func @temporary_in_region(%x: memref<4xindex>) {
  cccl.transform ins(%x : memref<4xindex>) outs(%x : memref<4xindex>)
    load (%i: index, %j: index) {
      %pair = tensor.from_elements %i, %j : tensor<2xindex>
      %v = tensor.extract %pair[%j] : tensor<2xindex>
      cccl.yield %v : index
    }
  return
}
