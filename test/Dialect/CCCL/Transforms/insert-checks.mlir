// RUN: cccl-opt %s --cccl-normalize --cccl-insert-length-checks \
// RUN:   --cccl-insert-buffer-checks --cse --canonicalize \
// RUN:   | FileCheck %s --implicit-check-not=cccl.assert

// Each check is listed.

// CHECK-LABEL: @lengths
// CHECK: %[[N:.+]] = memref.dim %arg0
// CHECK: %[[M:.+]] = memref.dim %arg1
// CHECK: %[[EQUAL:.+]] = arith.cmpi eq, %[[M]], %[[N]]
// CHECK: cccl.assert %[[EQUAL]], "'cccl.transform' op output 0 has length {} in dimension 0, but the domain has {}"(%[[M]], %[[N]])
// CHECK: cccl.assert %{{.+}}, "'cccl.transform' op output 0 overlaps input 0 without lying exactly over it"
// CHECK: cccl.transform ins
func.func @lengths(%x: memref<?xf32>, %out: memref<?xf32>) {
  cccl.transform ins(%x : memref<?xf32>) outs(%out : memref<?xf32>)
  return
}

// CHECK-LABEL: @stated_size
// CHECK: cccl.assert %{{.+}}, "'cccl.for_each' op has the negative size {}"(%arg0)
func.func @stated_size(%n: index) {
  cccl.for_each shape(%n)
    operator (%i: index) {
      gpu.printf "%ld", %i : index
      cccl.yield
    }
  return
}

// CHECK-LABEL: @nothing_to_check
func.func @nothing_to_check(%x: memref<?xf32>, %y: memref<4xf32>) -> memref<4xf32> {
  cccl.transform ins(%x : memref<?xf32>) outs(%x : memref<?xf32>)
  %new = memref.alloc() : memref<4xf32>
  cccl.transform ins(%y : memref<4xf32>) outs(%new : memref<4xf32>)
  return %new : memref<4xf32>
}

// A scattered output has any length.
// CHECK-LABEL: @scatter
// CHECK: cccl.assert %{{.+}}, "'cccl.transform' op output 0 overlaps input 0"
func.func @scatter(%x: memref<?xindex>, %out: memref<?xindex>) {
  cccl.transform ins(%x : memref<?xindex>) outs(%out : memref<?xindex>)
    store (%i: index, %j: index) { cccl.write %i[%j] : index }
  return
}

// CHECK-LABEL: @never_in_place
// CHECK: cccl.assert %{{.+}}, "'cccl.transform' op output 0 overlaps input 0"
// CHECK: cccl.assert %{{.+}}, "'cccl.transform' op output 0 overlaps input 0"
// CHECK: cccl.assert %{{.+}}, "'cccl.reduce' op output 0 overlaps input 0"
func.func @never_in_place(%x: memref<2x2xf32>, %wide: memref<2x2xf64>, %total: memref<f32>) {
  cccl.transform ins(%x : memref<2x2xf32>) outs(%x : memref<2x2xf32>)
      maps [affine_map<(i, j) -> (j, i)>]
  cccl.transform ins(%x : memref<2x2xf32>) outs(%wide : memref<2x2xf64>)
    operator (%v: f32) {
      %w = arith.extf %v : f32 to f64
      cccl.yield %w : f64
    }
  cccl.reduce ins(%x : memref<2x2xf32>) outs(%total : memref<f32>)
    operator (%a: f32, %b: f32) { cccl.yield %b : f32 }
  return
}

cccl.extern @touch state(memref<?xf32>, memref<?xf32>) ()

// CHECK-LABEL: @state_is_checked_on_the_host
// CHECK: cccl.assert %{{.+}}, "'cccl.call_extern' op state 1 of @touch must be contiguous"
// CHECK: cccl.for_each
func.func @state_is_checked_on_the_host(%x: memref<?xf32>, %y: memref<?xf32, strided<[?]>>) {
  cccl.for_each shape(4)
    operator (%i: index) {
      cccl.call_extern @touch() state(%x, %y : memref<?xf32>, memref<?xf32, strided<[?]>>)
          : () -> ()
      cccl.yield
    }
  return
}
