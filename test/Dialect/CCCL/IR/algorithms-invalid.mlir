// RUN: cccl-opt %s --split-input-file --verify-diagnostics

func.func @empty_region(%x: memref<?xf32>) {
  cccl.transform ins(%x : memref<?xf32>) outs(%x : memref<?xf32>)
    // expected-error @below {{expected a region with a terminator}}
    operator () {}
  return
}

// -----

func.func @repeated_region(%x: memref<?xf32>, %op: !cccl.operator<(f32) -> f32>) {
  cccl.transform ins(%x : memref<?xf32>) outs(%x : memref<?xf32>)
    operator (%v: f32) { cccl.yield %v : f32 }
    // expected-error @below {{'using' repeats a region that the op already has}}
    using(%op : !cccl.operator<(f32) -> f32>)
  return
}

// -----

func.func @using_other_than_an_operator(%x: memref<?xf32>, %op: f32) {
  cccl.transform ins(%x : memref<?xf32>) outs(%x : memref<?xf32>)
    // expected-error @below {{expected cccl.operator, but found 'f32'}}
    using(%op : f32)
  return
}

// -----

func.func @unranked(%x: tensor<*xf32>, %out: memref<?xf32>) {
  // expected-error @below {{operand #0 must be variadic of ranked tensor or strided memref of elements or input iterator}}
  cccl.transform ins(%x : tensor<*xf32>) outs(%out : memref<?xf32>)
  return
}

// -----

func.func @encoding(%x: tensor<?xf32, "sparse">, %out: memref<?xf32>) {
  // expected-error @below {{operand #0 must be variadic of ranked tensor or strided memref of elements}}
  cccl.transform ins(%x : tensor<?xf32, "sparse">) outs(%out : memref<?xf32>)
  return
}

// -----

func.func @memory_space(%x: memref<?xf32, 3>) {
  // expected-error @below {{operand #0 must be variadic of ranked tensor or strided memref of elements}}
  cccl.transform ins(%x : memref<?xf32, 3>) outs(%x : memref<?xf32, 3>)
  return
}

// -----

!tiled = memref<8xf32, affine_map<(i) -> (i floordiv 4, i mod 4)>>
func.func @not_strided(%x: !tiled) {
  // expected-error @below {{operand #0 must be variadic of ranked tensor or strided memref of elements}}
  cccl.transform ins(%x : !tiled) outs(%x : !tiled)
  return
}

// -----

func.func @input_iterator_as_output(%x: memref<?xf32>, %it: !cccl.input_iterator<f32>) {
  // expected-error @below {{operand #1 must be variadic of ranked tensor or strided memref of elements or output iterator}}
  cccl.transform ins(%x : memref<?xf32>) outs(%it : !cccl.input_iterator<f32>)
  return
}

// -----

func.func @load_terminator(%x: memref<?xf32>) {
  // expected-error @below {{load must end with 'cccl.yield'}}
  cccl.transform ins(%x : memref<?xf32>) outs(%x : memref<?xf32>)
    load (%i: index, %v: f32) { cccl.write %v : f32 }
  return
}

// -----

func.func @operator_terminator(%x: memref<?xf32>) {
  // expected-error @below {{operator must end with 'cccl.yield'}}
  cccl.transform ins(%x : memref<?xf32>) outs(%x : memref<?xf32>)
    operator (%v: f32) { cccl.write %v : f32 }
  return
}

// -----

func.func @store_terminator(%x: memref<?xf32>) {
  // expected-error @below {{store must end with 'cccl.write'}}
  cccl.transform ins(%x : memref<?xf32>) outs(%x : memref<?xf32>)
    store (%i: index, %v: f32) { cccl.yield %v : f32 }
  return
}

// -----

func.func @two_blocks(%x: memref<?xf32>) {
  // expected-error @below {{region with at most 1 blocks}}
  cccl.transform ins(%x : memref<?xf32>) outs(%x : memref<?xf32>)
    operator (%v: f32) {
      cf.br ^next
    ^next:
      cccl.yield %v : f32
    }
  return
}

// -----

func.func @shape_operands(%x: memref<?xf32>, %n: index) {
  // expected-error @below {{needs one operand for each dynamic size of its shape}}
  "cccl.transform"(%x, %x, %n) <{operandSegmentSizes = array<i32: 1, 1, 1, 0>}>
      ({}, {}, {}) : (memref<?xf32>, memref<?xf32>, index) -> ()
  return
}

// -----

