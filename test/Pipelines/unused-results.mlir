// RUN: cccl-opt %s --cccl-prepare-entry-points --cccl-bufferization-pipeline \
// RUN:   | FileCheck %s --implicit-check-not=overlaps

// Equal empty tensors become one, but outputs may not overlap, even if nothing reads them.

!ints = tensor<4xi32>

// CHECK-LABEL: func.func @only_the_count
// CHECK: cccl.run_length_encode
func.func @only_the_count(%x: !ints) -> tensor<i64> {
  %values = tensor.empty() : !ints
  %lengths = tensor.empty() : !ints
  %count = tensor.empty() : tensor<i64>
  %r:3 = cccl.run_length_encode ins(%x : !ints) outs(%values, %lengths : !ints, !ints)
      out_count(%count : tensor<i64>)
  return %r#2 : tensor<i64>
}

// CHECK-LABEL: func.func @only_one_part
// CHECK: cccl.partition
func.func @only_one_part(%x: !ints) -> !ints {
  %part = tensor.empty() : !ints
  %count = tensor.empty() : tensor<i64>
  %r:4 = cccl.partition ins(%x, %x : !ints, !ints) outs(%part, %part : !ints, !ints)
      out_count(%count, %count : tensor<i64>, tensor<i64>)
  return %r#1 : !ints
}
