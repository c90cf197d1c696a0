//===- Checks.h - Run-time checks of the caller's arrays --------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_DIALECT_CCCL_TRANSFORMS_CHECKS_H
#define CCCL_MLIR_LIB_DIALECT_CCCL_TRANSFORMS_CHECKS_H

#include "cccl-mlir/Dialect/CCCL/IR/CCCLOps.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Emitter.h"

namespace mlir::cccl {

/// Asserts `condition`, with a message about `op` in which "{}" is the next
/// value.
void insertCheck(Emitter &e, Operation *op, Val condition, const Twine &message,
                 ValueRange values = {});

/// Asserts, before an op in normal form, that its arrays fit its domain.
void insertLengthChecks(AlgorithmOpInterface op);

} // namespace mlir::cccl

#endif // CCCL_MLIR_LIB_DIALECT_CCCL_TRANSFORMS_CHECKS_H
