// RUN: cccl-opt %s --split-input-file --verify-diagnostics

// expected-error @below {{expected 'signed', 'unsigned', 'float' or 'total'}}
func.func private @no_keys() attributes {order = #cccl.ordering<[]>}

// -----

// expected-error @below {{expected 'signed', 'unsigned', 'float' or 'total'}}
func.func private @direction_alone() attributes {order = #cccl.ordering<[signed, descending]>}

// -----

// expected-error @below {{expected '['}}
func.func private @no_brackets() attributes {order = #cccl.ordering<signed>}

// -----

// expected-error @below {{expected ']'}}
func.func private @ascending() attributes {order = #cccl.ordering<[signed ascending]>}

// -----

func.func @unknown_kind(%x: memref<?xf32>, %y: memref<?xf32>) {
  // expected-error @below {{expected 'signed', 'unsigned', 'float' or 'total'}}
  cccl.sort by [real] ins(%x : memref<?xf32>) outs(%y : memref<?xf32>)
  return
}

// -----

func.func @no_order(%x: memref<?xf32>, %y: memref<?xf32>) {
  // expected-error @below {{needs an ordering, such as 'by [signed]', or a comparator}}
  cccl.sort ins(%x : memref<?xf32>) outs(%y : memref<?xf32>)
  return
}

// -----

func.func @no_item(%y: memref<?xf32>) {
  // expected-error @below {{needs an input, or a load that yields an item}}
  cccl.sort by [float] outs(%y : memref<?xf32>)
  return
}

// -----

func.func @too_many_keys(%x: memref<?xf32>, %y: memref<?xf32>) {
  // expected-error @below {{has 2 keys, but the item is f32}}
  cccl.sort by [float, float] ins(%x : memref<?xf32>) outs(%y : memref<?xf32>)
  return
}

// -----

func.func @signed_float(%k: memref<?xi32>, %x: memref<?xf32>, %y: memref<?xf32>) {
  // expected-error @below {{cannot order key 1 of type 'f32' as 'signed'}}
  cccl.sort by [signed, signed] ins(%k, %x : memref<?xi32>, memref<?xf32>)
      outs(%k, %y : memref<?xi32>, memref<?xf32>)
  return
}

// -----

func.func @float_integer(%k: memref<?xi32>) {
  // expected-error @below {{cannot order key 0 of type 'i32' as 'float'}}
  cccl.sort by [float] ins(%k : memref<?xi32>) outs(%k : memref<?xi32>)
  return
}

// -----

func.func @total_complex(%z: memref<?xcomplex<f32>>) {
  // expected-error @below {{cannot order key 0 of type 'complex<f32>' as 'total'}}
  cccl.sort by [total] ins(%z : memref<?xcomplex<f32>>) outs(%z : memref<?xcomplex<f32>>)
  return
}

// -----

func.func @struct_key(%pairs: memref<?x!cccl.struct<i8, f32>>) {
  // expected-error @below {{as 'unsigned'; add an operator that decomposes it}}
  cccl.sort by [unsigned] ins(%pairs : memref<?x!cccl.struct<i8, f32>>)
      outs(%pairs : memref<?x!cccl.struct<i8, f32>>)
  return
}

// -----

func.func @decomposer_arguments(%k: memref<?xi32>, %p: i1) {
  // expected-error @below {{operator must take the keys, i32, but takes f32}}
  cccl.sort by [signed] ins(%k : memref<?xi32>) outs(%k : memref<?xi32>)
    operator (%v: f32) { cccl.yield %p : i1 }
  return
}

// -----

func.func @decomposer_of_nothing(%x: memref<?xf32>, %y: memref<?xf32>, %i: i32) {
  // expected-error @below {{operator must take the keys, f32, but takes nothing}}
  cccl.sort by [signed] ins(%x : memref<?xf32>) outs(%y : memref<?xf32>)
    operator () { cccl.yield %i : i32 }
  return
}

// -----

func.func @decomposer_results(%x: memref<?xf32>, %y: memref<?xf32>, %p: i1) {
  // expected-error @below {{orders 2 keys, but its decomposer yields i1}}
  cccl.sort by [signed, signed] ins(%x : memref<?xf32>) outs(%y : memref<?xf32>)
    operator (%v: f32) { cccl.yield %p : i1 }
  return
}

// -----

func.func @decomposer_field(%x: memref<?xf32>, %y: memref<?xf32>, %p: i1) {
  // expected-error @below {{cannot order key 0 of type 'i1' as 'float'}}
  cccl.sort by [float] ins(%x : memref<?xf32>) outs(%y : memref<?xf32>)
    operator (%v: f32) { cccl.yield %p : i1 }
  return
}

// -----

func.func @comparator_of_one(%x: memref<?xf32>, %y: memref<?xf32>, %p: i1) {
  // expected-error @below {{operator must take two items' keys, (f32, f32), but takes f32}}
  cccl.sort ins(%x : memref<?xf32>) outs(%y : memref<?xf32>)
    operator (%v: f32) { cccl.yield %p : i1 }
  return
}

// -----

func.func @comparator_result(%x: memref<?xf32>, %y: memref<?xf32>) {
  // expected-error @below {{operator yields f32, but a comparison is i1}}
  cccl.sort ins(%x : memref<?xf32>) outs(%y : memref<?xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %b : f32 }
  return
}

// -----

func.func @one_bit_bound(%x: memref<?xf32>, %y: memref<?xf32>, %n: index) {
  // expected-error @below {{'bits' needs a begin, an end and an ordering}}
  cccl.sort by [float] bits(%n) ins(%x : memref<?xf32>) outs(%y : memref<?xf32>)
  return
}

// -----

func.func @bits_of_comparator(%x: memref<?xf32>, %y: memref<?xf32>, %n: index, %p: i1) {
  // expected-error @below {{'bits' needs a begin, an end and an ordering}}
  cccl.sort bits(%n, %n) ins(%x : memref<?xf32>) outs(%y : memref<?xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %p : i1 }
  return
}

// -----

func.func @along_and_segments(%k: memref<?xi32>, %x: memref<?xf32>, %y: memref<?xf32>) {
  // expected-error @below {{may have only one of 'along', 'keys' and 'segments'}}
  cccl.sort by [float] along [0] segments(%k : memref<?xi32>) ins(%x : memref<?xf32>)
      outs(%y : memref<?xf32>)
  return
}

// -----

func.func @payload_is_stored(%x: memref<?xf32>, %k: memref<?xi32>, %y: memref<?xf32>) {
  // expected-error @below {{writes (f32, i32), but its outputs hold f32}}
  cccl.sort by [float] ins(%x, %k : memref<?xf32>, memref<?xi32>) outs(%y : memref<?xf32>)
  return
}

// -----

func.func @top_k_with_comparator(%x: memref<?xf32>, %y: memref<?xf32>, %p: i1) {
  // expected-error @below {{needs an ordering, such as 'by [float descending]'}}
  cccl.top_k ins(%x : memref<?xf32>) outs(%y : memref<?xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %p : i1 }
  return
}

// -----

func.func @top_k_key(%x: memref<?xf32>, %y: memref<?xf32>) {
  // expected-error @below {{'cccl.top_k' op cannot order key 0 of type 'f32' as 'signed'}}
  cccl.top_k by [signed] ins(%x : memref<?xf32>) outs(%y : memref<?xf32>)
  return
}

// -----

func.func @top_k_is_flat(%m: memref<?x?xf32>) {
  // expected-error @below {{output 0 has rank 2, but is written with 1 indices}}
  cccl.top_k by [float] ins(%m : memref<?x?xf32>) outs(%m : memref<?x?xf32>)
  return
}

// -----

func.func @merge_alone(%x: memref<?xf32>, %y: memref<?xf32>) {
  // expected-error @below {{needs 'with(...)'}}
  cccl.merge by [float] ins(%x : memref<?xf32>) outs(%y : memref<?xf32>)
  return
}

// -----

func.func @merge_in_no_order(%x: memref<?xf32>, %y: memref<?xf32>) {
  // expected-error @below {{needs an ordering, such as 'by [signed]', or a comparator}}
  cccl.merge with(%x : memref<?xf32>) ins(%x : memref<?xf32>) outs(%y : memref<?xf32>)
  return
}

// -----

func.func @merge_types(%x: memref<?xf32>, %k: memref<?xi32>, %y: memref<?xf32>) {
  // expected-error @below {{has entries of f32, but items of (f32, i32)}}
  cccl.merge by [float] with(%x : memref<?xf32>) ins(%x, %k : memref<?xf32>, memref<?xi32>)
      outs(%y, %k : memref<?xf32>, memref<?xi32>)
  return
}

// -----

func.func @merge_matrix(%x: memref<?xf32>, %m: memref<?x?xf32>, %y: memref<?xf32>) {
  // expected-error @below {{needs a 1-d domain, but has rank 2}}
  cccl.merge by [float] with(%x : memref<?xf32>) ins(%m : memref<?x?xf32>) outs(%y : memref<?xf32>)
  return
}

// -----

func.func @search_alone(%x: memref<?xf32>, %k: memref<?xi32>) {
  // expected-error @below {{needs 'within(...)'}}
  cccl.search by [float] ins(%x : memref<?xf32>) outs(%k : memref<?xi32>)
  return
}

// -----

func.func @search_types(%k: memref<?xi32>, %x: memref<?xf32>) {
  // expected-error @below {{has entries of i32, but items of f32}}
  cccl.search by [float] within(%k : memref<?xi32>) ins(%x : memref<?xf32>) outs(%k : memref<?xi32>)
  return
}

// -----

func.func @float_positions(%x: memref<?xf32>, %y: memref<?xf32>) {
  // expected-error @below {{writes index, but its outputs hold f32}}
  cccl.search by [float] within(%x : memref<?xf32>) ins(%x : memref<?xf32>) outs(%y : memref<?xf32>)
  return
}

// -----

func.func @search_output_length(%x: memref<?xf32>, %three: memref<3xf32>, %four: memref<4xi32>) {
  // expected-error @below {{output 0 has length 4 in dimension 0, but the domain has 3}}
  cccl.search by [float] within(%x : memref<?xf32>) ins(%three : memref<3xf32>)
      outs(%four : memref<4xi32>)
  return
}
