// RUN: cccl-opt %s --cccl-normalize --convert-cccl-to-gpu --canonicalize \
// RUN:   | FileCheck %s --implicit-check-not=gpu.launch --implicit-check-not=gpu.alloc \
// RUN:     --implicit-check-not='cccl.{{[a-z_]+}}'

// Each algorithm is one launch, and all scratch memory is listed.

// CHECK-LABEL: @transform
// CHECK: gpu.launch {{.+}} function(@transform) {
// CHECK-NOT: gpu.barrier
// CHECK: llvm.load {{.+}} {alignment = 16 : i64} : !llvm.ptr<1> -> vector<4xi32>
// CHECK: arith.negf
// CHECK: llvm.store {{.+}} {alignment = 16 : i64} : vector<4xi32>, !llvm.ptr<1>
// CHECK-NOT: gpu.barrier
// CHECK: gpu.terminator
func.func @transform(%x: memref<?xf32>, %out: memref<?xf32>) {
  cccl.transform ins(%x : memref<?xf32>) outs(%out : memref<?xf32>)
    operator (%v: f32) {
      %negated = arith.negf %v : f32
      cccl.yield %negated : f32
    }
  return
}

// CHECK-LABEL: @bytes_move_as_vectors
// CHECK: gpu.launch
// CHECK: llvm.load {{.+}} -> vector<4xi32>
// CHECK: llvm.store {{.+}} : vector<4xi32>
func.func @bytes_move_as_vectors(%x: memref<?xi8>, %out: memref<?xi8>) {
  cccl.transform ins(%x : memref<?xi8>) outs(%out : memref<?xi8>)
  return
}

// CHECK-LABEL: @any_view_may_be_contiguous
// CHECK: gpu.launch
// CHECK-DAG: llvm.load {{.+}} -> vector<4xi32>
// CHECK-DAG: memref.load %arg0
!view = memref<?xf32, strided<[?], offset: ?>>
func.func @any_view_may_be_contiguous(%x: !view, %out: memref<?xf32>) {
  cccl.transform ins(%x : !view) outs(%out : memref<?xf32>)
  return
}

// CHECK-LABEL: @scatter_is_not_a_vector
// CHECK: gpu.launch
// CHECK-NOT: llvm.store
// CHECK: gpu.terminator
func.func @scatter_is_not_a_vector(%to: memref<?xindex>, %out: memref<?xindex>) {
  cccl.transform ins(%to : memref<?xindex>) outs(%out : memref<?xindex>)
    store (%i: index, %j: index) { cccl.write %i[%j] : index }
  return
}

// CHECK-LABEL: @count_stays_on_the_device
// CHECK-NOT: memref.load
// CHECK: gpu.launch {{.+}} function(@for_each)
// CHECK:   memref.load %arg1[]
func.func @count_stays_on_the_device(%n: index, %count: memref<i64>) {
  cccl.for_each shape(%n) count(%count : memref<i64>)
    operator (%i: index) {
      gpu.printf "%ld", %i : index
      cccl.yield
    }
  return
}

// CHECK-LABEL: @reduce
// CHECK: %[[WORKSPACE:.+]] = cccl.workspace
// CHECK-NOT: gpu.memset
// CHECK: gpu.launch {{.+}} function(@reduce) workgroup(
// CHECK:   llvm.load {{.+}} -> vector<4xi32>
// CHECK:   gpu.shuffle
// CHECK:   gpu.barrier
// CHECK:   llvm.atomicrmw add {{.+}} syncscope("device") acq_rel
// CHECK:   memref.store %{{.+}}, %arg1[]
// CHECK: gpu.dealloc %[[WORKSPACE]]
func.func @reduce(%x: memref<?xf32>, %out: memref<f32>) {
  cccl.reduce ins(%x : memref<?xf32>) outs(%out : memref<f32>)
    operator (%a: f32, %b: f32) {
      %sum = arith.addf %a, %b : f32
      cccl.yield %sum : f32
    }
  return
}

// CHECK-LABEL: @scan
// CHECK: %[[TREE:.+]] = gpu.alloc
// CHECK: gpu.memset %[[TREE]]
// CHECK: gpu.launch {{.+}} function(@scan) workgroup(
// CHECK:   llvm.load {{.+}} -> vector<4xi32>
// CHECK:   gpu.shuffle up
// CHECK:   gpu.barrier
// CHECK:   llvm.store {{.+}} atomic syncscope("device")
// CHECK:   llvm.load {{.+}} atomic syncscope("device")
// CHECK:   llvm.store {{.+}} : vector<4xi32>
// CHECK: gpu.dealloc %[[TREE]]
func.func @scan(%x: memref<?xf32>, %out: memref<?xf32>) {
  cccl.scan ins(%x : memref<?xf32>) outs(%out : memref<?xf32>)
    operator (%a: f32, %b: f32) {
      %sum = arith.addf %a, %b : f32
      cccl.yield %sum : f32
    }
  return
}
