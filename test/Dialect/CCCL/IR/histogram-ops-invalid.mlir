// RUN: cccl-opt %s --split-input-file --verify-diagnostics

func.func @operator(%f: f32, %x: memref<?xf32>, %k: memref<?xi32>) {
  // expected-error @below {{takes no operator; use 'cccl.reduce_by_index'}}
  cccl.histogram range(%f, %f : f32, f32) ins(%x : memref<?xf32>) outs(%k : memref<?xi32>)
    operator (%a: f32, %b: f32) { cccl.yield %b : f32 }
  return
}

// -----

func.func @no_bounds(%x: memref<?xf32>, %k: memref<?xi32>) {
  // expected-error @below {{needs either 'range' or 'edges'}}
  cccl.histogram ins(%x : memref<?xf32>) outs(%k : memref<?xi32>)
  return
}

// -----

func.func @both_bounds(%f: f32, %y: memref<?xf32>, %x: memref<?xf32>, %k: memref<?xi32>) {
  // expected-error @below {{needs either 'range' or 'edges'}}
  cccl.histogram range(%f, %f : f32, f32) edges(%y : memref<?xf32>) ins(%x : memref<?xf32>)
      outs(%k : memref<?xi32>)
  return
}

// -----

func.func @counted_edges(%y: memref<?xf32>, %c: memref<i64>, %x: memref<?xf32>, %k: memref<?xi32>) {
  // expected-error @below {{takes no 'table_count'}}
  cccl.histogram edges(%y : memref<?xf32>) table_count(%c : memref<i64>) ins(%x : memref<?xf32>)
      outs(%k : memref<?xi32>)
  return
}

// -----

func.func @no_item(%f: f32, %k: memref<?xi32>) {
  // expected-error @below {{needs an input, or a load that yields an item}}
  cccl.histogram range(%f, %f : f32, f32) outs(%k : memref<?xi32>)
  return
}

// -----

func.func @two_values(%f: f32, %x: memref<?xf32>, %y: memref<?xf32>, %k: memref<?xi32>) {
  // expected-error @below {{item must be one integer or float, but is (f32, f32)}}
  cccl.histogram range(%f, %f : f32, f32) ins(%x, %y : memref<?xf32>, memref<?xf32>)
      outs(%k : memref<?xi32>)
  return
}

// -----

func.func @booleans(%i: i32, %flags: memref<?xi1>, %k: memref<?xi32>) {
  // expected-error @below {{item must be one integer or float, but is i1}}
  cccl.histogram range(%i, %i : i32, i32) ins(%flags : memref<?xi1>) outs(%k : memref<?xi32>)
  return
}

// -----

func.func @complex_numbers(%f: f32, %z: memref<?xcomplex<f32>>, %k: memref<?xi32>) {
  // expected-error @below {{item must be one integer or float, but is complex<f32>}}
  cccl.histogram range(%f, %f : f32, f32) ins(%z : memref<?xcomplex<f32>>) outs(%k : memref<?xi32>)
  return
}

// -----

func.func @unsigned_floats(%f: f32, %x: memref<?xf32>, %k: memref<?xi32>) {
  // expected-error @below {{is 'unsigned', but the item is 'f32'}}
  cccl.histogram unsigned range(%f, %f : f32, f32) ins(%x : memref<?xf32>) outs(%k : memref<?xi32>)
  return
}

// -----

func.func @one_bound(%f: f32, %x: memref<?xf32>, %k: memref<?xi32>) {
  // expected-error @below {{range must be two values of 'f32' or one wider type, but is f32}}
  cccl.histogram range(%f : f32) ins(%x : memref<?xf32>) outs(%k : memref<?xi32>)
  return
}

// -----

func.func @mixed_bounds(%f: f32, %d: f64, %x: memref<?xf32>, %k: memref<?xi32>) {
  // expected-error @below {{range must be two values of 'f32' or one wider type, but is (f32, f64)}}
  cccl.histogram range(%f, %d : f32, f64) ins(%x : memref<?xf32>) outs(%k : memref<?xi32>)
  return
}

// -----

