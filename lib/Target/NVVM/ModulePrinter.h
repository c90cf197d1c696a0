//===- ModulePrinter.h - A module as LLVM 7 text ----------------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_TARGET_NVVM_MODULEPRINTER_H
#define CCCL_MLIR_LIB_TARGET_NVVM_MODULEPRINTER_H

#include "mlir/Dialect/GPU/IR/GPUDialect.h"

namespace mlir::cccl {

/// Prints a module of LLVM and NVVM ops as the text that libNVVM reads on every
/// architecture: LLVM 7, with typed pointers. Reports the first op that has no
/// such form. `version` is the content of `!nvvmir.version`.
LogicalResult printNvvmIr(gpu::GPUModuleOp module, ArrayRef<int> version,
                          raw_ostream &os, bool lineInfo = false);

} // namespace mlir::cccl

#endif // CCCL_MLIR_LIB_TARGET_NVVM_MODULEPRINTER_H
