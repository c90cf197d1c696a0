//===- FoldIterators.h - Iterators as code in regions -----------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_DIALECT_CCCL_TRANSFORMS_FOLDITERATORS_H
#define CCCL_MLIR_LIB_DIALECT_CCCL_TRANSFORMS_FOLDITERATORS_H

#include "cccl-mlir/Dialect/CCCL/IR/CCCLOps.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Emitter.h"

namespace mlir::cccl {

/// The number of elements in an array or an iterator, or null if it has no end.
/// Also emits the run-time checks of an iterator's operands.
Value emitLength(Emitter &e, Value arrayOrIterator);

/// Leaves only arrays as the op's inputs, table and outputs, and gives it the
/// regions that access them. The op must state its rank.
void foldIterators(AlgorithmOpInterface op);

} // namespace mlir::cccl

#endif // CCCL_MLIR_LIB_DIALECT_CCCL_TRANSFORMS_FOLDITERATORS_H
