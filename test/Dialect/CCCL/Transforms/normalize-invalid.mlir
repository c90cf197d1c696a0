// RUN: cccl-opt %s --cccl-normalize --split-input-file --verify-diagnostics

// expected-error @below {{takes or returns an operator or iterator, so it must be inlined, but it has no body}}
func.func private @declared() -> !cccl.input_iterator<f32>

// -----

// expected-error @below {{it has several blocks; run 'lift-cf-to-scf' first}}
func.func private @branches(%op: !cccl.operator<() -> ()>) {
  cf.br ^exit
^exit:
  return
}

// -----

!effect = !cccl.operator<() -> ()>

// expected-error @below {{must be inlined, but it is recursive}}
func.func private @ping(%op: !effect) {
  call @pong(%op) : (!effect) -> ()
  return
}

func.func private @pong(%op: !effect) {
  %ping = cccl.operator @ping state(%op : !effect) : !effect
  cccl.apply %ping() : !effect
  return
}

// -----

!effect = !cccl.operator<() -> ()>
func.func @selected(%which: i1) {
  %a = cccl.lambda () { cccl.yield }
  %b = cccl.lambda () { cccl.yield }
  // expected-error @below {{uses a value of type '!cccl.operator<() -> ()>' that is chosen at run time}}
  %op = arith.select %which, %a, %b : !effect
  cccl.apply %op() : !effect
  return
}

// -----

!source = !cccl.input_iterator<index>
func.func @carried(%n: index, %out: memref<?xindex>) {
  %first = cccl.counting_iterator %n : index
  %last = scf.for %i = %n to %n step %n iter_args(%it = %first) -> !source {
    // expected-error @below {{an operator or iterator cannot be selected, yielded or carried by a loop}}
    cccl.transform ins(%it : !source) outs(%out : memref<?xindex>)
    scf.yield %it : !source
  }
  return
}

// -----

func.func @no_length(%start: i32) {
  %numbers = cccl.counting_iterator %start : i32
  // expected-error @below {{has no array that gives its length; add 'shape(...)'}}
  cccl.for_each ins(%numbers : !cccl.input_iterator<i32>)
    operator (%i: index, %v: i32) { cccl.yield }
  return
}

// -----

func.func @length_under_iterator(%x: memref<4xf32>, %out: memref<5xf32>) {
  %in = cccl.zip_iterator %x : (memref<4xf32>) -> !cccl.input_iterator<f32>
  // expected-error @below {{output 0 has length 5 in dimension 0, but the domain has 4}}
  cccl.transform ins(%in : !cccl.input_iterator<f32>) outs(%out : memref<5xf32>)
  return
}

// -----

func.func @rank_under_iterator(%x: memref<4xf32>) {
  %out = cccl.zip_iterator %x : (memref<4xf32>) -> !cccl.output_iterator<f32>
  // expected-error @below {{output 0 has rank 1, but is written with 0 indices}}
  cccl.reduce ins(%x : memref<4xf32>) outs(%out : !cccl.output_iterator<f32>)
    operator (%a: f32, %b: f32) { cccl.yield %b : f32 }
  return
}

// -----

func.func @no_table_length(%x: memref<?xf32>, %y: memref<?xf32>) {
  // expected-error @below {{has no array that gives the length of its table; add 'table_length(...)'}}
  cccl.scan ins(%x : memref<?xf32>) outs(%y : memref<?xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %b : f32 }
    table (%j: index) { cccl.yield %j : index }
  return
}

// -----

func.func @no_k(%x: memref<?xf32>, %y: memref<?xf32>) {
  // expected-error @below {{has no array that gives the number of results; add 'k(...)'}}
  cccl.top_k by [float] ins(%x : memref<?xf32>) outs(%y : memref<?xf32>)
    store (%j: index, %v: f32) { cccl.write %v[%j] : f32 }
  return
}

// -----

func.func @no_bins(%f: f32, %x: memref<?xf32>) {
  // expected-error @below {{has no array that gives the number of results; add 'bins(...)'}}
  cccl.histogram range(%f, %f : f32, f32) ins(%x : memref<?xf32>)
    store (%bin: index, %tally: index) { cccl.write }
  return
}

// -----

func.func @outputs_do_not_size_a_selection(%y: memref<?xf32>, %total: memref<f32>) {
  // expected-error @below {{has no array that gives its length; add 'shape(...)'}}
  cccl.unique outs(%y : memref<?xf32>) maps [affine_map<(i) -> ()>] ins(%total : memref<f32>)
  return
}

// -----

// expected-error @below {{must be inlined, but it never returns}}
func.func private @stuck(%op: !cccl.operator<() -> ()>) -> i32 {
  ub.unreachable
}
