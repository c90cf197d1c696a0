// RUN: cccl-opt %s --split-input-file --verify-diagnostics

func.func @no_item(%y: memref<?xf32>) {
  // expected-error @below {{needs an input, or a load that yields an item}}
  cccl.select outs(%y : memref<?xf32>) shape(4)
  return
}

// -----

func.func @only_a_flag(%k: memref<?xi32>) {
  // expected-error @below {{needs an operator, or an integer flag after the item's other values, but the item is i32}}
  cccl.select ins(%k : memref<?xi32>) outs(%k : memref<?xi32>)
  return
}

// -----

func.func @float_flag(%k: memref<?xi32>, %x: memref<?xf32>) {
  // expected-error @below {{or an integer flag after the item's other values, but the item is (i32, f32)}}
  cccl.partition ins(%k, %x : memref<?xi32>, memref<?xf32>)
      outs(%k, %k : memref<?xi32>, memref<?xi32>)
  return
}

// -----

func.func @flag_is_not_stored(%x: memref<?xf32>, %k: memref<?xi32>, %y: memref<?xf32>) {
  // expected-error @below {{writes f32, but its outputs hold (f32, i32)}}
  cccl.select ins(%x, %k : memref<?xf32>, memref<?xi32>) outs(%y, %k : memref<?xf32>, memref<?xi32>)
  return
}

// -----

func.func @predicate_arguments(%x: memref<?xf32>, %y: memref<?xf32>, %p: i1) {
  // expected-error @below {{operator must take the item, f32, but takes (f32, f32)}}
  cccl.select ins(%x : memref<?xf32>) outs(%y : memref<?xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %p : i1 }
  return
}

// -----

func.func @predicate_result(%x: memref<?xf32>, %y: memref<?xf32>) {
  // expected-error @below {{operator must yield i1, but yields f32}}
  cccl.select ins(%x : memref<?xf32>) outs(%y : memref<?xf32>)
    operator (%v: f32) { cccl.yield %v : f32 }
  return
}

// -----

func.func @select_has_one_predicate(%x: memref<?xf32>, %y: memref<?xf32>, %p: i1) {
  // expected-error @below {{operator must yield i1, but yields (i1, i1)}}
  cccl.select ins(%x : memref<?xf32>) outs(%y : memref<?xf32>)
    operator (%v: f32) { cccl.yield %p, %p : i1, i1 }
  return
}

// -----

func.func @one_part(%x: memref<?xf32>, %y: memref<?xf32>) {
  // expected-error @below {{operator must yield i1 or (i1, i1), but yields nothing}}
  cccl.partition ins(%x : memref<?xf32>) outs(%y : memref<?xf32>)
    operator (%v: f32) { cccl.yield }
  return
}

// -----

func.func @four_parts(%x: memref<?xf32>, %y: memref<?xf32>, %p: i1) {
  // expected-error @below {{operator must yield i1 or (i1, i1), but yields (i1, i1, i1)}}
  cccl.partition ins(%x : memref<?xf32>) outs(%y : memref<?xf32>)
    operator (%v: f32) { cccl.yield %p, %p, %p : i1, i1, i1 }
  return
}

// -----

func.func @output_for_each_part(%x: memref<?xf32>, %y: memref<?xf32>, %p: i1) {
  // expected-error @below {{writes (f32, f32), but its outputs hold f32}}
  cccl.partition ins(%x : memref<?xf32>) outs(%y : memref<?xf32>)
    operator (%v: f32) { cccl.yield %p : i1 }
  return
}

// -----

func.func @store_takes_the_part(%x: memref<?xf32>, %y: memref<?xf32>, %p: i1) {
  // expected-error @below {{store must take the indices and the results, (index, index, f32), but takes (index, f32)}}
  cccl.partition ins(%x : memref<?xf32>) outs(%y : memref<?xf32>)
    operator (%v: f32) { cccl.yield %p : i1 }
    store (%j: index, %v: f32) { cccl.write %v : f32 }
  return
}

// -----

func.func @outputs_are_flat(%m: memref<?x?xf32>, %p: i1) {
  // expected-error @below {{output 0 has rank 2, but is written with 1 indices}}
  cccl.select ins(%m : memref<?x?xf32>) outs(%m : memref<?x?xf32>)
    operator (%v: f32) { cccl.yield %p : i1 }
  return
}

// -----

func.func @two_counts(%x: memref<?xf32>, %y: memref<?xf32>, %c: memref<i64>, %p: i1) {
  // expected-error @below {{gives 1 counts, but has 2 in 'out_count'}}
  cccl.select ins(%x : memref<?xf32>) outs(%y : memref<?xf32>)
      out_count(%c, %c : memref<i64>, memref<i64>)
    operator (%v: f32) { cccl.yield %p : i1 }
  return
}