func.func @negative_size(%x: memref<?xf32>) {
  // expected-error @below {{has the negative size -1}}
  cccl.transform ins(%x : memref<?xf32>) outs(%x : memref<?xf32>) shape(-1)
  return
}

// -----

func.func @too_many_maps(%x: memref<?xf32>) {
  // expected-error @below {{has 1 inputs, but 2 maps}}
  cccl.transform ins(%x : memref<?xf32>) outs(%x : memref<?xf32>)
      maps [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>]
  return
}

// -----

func.func @shifting_map(%x: memref<?xf32>) {
  // expected-error @below {{map 0 must be a projected permutation of the 1 dimensions of the domain}}
  cccl.transform ins(%x : memref<?xf32>) outs(%x : memref<?xf32>)
      maps [affine_map<(i) -> (i + 1)>]
  return
}

// -----

func.func @map_of_other_domain(%x: memref<?xf32>) {
  // expected-error @below {{map 0 must be a projected permutation of the 1 dimensions of the domain}}
  cccl.transform ins(%x : memref<?xf32>) outs(%x : memref<?xf32>) shape(4)
      maps [affine_map<(i, j) -> (j)>]
  return
}

// -----

func.func @input_iterator_in_2d(%it: !cccl.input_iterator<f32>, %out: memref<2x2xf32>) {
  // expected-error @below {{input 0 is an iterator, which needs a 1-d domain and the identity map}}
  cccl.transform ins(%it : !cccl.input_iterator<f32>) outs(%out : memref<2x2xf32>) shape(2, 2)
  return
}

// -----

func.func @input_rank(%x: memref<?xf32>, %y: memref<2x2xf32>) {
  // expected-error @below {{input 1 has rank 2, but is read with 1 indices}}
  cccl.transform ins(%x, %y : memref<?xf32>, memref<2x2xf32>) outs(%x : memref<?xf32>)
  return
}

// -----

func.func @count_in_2d(%x: memref<2x2xf32>, %n: memref<i64>) {
  // expected-error @below {{has a count, which needs a 1-d domain, but the domain has rank 2}}
  cccl.transform ins(%x : memref<2x2xf32>) outs(%x : memref<2x2xf32>) count(%n : memref<i64>)
  return
}

// -----

func.func @count_type(%x: memref<?xf32>, %n: memref<f32>) {
  // expected-error @below {{must be 0-d array of i32, i64 or index}}
  cccl.transform ins(%x : memref<?xf32>) outs(%x : memref<?xf32>) count(%n : memref<f32>)
  return
}

// -----

func.func @count_rank(%x: memref<?xf32>, %n: memref<1xi64>) {
  // expected-error @below {{must be 0-d array of i32, i64 or index}}
  cccl.transform ins(%x : memref<?xf32>) outs(%x : memref<?xf32>) count(%n : memref<1xi64>)
  return
}

// -----

func.func @load_arguments(%x: memref<?xf32>) {
  // expected-error @below {{load must take the indices and the inputs' elements, (index, f32), but takes f32}}
  cccl.transform ins(%x : memref<?xf32>) outs(%x : memref<?xf32>)
    load (%v: f32) { cccl.yield %v : f32 }
  return
}

// -----

func.func @store_arguments(%x: memref<?xf32>) {
  // expected-error @below {{store must take the indices and the results, (index, f32), but takes f32}}
  cccl.transform ins(%x : memref<?xf32>) outs(%x : memref<?xf32>)
    store (%v: f32) { cccl.write %v : f32 }
  return
}

// -----

func.func @no_implicit_cast(%x: memref<?xf32>, %out: memref<?xf64>) {
  // expected-error @below {{writes f32, but its outputs hold f64}}
  cccl.transform ins(%x : memref<?xf32>) outs(%out : memref<?xf64>)
  return
}

// -----

func.func @too_few_writes(%x: memref<?xf32>) {
  // expected-error @below {{writes nothing, but its outputs hold f32}}
  cccl.transform ins(%x : memref<?xf32>) outs(%x : memref<?xf32>)
    store (%i: index, %v: f32) { cccl.write }
  return
}

// -----

func.func @output_iterator_in_2d(%x: memref<2x2xf32>, %it: !cccl.output_iterator<f32>) {
  // expected-error @below {{output 0 is an iterator, but is written with 2 indices}}
  cccl.transform ins(%x : memref<2x2xf32>) outs(%it : !cccl.output_iterator<f32>)
  return
}

// -----

