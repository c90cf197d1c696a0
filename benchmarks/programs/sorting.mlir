func.func @sort_u32(%x: memref<?xi32>, %out: memref<?xi32>) {
  cccl.sort by [unsigned] ins(%x : memref<?xi32>) outs(%out : memref<?xi32>)
  return
}

func.func @sort_u64(%x: memref<?xi64>, %out: memref<?xi64>) {
  cccl.sort by [unsigned] ins(%x : memref<?xi64>) outs(%out : memref<?xi64>)
  return
}

func.func @sort_f32(%x: memref<?xf32>, %out: memref<?xf32>) {
  cccl.sort by [float] ins(%x : memref<?xf32>) outs(%out : memref<?xf32>)
  return
}

func.func @sort_pairs(%k: memref<?xi32>, %v: memref<?xi32>,
                      %keys: memref<?xi32>, %values: memref<?xi32>) {
  cccl.sort by [unsigned] ins(%k, %v : memref<?xi32>, memref<?xi32>)
      outs(%keys, %values : memref<?xi32>, memref<?xi32>)
  return
}

// The mask keeps the comparator from being recognised as an ordering.
func.func @sort_masked(%x: memref<?xi32>, %mask: i32, %out: memref<?xi32>) {
  cccl.sort ins(%x : memref<?xi32>) outs(%out : memref<?xi32>)
    operator (%a: i32, %b: i32) {
      %masked_a = arith.xori %a, %mask : i32
      %masked_b = arith.xori %b, %mask : i32
      %less = arith.cmpi ult, %masked_a, %masked_b : i32
      cccl.yield %less : i1
    }
  return
}

func.func @largest(%x: memref<?xf32>, %out: memref<?xf32>) {
  cccl.top_k by [float descending] ins(%x : memref<?xf32>)
      outs(%out : memref<?xf32>)
  return
}

func.func @merge(%a: memref<?xi32>, %b: memref<?xi32>, %out: memref<?xi32>) {
  cccl.merge by [unsigned] ins(%a : memref<?xi32>) with(%b : memref<?xi32>)
      outs(%out : memref<?xi32>)
  return
}

func.func @lower_bounds(%needles: memref<?xi32>, %table: memref<?xi32>,
                        %out: memref<?xi32>) {
  cccl.search by [unsigned] ins(%needles : memref<?xi32>)
      within(%table : memref<?xi32>) outs(%out : memref<?xi32>)
  return
}
