// build/bin/cccl-run examples/sum.mlir --input=4xf32=1,2,3,4
func.func @sum(%x: tensor<?xf32>) -> tensor<f32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<f32>
  %sum = cccl.reduce init(%zero : f32) ins(%x : tensor<?xf32>) outs(%empty : tensor<f32>)
    operator (%a: f32, %b: f32) {
      %ab = arith.addf %a, %b : f32
      cccl.yield %ab : f32
    }
  return %sum : tensor<f32>
}
