//===- Rewrites.h - The steps of decomposition ------------------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_DIALECT_CCCL_TRANSFORMS_DECOMPOSE_REWRITES_H
#define CCCL_MLIR_LIB_DIALECT_CCCL_TRANSFORMS_DECOMPOSE_REWRITES_H

#include "cccl-mlir/Dialect/CCCL/Utils/AlgorithmBuilder.h"

namespace mlir::cccl {

// These copy what a region with side effects yields to scratch memory, which
// the op then reads as often as it likes.
void materializeEffectfulLoad(AlgorithmOpInterface op);
void materializeEffectfulTable(AlgorithmOpInterface op);

// Each of these emits what an op does, and the caller erases the op. A load or
// a table that they run more than once must have no side effects.
void emitAsTransform(Emitter &e, AdjacentDifferenceOp op);
void emitAsTransform(Emitter &e, SearchOp op);
void emitAsReduceByKey(Emitter &e, RunLengthEncodeOp op);
void emitAsReduceByIndex(Emitter &e, HistogramOp op);
void emitAsSortAndReduce(Emitter &e, ReduceByIndexOp op);
void emitAsRadixSelection(Emitter &e, TopKOp op);
void emitOnPositions(Emitter &e, SortOp op);
void emitOnPositions(Emitter &e, MergeOp op);

/// The largest item that the kernels of a sort or a merge move.
constexpr int64_t kMaxMovedBytes = 32;

/// Starts a `reduce_by_index` that adds up `i64`s from zero.
AlgorithmBuilder createTally(Emitter &e, Value numBins);

} // namespace mlir::cccl

#endif // CCCL_MLIR_LIB_DIALECT_CCCL_TRANSFORMS_DECOMPOSE_REWRITES_H
