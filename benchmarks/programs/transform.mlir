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
