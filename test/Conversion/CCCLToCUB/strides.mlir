// RUN: cccl-opt %s --cccl-prepare-entry-points --cccl-bufferization-pipeline --convert-cccl-to-cub \
// RUN:   --canonicalize | FileCheck %s --implicit-check-not=cccl.cub_call

// A tensor may come with any strides, so the host decides whether CUB gets a pointer.

!floats = tensor<?xf32>

// CHECK-LABEL: func.func @transform
// CHECK: %{{.+}}, %[[STRIDE:[a-z_0-9]+]] = memref.extract_strided_metadata %arg0
// CHECK: arith.cmpi eq, %[[STRIDE]], %c1
// CHECK: scf.if
// CHECK:   cccl.cub_call "transform"
// CHECK-NEXT: } else {
// CHECK-NEXT: cccl.cub_call "for_each"
func.func @transform(%x: !floats, %out: memref<?xf32>) {
  cccl.transform ins(%x : !floats) outs(%out : memref<?xf32>) backend<cub>
  return
}

// CHECK-LABEL: func.func @reduce
// CHECK: scf.if
// CHECK:   cccl.cub_call "reduce" {{.+}} input = "pointer"
// CHECK-NEXT: } else {
// CHECK:   cccl.cub_call "reduce" {{.+}} input = "function"
func.func @reduce(%x: !floats, %out: memref<f32>) {
  cccl.reduce ins(%x : !floats) outs(%out : memref<f32>) backend<cub>
    operator (%a: f32, %b: f32) {
      %sum = arith.addf %a, %b : f32
      cccl.yield %sum : f32
    }
  return
}

// A scan has no second form.
// CHECK-LABEL: func.func @scan
// CHECK-NOT: scf.if
// CHECK: cccl.cub_call "scan" {{.+}} input = "function", {{.+}} output = "pointer"}
func.func @scan(%x: !floats, %out: memref<?xf32>) {
  cccl.scan ins(%x : !floats) outs(%out : memref<?xf32>) backend<cub>
    operator (%a: f32, %b: f32) { cccl.yield %a : f32 }
  return
}

// CHECK-LABEL: func.func @sort
// CHECK: scf.if
// CHECK-NEXT: } else {
// CHECK-NEXT: cccl.cub_call "for_each" {{.+}}
// CHECK-NEXT: }
// CHECK: cccl.cub_call "radix_sort"
func.func @sort(%x: tensor<?xi32>, %out: memref<?xi32>) {
  cccl.sort by [signed] ins(%x : tensor<?xi32>) outs(%out : memref<?xi32>) backend<cub>
  return
}
