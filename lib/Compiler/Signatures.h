//===- Signatures.h - Describing entry points to the runtime ----*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_COMPILER_SIGNATURES_H
#define CCCL_MLIR_LIB_COMPILER_SIGNATURES_H

#include "cccl-mlir/Runtime/Signature.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::cccl {

/// What an entry point was like as the user wrote it.
struct OriginalFunction {
  explicit OriginalFunction(func::FuncOp function);

  FunctionType type;
  /// Whether it has several ops on arrays, which fusion may reorder.
  bool hasIntermediates;
};

/// Describes a bufferized entry point.
runtime::Signature getSignature(func::FuncOp function,
                                const OriginalFunction &original);

} // namespace mlir::cccl

#endif // CCCL_MLIR_LIB_COMPILER_SIGNATURES_H
