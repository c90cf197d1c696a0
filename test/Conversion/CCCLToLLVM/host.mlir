// RUN: cccl-opt %s --convert-cccl-host-to-llvm --split-input-file \
// RUN:   | FileCheck %s --implicit-check-not=unrealized_conversion_cast

// A prefix keeps the user's names apart from libc's, and only a public function
// gets a wrapper.
// CHECK-NOT: @packed.malloc
// CHECK: llvm.func @user.malloc
func.func private @malloc(%x: i1) -> i1 { return %x : i1 }

// CHECK-LABEL: llvm.func @packed.entry(%arg0: !llvm.ptr) {
// CHECK:   %[[RESULT:.+]] = llvm.call @user.entry
// CHECK:   %[[BYTE:.+]] = llvm.zext %[[RESULT]] : i1 to i8
// CHECK:   llvm.store %[[BYTE]]
// CHECK: llvm.func internal @user.entry
// CHECK:   llvm.call @user.malloc
func.func @entry(%x: i1) -> i1 {
  %y = call @malloc(%x) : (i1) -> i1
  return %y : i1
}

// -----

// CHECK-LABEL: llvm.func @user.memory
// CHECK: llvm.call @ccclRtAllocateHost
// CHECK: llvm.call @ccclRtAllocateDevice
// CHECK: llvm.call @ccclRtGetWorkspace
// CHECK: llvm.call @ccclRtGetDeviceGlobal
// CHECK: llvm.call @ccclRtZero
// CHECK: llvm.call @ccclRtCopyToHost
// CHECK-COUNT-2: llvm.call @ccclRtFree
func.func private @memory(%n: index, %global: memref<i64>) {
  %zero = arith.constant 0 : i64
  %host = memref.alloc() : memref<i64>
  %device = gpu.alloc(%n) : memref<?xi64>
  %workspace = cccl.workspace %n : memref<?xi8>
  %copy = cccl.device_global %global : memref<i64>
  gpu.memset %device, %zero : memref<?xi64>, i64
  gpu.memcpy %host, %copy : memref<i64>, memref<i64>
  gpu.dealloc %device : memref<?xi64>
  memref.dealloc %host : memref<i64>
  return
}

// -----

// CHECK-DAG: llvm.mlir.global private constant @[[MESSAGE:.+]]("found {}\00")
// CHECK-DAG: llvm.mlir.global private constant @[[PLACE:.+]]("user.mlir:7:3\00")
// CHECK: llvm.func @user.check
// CHECK:   llvm.cond_br %arg0, ^{{.+}}, ^[[FAIL:.+]]
// CHECK: ^[[FAIL]]:
// CHECK-DAG: llvm.mlir.addressof @[[PLACE]]
// CHECK-DAG: llvm.mlir.addressof @[[MESSAGE]]
// CHECK-DAG: llvm.store %arg1
// CHECK:   llvm.call @ccclRtFail
// CHECK-NEXT: llvm.unreachable
func.func private @check(%holds: i1, %n: index) {
  cccl.assert %holds, "found {}"(%n) loc("user.mlir":7:3)
  return
}

// -----

// A negative stride wraps.
// CHECK-LABEL: llvm.func @user.backwards
// CHECK-NOT: {{nuw|inbounds}}
// CHECK: llvm.load
func.func private @backwards(%x: memref<?xf32, strided<[-1], offset: ?>>, %i: index) -> f32 {
  %v = memref.load %x[%i] : memref<?xf32, strided<[-1], offset: ?>>
  return %v : f32
}

// CHECK-LABEL: llvm.func @user.aggregate(%arg0: !llvm.array<3 x i16>) -> i16
// CHECK: llvm.extractvalue %arg0[2]
func.func private @aggregate(%s: !cccl.struct<i8, i16, i8>) -> i16 {
  %words:3 = cccl.to_words %s : !cccl.struct<i8, i16, i8>
  return %words#2 : i16
}

// CHECK-LABEL: llvm.func @user.atomics_are_relaxed
// CHECK: llvm.atomicrmw fadd {{.+}} monotonic
// CHECK: llvm.cmpxchg {{.+}} monotonic monotonic : !llvm.ptr, i32
func.func private @atomics_are_relaxed(%x: memref<f32>, %v: f32) {
  memref.atomic_rmw addf %v, %x[] : (f32, memref<f32>) -> f32
  memref.generic_atomic_rmw %x[] : memref<f32> {
  ^bb0(%old: f32):
    memref.atomic_yield %v : f32
  }
  return
}

// -----

// CHECK: llvm.mlir.global private constant @{{.+}}("kernel\00")
// CHECK: llvm.func @user.launch
// CHECK:   llvm.call @ccclRtLaunch(%{{.+}}, %arg0, %arg1, %{{.+}}, %{{.+}})
// CHECK: gpu.module @kernels
// CHECK-NEXT: gpu.func @kernel(%{{.+}}: f32) kernel
module attributes {gpu.container_module} {
  func.func private @launch(%blocks: index, %threads: index, %v: f32) {
    %one = arith.constant 1 : index
    gpu.launch_func @kernels::@kernel blocks in (%blocks, %one, %one)
        threads in (%threads, %one, %one) args(%v : f32)
    return
  }
  gpu.module @kernels {
    gpu.func @kernel(%v: f32) kernel { gpu.return }
  }
}
