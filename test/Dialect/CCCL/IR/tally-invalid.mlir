// RUN: cccl-opt %s --split-input-file --verify-diagnostics

func.func @element(%bins: memref<4xi16>, %i: index) {
  // expected-error @below {{operand #0 must be 1D memref of 32-bit signless integer or 64-bit}}
  cccl.tally %bins[%i] : memref<4xi16>
  return
}

// -----

func.func @rank(%bins: memref<4x4xi32>, %i: index) {
  // expected-error @below {{operand #0 must be 1D memref of 32-bit signless integer or 64-bit}}
  cccl.tally %bins[%i] : memref<4x4xi32>
  return
}
