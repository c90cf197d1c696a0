// RUN: cccl-opt %s --split-input-file --verify-diagnostics

// expected-error @below {{name must be a C identifier}}
cccl.extern @my.add()

// -----

// expected-error @below {{name must be a C identifier}}
cccl.extern @"2x"()

// -----

// expected-error @below {{state must be elements and arrays, but has 'tensor<*xf32>'}}
cccl.extern @g state(tensor<*xf32>) ()

// -----

// expected-error @below {{'memref<?xf32>' is not an element type}}
cccl.extern @g(memref<?xf32>)

// -----

func.func @unknown_callee() {
  // expected-error @below {{@absent is not a 'func.func' or a 'cccl.extern'}}
  %0 = cccl.operator @absent : !cccl.operator<(f32) -> f32>
  return
}

// -----

func.func private @g(f32, f32) -> f32
func.func @state_and_arguments_fill_the_parameters(%state: i32) {
  // expected-error @below {{needs @g to be '(i32, f32) -> f32', but it is '(f32, f32) -> f32'}}
  %0 = cccl.operator @g state(%state : i32) : !cccl.operator<(f32) -> f32>
  return
}

// -----

cccl.extern @g(f64) -> f64
func.func @extern_signature() {
  // expected-error @below {{needs @g to be '(f32) -> f32', but it is '(f64) -> f64'}}
  %0 = cccl.operator @g : !cccl.operator<(f32) -> f32>
  return
}

// -----

cccl.extern @g state(i32) (f32) -> f32
func.func @missing_state() {
  // expected-error @below {{binds nothing, but the state of @g is i32}}
  %0 = cccl.operator @g : !cccl.operator<(f32) -> f32>
  return
}

// -----

cccl.extern @g state(memref<?xf32>) ()
func.func @tensor_as_writable_state(%state: tensor<?xf32>) {
  // expected-error @below {{binds tensor<?xf32>, but the state of @g is memref<?xf32>}}
  %0 = cccl.operator @g state(%state : tensor<?xf32>) : !cccl.operator<() -> ()>
  return
}

// -----

cccl.extern @g state(memref<4xf32>) ()
func.func @state_length(%state: memref<5xf32>) {
  // expected-error @below {{binds memref<5xf32>, but the state of @g is memref<4xf32>}}
  cccl.call_extern @g() state(%state : memref<5xf32>) : () -> ()
  return
}

// -----

cccl.extern @g state(memref<4xf32>) ()
func.func @state_element(%state: memref<4xi32>) {
  // expected-error @below {{binds memref<4xi32>, but the state of @g is memref<4xf32>}}
  cccl.call_extern @g() state(%state : memref<4xi32>) : () -> ()
  return
}

// -----

func.func @empty_lambda() {
  // expected-error @below {{expected a region with a terminator}}
  %0 = cccl.lambda () {}
  return
}

// -----

func.func @lambda_of_array() {
  // expected-error @below {{'memref<f32>' is not an element type}}
  %0 = cccl.lambda (%x: memref<f32>) { cccl.yield }
  return
}

// -----

func.func @lambda_terminator() {
  // expected-error @below {{must end with 'cccl.yield'}}
  %0 = cccl.lambda () { llvm.unreachable }
  return
}

// -----

func.func @lambda_type() {
  // expected-error @below {{has a body of type '() -> ()', but makes '!cccl.operator<(f32) -> f32>'}}
  %0 = "cccl.lambda"() ({ cccl.yield }) : () -> !cccl.operator<(f32) -> f32>
  return
}

// -----

func.func @apply_arguments(%op: !cccl.operator<(f32) -> f32>, %x: i32) {
  // expected-error @below {{failed to verify that arguments have the operator's types}}
  %0 = "cccl.apply"(%op, %x) : (!cccl.operator<(f32) -> f32>, i32) -> f32
  return
}

// -----

func.func @apply_results(%op: !cccl.operator<(f32) -> f32>, %x: f32) {
  // expected-error @below {{failed to verify that results have the operator's types}}
  %0 = "cccl.apply"(%op, %x) : (!cccl.operator<(f32) -> f32>, f32) -> i32
  return
}

// -----

func.func private @g()
func.func @call_of_function() {
  // expected-error @below {{@g is not a 'cccl.extern'}}
  cccl.call_extern @g() : () -> ()
  return
}

// -----

cccl.extern @g()
func.func @pure_call() {
  // expected-error @below {{is pure, but @g is not}}
  cccl.call_extern pure @g() : () -> ()
  return
}

// -----

cccl.extern @step state(i64) (i64)
cccl.extern pure @g state(i64) ()
func.func @pure_advance(%n: i64) {
  // expected-error @below {{is pure, but @step is not}}
  cccl.call_extern pure @g() state(%n : i64) advance @step(%n) : () -> ()
  return
}

// -----

cccl.extern @g()
func.func @advance_without_offset() {
  // expected-error @below {{needs both 'advance' and an offset, or neither}}
  "cccl.call_extern"() <{
    advance = @g, callee = @g, operandSegmentSizes = array<i32: 0, 0, 0>}> : () -> ()
  return
}

// -----

cccl.extern @step(i64)
cccl.extern @g()
func.func @advance_without_state(%n: i64) {
  // expected-error @below {{has no state to advance}}
  cccl.call_extern @g() advance @step(%n) : () -> ()
  return
}
