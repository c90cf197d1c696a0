// DEFINE: %{fuse} = cccl-opt %s --split-input-file --cccl-normalize --convert-linalg-to-cccl \
// DEFINE:   --cccl-insert-length-checks --cccl-fuse
// RUN: %{fuse} | FileCheck %s --implicit-check-not='= cccl.'
// RUN: %{fuse} --remarks-filter-missed=cccl -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --check-prefix=WHY --implicit-check-not=remark:

// CHECK-LABEL: func.func @into_load_and_store
// CHECK: cccl.assert {{.+}} input 1 has length
// CHECK: = cccl.scan ins(%arg0, %arg1 :
// CHECK: load
// CHECK:   arith.mulf
// CHECK: store
// CHECK:   math.sqrt
func.func @into_load_and_store(%x: tensor<?xf32>, %y: tensor<?xf32>) -> tensor<?xf32> {
  %product = arith.mulf %x, %y : tensor<?xf32>
  %sums = cccl.scan ins(%product : tensor<?xf32>) outs(%product : tensor<?xf32>)
    operator (%a: f32, %b: f32) {
      %sum = arith.addf %a, %b : f32
      cccl.yield %sum : f32
    }
  %roots = math.sqrt %sums : tensor<?xf32>
  return %roots : tensor<?xf32>
}

// -----

// The siblings merge first, so the exponential has one user.
// CHECK-LABEL: func.func @siblings
// CHECK: %{{.+}}:2 = cccl.reduce commutative {{.*}}ins(%arg0 :
// CHECK: math.exp
// CHECK-NOT: math.exp
func.func @siblings(%x: tensor<?xf32>) -> (tensor<f32>, tensor<f32>) {
  %zero = arith.constant dense<0.0> : tensor<f32>
  %e = math.exp %x : tensor<?xf32>
  %sum = linalg.reduce { arith.addf } ins(%e : tensor<?xf32>) outs(%zero : tensor<f32>) dimensions = [0]
  %max = linalg.reduce { arith.maximumf } ins(%e : tensor<?xf32>) outs(%zero : tensor<f32>) dimensions = [0]
  return %sum, %max : tensor<f32>, tensor<f32>
}

// -----

// CHECK-LABEL: func.func @intermediate_is_a_result
// CHECK: %[[BUFFER:.+]] = memref.alloc
// CHECK: = cccl.reduce
// CHECK: load (%[[I:.+]]: index,
// CHECK:   %[[E:.+]] = math.exp
// CHECK:   memref.store %[[E]], %[[BUFFER]][%[[I]]]
// CHECK:   cccl.yield %[[E]]
// CHECK: bufferization.to_tensor %[[BUFFER]] restrict
func.func @intermediate_is_a_result(%x: tensor<?xf32>) -> (tensor<?xf32>, tensor<f32>) {
  %zero = arith.constant dense<0.0> : tensor<f32>
  %e = math.exp %x : tensor<?xf32>
  %sum = linalg.reduce { arith.addf } ins(%e : tensor<?xf32>) outs(%zero : tensor<f32>) dimensions = [0]
  return %e, %sum : tensor<?xf32>, tensor<f32>
}

// -----

// A dropped item becomes the identity, which for a sum is -0.0.
// CHECK-LABEL: func.func @select_into_reduce
// CHECK: %[[NOTHING:.+]] = arith.constant -0.0
// CHECK-NOT: tensor.extract
// CHECK: = cccl.reduce {{.*}}ins(%arg0, %arg1 :
// CHECK:   arith.select %{{.+}}, %{{.+}}, %[[NOTHING]]
func.func @select_into_reduce(%x: tensor<8xf32>, %keep: tensor<8xi1>) -> tensor<f32> {
  %zero = arith.constant dense<0.0> : tensor<f32>
  %cell = tensor.empty() : tensor<index>
  %kept, %count = cccl.select ins(%x, %keep : tensor<8xf32>, tensor<8xi1>)
      outs(%x : tensor<8xf32>) out_count(%cell : tensor<index>)
  %n = tensor.extract %count[] : tensor<index>
  %cut = tensor.extract_slice %kept[0] [%n] [1] : tensor<8xf32> to tensor<?xf32>
  %sum = linalg.reduce { arith.addf } ins(%cut : tensor<?xf32>) outs(%zero : tensor<f32>) dimensions = [0]
  return %sum : tensor<f32>
}

// -----

// CHECK-LABEL: func.func @softmax
// CHECK: = cccl.line_transform along [1] ins(%arg0 :
// CHECK:   = cccl.all_reduce
// CHECK:   math.exp
// CHECK-NOT: math.exp
// CHECK:   = cccl.all_reduce
// CHECK-NOT: math.exp
func.func @softmax(%x: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %result = linalg.softmax dimension(1) ins(%x : tensor<?x?xf32>) outs(%x : tensor<?x?xf32>)
      -> tensor<?x?xf32>
  return %result : tensor<?x?xf32>
}

// -----

