// RUN: cccl-opt %s --split-input-file --verify-diagnostics

func.func @no_operator(%x: memref<?xf32>) {
  // expected-error @below {{'cccl.scan' op needs an operator}}
  cccl.scan ins(%x : memref<?xf32>) outs(%x : memref<?xf32>)
  return
}

// -----

func.func @no_item(%out: memref<f32>) {
  // expected-error @below {{needs an input, or a load that yields an item}}
  cccl.reduce outs(%out : memref<f32>) shape(4)
    operator (%a: f32, %b: f32) { cccl.yield %b : f32 }
  return
}

// -----

func.func @operator_arguments(%x: memref<?xf32>) {
  // expected-error @below {{operator must take two accumulators, (f32, f32), but takes f32}}
  cccl.scan ins(%x : memref<?xf32>) outs(%x : memref<?xf32>)
    operator (%a: f32) { cccl.yield %a : f32 }
  return
}

// -----

func.func @operator_result(%x: memref<?xf32>, %out: memref<f32>, %wide: f64) {
  // expected-error @below {{'cccl.reduce' op operator yields f64, but the accumulator is f32}}
  cccl.reduce ins(%x : memref<?xf32>) outs(%out : memref<f32>)
    operator (%a: f32, %b: f32) { cccl.yield %wide : f64 }
  return
}

// -----

func.func @init_rank(%x: memref<?xf32>) {
  // expected-error @below {{init must be scalars or 0-d arrays, but has 'memref<?xf32>'}}
  cccl.scan init(%x : memref<?xf32>) ins(%x : memref<?xf32>) outs(%x : memref<?xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %b : f32 }
  return
}

// -----

func.func @init_type(%x: memref<?xf32>, %init: tensor<f64>) {
  // expected-error @below {{init is f64, but the accumulator is f32}}
  cccl.scan init(%init : tensor<f64>) ins(%x : memref<?xf32>) outs(%x : memref<?xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %b : f32 }
  return
}

// -----

func.func @init_count(%x: memref<?xf32>, %init: f32) {
  // expected-error @below {{init is (f32, f32), but the accumulator is f32}}
  cccl.scan init(%init, %init : f32, f32) ins(%x : memref<?xf32>) outs(%x : memref<?xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %b : f32 }
  return
}

// -----

func.func @reduce_output_rank(%x: memref<?xf32>) {
  // expected-error @below {{output 0 has rank 1, but is written with 0 indices}}
  cccl.reduce ins(%x : memref<?xf32>) outs(%x : memref<?xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %b : f32 }
  return
}

// -----

func.func @reduce_store_has_no_index(%x: memref<?xf32>, %out: memref<f32>) {
  // expected-error @below {{store must take the indices and the results, f32, but takes (index, f32)}}
  cccl.reduce ins(%x : memref<?xf32>) outs(%out : memref<f32>)
    operator (%a: f32, %b: f32) { cccl.yield %b : f32 }
    store (%i: index, %v: f32) { cccl.write %v : f32 }
  return
}

// -----

func.func @repeated_clause(%x: memref<?xf32>) {
  // expected-error @below {{`reverse` clause can appear at most once}}
  cccl.scan reverse reverse ins(%x : memref<?xf32>) outs(%x : memref<?xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %b : f32 }
  return
}
