// RUN: cccl-opt %s --cccl-outline-kernels --convert-cccl-host-to-llvm \
// RUN:   --convert-cccl-kernels-to-nvvm=sm=80 --canonicalize --mlir-print-local-scope \
// RUN:   | FileCheck %s --implicit-check-not=unrealized_conversion_cast

// The module says what must be built for the call.
// CHECK: cccl.cub_requests = [{algorithm = "scan", descriptor = {item = "u64"},
// CHECK-SAME: functions = {combine = ["combine", 4], count = ["count", 2]}, light = true,
// CHECK-SAME: location = loc("here":1:2),
// CHECK-SAME: name = "my_scan", state_bytes = 56 : i64}]
// CHECK: llvm.mlir.global private constant @[[$NAME:.+]]("my_scan\00")

// Each value of the state starts at a multiple of 8, and an array is five values.
// CHECK-LABEL: llvm.func @user.host
// CHECK-DAG: %[[NAME:.+]] = llvm.mlir.addressof @[[$NAME]]
// CHECK-DAG: %[[BYTES:.+]] = llvm.mlir.constant(56 : i64)
// CHECK: %[[STATE:.+]] = llvm.alloca %[[BYTES]] x i8 {alignment = 8 : i64}
// CHECK: %[[FLAG:.+]] = llvm.zext %arg0 : i1 to i8
// CHECK: llvm.store %[[FLAG]], %[[STATE]]
// CHECK: %[[DATA:.+]] = llvm.getelementptr %[[STATE]][16]
// CHECK: llvm.store %arg2, %[[DATA]]
// CHECK: %[[LAST:.+]] = llvm.getelementptr %[[STATE]][48]
// CHECK: llvm.store %arg6, %[[LAST]]
// CHECK: llvm.store %arg6, %[[SIZES:[0-9]+]]
// CHECK: llvm.store %arg7, %[[ADDRESSES:[0-9]+]]
// CHECK: llvm.call @ccclRtCallCub(%[[NAME]], %[[SIZES]], %[[ADDRESSES]], %[[STATE]])
func.func private @host(%flag: i1, %x: memref<4xf32>, %n: index, %address: index) {
  cccl.cub_call "scan" {item = "u64"} as "my_scan"
      functions {combine = @combine, count = @count} sizes(%n) addresses(%address)
      state(%flag, %x, %n : i1, memref<4xf32>, index) loc("here":1:2)
  return
}

// The device reads the same places, and knows that an array is in global memory.
// CHECK: gpu.module @cccl_kernels
// CHECK-LABEL: llvm.func @count(%arg0: !llvm.ptr, %arg1: !llvm.ptr) attributes {cccl.export}
// CHECK: %[[DATA:.+]] = llvm.getelementptr %arg0[16]
// CHECK: %[[BITS:.+]] = llvm.load %[[DATA]]
// CHECK: %[[GLOBAL:.+]] = llvm.inttoptr %[[BITS]] : i64 to !llvm.ptr<1>
// CHECK: %[[POINTER:.+]] = llvm.addrspacecast %[[GLOBAL]]
// CHECK: %[[LAST:.+]] = llvm.getelementptr %arg0[48]
// CHECK: %[[N:.+]] = llvm.load %[[LAST]]
// CHECK: llvm.br ^bb1(%[[POINTER]], %[[N]] :
// CHECK: llvm.store %{{.+}}, %arg1 : i64
func.func private @count(%flag: i1, %x: memref<4xf32>, %n: index) -> index
    attributes {cccl.device, cccl.export = array<i32: 3>} {
  %zero = arith.constant 0.0 : f32
  memref.store %zero, %x[%n] : memref<4xf32>
  return %n : index
}

// The other parameters and the results are C structs.
// CHECK-LABEL: llvm.func @combine(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: !llvm.ptr, %arg3: !llvm.ptr)
// CHECK: %[[A:.+]] = llvm.load %arg1 : !llvm.ptr -> i8
// CHECK: %[[AT_D:.+]] = llvm.getelementptr %arg2[4]
// CHECK: %[[D:.+]] = llvm.load %[[AT_D]] : !llvm.ptr -> f32
// CHECK: llvm.br ^bb1(%[[A]], %[[D]] : i8, f32)
// CHECK: ^bb1(%[[FIRST:.+]]: i8, %[[SECOND:.+]]: f32):
// CHECK: llvm.store %[[FIRST]], %arg3
// CHECK: %[[AT_SECOND:.+]] = llvm.getelementptr %arg3[4]
// CHECK: llvm.store %[[SECOND]], %[[AT_SECOND]]
func.func private @combine(%flag: i1, %x: memref<4xf32>, %n: index,
                           %a: i8, %b: f32, %c: i8, %d: f32) -> (i8, f32)
    attributes {cccl.device, cccl.export = array<i32: 3, 2, 2>} {
  return %a, %d : i8, f32
}
