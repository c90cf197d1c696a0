func.func @add_triple_f32(%x: memref<?xf32>, %y: memref<?xf32>,
                          %out: memref<?xf32>) {
  cccl.transform ins(%x, %y : memref<?xf32>, memref<?xf32>)
      outs(%out : memref<?xf32>)
    operator (%a: f32, %b: f32) {
      %three = arith.constant 3.0 : f32
      %triple = arith.mulf %three, %b : f32
      %sum = arith.addf %a, %triple : f32
      cccl.yield %sum : f32
    }
  return
}

func.func @add_triple_u8(%x: memref<?xi8>, %y: memref<?xi8>,
                         %out: memref<?xi8>) {
  cccl.transform ins(%x, %y : memref<?xi8>, memref<?xi8>)
      outs(%out : memref<?xi8>)
    operator (%a: i8, %b: i8) {
      %three = arith.constant 3 : i8
      %triple = arith.muli %three, %b : i8
      %sum = arith.addi %a, %triple : i8
      cccl.yield %sum : i8
    }
  return
}
