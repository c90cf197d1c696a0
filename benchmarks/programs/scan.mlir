func.func @prefix_sum_f32(%x: memref<?xf32>, %out: memref<?xf32>) {
  cccl.scan ins(%x : memref<?xf32>) outs(%out : memref<?xf32>)
    operator (%a: f32, %b: f32) {
      %sum = arith.addf %a, %b : f32
      cccl.yield %sum : f32
    }
  return
}

// The map from x to scale * x + shift.
!affine = !cccl.struct<"scale": i32, "shift": i32, align = 8>

func.func @compose_affine(%x: memref<?x!affine>, %out: memref<?x!affine>) {
  cccl.scan ins(%x : memref<?x!affine>) outs(%out : memref<?x!affine>)
    operator (%a: !affine, %b: !affine) {
      %a_scale = cccl.get_field %a[0] : !affine
      %a_shift = cccl.get_field %a[1] : !affine
      %b_scale = cccl.get_field %b[0] : !affine
      %b_shift = cccl.get_field %b[1] : !affine
      %scale = arith.muli %b_scale, %a_scale : i32
      %scaled = arith.muli %b_scale, %a_shift : i32
      %shift = arith.addi %scaled, %b_shift : i32
      %both = cccl.make_struct %scale, %shift : !affine
      cccl.yield %both : !affine
    }
  return
}