func.func @narrow_bounds(%short: i16, %k: memref<?xi32>) {
  // expected-error @below {{range must be two values of 'i32' or one wider type, but is (i16, i16)}}
  cccl.histogram range(%short, %short : i16, i16) ins(%k : memref<?xi32>) outs(%k : memref<?xi32>)
  return
}

// -----

func.func @other_half(%h: f16, %halves: memref<?xbf16>, %k: memref<?xi32>) {
  // expected-error @below {{range must be two values of 'bf16' or one wider type, but is (f16, f16)}}
  cccl.histogram range(%h, %h : f16, f16) ins(%halves : memref<?xbf16>) outs(%k : memref<?xi32>)
  return
}

// -----

func.func @integer_bounds(%wide: i64, %x: memref<?xf32>, %k: memref<?xi32>) {
  // expected-error @below {{range must be two values of 'f32' or one wider type, but is (i64, i64)}}
  cccl.histogram range(%wide, %wide : i64, i64) ins(%x : memref<?xf32>) outs(%k : memref<?xi32>)
  return
}

// -----

func.func @float_edges(%x: memref<?xf32>, %k: memref<?xi32>) {
  // expected-error @below {{an edge must be one value of 'i32' or one wider type, but is f32}}
  cccl.histogram edges(%x : memref<?xf32>) ins(%k : memref<?xi32>) outs(%k : memref<?xi32>)
  return
}

// -----

func.func @pairs_of_edges(%y: memref<?xf32>, %x: memref<?xf32>, %k: memref<?xi32>) {
  // expected-error @below {{an edge must be one value of 'f32' or one wider type, but is (f32, f32)}}
  cccl.histogram edges(%y, %y : memref<?xf32>, memref<?xf32>) ins(%x : memref<?xf32>)
      outs(%k : memref<?xi32>)
  return
}

// -----

func.func @float_tallies(%f: f32, %x: memref<?xf32>, %y: memref<?xf32>) {
  // expected-error @below {{writes index, but its outputs hold f32}}
  cccl.histogram range(%f, %f : f32, f32) ins(%x : memref<?xf32>) outs(%y : memref<?xf32>)
  return
}

// -----

func.func @no_bin(%y: memref<?xf32>) {
  // expected-error @below {{needs an input, or a load that yields an item}}
  cccl.reduce_by_index outs(%y : memref<?xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %b : f32 }
  return
}

// -----

func.func @float_bin(%x: memref<?xf32>, %y: memref<?xf32>) {
  // expected-error @below {{item must start with an integer bin, but starts with 'f32'}}
  cccl.reduce_by_index ins(%x, %x : memref<?xf32>, memref<?xf32>) outs(%y : memref<?xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %b : f32 }
  return
}

// -----

func.func @no_operator(%k: memref<?xi32>, %x: memref<?xf32>, %y: memref<?xf32>) {
  // expected-error @below {{'cccl.reduce_by_index' op needs an operator}}
  cccl.reduce_by_index ins(%k, %x : memref<?xi32>, memref<?xf32>) outs(%y : memref<?xf32>)
  return
}

// -----

func.func @only_a_bin(%k: memref<?xi32>, %y: memref<?xf32>) {
  // expected-error @below {{has nothing to combine in the item i32}}
  cccl.reduce_by_index ins(%k : memref<?xi32>) outs(%y : memref<?xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %b : f32 }
  return
}

// -----

func.func @init_type(%d: f64, %k: memref<?xi32>, %x: memref<?xf32>, %y: memref<?xf32>) {
  // expected-error @below {{init is f64, but the accumulator is f32}}
  cccl.reduce_by_index init(%d : f64) ins(%k, %x : memref<?xi32>, memref<?xf32>)
      outs(%y : memref<?xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %b : f32 }
  return
}

// -----

func.func @bin_is_not_stored(%k: memref<?xi32>, %x: memref<?xf32>, %y: memref<?xf32>) {
  // expected-error @below {{writes f32, but its outputs hold (i32, f32)}}
  cccl.reduce_by_index ins(%k, %x : memref<?xi32>, memref<?xf32>)
      outs(%k, %y : memref<?xi32>, memref<?xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %b : f32 }
  return
}
