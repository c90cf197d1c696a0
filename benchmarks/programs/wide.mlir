// The functions of integers.mlir, on items of 16 bytes. Each half is added on
// its own, and an item sorts as one number of 128 bits.

!item = !cccl.struct<"low": i64, "high": i64, align = 16>

func.func private @add(%a: !item, %b: !item) -> !item {
  %a_low = cccl.get_field %a[0] : !item
  %a_high = cccl.get_field %a[1] : !item
  %b_low = cccl.get_field %b[0] : !item
  %b_high = cccl.get_field %b[1] : !item
  %low = arith.addi %a_low, %b_low : i64
  %high = arith.addi %a_high, %b_high : i64
  %sum = cccl.make_struct %low, %high : !item
  return %sum : !item
}

func.func @add_triple(%x: memref<?x!item>, %y: memref<?x!item>,
                      %out: memref<?x!item>) {
  cccl.transform ins(%x, %y : memref<?x!item>, memref<?x!item>)
      outs(%out : memref<?x!item>)
    operator (%a: !item, %b: !item) {
      %double = func.call @add(%b, %b) : (!item, !item) -> !item
      %triple = func.call @add(%double, %b) : (!item, !item) -> !item
      %sum = func.call @add(%a, %triple) : (!item, !item) -> !item
      cccl.yield %sum : !item
    }
  return
}

func.func @sum(%x: memref<?x!item>, %out: memref<!item>) {
  %half = arith.constant 0 : i64
  %zero = cccl.make_struct %half, %half : !item
  cccl.reduce init(%zero : !item) ins(%x : memref<?x!item>)
      outs(%out : memref<!item>)
    operator (%a: !item, %b: !item) {
      %sum = func.call @add(%a, %b) : (!item, !item) -> !item
      cccl.yield %sum : !item
    }
  return
}

func.func @prefix_sum(%x: memref<?x!item>, %out: memref<?x!item>) {
  cccl.scan ins(%x : memref<?x!item>) outs(%out : memref<?x!item>)
    operator (%a: !item, %b: !item) {
      %sum = func.call @add(%a, %b) : (!item, !item) -> !item
      cccl.yield %sum : !item
    }
  return
}

func.func @keep_below(%x: memref<?x!item>, %bound: i64, %out: memref<?x!item>,
                      %count: memref<i32>) {
  cccl.select ins(%x : memref<?x!item>) outs(%out : memref<?x!item>)
      out_count(%count : memref<i32>)
    operator (%v: !item) {
      %high = cccl.get_field %v[1] : !item
      %keep = arith.cmpi ult, %high, %bound : i64
      cccl.yield %keep : i1
    }
  return
}

func.func @sort(%x: memref<?x!item>, %out: memref<?x!item>) {
  cccl.sort by [unsigned, unsigned] ins(%x : memref<?x!item>)
      outs(%out : memref<?x!item>)
    operator (%v: !item) {
      %low = cccl.get_field %v[0] : !item
      %high = cccl.get_field %v[1] : !item
      cccl.yield %high, %low : i64, i64
    }
  return
}
