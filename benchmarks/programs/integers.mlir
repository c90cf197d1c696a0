// A row may give this alias another type.
!item = i32

func.func @add_triple(%x: memref<?x!item>, %y: memref<?x!item>,
                      %out: memref<?x!item>) {
  cccl.transform ins(%x, %y : memref<?x!item>, memref<?x!item>)
      outs(%out : memref<?x!item>)
    operator (%a: !item, %b: !item) {
      %three = arith.constant 3 : !item
      %triple = arith.muli %three, %b : !item
      %sum = arith.addi %a, %triple : !item
      cccl.yield %sum : !item
    }
  return
}

func.func @sum(%x: memref<?x!item>, %out: memref<!item>) {
  %zero = arith.constant 0 : !item
  cccl.reduce init(%zero : !item) ins(%x : memref<?x!item>)
      outs(%out : memref<!item>)
    operator (%a: !item, %b: !item) {
      %sum = arith.addi %a, %b : !item
      cccl.yield %sum : !item
    }
  return
}

func.func @prefix_sum(%x: memref<?x!item>, %out: memref<?x!item>) {
  cccl.scan ins(%x : memref<?x!item>) outs(%out : memref<?x!item>)
    operator (%a: !item, %b: !item) {
      %sum = arith.addi %a, %b : !item
      cccl.yield %sum : !item
    }
  return
}

func.func @keep_below(%x: memref<?x!item>, %bound: !item,
                      %out: memref<?x!item>, %count: memref<i32>) {
  cccl.select ins(%x : memref<?x!item>) outs(%out : memref<?x!item>)
      out_count(%count : memref<i32>)
    operator (%v: !item) {
      %keep = arith.cmpi ult, %v, %bound : !item
      cccl.yield %keep : i1
    }
  return
}

func.func @sort(%x: memref<?x!item>, %out: memref<?x!item>) {
  cccl.sort by [unsigned] ins(%x : memref<?x!item>) outs(%out : memref<?x!item>)
  return
}
