func.func @prefix_sum_f32(%x: memref<?xf32>, %out: memref<?xf32>) {
  cccl.scan ins(%x : memref<?xf32>) outs(%out : memref<?xf32>)
    operator (%a: f32, %b: f32) {
      %sum = arith.addf %a, %b : f32
      cccl.yield %sum : f32
    }
  return
}

func.func @prefix_sum_u8(%x: memref<?xi8>, %out: memref<?xi8>) {
  cccl.scan ins(%x : memref<?xi8>) outs(%out : memref<?xi8>)
    operator (%a: i8, %b: i8) {
      %sum = arith.addi %a, %b : i8
      cccl.yield %sum : i8
    }
  return
}

func.func @prefix_sum_u32(%x: memref<?xi32>, %out: memref<?xi32>) {
  cccl.scan ins(%x : memref<?xi32>) outs(%out : memref<?xi32>)
    operator (%a: i32, %b: i32) {
      %sum = arith.addi %a, %b : i32
      cccl.yield %sum : i32
    }
  return
}

func.func @prefix_sum_u64(%x: memref<?xi64>, %out: memref<?xi64>) {
  cccl.scan ins(%x : memref<?xi64>) outs(%out : memref<?xi64>)
    operator (%a: i64, %b: i64) {
      %sum = arith.addi %a, %b : i64
      cccl.yield %sum : i64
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
