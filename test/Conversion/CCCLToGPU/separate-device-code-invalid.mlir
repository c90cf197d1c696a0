// RUN: cccl-opt %s --cccl-separate-device-code --split-input-file --verify-diagnostics

func.func @dynamic_array() {
  cccl.for_each shape(4)
    operator (%i: index) {
      // expected-error @below {{an array made inside a kernel must have a static shape and stay within its block}}
      %0 = memref.alloc(%i) : memref<?xf32>
      cccl.yield
    }
  return
}

// -----

func.func private @make() -> memref<?xf32> {
  // expected-error @below {{must have a static shape and stay within its block}}
  %buffer = memref.alloc() : memref<4xf32>
  %view = memref.cast %buffer : memref<4xf32> to memref<?xf32>
  return %view : memref<?xf32>
}

func.func @escaping_view() {
  cccl.for_each shape(4)
    operator (%i: index) {
      %0 = func.call @make() : () -> memref<?xf32>
      cccl.yield
    }
  return
}

// -----

memref.global "private" constant @table : memref<2xi32> = dense<[3, 5]>

func.func private @use_table() {
  // expected-error @below {{is in a function that could not be inlined into its kernel; pass the array as state}}
  %table = memref.get_global @table : memref<2xi32>
  return
}

func.func @global_in_callee() {
  cccl.for_each shape(4)
    operator (%i: index) {
      func.call @use_table() : () -> ()
      cccl.yield
    }
  return
}

// -----

func.func @callee_in_nested_module() {
  builtin.module {
    func.func private @inner()
    cccl.for_each shape(4)
      operator (%i: index) {
        // expected-error @below {{must call a function at the top level}}
        func.call @inner() : () -> ()
        cccl.yield
      }
  }
  return
}
