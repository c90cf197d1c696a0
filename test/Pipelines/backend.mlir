// RUN: cccl-opt %s --cccl-prepare-entry-points --cccl-bufferization-pipeline -o %t

// An op keeps its back end as its iterators, operators and tensors go.
// RUN: FileCheck %s --input-file=%t --implicit-check-not=tensor --implicit-check-not=_iterator
// CHECK: cccl.scan {{.+}} backend<cub>
// CHECK: cccl.sort {{.+}} backend<native>
// CHECK: cccl.reduce {{.+}} backend<cub>

// RUN: cccl-opt %t --cccl-cuda-pipeline=sm=80 | FileCheck %s --check-prefix=CUDA
// CUDA: cccl.cub_requests = [{algorithm = "scan", {{.+}} {algorithm = "reduce",
// CUDA: llvm.call @ccclRtCallCub
// CUDA: llvm.call @ccclRtLaunch
// CUDA: llvm.call @ccclRtCallCub
// CUDA: gpu.binary @cccl_kernels

// RUN: not cccl-opt %t --cccl-sim-pipeline 2>&1 | FileCheck %s --check-prefix=SIM
// SIM: error: 'cccl.scan' op asks for CUB, which runs only on the device cuda

!ints = tensor<?xi32>
!add = !cccl.operator<(i32, i32) -> i32>
!in = !cccl.input_iterator<i32>

func.func private @add(%a: i32, %b: i32) -> i32 {
  %sum = arith.addi %a, %b : i32
  return %sum : i32
}

func.func @mixed(%x: !ints, %start: i32) -> tensor<i32> {
  %add = cccl.operator @add : !add
  %numbers = cccl.counting_iterator %start : i32
  %prefixes = cccl.scan ins(%numbers : !in) outs(%x : !ints) backend<cub> using(%add : !add)
  %sorted = cccl.sort by [signed] ins(%prefixes : !ints) outs(%prefixes : !ints) backend<native>
  %empty = tensor.empty() : tensor<i32>
  %sum = cccl.reduce init(%start : i32) ins(%sorted : !ints) outs(%empty : tensor<i32>) backend<cub>
    using(%add : !add)
  return %sum : tensor<i32>
}
