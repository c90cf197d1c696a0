// SELECT SUM(price * discount), COUNT(*) WHERE first <= day AND day < last
// Fusion turns the selections into a mask, so nothing is compacted.
//
// build/bin/cccl-run examples/filter_aggregate.mlir --input=4xi32=1,5,7,9 \
//   --input=4xf32=10,20,30,40 --input=4xf32=0.5,0.25,0.5,0.5 --input=5 --input=9
// f32=20
// i64=2

// column[keep]
func.func private @filter(%column: tensor<?xf32>, %keep: tensor<?xi1>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %column, %c0 : tensor<?xf32>
  %empty = tensor.empty(%n) : tensor<?xf32>
  %no_count = tensor.empty() : tensor<index>
  %front, %count = cccl.select ins(%column, %keep : tensor<?xf32>, tensor<?xi1>)
      outs(%empty : tensor<?xf32>) out_count(%no_count : tensor<index>)
  %length = tensor.extract %count[] : tensor<index>
  %kept = tensor.extract_slice %front[0][%length][1] : tensor<?xf32> to tensor<?xf32>
  return %kept : tensor<?xf32>
}

func.func @filter_aggregate(%day: tensor<?xi32>, %price: tensor<?xf32>, %discount: tensor<?xf32>,
                            %first: i32, %last: i32) -> (tensor<f32>, tensor<i64>) {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %day, %c0 : tensor<?xi32>
  %firsts = tensor.splat %first[%n] : tensor<?xi32>
  %lasts = tensor.splat %last[%n] : tensor<?xi32>
  %not_early = arith.cmpi sle, %firsts, %day : tensor<?xi32>
  %not_late = arith.cmpi slt, %day, %lasts : tensor<?xi32>
  %keep = arith.andi %not_early, %not_late : tensor<?xi1>

  %prices = call @filter(%price, %keep) : (tensor<?xf32>, tensor<?xi1>) -> tensor<?xf32>
  %discounts = call @filter(%discount, %keep) : (tensor<?xf32>, tensor<?xi1>) -> tensor<?xf32>
  %savings = arith.mulf %prices, %discounts : tensor<?xf32>
  %zero = arith.constant dense<0.0> : tensor<f32>
  %total = linalg.reduce { arith.addf } ins(%savings : tensor<?xf32>) outs(%zero : tensor<f32>)
      dimensions = [0]

  %flags = arith.extui %keep : tensor<?xi1> to tensor<?xi64>
  %none = arith.constant dense<0> : tensor<i64>
  %count = linalg.reduce { arith.addi } ins(%flags : tensor<?xi64>) outs(%none : tensor<i64>)
      dimensions = [0]
  return %total, %count : tensor<f32>, tensor<i64>
}
