// RUN: not cccl-opt %s --split-input-file 2>&1 | FileCheck %s

func.func @unknown(%x: memref<4xi32>) {
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}auto, native, cub
  cccl.transform ins(%x : memref<4xi32>) outs(%x : memref<4xi32>) backend<thrust>
  return
}

// -----

func.func @twice(%x: memref<4xi32>) {
  // CHECK: error: {{.*}}`backend` clause can appear at most once
  cccl.transform backend<cub> ins(%x : memref<4xi32>) outs(%x : memref<4xi32>) backend<native>
  return
}
