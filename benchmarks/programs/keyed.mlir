// A row may give this alias another type.
!item = i32

func.func @first_of_runs(%k: memref<?x!item>, %v: memref<?xi32>,
                         %keys: memref<?x!item>, %values: memref<?xi32>,
                         %runs: memref<i32>) {
  cccl.unique keys 1 ins(%k, %v : memref<?x!item>, memref<?xi32>)
      outs(%keys, %values : memref<?x!item>, memref<?xi32>)
      out_count(%runs : memref<i32>)
  return
}

func.func @sum_runs(%k: memref<?x!item>, %x: memref<?xf32>,
                    %keys: memref<?x!item>, %sums: memref<?xf32>,
                    %runs: memref<i32>) {
  cccl.reduce keys 1 ins(%k, %x : memref<?x!item>, memref<?xf32>)
      outs(%keys, %sums : memref<?x!item>, memref<?xf32>)
      out_count(%runs : memref<i32>)
    operator (%a: f32, %b: f32) {
      %sum = arith.addf %a, %b : f32
      cccl.yield %sum : f32
    }
  return
}

func.func @encode_runs(%k: memref<?xi32>, %keys: memref<?xi32>,
                       %lengths: memref<?xi32>, %runs: memref<i32>) {
  cccl.run_length_encode ins(%k : memref<?xi32>)
      outs(%keys, %lengths : memref<?xi32>, memref<?xi32>)
      out_count(%runs : memref<i32>)
  return
}

func.func @prefix_sum_runs(%k: memref<?xi32>, %x: memref<?xf32>,
                           %out: memref<?xf32>) {
  cccl.scan keys 1 ins(%k, %x : memref<?xi32>, memref<?xf32>)
      outs(%out : memref<?xf32>)
    operator (%a: f32, %b: f32) {
      %sum = arith.addf %a, %b : f32
      cccl.yield %sum : f32
    }
  return
}
