func.func @sum_f32(%x: memref<?xf32>, %out: memref<f32>) {
  %zero = arith.constant 0.0 : f32
  cccl.reduce init(%zero : f32) ins(%x : memref<?xf32>) outs(%out : memref<f32>)
    operator (%a: f32, %b: f32) {
      %sum = arith.addf %a, %b : f32
      cccl.yield %sum : f32
    }
  return
}

func.func @sum_u8(%x: memref<?xi8>, %out: memref<i64>) {
  %zero = arith.constant 0 : i64
  cccl.reduce init(%zero : i64) ins(%x : memref<?xi8>) outs(%out : memref<i64>)
    load (%i: index, %byte: i8) {
      %wide = arith.extui %byte : i8 to i64
      cccl.yield %wide : i64
    }
    operator (%a: i64, %b: i64) {
      %sum = arith.addi %a, %b : i64
      cccl.yield %sum : i64
    }
  return
}
