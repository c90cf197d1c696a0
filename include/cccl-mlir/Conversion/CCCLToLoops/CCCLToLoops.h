//===- CCCLToLoops.h - Algorithms as sequential loops -----------*- C++ -*-===//

#ifndef CCCL_MLIR_CONVERSION_CCCLTOLOOPS_CCCLTOLOOPS_H
#define CCCL_MLIR_CONVERSION_CCCLTOLOOPS_CCCLTOLOOPS_H

#include "cccl-mlir/Dialect/CCCL/IR/CCCLOps.h"

namespace mlir::cccl {

/// Replaces each algorithm inside `root` with loops, or reports why it cannot.
LogicalResult lowerNestedToLoops(Operation *root);

} // namespace mlir::cccl

#endif // CCCL_MLIR_CONVERSION_CCCLTOLOOPS_CCCLTOLOOPS_H
