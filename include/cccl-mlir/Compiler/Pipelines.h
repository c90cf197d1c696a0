//===- Pipelines.h - From cccl IR to code for each device -------*- C++ -*-===//

#ifndef CCCL_MLIR_COMPILER_PIPELINES_H
#define CCCL_MLIR_COMPILER_PIPELINES_H

#include "cccl-mlir/Conversion/Passes.h"
#include "cccl-mlir/Dialect/CCCL/IR/CCCLDialect.h"
#include "mlir/Pass/PassManager.h"

namespace mlir::cccl {

/// The dialects that the pipelines accept and produce, with their interfaces.
void registerDialects(DialectRegistry &registry);

/// Our passes, and the pipelines below.
void registerPassesAndPipelines();

struct FrontOptions {
  /// Also check the values in arrays, for which the host must wait. Each op
  /// must then stay as it was written, so nothing is fused.
  bool checked = false;
  bool fuse = true;
  /// What fusion plans for, in the ops that name none.
  Backend backend = Backend::Auto;
};

/// `cccl-bufferization-pipeline`: from any accepted IR to fused algorithms in
/// normal form on memrefs, with deallocation and run-time checks.
void buildBufferizationPipeline(OpPassManager &pm,
                                const FrontOptions &options = {});

// These take what the bufferization pipeline makes.

/// `cccl-host-pipeline`: to loops in the LLVM dialect.
void buildHostPipeline(OpPassManager &pm);

/// `cccl-sim-pipeline`: to host code and simulated kernels in the LLVM dialect.
void buildSimulatorPipeline(OpPassManager &pm,
                            const ConvertCCCLToGPUPassOptions &options);

/// `cccl-cuda-pipeline`: to host code in the LLVM dialect, and a `gpu.binary`
/// of LTO-IR. `backend` is for the algorithms that name none.
void buildCudaPipeline(OpPassManager &pm,
                       const ConvertCCCLToGPUPassOptions &options,
                       Backend backend = Backend::Auto, bool lineInfo = false);

/// `cccl-upstream-gpu-pipeline`: to native kernels and host code that
/// `gpu-lower-to-nvvm-pipeline` takes.
void buildUpstreamGpuPipeline(OpPassManager &pm,
                              const ConvertCCCLToGPUPassOptions &options);

} // namespace mlir::cccl

#endif // CCCL_MLIR_COMPILER_PIPELINES_H
