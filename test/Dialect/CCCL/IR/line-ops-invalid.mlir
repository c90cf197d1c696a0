// RUN: cccl-opt %s --split-input-file --verify-diagnostics

func.func @no_operator(%x: memref<?xi32>) {
  // expected-error @below {{needs an operator}}
  cccl.line_transform ins(%x : memref<?xi32>) outs(%x : memref<?xi32>)
  return
}

// -----

func.func @count(%x: memref<?xi32>, %n: memref<i64>) {
  // expected-error @below {{takes no count}}
  cccl.line_transform ins(%x : memref<?xi32>) outs(%x : memref<?xi32>) count(%n : memref<i64>)
    operator (%i: index, %v: i32) { cccl.yield %v : i32 }
  return
}

// -----

func.func @no_indices(%x: memref<?xi32>) {
  // expected-error @below {{operator must take the indices and the item}}
  cccl.line_transform ins(%x : memref<?xi32>) outs(%x : memref<?xi32>)
    operator (%v: i32) { cccl.yield %v : i32 }
  return
}

// -----

func.func @outside(%x: memref<?xi32>, %v: i32) {
  // expected-error @below {{expects parent op 'cccl.line_transform'}}
  %t = cccl.all_reduce %v : i32 operator (%a: i32, %b: i32) { cccl.yield %a : i32 }
  return
}

// -----

func.func @in_the_load(%x: memref<?xi32>) {
  cccl.line_transform ins(%x : memref<?xi32>) outs(%x : memref<?xi32>)
    load (%i: index, %v: i32) {
      // expected-error @below {{must be in the operator, and not the load or the store}}
      %t = cccl.all_reduce %v : i32 operator (%a: i32, %b: i32) { cccl.yield %a : i32 }
      cccl.yield %v : i32
    }
    operator (%i: index, %v: i32) { cccl.yield %v : i32 }
  return
}

// -----

func.func @one_accumulator(%x: memref<?xi32>) {
  cccl.line_transform ins(%x : memref<?xi32>) outs(%x : memref<?xi32>)
    operator (%i: index, %v: i32) {
      // expected-error @below {{operator must take two accumulators and yield one}}
      %t = cccl.all_reduce %v : i32 operator (%a: i32) { cccl.yield %a : i32 }
      cccl.yield %v : i32
    }
  return
}

// -----

func.func @yields_too_many(%x: memref<?xi32>) {
  cccl.line_transform ins(%x : memref<?xi32>) outs(%x : memref<?xi32>)
    operator (%i: index, %v: i32) {
      // expected-error @below {{operator must take two accumulators and yield one}}
      %t = cccl.all_reduce %v : i32 operator (%a: i32, %b: i32) { cccl.yield %a, %b : i32, i32 }
      cccl.yield %v : i32
    }
  return
}

// -----

func.func @no_value(%x: memref<?xi32>) {
  cccl.line_transform ins(%x : memref<?xi32>) outs(%x : memref<?xi32>)
    operator (%i: index, %v: i32) {
      // expected-error @below {{needs a value}}
      "cccl.all_reduce"() ({ cccl.yield }) : () -> ()
      cccl.yield %v : i32
    }
  return
}

// -----

func.func @uses_the_item(%x: memref<?xi32>) {
  cccl.line_transform ins(%x : memref<?xi32>) outs(%x : memref<?xi32>)
    operator (%i: index, %v: i32) {
      // expected-error @below {{operator uses a value that belongs to one item}}
      %t = cccl.all_reduce %v : i32 operator (%a: i32, %b: i32) { cccl.yield %v : i32 }
      cccl.yield %v : i32
    }
  return
}
