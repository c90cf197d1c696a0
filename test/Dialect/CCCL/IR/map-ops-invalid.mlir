// RUN: cccl-opt %s --split-input-file --verify-diagnostics

func.func @transform_without_output(%x: memref<?xf32>) {
  // expected-error @below {{writes f32, but its outputs hold nothing}}
  cccl.transform ins(%x : memref<?xf32>)
  return
}

// -----

func.func @transform_arguments(%x: memref<?xf32>) {
  // expected-error @below {{operator must take the item, f32, but takes (f32, f32)}}
  cccl.transform ins(%x : memref<?xf32>) outs(%x : memref<?xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %b : f32 }
  return
}

// -----

func.func @transform_takes_what_load_yields(%x: memref<?xf32>) {
  // expected-error @below {{operator must take the item, index, but takes f32}}
  cccl.transform ins(%x : memref<?xf32>) outs(%x : memref<?xf32>)
    load (%i: index, %v: f32) { cccl.yield %i : index }
    operator (%v: f32) { cccl.yield %v : f32 }
  return
}

// -----

func.func @for_each_with_output(%x: memref<?xf32>) {
  // expected-error @below {{takes no outputs and no store; use 'cccl.transform'}}
  cccl.for_each ins(%x : memref<?xf32>) outs(%x : memref<?xf32>)
    operator (%i: index, %v: f32) { cccl.yield }
  return
}

// -----

func.func @for_each_with_store() {
  // expected-error @below {{takes no outputs and no store; use 'cccl.transform'}}
  cccl.for_each shape(4)
    operator (%i: index) { cccl.yield }
    store (%i: index) { cccl.write }
  return
}

// -----

func.func @for_each_without_operator() {
  // expected-error @below {{needs an operator}}
  cccl.for_each shape(4)
  return
}

// -----

func.func @for_each_without_domain() {
  // expected-error @below {{needs an input or a shape}}
  cccl.for_each operator () { cccl.yield }
  return
}

// -----

func.func @for_each_arguments(%x: memref<?xf32>) {
  // expected-error @below {{operator must take the indices and the item, (index, f32), but takes f32}}
  cccl.for_each ins(%x : memref<?xf32>)
    operator (%v: f32) { cccl.yield }
  return
}

// -----

func.func @for_each_yields() {
  // expected-error @below {{operator must yield nothing, but yields index}}
  cccl.for_each shape(4)
    operator (%i: index) { cccl.yield %i : index }
  return
}

// -----

func.func @difference_needs_operator(%x: memref<?xf32>, %y: memref<?xf32>) {
  // expected-error @below {{'cccl.adjacent_difference' op needs an operator}}
  cccl.adjacent_difference ins(%x : memref<?xf32>) outs(%y : memref<?xf32>)
  return
}

// -----

func.func @difference_of_nothing(%y: memref<?xf32>) {
  // expected-error @below {{needs an input, or a load that yields an item}}
  cccl.adjacent_difference outs(%y : memref<?xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %b : f32 }
  return
}

// -----

func.func @difference_of_matrix(%m: memref<?x?xf32>) {
  // expected-error @below {{needs a 1-d domain, but has rank 2}}
  cccl.adjacent_difference ins(%m : memref<?x?xf32>) outs(%m : memref<?x?xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %b : f32 }
  return
}

// -----

func.func @difference_arguments(%x: memref<?xf32>, %y: memref<?xf32>) {
  // expected-error @below {{operator must take two items, (f32, f32), but takes f32}}
  cccl.adjacent_difference ins(%x : memref<?xf32>) outs(%y : memref<?xf32>)
    operator (%v: f32) { cccl.yield %v : f32 }
  return
}

// -----

func.func @difference_result(%x: memref<?xf32>, %flags: memref<?xi1>, %p: i1) {
  // expected-error @below {{operator yields i1, but the item is f32}}
  cccl.adjacent_difference ins(%x : memref<?xf32>) outs(%flags : memref<?xi1>)
    operator (%a: f32, %b: f32) { cccl.yield %p : i1 }
  return
}
