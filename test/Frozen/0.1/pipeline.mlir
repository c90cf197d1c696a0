module {
  func.func @pipeline(%arg0: tensor<?xi32>) -> (tensor<?xi32>, tensor<i32>) {
    %c0 = arith.constant 0 : index
    %c0_i32 = arith.constant 0 : i32
    %dim = tensor.dim %arg0, %c0 : tensor<?xi32>
    %0 = tensor.empty(%dim) : tensor<?xi32>
    %1 = tensor.empty() : tensor<i32>
    %cst = arith.constant dense<[5, -3, 8, 1]> : tensor<4xi32>
    %2 = cccl.reduce init(%c0_i32 : i32) ins(%arg0 : tensor<?xi32>) outs(%1 : tensor<i32>)
      operator (%arg1: i32, %arg2: i32) {
        %5 = arith.addi %arg1, %arg2 : i32
        cccl.yield %5 : i32
      }
    %3 = cccl.sort by [signed] ins(%arg0 : tensor<?xi32>) outs(%0 : tensor<?xi32>)
    %4 = cccl.scan ins(%3 : tensor<?xi32>) outs(%0 : tensor<?xi32>)
      load (%arg1: index, %arg2: i32) {
        %c4 = arith.constant 4 : index
        %5 = arith.remui %arg1, %c4 : index
        %extracted = tensor.extract %cst[%5] : tensor<4xi32>
        %6 = arith.muli %arg2, %extracted : i32
        cccl.yield %6 : i32
      }
      operator (%arg1: i32, %arg2: i32) {
        %5 = arith.addi %arg1, %arg2 : i32
        cccl.yield %5 : i32
      }
    return %4, %2 : tensor<?xi32>, tensor<i32>
  }
}