func.func @two_indices(%x: memref<?xf32>, %it: !cccl.output_iterator<f32, f32>) {
  // expected-error @below {{output 0 is an iterator, whose values must share one index and one mask}}
  cccl.transform ins(%x : memref<?xf32>) outs(%it : !cccl.output_iterator<f32, f32>)
    store (%i: index, %v: f32) { cccl.write %v[%i], %v : f32, f32 }
  return
}

// -----

func.func @two_masks(%x: memref<?xf32>, %it: !cccl.output_iterator<f32, f32>, %mask: i1) {
  // expected-error @below {{output 0 is an iterator, whose values must share one index and one mask}}
  cccl.transform ins(%x : memref<?xf32>) outs(%it : !cccl.output_iterator<f32, f32>)
    store (%i: index, %v: f32) { cccl.write %v, %v if %mask : f32, f32 }
  return
}

// -----

func.func @output_rank(%x: memref<?xf32>, %out: memref<f32>) {
  // expected-error @below {{output 0 has rank 0, but is written with 1 indices}}
  cccl.transform ins(%x : memref<?xf32>) outs(%out : memref<f32>)
  return
}

// -----

func.func @scatter_rank(%x: memref<?xf32>) {
  // expected-error @below {{output 0 has rank 1, but is written with 2 indices}}
  cccl.transform ins(%x : memref<?xf32>) outs(%x : memref<?xf32>)
    store (%i: index, %v: f32) { cccl.write %v[%i, %i] : f32 }
  return
}

// -----

func.func @output_length(%x: memref<4xf32>, %out: memref<5xf32>) {
  // expected-error @below {{output 0 has length 5 in dimension 0, but the domain has 4}}
  cccl.transform ins(%x : memref<4xf32>) outs(%out : memref<5xf32>)
  return
}

// -----

func.func @length_through_map(%x: memref<2x3xf32>, %out: memref<2x3xf32>) {
  // expected-error @below {{input 0 has length 2 in dimension 0, but the domain has 3}}
  cccl.transform ins(%x : memref<2x3xf32>) outs(%out : memref<2x3xf32>) shape(2, 3)
      maps [affine_map<(i, j) -> (j, i)>]
  return
}

// -----

func.func @result_type(%x: tensor<4xf32>) {
  // expected-error @below {{inferred type(s) 'tensor<4xf32>' are incompatible with return type(s)}}
  // expected-error @below {{failed to infer returned types}}
  %0 = "cccl.transform"(%x, %x) <{operandSegmentSizes = array<i32: 1, 1, 0, 0>}>
      ({}, {}, {}) : (tensor<4xf32>, tensor<4xf32>) -> tensor<?xf32>
  return
}

// -----

func.func @stray_yield() {
  scf.execute_region {
    // expected-error @below {{must end a region of an algorithm or a lambda}}
    cccl.yield
  }
  return
}

// -----

func.func @stray_write() {
  scf.execute_region {
    // expected-error @below {{must end the store region of an algorithm}}
    cccl.write
  }
  return
}

// -----

func.func @two_masks(%x: memref<?xf32>, %mask: i1) {
  cccl.transform ins(%x : memref<?xf32>) outs(%x : memref<?xf32>)
    store (%i: index, %v: f32) {
      // expected-error @below {{needs one list of indices and at most one mask for each value}}
      "cccl.write"(%v, %mask, %mask) <{
        index_counts = array<i32: 0>, mask_counts = array<i32: 2>,
        operandSegmentSizes = array<i32: 1, 0, 2>}> : (f32, i1, i1) -> ()
    }
  return
}

// -----

func.func @write_types(%x: memref<?xf32>) {
  cccl.transform ins(%x : memref<?xf32>) outs(%x : memref<?xf32>)
    store (%i: index, %v: f32) {
      // expected-error @below {{number of operands and types do not match}}
      cccl.write %v, %v : f32
    }
  return
}

// -----

func.func @unknown_clause(%x: tensor<4xf32>) {
  // expected-error @below {{this op has no clause 'axis'}}
  %0 = cccl.scan axis [0] ins(%x : tensor<4xf32>) outs(%x : tensor<4xf32>)
  return
}

// -----

func.func @arrow(%x: tensor<4xf32>) {
  // expected-error @below {{no '->' repeats them}}
  %0 = cccl.transform ins(%x : tensor<4xf32>) outs(%x : tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @no_keyword(%x: tensor<4xf32>) {
  // expected-error @below {{expected 'operator' before its arguments}}
  %0 = cccl.transform ins(%x : tensor<4xf32>) outs(%x : tensor<4xf32>) (%a: f32) {}
  return
}
