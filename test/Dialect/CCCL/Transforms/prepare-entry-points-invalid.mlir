// RUN: cccl-opt %s --cccl-prepare-entry-points --split-input-file --verify-diagnostics

// expected-error @below {{found no public function to compile}}
module {
  func.func private @hidden() { return }
}

// -----

// expected-error @below {{takes and returns only elements and ranked arrays of them, but has 'tensor<*xf32>'}}
func.func @argument(%x: tensor<*xf32>) { return }

// -----

// expected-error @below {{but has 'i24'}}
func.func @result() -> i24 {
  %zero = arith.constant 0 : i24
  return %zero : i24
}
