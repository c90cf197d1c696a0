!binary = !cccl.operator<(f32, f32) -> f32>

cccl.extern pure @add_f32(f32, f32) -> f32

func.func @sum_f32(%x: memref<?xf32>, %out: memref<f32>) {
  %zero = arith.constant 0.0 : f32
  %add = cccl.operator @add_f32 : !binary
  cccl.reduce commutative init(%zero : f32) ins(%x : memref<?xf32>)
      outs(%out : memref<f32>) using(%add : !binary)
  return
}
