// A row may give this alias another type.
!item = i32

func.func @sort_f32(%x: memref<?xf32>, %out: memref<?xf32>) {
  cccl.sort by [float] ins(%x : memref<?xf32>) outs(%out : memref<?xf32>)
  return
}

func.func @sort_f64(%x: memref<?xf64>, %out: memref<?xf64>) {
  cccl.sort by [float] ins(%x : memref<?xf64>) outs(%out : memref<?xf64>)
  return
}

func.func @sort_pairs(%k: memref<?x!item>, %v: memref<?x!item>,
                      %keys: memref<?x!item>, %values: memref<?x!item>) {
  cccl.sort by [unsigned] ins(%k, %v : memref<?x!item>, memref<?x!item>)
      outs(%keys, %values : memref<?x!item>, memref<?x!item>)
  return
}

// The mask keeps the comparator from being recognised as an ordering.
func.func @sort_masked(%x: memref<?x!item>, %mask: !item,
                       %out: memref<?x!item>) {
  cccl.sort ins(%x : memref<?x!item>) outs(%out : memref<?x!item>)
    operator (%a: !item, %b: !item) {
      %masked_a = arith.xori %a, %mask : !item
      %masked_b = arith.xori %b, %mask : !item
      %less = arith.cmpi ult, %masked_a, %masked_b : !item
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
