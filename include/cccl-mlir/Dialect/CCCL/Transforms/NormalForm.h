//===- NormalForm.h - Putting one algorithm in normal form ------*- C++ -*-===//

#ifndef CCCL_MLIR_DIALECT_CCCL_TRANSFORMS_NORMALFORM_H
#define CCCL_MLIR_DIALECT_CCCL_TRANSFORMS_NORMALFORM_H

#include "cccl-mlir/Dialect/CCCL/IR/CCCLOps.h"

namespace mlir::cccl {

/// Whether `value` is an array, or an iterator whose definition and whose
/// bases' definitions are in sight.
bool isFoldable(Value arrayOrIterator);

/// Folds the op's iterators into its regions, and states its shape and the
/// regions that it left out. All its inputs and outputs must be foldable.
LogicalResult rewriteToNormalForm(AlgorithmOpInterface op);

} // namespace mlir::cccl

#endif // CCCL_MLIR_DIALECT_CCCL_TRANSFORMS_NORMALFORM_H
