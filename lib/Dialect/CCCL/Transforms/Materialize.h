//===- Materialize.h - Running a load exactly once --------------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_DIALECT_CCCL_TRANSFORMS_MATERIALIZE_H
#define CCCL_MLIR_LIB_DIALECT_CCCL_TRANSFORMS_MATERIALIZE_H

#include "cccl-mlir/Dialect/CCCL/IR/CCCLOps.h"

namespace mlir::cccl {

// These copy what a region with side effects yields to scratch memory, which
// the op then reads as often as it likes.
void materializeEffectfulLoad(AlgorithmOpInterface op);
void materializeEffectfulTable(AlgorithmOpInterface op);

} // namespace mlir::cccl

#endif // CCCL_MLIR_LIB_DIALECT_CCCL_TRANSFORMS_MATERIALIZE_H
