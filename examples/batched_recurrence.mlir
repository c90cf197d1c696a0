// h[s, t] = a[s, t] * h[s, t - 1] + b[s, t] for each sequence s, from h[s, -1] = start[s].
// Fusion puts the last three ops in the scan's store, so only h is written.
//
// build/bin/cccl-run examples/batched_recurrence.mlir --input=2x3xf32=2,3,4,1,1,1 \
//   --input=2x3xf32=1 --input=2xf32=0,10
// 2x3xf32=[1 4 17][11 12 13]

func.func @batched_recurrence(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>, %start: tensor<?xf32>)
    -> tensor<?x?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %sequences = tensor.dim %a, %c0 : tensor<?x?xf32>
  %steps = tensor.dim %a, %c1 : tensor<?x?xf32>
  %empty = tensor.empty(%sequences, %steps) : tensor<?x?xf32>

  // Each step is the map h -> a * h + b, and composing such maps is associative.
  %scales, %shifts = cccl.scan along [1] ins(%a, %b : tensor<?x?xf32>, tensor<?x?xf32>)
      outs(%empty, %empty : tensor<?x?xf32>, tensor<?x?xf32>)
    operator (%a0: f32, %b0: f32, %a1: f32, %b1: f32) {
      %scale = arith.mulf %a0, %a1 : f32
      %carried = arith.mulf %a1, %b0 : f32
      %shift = arith.addf %carried, %b1 : f32
      cccl.yield %scale, %shift : f32, f32
    }

  %starts = linalg.broadcast ins(%start : tensor<?xf32>) outs(%empty : tensor<?x?xf32>)
      dimensions = [1]
  %scaled = arith.mulf %scales, %starts : tensor<?x?xf32>
  %h = arith.addf %scaled, %shifts : tensor<?x?xf32>
  return %h : tensor<?x?xf32>
}
