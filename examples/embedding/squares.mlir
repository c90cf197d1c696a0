// The running total of (x * scale)^2.
func.func @running_total(%x: tensor<?xf32>, %scale: f32) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %scales = tensor.splat %scale[%n] : tensor<?xf32>
  %scaled = arith.mulf %x, %scales : tensor<?xf32>
  %squares = arith.mulf %scaled, %scaled : tensor<?xf32>
  %empty = tensor.empty(%n) : tensor<?xf32>
  %totals = cccl.scan ins(%squares : tensor<?xf32>) outs(%empty : tensor<?xf32>)
    operator (%a: f32, %b: f32) {
      %ab = arith.addf %a, %b : f32
      cccl.yield %ab : f32
    }
  return %totals : tensor<?xf32>
}
