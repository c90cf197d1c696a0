// A sparse matrix's (row, column, value) triples, in any order, to its row offsets, columns and
// values. Duplicates are summed. The host waits once, for the results' length.
//
// build/bin/cccl-run examples/coo_to_csr.mlir --input=4xi32=2,0,2,0 --input=4xi32=1,3,1,0 \
//   --input=4xf32=1,2,3,5 --input=3
// 4xi32=0 2 2 3
// 3xi32=0 3 1
// 3xf32=5 2 4

func.func @coo_to_csr(%row: tensor<?xi32>, %column: tensor<?xi32>, %value: tensor<?xf32>,
                      %height: index) -> (tensor<?xi32>, tensor<?xi32>, tensor<?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %row, %c0 : tensor<?xi32>
  %integers = tensor.empty(%n) : tensor<?xi32>
  %floats = tensor.empty(%n) : tensor<?xf32>
  %sorted:3 = cccl.sort by [signed, signed]
      ins(%row, %column, %value : tensor<?xi32>, tensor<?xi32>, tensor<?xf32>)
      outs(%integers, %integers, %floats : tensor<?xi32>, tensor<?xi32>, tensor<?xf32>)

  %no_count = tensor.empty() : tensor<index>
  %summed:3, %count = cccl.reduce keys 2
      ins(%sorted#0, %sorted#1, %sorted#2 : tensor<?xi32>, tensor<?xi32>, tensor<?xf32>)
      outs(%integers, %integers, %floats : tensor<?xi32>, tensor<?xi32>, tensor<?xf32>)
      out_count(%no_count : tensor<index>)
    operator (%a: f32, %b: f32) {
      %ab = arith.addf %a, %b : f32
      cccl.yield %ab : f32
    }
  %entries = tensor.extract %count[] : tensor<index>
  %rows = tensor.extract_slice %summed#0[0][%entries][1] : tensor<?xi32> to tensor<?xi32>
  %columns = tensor.extract_slice %summed#1[0][%entries][1] : tensor<?xi32> to tensor<?xi32>
  %values = tensor.extract_slice %summed#2[0][%entries][1] : tensor<?xf32> to tensor<?xf32>

  // searchsorted(rows, arange(height + 1))
  %bounds = arith.addi %height, %c1 : index
  %numbers = tensor.generate %bounds {
  ^bb0(%i: index):
    %number = arith.index_cast %i : index to i32
    tensor.yield %number : i32
  } : tensor<?xi32>
  %no_offsets = tensor.empty(%bounds) : tensor<?xi32>
  %offsets = cccl.search by [signed] ins(%numbers : tensor<?xi32>) within(%rows : tensor<?xi32>)
      outs(%no_offsets : tensor<?xi32>)
  return %offsets, %columns, %values : tensor<?xi32>, tensor<?xi32>, tensor<?xf32>
}
