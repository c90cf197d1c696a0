//===- Passes.td - Lowerings of the cccl dialect -----------*- tablegen -*-===//

#ifndef CCCL_MLIR_CONVERSION_PASSES_TD
#define CCCL_MLIR_CONVERSION_PASSES_TD

include "mlir/Pass/PassBase.td"

def ConvertLinalgToCCCLPass : Pass<"convert-linalg-to-cccl"> {
  let summary = "Rewrite `linalg` and the ops that compute tensors as algorithms";
  let description = [{
    It takes every structured op of `linalg`, on tensors or memrefs; `softmax`,
    `pack` and `unpack`; `tensor.generate`, `splat`, `pad` and `concat`; and
    scalar ops on tensors. The algorithms are in normal form, and the sizes of
    a structured op's operands are checked at run time.

    A reduction becomes a `cccl.reduce` only if its body is known to be
    associative. Otherwise each result runs its loops in order.
  }];
  let dependentDialects = [
    "bufferization::BufferizationDialect", "CCCLDialect",
    "memref::MemRefDialect"
  ];
}

def ConvertCCCLToLoopsPass : Pass<"convert-cccl-to-loops"> {
  let summary = "Lower algorithms to sequential loops";
  let description = [{
    The loops are the meaning of each op. The algorithms must be bufferized and
    in normal form.
  }];
  let dependentDialects = [
    "complex::ComplexDialect", "memref::MemRefDialect", "scf::SCFDialect"
  ];
}

def SeparateDeviceCodePass : Pass<"cccl-separate-device-code", "ModuleOp"> {
  let summary = "Make the algorithms' regions fit to run in a GPU thread";
  let description = [{
    Gives device code its own copy, marked `cccl.device`, of each function that
    it calls. In device code, algorithms become loops and allocations move to
    the stack.
  }];
  let dependentDialects = [
    "cf::ControlFlowDialect", "complex::ComplexDialect",
    "memref::MemRefDialect", "scf::SCFDialect"
  ];
}

def PlaceOnDevicePass : Pass<"cccl-place-on-device", "ModuleOp"> {
  let summary = "Move the host code's arrays to device memory";
  let description = [{
    Allocations and globals move to the device. A store from the host becomes a
    kernel, and a load becomes a `gpu.memcpy`, which waits. Any other op that
    would touch an array from the host is an error.
  }];
  let dependentDialects = [
    "CCCLDialect", "gpu::GPUDialect", "memref::MemRefDialect"
  ];
}

def ConvertCCCLToGPUPass : Pass<"convert-cccl-to-gpu"> {
  let summary = "Lower algorithms to native kernels";
  let description = [{
    Each algorithm becomes `gpu.launch`es, with their scratch memory around them.
    `cccl-decompose` must have run. Tile shapes come from a table. The options override it, so that small
    inputs can reach every boundary.
  }];
  let options = [
    Option<"sm", "sm", "unsigned", "90", "The compute capability to tune for">,
    Option<"blockThreads", "block-threads", "unsigned", "0",
           "Threads in a block: a multiple of 32, up to 1024">,
    Option<"itemsPerThread", "items-per-thread", "unsigned", "0",
           "Items that a thread holds at once, up to 128">,
    Option<"itemsPerRun", "items-per-run", "unsigned", "0",
           "Consecutive items in a thread: a divisor of items-per-thread">,
    Option<"residentBlocks", "resident-blocks", "unsigned", "0",
           "Blocks that must fit on a multiprocessor, which caps registers">,
    Option<"treeRadix", "tree-radix", "unsigned", "0",
           "Children of a node in a scan's tree: a power of two up to 32">,
    Option<"maxBlocks", "max-blocks", "unsigned", "0",
           "The most blocks in a grid whose blocks loop over the work">,
    Option<"prefetchBytes", "prefetch-bytes", "int", "-1",
           "How far ahead a block prefetches into L2, or 0 for not at all">,
    Option<"positionBits", "position-bits", "unsigned", "0",
           "The bits of a position that one round of an argsort moves, up to 32">
  ];
  let dependentDialects = [
    "complex::ComplexDialect", "gpu::GPUDialect", "LLVM::LLVMDialect",
    "math::MathDialect", "memref::MemRefDialect", "NVVM::NVVMDialect",
    "scf::SCFDialect", "vector::VectorDialect"
  ];
}