// CHECK-LABEL: func.func @slice_of_sort
// CHECK: = cccl.top_k by [signed] k(%c3) ins(%arg0 : tensor<100xi32>) outs(%{{.+}} : tensor<3xi32>)
func.func @slice_of_sort(%x: tensor<100xi32>, %y: tensor<100xf32>) -> tensor<3xi32> {
  %keys, %unused = cccl.sort by [signed] ins(%x, %y : tensor<100xi32>, tensor<100xf32>)
      outs(%x, %y : tensor<100xi32>, tensor<100xf32>)
  %least = tensor.extract_slice %keys[0] [3] [1] : tensor<100xi32> to tensor<3xi32>
  return %least : tensor<3xi32>
}

// -----

// CHECK-LABEL: func.func @expensive_broadcast
// CHECK-COUNT-2: = cccl.transform
func.func @expensive_broadcast(%x: tensor<8xf32>, %out: tensor<8x8xf32>) -> tensor<8x8xf32> {
  // WHY: :[[@LINE+1]]:{{[0-9]+}}: remark: {{.*}}the first is expensive, and the second would repeat it
  %e = math.exp %x : tensor<8xf32>
  %wide = linalg.broadcast ins(%e : tensor<8xf32>) outs(%out : tensor<8x8xf32>) dimensions = [1]
  return %wide : tensor<8x8xf32>
}

// -----

// CHECK-LABEL: func.func @expensive_with_two_sorts
// CHECK: = cccl.transform
// CHECK:   math.exp
// CHECK-NOT: math.exp
// CHECK: = cccl.sort
// CHECK-NOT: math.exp
// CHECK: = cccl.sort
// CHECK-NOT: math.exp
func.func @expensive_with_two_sorts(%x: tensor<8xf32>) -> (tensor<8xf32>, tensor<8xf32>) {
  // WHY: :[[@LINE+2]]:{{[0-9]+}}: remark: {{.*}}the first is expensive, and has other users
  // WHY: :[[@LINE+1]]:{{[0-9]+}}: remark: {{.*}}the first is expensive, and has other users
  %e = math.exp %x : tensor<8xf32>
  // WHY: :[[@LINE+1]]:{{[0-9]+}}: remark: {{.*}}they group or order their items differently
  %up = cccl.sort by [float] ins(%e : tensor<8xf32>) outs(%x : tensor<8xf32>)
  %down = cccl.sort by [float descending] ins(%e : tensor<8xf32>) outs(%x : tensor<8xf32>)
  return %up, %down : tensor<8xf32>, tensor<8xf32>
}

// -----

// The sum stores what the division needs too.
// CHECK-LABEL: func.func @expensive_before_and_after_a_sum
// CHECK: = cccl.reduce
// CHECK:   math.exp
// CHECK-NOT: math.exp
// CHECK: = cccl.transform
// CHECK-NOT: math.exp
func.func @expensive_before_and_after_a_sum(%x: tensor<8xf32>) -> tensor<8xf32> {
  %zero = arith.constant dense<0.0> : tensor<f32>
  %e = math.exp %x : tensor<8xf32>
  // WHY: :[[@LINE+1]]:{{[0-9]+}}: remark: {{.*}}the second does not read each result of the first just once
  %sum = linalg.reduce { arith.addf } ins(%e : tensor<8xf32>) outs(%zero : tensor<f32>) dimensions = [0]
  %sums = linalg.broadcast ins(%sum : tensor<f32>) outs(%x : tensor<8xf32>) dimensions = [0]
  %shares = arith.divf %e, %sums : tensor<8xf32>
  return %shares : tensor<8xf32>
}

// -----

// CHECK-LABEL: func.func @store_between
// CHECK: = cccl.transform
// CHECK: memref.store
// CHECK: = cccl.sort
func.func @store_between(%x: memref<8xi32>, %out: tensor<8xi32>, %v: i32, %i: index) -> tensor<8xi32> {
  // WHY: :[[@LINE+1]]:{{[0-9]+}}: remark: {{.*}}memory that the first uses may be used or changed
  %copy = cccl.transform ins(%x : memref<8xi32>) outs(%out : tensor<8xi32>)
  memref.store %v, %x[%i] : memref<8xi32>
  %sorted = cccl.sort by [signed] ins(%copy : tensor<8xi32>) outs(%out : tensor<8xi32>)
  return %sorted : tensor<8xi32>
}

// -----

// CHECK-LABEL: func.func @back_ends
// CHECK: = cccl.transform {{.*}}backend<cub>
// CHECK: = cccl.sort
func.func @back_ends(%x: tensor<8xi32>) -> tensor<8xi32> {
  // WHY: :[[@LINE+1]]:{{[0-9]+}}: remark: {{.*}}they have different back ends
  %copy = cccl.transform backend<cub> ins(%x : tensor<8xi32>) outs(%x : tensor<8xi32>)
  %sorted = cccl.sort by [signed] ins(%copy : tensor<8xi32>) outs(%x : tensor<8xi32>)
  return %sorted : tensor<8xi32>
}
