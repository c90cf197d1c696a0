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

// -----

func.func @cub_descriptor(%n: index) {
  // expected-error @below {{descriptor entry "item" must be a string}}
  cccl.cub_call "scan" {item = i32} as "call" functions {} sizes(%n)
  return
}

// -----

func.func @cub_role_is_no_symbol(%n: index) {
  // expected-error @below {{role "count" must name a function with 'cccl.export'}}
  cccl.cub_call "for_each" {} as "call" functions {count = "count"} sizes(%n)
  return
}

// -----

func.func @cub_function_is_missing(%n: index) {
  // expected-error @below {{role "count" must name a function with 'cccl.export'}}
  cccl.cub_call "for_each" {} as "call" functions {count = @count} sizes(%n)
  return
}

// -----

func.func private @count() -> index
func.func @cub_function_is_not_exported(%n: index) {
  // expected-error @below {{role "count" must name a function with 'cccl.export'}}
  cccl.cub_call "for_each" {} as "call" functions {count = @count} sizes(%n)
  return
}

// -----

func.func private @count(i32) -> index attributes {cccl.export = array<i32: 1>}
func.func @cub_state_of_another_type(%n: index) {
  // expected-error @below {{function @count must take the state first}}
  cccl.cub_call "for_each" {} as "call" functions {count = @count} sizes(%n) state(%n : index)
  return
}

// -----

func.func private @count(index) -> index attributes {cccl.export = array<i32: 1>}
func.func @cub_state_is_too_long(%n: index) {
  // expected-error @below {{function @count must take the state first}}
  cccl.cub_call "for_each" {} as "call" functions {count = @count} sizes(%n)
      state(%n, %n : index, index)
  return
}

// -----

func.func private @visit(index, index) attributes {cccl.export = array<i32: 1, 2>}
func.func @cub_structs_do_not_add_up(%n: index) {
  // expected-error @below {{function @visit must have a 'cccl.export' that divides up its arguments}}
  cccl.cub_call "for_each" {} as "call" functions {store = @visit} sizes(%n) state(%n : index)
  return
}

// -----

func.func @cub_call_of_no_size() {
  // expected-error @below {{needs a size}}
  cccl.cub_call "for_each" {} as "call" functions {} sizes()
  return
}

// -----

func.func @workspace_length(%bytes: index) {
  // expected-error @below {{must give 'memref<?xi8>'}}
  %0 = cccl.workspace %bytes : memref<4xi8>
  return
}
