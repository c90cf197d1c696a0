// RUN: cccl-opt %s --cccl-choose-backend | FileCheck %s -DOPTION=native
// RUN: cccl-opt %s --cccl-choose-backend=backend=native | FileCheck %s -DOPTION=native
// RUN: cccl-opt %s --cccl-choose-backend=backend=cub | FileCheck %s -DOPTION=cub

// An op's own clause comes before the option, even if it is `auto`.
// CHECK: cccl.transform {{.+}} backend<[[OPTION]]>
// CHECK-NEXT: cccl.transform {{.+}} backend<native>
// CHECK-NEXT: cccl.transform {{.+}} backend<cub>
// CHECK-NEXT: cccl.transform {{.+}} backend<native>
// CHECK-NEXT: scf.if
// CHECK-NEXT: cccl.sort {{.+}} backend<[[OPTION]]>
!ints = memref<4xi32>
func.func @choose(%x: !ints, %sorts: i1) {
  cccl.transform ins(%x : !ints) outs(%x : !ints)
  cccl.transform ins(%x : !ints) outs(%x : !ints) backend<native>
  cccl.transform ins(%x : !ints) outs(%x : !ints) backend<cub>
  cccl.transform ins(%x : !ints) outs(%x : !ints) backend<auto>
  scf.if %sorts {
    cccl.sort by [signed] ins(%x : !ints) outs(%x : !ints)
  }
  return
}
