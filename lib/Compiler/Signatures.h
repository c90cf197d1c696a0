//===- Signatures.h - Describing entry points to the runtime ----*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_COMPILER_SIGNATURES_H
#define CCCL_MLIR_LIB_COMPILER_SIGNATURES_H

#include "cccl-mlir/Runtime/Signature.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::cccl {

/// Describes a bufferized entry point, whose type the user wrote as `original`.
runtime::Signature getSignature(func::FuncOp function, FunctionType original);

} // namespace mlir::cccl

#endif // CCCL_MLIR_LIB_COMPILER_SIGNATURES_H
