//===- Rounding.h - Narrow floats and rounding modes ------------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_DIALECT_CCCL_TRANSFORMS_ROUNDING_H
#define CCCL_MLIR_LIB_DIALECT_CCCL_TRANSFORMS_ROUNDING_H

#include "mlir/IR/PatternMatch.h"

namespace mlir::cccl {

/// Leaves `f16` and `bf16` only to be moved, extended, and truncated to nearest
/// even, which is all that every target does alike.
void populateRoundingPatterns(RewritePatternSet &patterns);

} // namespace mlir::cccl

#endif // CCCL_MLIR_LIB_DIALECT_CCCL_TRANSFORMS_ROUNDING_H
