// RUN: cccl-opt %s --split-input-file --verify-diagnostics

func.func @field_types(%a: i32) {
  // expected-error @below {{failed to verify that fields have the struct's types}}
  %0 = "cccl.make_struct"(%a) : (i32) -> !cccl.struct<f32>
  return
}

// -----

func.func @field_count(%a: i32) {
  // expected-error @below {{number of operands and types do not match}}
  %0 = cccl.make_struct %a : !cccl.struct<i32, i32>
  return
}

// -----

func.func @field_of_scalar(%a: i32) {
  // expected-error @below {{expected a struct}}
  %0 = cccl.get_field %a[0] : i32
  return
}

// -----

func.func @position_past_the_end(%s: !cccl.struct<i32, f32>) {
  // expected-error @below {{the struct has 2 fields, and none at position 2}}
  %0 = cccl.get_field %s[2] : !cccl.struct<i32, f32>
  return
}

// -----

func.func @negative_position(%s: !cccl.struct<i32, f32>) {
  // expected-error @below {{the struct has 2 fields, and none at position -1}}
  %0 = cccl.get_field %s[-1] : !cccl.struct<i32, f32>
  return
}

// -----

func.func @words_of_scalar(%a: f32) {
  // expected-error @below {{must be struct with a C layout or opaque storage, but got 'f32'}}
  %0 = cccl.to_words %a : f32
  return
}

// -----

func.func @words_too_wide(%s: !cccl.struct<i32, f32>) {
  // expected-error @below {{failed to verify that words cover the element}}
  %0 = "cccl.to_words"(%s) : (!cccl.struct<i32, f32>) -> i64
  return
}

// -----

func.func @too_few_words(%a: i32) {
  // expected-error @below {{failed to verify that words cover the element}}
  %0 = "cccl.from_words"(%a) : (i32) -> !cccl.opaque<size = 8, align = 4>
  return
}
