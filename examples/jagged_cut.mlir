// The length and the sum of each list of lists[lists > cut].
// List i is values[offsets[i]:offsets[i + 1]]. Both reductions share one pass over the values.
//
// build/bin/cccl-run examples/jagged_cut.mlir --input=4xi32=0,3,3,5 \
//   --input=5xf32=4,1,6,2,7 --input=3
// 3xi32=2 0 1
// 3xf32=10 0 7

func.func @jagged_cut(%offsets: tensor<?xi32>, %values: tensor<?xf32>, %cut: f32)
    -> (tensor<?xi32>, tensor<?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %values, %c0 : tensor<?xf32>
  %bounds = tensor.dim %offsets, %c0 : tensor<?xi32>
  %lists = arith.subi %bounds, %c1 : index
  %cuts = tensor.splat %cut[%n] : tensor<?xf32>
  %passes = arith.cmpf ogt, %values, %cuts : tensor<?xf32>

  %none = arith.constant 0 : i32
  %integers = tensor.empty(%lists) : tensor<?xi32>
  %flags = arith.extui %passes : tensor<?xi1> to tensor<?xi32>
  %lengths = cccl.reduce segments(%offsets : tensor<?xi32>) init(%none : i32)
      ins(%flags : tensor<?xi32>) outs(%integers : tensor<?xi32>)
    operator (%a: i32, %b: i32) {
      %ab = arith.addi %a, %b : i32
      cccl.yield %ab : i32
    }

  %zero = arith.constant 0.0 : f32
  %zeros = tensor.splat %zero[%n] : tensor<?xf32>
  %kept = arith.select %passes, %values, %zeros : tensor<?xi1>, tensor<?xf32>
  %floats = tensor.empty(%lists) : tensor<?xf32>
  %sums = cccl.reduce segments(%offsets : tensor<?xi32>) init(%zero : f32)
      ins(%kept : tensor<?xf32>) outs(%floats : tensor<?xf32>)
    operator (%a: f32, %b: f32) {
      %ab = arith.addf %a, %b : f32
      cccl.yield %ab : f32
    }
  return %lengths, %sums : tensor<?xi32>, tensor<?xf32>
}
