// SELECT COUNT(*), SUM(value), MIN(value), MAX(value), AVG(value) GROUP BY key
// The keys are dictionary codes below %groups. Fusion makes one op of the aggregates.
//
// build/bin/cccl-run examples/group_by.mlir --input=5xi32=1,0,1,1,0 \
//   --input=5xf32=1,2,3,8,4 --input=2
// 2xi32=2 3
// 2xf32=6 12
// 2xf32=2 1
// 2xf32=4 8
// 2xf32=3 4

func.func @group_by(%key: tensor<?xi32>, %value: tensor<?xf32>, %groups: index)
    -> (tensor<?xi32>, tensor<?xf32>, tensor<?xf32>, tensor<?xf32>, tensor<?xf32>) {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %key, %c0 : tensor<?xi32>
  %integers = tensor.empty(%groups) : tensor<?xi32>
  %floats = tensor.empty(%groups) : tensor<?xf32>

  %none = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %ones = tensor.splat %one[%n] : tensor<?xi32>
  %count = cccl.reduce_by_index init(%none : i32)
      ins(%key, %ones : tensor<?xi32>, tensor<?xi32>) outs(%integers : tensor<?xi32>)
    operator (%a: i32, %b: i32) {
      %ab = arith.addi %a, %b : i32
      cccl.yield %ab : i32
    }

  %zero = arith.constant 0.0 : f32
  %sum = cccl.reduce_by_index init(%zero : f32)
      ins(%key, %value : tensor<?xi32>, tensor<?xf32>) outs(%floats : tensor<?xf32>)
    operator (%a: f32, %b: f32) {
      %ab = arith.addf %a, %b : f32
      cccl.yield %ab : f32
    }

  %infinity = arith.constant 0x7F800000 : f32
  %min = cccl.reduce_by_index init(%infinity : f32)
      ins(%key, %value : tensor<?xi32>, tensor<?xf32>) outs(%floats : tensor<?xf32>)
    operator (%a: f32, %b: f32) {
      %ab = arith.minimumf %a, %b : f32
      cccl.yield %ab : f32
    }

  %minus_infinity = arith.constant 0xFF800000 : f32
  %max = cccl.reduce_by_index init(%minus_infinity : f32)
      ins(%key, %value : tensor<?xi32>, tensor<?xf32>) outs(%floats : tensor<?xf32>)
    operator (%a: f32, %b: f32) {
      %ab = arith.maximumf %a, %b : f32
      cccl.yield %ab : f32
    }

  %divisor = arith.sitofp %count : tensor<?xi32> to tensor<?xf32>
  %mean = arith.divf %sum, %divisor : tensor<?xf32>
  return %count, %sum, %min, %max, %mean
      : tensor<?xi32>, tensor<?xf32>, tensor<?xf32>, tensor<?xf32>, tensor<?xf32>
}
