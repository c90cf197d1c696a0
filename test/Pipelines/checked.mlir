// RUN: cccl-opt %s --cccl-prepare-entry-points --cccl-bufferization-pipeline \
// RUN:   | FileCheck %s --implicit-check-not="segment {}" --implicit-check-not="uses index"
// RUN: cccl-opt %s --cccl-prepare-entry-points --cccl-bufferization-pipeline=checked=true -o %t
// RUN: FileCheck %s < %t --check-prefixes=CHECK,CHECKED

// The checks' own algorithms lower like any other.
// RUN: cccl-opt %t --cccl-host-pipeline | FileCheck %s --check-prefix=HOST
// HOST-DAG: segment {} overlaps segment {}
// HOST-DAG: uses index {}

!ints = tensor<?xi32>
!source = !cccl.input_iterator<i32>

// What the host knows is checked either way.
// CHECK-LABEL: func.func @sort_gathered
// CHECK: cccl.assert {{.+}} table operand 1 has length
// CHECKED: cccl.assert {{.+}} "'cccl.sort' op segment {} starts at the negative offset
// CHECKED: cccl.assert {{.+}} "'cccl.sort' op segment {} overlaps segment {}"
// CHECK: cccl.sort by [signed] segments(
// CHECKED: cccl.assert {{.+}} "'cccl.sort' op uses index {}
// CHECK: return
func.func @sort_gathered(%x: !ints, %from: !ints, %starts: !ints, %ends: !ints) -> !ints {
  %items = cccl.permutation_iterator %x, %from : (!ints, !ints) -> !source
  %sorted = cccl.sort by [signed] segments(%starts, %ends : !ints, !ints) ins(%items : !source)
      outs(%from : !ints)
  return %sorted : !ints
}
