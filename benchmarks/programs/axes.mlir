func.func @sum_rows(%x: memref<?x?xf32>, %sums: memref<?xf32>) {
  %zero = arith.constant 0.0 : f32
  cccl.reduce along [1] init(%zero : f32) ins(%x : memref<?x?xf32>)
      outs(%sums : memref<?xf32>)
    operator (%a: f32, %b: f32) {
      %sum = arith.addf %a, %b : f32
      cccl.yield %sum : f32
    }
  return
}

func.func @sum_columns(%x: memref<?x?xf32>, %sums: memref<?xf32>) {
  %zero = arith.constant 0.0 : f32
  cccl.reduce along [0] init(%zero : f32) ins(%x : memref<?x?xf32>)
      outs(%sums : memref<?xf32>)
    operator (%a: f32, %b: f32) {
      %sum = arith.addf %a, %b : f32
      cccl.yield %sum : f32
    }
  return
}

func.func @prefix_sum_rows(%x: memref<?x?xf32>, %out: memref<?x?xf32>) {
  cccl.scan along [1] ins(%x : memref<?x?xf32>) outs(%out : memref<?x?xf32>)
    operator (%a: f32, %b: f32) {
      %sum = arith.addf %a, %b : f32
      cccl.yield %sum : f32
    }
  return
}

func.func @prefix_sum_columns(%x: memref<?x?xf32>, %out: memref<?x?xf32>) {
  cccl.scan along [0] ins(%x : memref<?x?xf32>) outs(%out : memref<?x?xf32>)
    operator (%a: f32, %b: f32) {
      %sum = arith.addf %a, %b : f32
      cccl.yield %sum : f32
    }
  return
}
