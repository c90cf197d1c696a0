// The row numbers of an inner join, by sort and search: each pair of equal keys, in the order of
// %left and then of %right. The host waits once, for the results' length.
//
// build/bin/cccl-run examples/join.mlir --input=4xi32=7,3,9,7 --input=4xi32=7,5,3,3
// 4xi64=0 1 1 3
// 4xi64=0 2 3 0

func.func @join(%left: tensor<?xi32>, %right: tensor<?xi32>) -> (tensor<?xi64>, tensor<?xi64>) {
  %c0 = arith.constant 0 : index
  %m = tensor.dim %left, %c0 : tensor<?xi32>
  %n = tensor.dim %right, %c0 : tensor<?xi32>
  %no_order = tensor.empty(%n) : tensor<?xindex>
  %keys, %order = cccl.sort by [signed] ins(%right : tensor<?xi32>)
      outs(%right, %no_order : tensor<?xi32>, tensor<?xindex>)
    load (%row: index, %key: i32) {
      cccl.yield %key, %row : i32, index
    }

  // A left row matches the sorted rows from %first up to %last.
  %per_row = tensor.empty(%m) : tensor<?xindex>
  %first = cccl.search by [signed] ins(%left : tensor<?xi32>) within(%keys : tensor<?xi32>)
      outs(%per_row : tensor<?xindex>)
  %last = cccl.search upper by [signed] ins(%left : tensor<?xi32>) within(%keys : tensor<?xi32>)
      outs(%per_row : tensor<?xindex>)
  %matches = arith.subi %last, %first : tensor<?xindex>

  %add = cccl.lambda (%a: index, %b: index) {
    %ab = arith.addi %a, %b : index
    cccl.yield %ab : index
  }
  %ends = cccl.scan ins(%matches : tensor<?xindex>) outs(%per_row : tensor<?xindex>)
    using(%add : !cccl.operator<(index, index) -> index>)
  %no_total = tensor.empty() : tensor<index>
  %total = cccl.reduce init(%c0 : index) ins(%matches : tensor<?xindex>)
      outs(%no_total : tensor<index>)
    using(%add : !cccl.operator<(index, index) -> index>)
  %pairs = tensor.extract %total[] : tensor<index>

  // Pair i belongs to the first left row whose pairs end after i.
  %numbers = cccl.counting_iterator %c0 : index
  %per_pair = tensor.empty(%pairs) : tensor<?xi64>
  %rows:2 = cccl.search upper by [signed] shape(%pairs)
      ins(%numbers : !cccl.input_iterator<index>) within(%ends : tensor<?xindex>)
      outs(%per_pair, %per_pair : tensor<?xi64>, tensor<?xi64>)
    store (%i: index, %row: index) {
      %end = tensor.extract %ends[%row] : tensor<?xindex>
      %bound = tensor.extract %last[%row] : tensor<?xindex>
      %remaining = arith.subi %end, %i : index
      %position = arith.subi %bound, %remaining : index
      %match = tensor.extract %order[%position] : tensor<?xindex>
      %left_row = arith.index_cast %row : index to i64
      %right_row = arith.index_cast %match : index to i64
      cccl.write %left_row, %right_row : i64, i64
    }
  return %rows#0, %rows#1 : tensor<?xi64>, tensor<?xi64>
}
