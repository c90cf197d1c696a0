// RUN: cccl-opt %s --convert-cccl-kernels-to-nvvm=sm=80 \
// RUN:   | FileCheck %s --check-prefix=NVVM --implicit-check-not=unrealized_conversion_cast
// RUN: cccl-opt %s --convert-cccl-kernels-to-sim \
// RUN:   | FileCheck %s --check-prefix=SIM --implicit-check-not=unrealized_conversion_cast \
// RUN:     --implicit-check-not=nvvm.

// NVVM: gpu.module @kernels [#cccl.nvvm_target<sm = 80>]
// NVVM: llvm.mlir.global internal @{{.+}}() {addr_space = 3 : i32} : !llvm.array<64 x f32>
// NVVM: llvm.func @kernel({{.+}}) attributes {{.+}} nvvm.kernel, nvvm.maxntid = array<i32: 64, 1, 1>
// NVVM:   nvvm.read.ptx.sreg.tid.x
// NVVM:   nvvm.read.ptx.sreg.ctaid.x
// NVVM:   llvm.call @__nv_sinf
// NVVM:   llvm.store {{.+}} : f32, !llvm.ptr<3>
// NVVM:   nvvm.barrier0
// NVVM:   nvvm.shfl.sync up
// NVVM:   llvm.call @__assertfail

// SIM: llvm.func @packed.kernel(%arg0: !llvm.ptr)
// SIM:   llvm.call @ccclSimSharedMemory
// SIM:   llvm.call @ccclSimThreadId
// SIM:   llvm.call @ccclSimBlockId
// SIM:   llvm.call @ccclSimCheckAccess
// SIM-NEXT: llvm.load
// SIM:   llvm.call @sinf
// SIM:   llvm.call @ccclSimCheckAccess
// SIM-NEXT: llvm.store
// SIM:   llvm.call @ccclSimBarrier
// SIM:   llvm.call @ccclSimShuffle
// SIM:   llvm.call @ccclSimFail

!shared = memref<64xf32, #gpu.address_space<workgroup>>
gpu.module @kernels {
  gpu.func @kernel(%x: memref<?xf32>, %word: i32) workgroup(%shared : !shared) kernel
      attributes {known_block_size = array<i32: 64, 1, 1>} {
    %thread = gpu.thread_id x
    %block = gpu.block_id x
    %v = memref.load %x[%block] : memref<?xf32>
    %sine = math.sin %v : f32
    memref.store %sine, %shared[%thread] : !shared
    gpu.barrier
    %one = arith.constant 1 : i32
    %width = arith.constant 32 : i32
    %earlier, %exists = gpu.shuffle up %word, %one, %width : i32
    cf.assert %exists, "is the first lane"
    gpu.return
  }
}
