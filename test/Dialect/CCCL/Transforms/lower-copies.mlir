// RUN: cccl-opt %s --cccl-lower-copies --canonicalize --split-input-file --verify-diagnostics \
// RUN:   | FileCheck %s --implicit-check-not=memref.copy --implicit-check-not=bufferization.clone

// CHECK-LABEL: @copy
// CHECK: %[[N:.+]] = memref.dim %arg0
// CHECK: cccl.transform ins(%arg0 : {{.+}}) outs(%arg1 : {{.+}}) shape(%[[N]], 2)
// CHECK: load
// CHECK: operator
// CHECK: store
func.func @copy(%x: memref<?x2xf32, strided<[1, ?]>>, %out: memref<?x2xf32>) {
  memref.copy %x, %out : memref<?x2xf32, strided<[1, ?]>> to memref<?x2xf32>
  return
}

// CHECK-LABEL: @clone_any_layout
// CHECK: %[[NEW:.+]] = memref.alloc(%{{.+}}) : memref<?xf32>
// CHECK: %[[VIEW:.+]] = memref.cast %[[NEW]]
// CHECK: cccl.transform ins(%arg0 : {{.+}}) outs(%[[VIEW]] :
// CHECK: return %[[VIEW]]
!any = memref<?xf32, strided<[?], offset: ?>>
func.func @clone_any_layout(%x: !any) -> !any {
  %y = bufferization.clone %x : !any to !any
  return %y : !any
}

// The elements lie at 6, 4, 2 and 0.
// CHECK-LABEL: @clone_fixed_layout
// CHECK: %[[NEW:.+]] = memref.alloc() : memref<{{[0-9]+}}xf32>
// CHECK: memref.reinterpret_cast %[[NEW]] to offset: [6], sizes: [4], strides: [-2]
// CHECK: cccl.transform ins(%arg0 :
!backwards = memref<4xf32, strided<[-2], offset: ?>>
func.func @clone_fixed_layout(%x: !backwards) -> !backwards {
  %y = bufferization.clone %x : !backwards to !backwards
  return %y : !backwards
}

// -----

func.func @unranked(%x: memref<*xf32>, %out: memref<*xf32>) {
  // expected-error @below {{cannot copy 'memref<*xf32>', which is not a ranked array of elements}}
  memref.copy %x, %out : memref<*xf32> to memref<*xf32>
  return
}

// -----

func.func @element(%x: memref<4xi24>) -> memref<4xi24> {
  // expected-error @below {{cannot copy 'memref<4xi24>'}}
  %y = bufferization.clone %x : memref<4xi24> to memref<4xi24>
  return %y : memref<4xi24>
}
