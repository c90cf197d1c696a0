// RUN: cccl-opt %s --split-input-file --verify-diagnostics

func.func @count_from_bool(%start: i1) {
  // expected-error @below {{operand #0 must be 8-bit signless integer or}}
  %0 = cccl.counting_iterator %start : i1
  return
}

// -----

func.func @constant_array(%value: tensor<f32>) {
  // expected-error @below {{'tensor<f32>' is not an element type}}
  %0 = cccl.constant_iterator %value : tensor<f32>
  return
}

// -----

func.func @zip_matrix(%x: memref<2x2xf32>) {
  // expected-error @below {{needs arrays of rank 0 or 1, but has 'memref<2x2xf32>'}}
  %0 = cccl.zip_iterator %x : (memref<2x2xf32>) -> !cccl.input_iterator<f32>
  return
}

// -----

func.func @read_an_output(%it: !cccl.output_iterator<f32>) {
  // expected-error @below {{cannot read through '!cccl.output_iterator<f32>'}}
  %0 = cccl.zip_iterator %it : (!cccl.output_iterator<f32>) -> !cccl.input_iterator<f32>
  return
}

// -----

func.func @write_an_input(%it: !cccl.input_iterator<f32>) {
  // expected-error @below {{cannot write through '!cccl.input_iterator<f32>'}}
  %0 = cccl.zip_iterator %it : (!cccl.input_iterator<f32>) -> !cccl.output_iterator<f32>
  return
}

// -----

func.func @zip_nothing() {
  // expected-error @below {{would have no elements}}
  %0 = cccl.zip_iterator : () -> !cccl.input_iterator<f32>
  return
}

// -----

func.func @zip_type(%x: memref<?xf32>) {
  // expected-error @below {{makes '!cccl.input_iterator<f32, f32>', not '!cccl.input_iterator<f32>'}}
  %0 = cccl.zip_iterator %x, %x : (memref<?xf32>, memref<?xf32>) -> !cccl.input_iterator<f32>
  return
}

// -----

func.func @missing_into(%x: tensor<?xf32>) {
  // expected-error @below {{makes '!cccl.output_iterator<f32 into tensor<?xf32>>', not '!cccl.output_iterator<f32>'}}
  %0 = cccl.zip_iterator %x : (tensor<?xf32>) -> !cccl.output_iterator<f32>
  return
}

// -----

func.func @input_operator(%x: memref<?xf32>, %op: !cccl.operator<(i32) -> f32>) {
  // expected-error @below {{operator takes i32, but the base holds f32}}
  %0 = cccl.transform_iterator %x, %op
      : (memref<?xf32>, !cccl.operator<(i32) -> f32>) -> !cccl.input_iterator<f32>
  return
}

// -----

func.func @output_operator(%x: memref<?xf32>, %op: !cccl.operator<(f32) -> i32>) {
  // expected-error @below {{operator yields i32, but the base holds f32}}
  %0 = cccl.transform_iterator %x, %op
      : (memref<?xf32>, !cccl.operator<(f32) -> i32>) -> !cccl.output_iterator<f32>
  return
}

// -----

func.func @operator_gives_nothing(%x: memref<?xf32>, %op: !cccl.operator<(f32) -> ()>) {
  // expected-error @below {{would have no elements}}
  %0 = cccl.transform_iterator %x, %op
      : (memref<?xf32>, !cccl.operator<(f32) -> ()>) -> !cccl.input_iterator<f32>
  return
}

// -----

func.func @external_without_state() {
  // expected-error @below {{needs state to advance}}
  %0 = "cccl.external_iterator"() <{advance = @step, dereference = @peek}>
      : () -> !cccl.input_iterator<f32>
  return
}

// -----

func.func @external_into_tensor(%n: i64) {
  // expected-error @below {{makes '!cccl.output_iterator<f32>', not}}
  %0 = cccl.external_iterator state(%n : i64) advance @step dereference @poke
      : !cccl.output_iterator<f32 into tensor<?xf32>>
  return
}

// -----

cccl.extern @step state(i64) (i32)
func.func @advance_signature(%n: i64) {
  // expected-error @below {{needs @step to be '(i64) -> ()', but it is '(i32) -> ()'}}
  %0 = cccl.external_iterator state(%n : i64) advance @step dereference @peek
      : !cccl.input_iterator<f32>
  return
}

// -----

cccl.extern @step state(i64) (i64)
cccl.extern @peek state(i64) () -> f32
func.func @dereference_signature(%n: i64) {
  // expected-error @below {{needs @peek to be '(f32) -> ()', but it is '() -> f32'}}
  %0 = cccl.external_iterator state(%n : i64) advance @step dereference @peek
      : !cccl.output_iterator<f32>
  return
}

// -----

func.func @float_indices(%x: memref<?xf32>) {
  // expected-error @below {{indices must give one integer at each index, but are 'memref<?xf32>'}}
  %it = cccl.permutation_iterator %x, %x : (memref<?xf32>, memref<?xf32>) -> !cccl.input_iterator<f32>
  return
}

// -----

func.func @reindexing_keeps_elements(%x: memref<?xf32>, %k: index) {
  // expected-error @below {{makes '!cccl.input_iterator<f32>', not '!cccl.input_iterator<i32>'}}
  %it = cccl.offset_iterator %x, %k : (memref<?xf32>, index) -> !cccl.input_iterator<i32>
  return
}

// -----

func.func @discard_has_no_tensor() {
  // expected-error @below {{makes '!cccl.output_iterator<f32>', not}}
  %it = cccl.discard_iterator : !cccl.output_iterator<f32 into tensor<?xf32>>
  return
}
