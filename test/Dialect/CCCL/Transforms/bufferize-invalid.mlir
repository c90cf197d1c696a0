// RUN: cccl-opt %s --one-shot-bufferize=bufferize-function-boundaries --split-input-file \
// RUN:   --verify-diagnostics

func.func @zip(%x: tensor<?xf32>) {
  // expected-error @below {{hides a tensor from bufferization in an operator or iterator; run 'cccl-normalize' first}}
  %0 = cccl.zip_iterator %x : (tensor<?xf32>) -> !cccl.input_iterator<f32>
  return
}

// -----

func.func @transform(%x: tensor<?xf32>, %op: !cccl.operator<(f32) -> f32>) {
  // expected-error @below {{hides a tensor}}
  %0 = cccl.transform_iterator %x, %op
      : (tensor<?xf32>, !cccl.operator<(f32) -> f32>) -> !cccl.input_iterator<f32>
  return
}

// -----

cccl.extern @step state(tensor<?xf32>) (i64)
cccl.extern @peek state(tensor<?xf32>) () -> f32
func.func @external(%x: tensor<?xf32>) {
  // expected-error @below {{hides a tensor}}
  %0 = cccl.external_iterator state(%x : tensor<?xf32>) advance @step dereference @peek
      : !cccl.input_iterator<f32>
  return
}

// -----

cccl.extern @peek state(tensor<?xf32>) () -> f32
func.func @state(%x: tensor<?xf32>) {
  // expected-error @below {{hides a tensor}}
  %0 = cccl.operator @peek state(%x : tensor<?xf32>) : !cccl.operator<() -> f32>
  return
}

// -----

func.func @capture(%x: tensor<?xf32>) {
  // expected-error @below {{hides a tensor}}
  %0 = cccl.lambda (%i: index) {
    %v = tensor.extract %x[%i] : tensor<?xf32>
    cccl.yield %v : f32
  }
  return
}

// -----

!sink = !cccl.output_iterator<f32 into tensor<?xf32>>
func.func @into(%x: tensor<?xf32>, %out: !sink) {
  // expected-error @below {{hides a tensor}}
  // expected-error @below {{failed to bufferize op}}
  %0 = cccl.transform ins(%x : tensor<?xf32>) outs(%out : !sink)
  return
}

// -----

// Only tensors are refused.
func.func @memrefs(%x: memref<?xf32>, %out: tensor<?xf32>) -> tensor<?xf32> {
  %in = cccl.zip_iterator %x : (memref<?xf32>) -> !cccl.input_iterator<f32>
  %y = cccl.transform ins(%in : !cccl.input_iterator<f32>) outs(%out : tensor<?xf32>)
  return %y : tensor<?xf32>
}
