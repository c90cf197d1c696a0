func.func @keep_lower_half(%x: memref<?xi32>, %out: memref<?xi32>,
                           %count: memref<i32>) {
  %half = arith.constant 0x80000000 : i32
  cccl.select ins(%x : memref<?xi32>) outs(%out : memref<?xi32>)
      out_count(%count : memref<i32>)
    operator (%v: i32) {
      %keep = arith.cmpi ult, %v, %half : i32
      cccl.yield %keep : i1
    }
  return
}

func.func @split_in_thirds(%x: memref<?xi32>, %low: memref<?xi32>,
                           %middle: memref<?xi32>, %high: memref<?xi32>,
                           %low_count: memref<i32>, %middle_count: memref<i32>) {
  %third = arith.constant 0x55555555 : i32
  %two_thirds = arith.constant 0xAAAAAAAA : i32
  cccl.partition ins(%x : memref<?xi32>)
      outs(%low, %middle, %high : memref<?xi32>, memref<?xi32>, memref<?xi32>)
      out_count(%low_count, %middle_count : memref<i32>, memref<i32>)
    operator (%v: i32) {
      %is_low = arith.cmpi ult, %v, %third : i32
      %is_not_high = arith.cmpi ult, %v, %two_thirds : i32
      cccl.yield %is_low, %is_not_high : i1, i1
    }
  return
}

func.func @differences(%x: memref<?xi32>, %out: memref<?xi32>) {
  cccl.adjacent_difference ins(%x : memref<?xi32>) outs(%out : memref<?xi32>)
    operator (%earlier: i32, %later: i32) {
      %step = arith.subi %later, %earlier : i32
      cccl.yield %step : i32
    }
  return
}
