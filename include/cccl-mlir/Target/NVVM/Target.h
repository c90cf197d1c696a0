//===- Target.h - From a gpu.module to LTO-IR -------------------*- C++ -*-===//

#ifndef CCCL_MLIR_TARGET_NVVM_TARGET_H
#define CCCL_MLIR_TARGET_NVVM_TARGET_H

#include "cccl-mlir/Runtime/LineTable.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"

namespace mlir::cccl {

/// Prints a module of LLVM and NVVM ops as the text that libNVVM reads on every
/// architecture: LLVM 7, with typed pointers. Reports the first op that has no
/// such form. `version` is the content of `!nvvmir.version`.
LogicalResult printNvvmIr(gpu::GPUModuleOp module, ArrayRef<int> version,
                          raw_ostream &os, bool lineInfo = false);

/// In the `opts` of `gpu-module-to-binary`, keeps the ops' source lines.
constexpr const char *kLineInfoOption = "-lineinfo";

runtime::SourcePlace getSourcePlace(Location loc);

/// Makes `#cccl.nvvm_target` a `gpu` target. Its offloading format is the text
/// above, and its binary format is LTO-IR.
void registerNVVMTargetInterfaceExternalModels(DialectRegistry &registry);

} // namespace mlir::cccl

#endif // CCCL_MLIR_TARGET_NVVM_TARGET_H