def ConvertCCCLToCUBPass : Pass<"convert-cccl-to-cub", "ModuleOp"> {
  let summary = "Lower algorithms to calls of CUB";
  let description = [{
    Each algorithm with `backend<cub>` becomes one or more `cccl.cub_call`s, and
    its regions become device functions. `cccl-decompose` must have run.
  }];
  let dependentDialects = [
    "complex::ComplexDialect", "gpu::GPUDialect", "LLVM::LLVMDialect",
    "memref::MemRefDialect", "scf::SCFDialect", "vector::VectorDialect"
  ];
}

def UseDynamicSharedMemoryPass : Pass<"cccl-use-dynamic-shared-memory"> {
  let summary = "Move large shared arrays into dynamic shared memory";
  let description = [{
    A GPU gives a block more than 48 KiB only that way. The simulator does
    without this pass, so that it knows the bounds of each array.
  }];
  let dependentDialects = ["memref::MemRefDialect"];
}

def UseUpstreamRuntimePass : Pass<"cccl-use-upstream-runtime", "ModuleOp"> {
  let summary = "Leave in host code only what `gpu-to-llvm` can lower";
  let description = [{
    This is for native kernels that are not yet outlined, after
    `bufferization-lower-deallocations`. A failed check then aborts, and each
    call allocates its own workspaces and copies of constants.
  }];
  let dependentDialects = [
    "cf::ControlFlowDialect", "gpu::GPUDialect", "memref::MemRefDialect",
    "scf::SCFDialect"
  ];
}

def OutlineKernelsPass : Pass<"cccl-outline-kernels", "ModuleOp"> {
  let summary = "Move all kernels and device functions into one `gpu.module`";
  let description = [{
    `gpu-kernel-outlining` makes a module for each kernel. With one module a
    program is linked once, and its kernels share the variables in a user's
    LTO-IR.
  }];
  let dependentDialects = ["cf::ControlFlowDialect", "gpu::GPUDialect"];
}

def ConvertHostToLLVMPass : Pass<"convert-cccl-host-to-llvm", "ModuleOp"> {
  let summary = "Lower host code to the LLVM dialect and calls of the runtime";
  let description = [{
    Each public function gets a wrapper that takes an array of pointers to its
    arguments and results. A `gpu.module` is left as it is.
  }];
  let dependentDialects = ["LLVM::LLVMDialect", "vector::VectorDialect"];
}

def ConvertKernelsToNVVMPass
    : Pass<"convert-cccl-kernels-to-nvvm", "gpu::GPUModuleOp"> {
  let summary = "Lower kernels to the LLVM and NVVM dialects and libdevice";
  let description = [{
    Also gives the module a `#cccl.nvvm_target`, for `gpu-module-to-binary`.
  }];
  let options = [
    Option<"sm", "sm", "unsigned", "90", "The compute capability to compile for">
  ];
  let dependentDialects = [
    "CCCLDialect", "cf::ControlFlowDialect", "LLVM::LLVMDialect",
    "NVVM::NVVMDialect"
  ];
}

def ConvertKernelsToSimulatorPass
    : Pass<"convert-cccl-kernels-to-sim", "gpu::GPUModuleOp"> {
  let summary = "Lower kernels to CPU code that runs as one simulated thread";
  let description = [{
    Thread indices, shared memory, shuffles and barriers become calls of the
    simulator, and so does a check before each memory access.
  }];
  let dependentDialects = [
    "func::FuncDialect", "LLVM::LLVMDialect", "vector::VectorDialect"
  ];
}

#endif // CCCL_MLIR_CONVERSION_PASSES_TD
