// RUN: cccl-opt %s --gpu-module-to-binary --split-input-file --verify-diagnostics

// expected-error @below {{An error happened while serializing the module}}
gpu.module @op [#cccl.nvvm_target<sm = 90>] {
  llvm.func @f(%lanes: vector<4xi32>) {
    // expected-error @below {{'llvm.intr.vector.reduce.add' op has no form that libNVVM reads}}
    %0 = "llvm.intr.vector.reduce.add"(%lanes) : (vector<4xi32>) -> i32
    llvm.return
  }
}

// -----

// expected-error @below {{serializing}}
gpu.module @ordering [#cccl.nvvm_target<sm = 90>] {
  llvm.func @f(%address: !llvm.ptr) {
    // expected-error @below {{has no form that libNVVM reads}}
    %0 = llvm.load %address atomic seq_cst {alignment = 4} : !llvm.ptr -> i32
    llvm.return
  }
}

// -----

// A half is held as an i16, and must not be added as one.
// expected-error @below {{serializing}}
gpu.module @half_precision [#cccl.nvvm_target<sm = 90>] {
  llvm.func @f(%x: f16) {
    // expected-error @below {{has no form that libNVVM reads}}
    %0 = llvm.fadd %x, %x : f16
    llvm.return
  }
}

// -----

// expected-error @below {{serializing}}
gpu.module @shared_alloca [#cccl.nvvm_target<sm = 90>] {
  llvm.func @f(%n: i32) {
    // expected-error @below {{has no form that libNVVM reads}}
    %0 = llvm.alloca %n x f32 : (i32) -> !llvm.ptr<3>
    llvm.return
  }
}

// -----

// expected-error @below {{serializing}}
gpu.module @not_lowered [#cccl.nvvm_target<sm = 90>] {
  // expected-error @below {{'gpu.func' op has no form that libNVVM reads}}
  gpu.func @f() kernel { gpu.return }
}

// -----

// expected-error @below {{serializing}}
gpu.module @value_type [#cccl.nvvm_target<sm = 90>] {
  llvm.func @f(%x: f32) {
    // expected-error @below {{uses the type 'f80', which libNVVM lacks}}
    %0 = llvm.fpext %x : f32 to f80
    llvm.return
  }
}

// -----

// expected-error @below {{serializing}}
gpu.module @function_type [#cccl.nvvm_target<sm = 90>] {
  // expected-error @below {{has the type '!llvm.func<void (i32, ...)>', which libNVVM lacks}}
  llvm.func @f(i32, ...)
}

// -----

// expected-error @below {{serializing}}
gpu.module @global [#cccl.nvvm_target<sm = 90>] {
  // expected-error @below {{has a value that cannot be printed for libNVVM}}
  llvm.mlir.global internal @g() : i32 {
    %zero = llvm.mlir.zero : i32
    llvm.return %zero : i32
  }
}

// -----

// expected-error @below {{this libNVVM does not know sm_7}}
// expected-error @below {{serializing}}
gpu.module @architecture [#cccl.nvvm_target<sm = 7>] {}
