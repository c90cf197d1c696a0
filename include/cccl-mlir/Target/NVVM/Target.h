//===- Target.h - From a gpu.module to LTO-IR -------------------*- C++ -*-===//

#ifndef CCCL_MLIR_TARGET_NVVM_TARGET_H
#define CCCL_MLIR_TARGET_NVVM_TARGET_H

#include "cccl-mlir/Runtime/LineTable.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"

namespace mlir::cccl {

/// In the `opts` of `gpu-module-to-binary`, keeps the ops' source lines.
constexpr const char *kLineInfoOption = "-lineinfo";

runtime::SourcePlace getSourcePlace(Location loc);

/// Makes `#cccl.nvvm_target` a `gpu` target. Its offloading format is the text
/// that libNVVM reads, and its binary format is LTO-IR.
void registerNVVMTargetInterfaceExternalModels(DialectRegistry &registry);

} // namespace mlir::cccl

#endif // CCCL_MLIR_TARGET_NVVM_TARGET_H
