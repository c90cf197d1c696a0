func.func @count_in_bins(%x: memref<?xf32>, %counts: memref<?xi32>) {
  %lower = arith.constant 0.0 : f32
  %upper = arith.constant 1.0 : f32
  cccl.histogram range(%lower, %upper : f32, f32) ins(%x : memref<?xf32>)
      outs(%counts : memref<?xi32>)
  return
}

func.func @weigh_bins(%bins: memref<?xi32>, %weights: memref<?xf32>,
                      %totals: memref<?xf32>) {
  %zero = arith.constant 0.0 : f32
  cccl.reduce_by_index init(%zero : f32)
      ins(%bins, %weights : memref<?xi32>, memref<?xf32>)
      outs(%totals : memref<?xf32>)
    operator (%a: f32, %b: f32) {
      %sum = arith.addf %a, %b : f32
      cccl.yield %sum : f32
    }
  return
}
