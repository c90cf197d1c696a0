// RUN: cccl-opt %s --split-input-file --verify-diagnostics

func.func @assert_value(%holds: i1, %n: i32) {
  // expected-error @below {{operand #1 must be variadic of index, but got 'i32'}}
  "cccl.assert"(%holds, %n) <{message = "found {}"}> : (i1, i32) -> ()
  return
}

// -----

func.func @assert_message(%holds: i1, %n: index) {
  // expected-error @below {{has 1 values, but its message has 2 '{}'}}
  cccl.assert %holds, "{} is not {}"(%n)
  return
}

// -----

func.func @workspace_element(%bytes: index) {
  // expected-error @below {{result #0 must be 1D memref of 8-bit signless integer values}}
  %0 = cccl.workspace %bytes : memref<?xf32>
  return
}

// -----

func.func @dynamic_global(%x: memref<?xf32>) {
  // expected-error @below {{must be statically shaped memref}}
  %0 = cccl.device_global %x : memref<?xf32>
  return
}
