// RUN: cccl-opt %s --split-input-file --verify-diagnostics

func.func @unknown_modifier(%x: memref<?xf32>) {
  // expected-error @+2 {{failed to parse CCCL_CacheModifierAttr}}
  // expected-error @below {{expected one of [streaming, global, read_only]}}
  %0 = cccl.cache_hint volatile %x : memref<?xf32>
  return
}

// -----

func.func @read_only_output(%x: memref<?xf32>) {
  // expected-error @below {{cannot write with 'read_only'}}
  %0 = cccl.cache_modified_iterator read_only %x : (memref<?xf32>) -> !cccl.output_iterator<f32>
  return
}

// -----

func.func @matrix(%m: memref<?x?xf32>) {
  // expected-error @below {{needs arrays of rank 0 or 1, but has 'memref<?x?xf32>'}}
  %0 = cccl.cache_modified_iterator global %m : (memref<?x?xf32>) -> !cccl.input_iterator<f32>
  return
}

// -----

func.func @element_type(%x: memref<?xf32>) {
  // expected-error @below {{makes '!cccl.input_iterator<f32>', not '!cccl.input_iterator<i32>'}}
  %0 = cccl.cache_modified_iterator global %x : (memref<?xf32>) -> !cccl.input_iterator<i32>
  return
}

// -----

func.func @base_is_an_iterator(%it: !cccl.input_iterator<f32>) {
  // expected-error @below {{operand #0 must be ranked tensor or strided memref of elements}}
  %0 = cccl.cache_modified_iterator global %it
      : (!cccl.input_iterator<f32>) -> !cccl.input_iterator<f32>
  return
}

// -----

func.func @hint_changes_type(%x: memref<?xf32>) {
  // expected-error @below {{all of {source, result} have same type}}
  %0 = "cccl.cache_hint"(%x) <{modifier = #cccl<cache global>}> : (memref<?xf32>) -> memref<3xf32>
  return
}
