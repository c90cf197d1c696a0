// RUN: cccl-opt %s --cccl-check-supported --split-input-file --verify-diagnostics

cccl.extern @declared()
memref.global "private" @global : memref<i8> = dense<0>
func.func @supported(%which: i1, %x: tensor<4xf32>, %byte: i8) {
  %chosen = arith.select %which, %x, %x : tensor<4xf32>
  %global = memref.get_global @global : memref<i8>
  memref.atomic_rmw addi %byte, %global[] : (i8, memref<i8>) -> i8
  gpu.printf "text"
  return
}

// -----

func.func private @neighbour()
// expected-error @below {{cannot be at the top level, which holds only functions, external functions and globals}}
module @nested {}

// -----

// expected-error @below {{'cccl.for_each' op cannot be at the top level}}
cccl.for_each shape(4) operator (%i: index) { cccl.yield }

// -----

func.func @outer() {
  // expected-error @below {{'builtin.module' op is not supported}}
  builtin.module {}
  return
}

// -----

// expected-error @below {{has a null character in its name}}
func.func @"a\00b"() { return }

// -----

func.func @barrier() {
  cccl.for_each shape(4)
    operator (%i: index) {
      // expected-error @below {{'gpu.barrier' op is not supported}}
      gpu.barrier
      cccl.yield
    }
  return
}

// -----

func.func @affine_loop() {
  // expected-error @below {{'affine.for' op is not supported}}
  affine.for %i = 0 to 4 {}
  return
}

// -----

func.func @atomic(%flag: memref<i1>, %value: i1) {
  // expected-error @below {{is not supported on 'i1'}}
  memref.atomic_rmw ori %value, %flag[] : (i1, memref<i1>) -> i1
  return
}

// -----

func.func @memory_space() {
  // expected-error @below {{makes an array in a memory space; leave it out}}
  %0 = memref.alloca() : memref<f32, #gpu.address_space<workgroup>>
  return
}

// -----

func.func @layout() {
  // expected-error @below {{must be row-major; take a view of it for another layout}}
  %0 = memref.alloc() : memref<4xf32, strided<[2]>>
  return
}

// -----

func.func @cub_call(%n: index) {
  // expected-error @below {{is already lowered; give an algorithm 'backend<cub>'}}
  cccl.cub_call "for_each" {} as "call" functions {} sizes(%n)
  return
}

// -----

// expected-error @below {{has the attribute "cccl.cub_requests", which is reserved for lowered code}}
module attributes {cccl.cub_requests} {}

// -----

// expected-error @below {{has the attribute "cccl.export", which is reserved for lowered code}}
func.func private @exported() attributes {cccl.export}

// -----

func.func @device_global(%x: memref<2xi32>) {
  // expected-error @below {{is reserved for lowered code}}
  %0 = cccl.device_global %x : memref<2xi32>
  return
}

// -----

func.func @workspace(%n: index) {
  // expected-error @below {{is reserved for lowered code}}
  %0 = cccl.workspace %n : memref<?xi8>
  return
}

// -----

func.func @scalable(%x: f32) {
  // expected-error @+1 {{uses 'vector<[4]xf32>', which is not supported}}
  %all = vector.broadcast %x : f32 to vector<[4]xf32>
  return
}

// -----

func.func @scale() {
  // expected-error @+1 {{'vector.vscale' op is not supported}}
  %scale = vector.vscale
  return
}

// -----

// expected-error @+1 {{uses 'i0', which is not supported}}
func.func private @no_bits(%x: memref<?xi0>) {
  return
}

// -----

func.func @print(%x: f32) {
  // expected-error @+1 {{is not supported; use 'gpu.printf'}}
  vector.print %x : f32
  return
}
