//===- Algorithms.h - The calls of CUB for each op --------------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_CONVERSION_CCCLTOCUB_ALGORITHMS_H
#define CCCL_MLIR_LIB_CONVERSION_CCCLTOCUB_ALGORITHMS_H

#include "Sequences.h"

namespace mlir::cccl {

/// A `transform` or a `for_each`.
void emitCubMap(CubEmitter &e, AlgorithmOpInterface op);
/// A `select` or a `partition`.
void emitCubSelection(CubEmitter &e, AlgorithmOpInterface op);

void emitCub(CubEmitter &e, ReduceByIndexOp op);
void emitCub(CubEmitter &e, ReduceOp op);
void emitCub(CubEmitter &e, ScanOp op);
void emitCub(CubEmitter &e, UniqueOp op);
void emitCub(CubEmitter &e, MergeOp op);
void emitCub(CubEmitter &e, SortOp op);

} // namespace mlir::cccl

#endif // CCCL_MLIR_LIB_CONVERSION_CCCLTOCUB_ALGORITHMS_H