// -----

func.func @more_counts_than_parts(%x: memref<?xf32>, %y: memref<?xf32>, %c: memref<i64>, %p: i1) {
  // expected-error @below {{gives 2 counts, but has 3 in 'out_count'}}
  cccl.partition ins(%x : memref<?xf32>) outs(%y, %y : memref<?xf32>, memref<?xf32>)
      out_count(%c, %c, %c : memref<i64>, memref<i64>, memref<i64>)
    operator (%v: f32) { cccl.yield %p : i1 }
  return
}

// -----

func.func @count_type(%x: memref<?xf32>, %y: memref<?xf32>, %total: memref<f32>) {
  // expected-error @below {{must be variadic of 0-d array of i32, i64 or index}}
  cccl.unique ins(%x : memref<?xf32>) outs(%y : memref<?xf32>) out_count(%total : memref<f32>)
  return
}

// -----

func.func @count_rank(%x: memref<?xf32>, %y: memref<?xf32>, %k: memref<?xi32>) {
  // expected-error @below {{must be variadic of 0-d array of i32, i64 or index}}
  cccl.unique ins(%x : memref<?xf32>) outs(%y : memref<?xf32>) out_count(%k : memref<?xi32>)
  return
}

// -----

func.func @no_table(%x: memref<?xf32>, %y: memref<?xf32>) {
  cccl.unique ins(%x : memref<?xf32>) outs(%y : memref<?xf32>)
    // expected-error @below {{this op has no table}}
    table (%j: index) { cccl.yield %j : index }
  return
}

// -----

func.func @too_many_keys(%x: memref<?xf32>, %y: memref<?xf32>) {
  // expected-error @below {{has 2 keys, but the item is f32}}
  cccl.unique keys 2 ins(%x : memref<?xf32>) outs(%y : memref<?xf32>)
  return
}

// -----

func.func @equality_arguments(%k: memref<?xi32>, %x: memref<?xf32>, %y: memref<?xf32>, %p: i1) {
  // expected-error @below {{operator must take two items' keys, (i32, i32), but takes (f32, f32)}}
  cccl.unique keys 1 ins(%k, %x : memref<?xi32>, memref<?xf32>)
      outs(%k, %y : memref<?xi32>, memref<?xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %p : i1 }
  return
}

// -----

func.func @equality_result(%x: memref<?xf32>, %y: memref<?xf32>) {
  // expected-error @below {{operator yields f32, but an equality is i1}}
  cccl.unique ins(%x : memref<?xf32>) outs(%y : memref<?xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %b : f32 }
  return
}

// -----

func.func @encode_with_operator(%x: memref<?xf32>, %y: memref<?xf32>, %k: memref<?xi32>, %p: i1) {
  // expected-error @below {{'cccl.run_length_encode' op takes no operator}}
  cccl.run_length_encode ins(%x : memref<?xf32>) outs(%y, %k : memref<?xf32>, memref<?xi32>)
    operator (%a: f32, %b: f32) { cccl.yield %p : i1 }
  return
}

// -----

func.func @float_lengths(%x: memref<?xf32>, %y: memref<?xf32>) {
  // expected-error @below {{writes (f32, index), but its outputs hold (f32, f32)}}
  cccl.run_length_encode ins(%x : memref<?xf32>) outs(%y, %y : memref<?xf32>, memref<?xf32>)
  return
}

// -----

func.func @boolean_lengths(%x: memref<?xf32>, %y: memref<?xf32>, %flags: memref<?xi1>) {
  // expected-error @below {{writes (f32, index), but its outputs hold (f32, i1)}}
  cccl.run_length_encode ins(%x : memref<?xf32>) outs(%y, %flags : memref<?xf32>, memref<?xi1>)
  return
}

// -----

func.func @encode_to_nothing(%x: memref<?xf32>) {
  // expected-error @below {{writes (f32, index), but its outputs hold nothing}}
  cccl.run_length_encode ins(%x : memref<?xf32>)
  return
}

// -----

func.func @count_is_a_result(%x: tensor<?xf32>, %count: tensor<i64>) {
  // expected-error @+2 {{inferred type(s) 'tensor<?xf32>', 'tensor<i64>' are incompatible}}
  // expected-error @below {{failed to infer returned types}}
  %0 = "cccl.unique"(%x, %x, %count) <{operandSegmentSizes = array<i32: 1, 1, 0, 0, 1>}>
      ({}, {}, {}) : (tensor<?xf32>, tensor<?xf32>, tensor<i64>) -> tensor<?xf32>
  return
}
