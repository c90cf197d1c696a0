func.func @sum_segments(%x: memref<?xf32>, %offsets: memref<?xi32>,
                        %sums: memref<?xf32>) {
  %zero = arith.constant 0.0 : f32
  cccl.reduce segments(%offsets : memref<?xi32>) init(%zero : f32)
      ins(%x : memref<?xf32>) outs(%sums : memref<?xf32>)
    operator (%a: f32, %b: f32) {
      %sum = arith.addf %a, %b : f32
      cccl.yield %sum : f32
    }
  return
}

func.func @prefix_sum_segments(%x: memref<?xf32>, %offsets: memref<?xi32>,
                               %out: memref<?xf32>, %peer_keys: memref<?xi32>) {
  cccl.scan segments(%offsets : memref<?xi32>) ins(%x : memref<?xf32>)
      outs(%out : memref<?xf32>)
    operator (%a: f32, %b: f32) {
      %sum = arith.addf %a, %b : f32
      cccl.yield %sum : f32
    }
  return
}

func.func @sort_segments(%x: memref<?xi32>, %offsets: memref<?xi32>,
                         %out: memref<?xi32>) {
  cccl.sort by [unsigned] segments(%offsets : memref<?xi32>)
      ins(%x : memref<?xi32>) outs(%out : memref<?xi32>)
  return
}
