// RUN: cccl-opt %s --cccl-expand-ops --split-input-file --verify-diagnostics

func.func @string(%n: i64) {
  // expected-error @below {{has '%s', which is not a conversion of an integer or a float}}
  gpu.printf "%s", %n : i64
  return
}

// -----

func.func @unfinished() {
  // expected-error @below {{has '%', which is not a conversion}}
  gpu.printf "100%"
  return
}

// -----

func.func @too_few(%n: i32) {
  // expected-error @below {{has 1 arguments, but its format converts 2}}
  gpu.printf "%d %d", %n : i32
  return
}

// -----

func.func @mismatch(%x: f32) {
  // expected-error @below {{cannot print 'f32' with '%d'}}
  gpu.printf "%d", %x : f32
  return
}

// -----

func.func @long_long_float(%x: f64) {
  // expected-error @below {{has '%llf', which is not a conversion}}
  gpu.printf "%llf", %x : f64
  return
}
