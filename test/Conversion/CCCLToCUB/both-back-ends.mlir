// RUN: cccl-opt %s --cccl-normalize --convert-cccl-to-cub -o %t
// RUN: FileCheck %s --input-file=%t --check-prefixes=CHECK,LEFT --implicit-check-not=cccl.cub_call
// RUN: cccl-opt %t --convert-cccl-to-gpu \
// RUN:   | FileCheck %s --check-prefixes=CHECK,BOTH --implicit-check-not=cccl.cub_call

!ints = memref<8xi32>

// CHECK-LABEL: func.func @mixed
// LEFT: cccl.transform {{.+}} backend<native>
// BOTH: gpu.launch
// CHECK: cccl.cub_call "transform" {{.+}} as "cccl_mixed_cub_transform"
// LEFT: cccl.transform
// BOTH: gpu.launch
// CHECK: cccl.cub_call "transform" {{.+}} as "cccl_mixed_cub_transform_1"
func.func @mixed(%x: !ints, %y: !ints) {
  cccl.transform ins(%x : !ints) outs(%y : !ints) backend<native>
  cccl.transform ins(%y : !ints) outs(%x : !ints) backend<cub>
  cccl.transform ins(%x : !ints) outs(%y : !ints)
  cccl.transform ins(%y : !ints) outs(%x : !ints) backend<cub>
  return
}

// A call's name is valid in PTX, and stays unique.
// CHECK-LABEL: func.func @a.b
// CHECK: cccl.cub_call "transform" {{.+}} as "cccl_a_b_cub_transform"
func.func @a.b(%x: !ints, %y: !ints) {
  cccl.transform ins(%x : !ints) outs(%y : !ints) backend<cub>
  return
}

// CHECK-LABEL: func.func @a_b
// CHECK: cccl.cub_call "transform" {{.+}} as "cccl_a_b_cub_transform_1"
func.func @a_b(%x: !ints, %y: !ints) {
  cccl.transform ins(%x : !ints) outs(%y : !ints) backend<cub>
  return
}
