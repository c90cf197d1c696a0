//===- Rewrites.h - The steps of decomposition ------------------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_DIALECT_CCCL_TRANSFORMS_DECOMPOSE_REWRITES_H
#define CCCL_MLIR_LIB_DIALECT_CCCL_TRANSFORMS_DECOMPOSE_REWRITES_H

#include "cccl-mlir/Dialect/CCCL/Utils/AlgorithmBuilder.h"

namespace mlir::cccl {

/// Gives the operator of each `all_reduce` its own copy of the steps that it
/// shares with the items, so that it can run anywhere.
void separateOperators(LineTransformOp op);

// Each of these emits what an op does, and the caller erases the op. A load or
// a table that they run more than once must have no side effects.
void emitAsTransform(Emitter &e, AdjacentDifferenceOp op);
void emitAsTransform(Emitter &e, SearchOp op);
void emitAsSelect(Emitter &e, UniqueOp op);
void emitAsReduceByKey(Emitter &e, RunLengthEncodeOp op);
void emitAsReduceByIndex(Emitter &e, HistogramOp op);
void emitAsSortAndReduce(Emitter &e, ReduceByIndexOp op);
void emitAsRadixSelection(Emitter &e, TopKOp op);
void emitAsSort(Emitter &e, TopKOp op);
void emitAsReductions(Emitter &e, LineTransformOp op);
/// Keeps the op for lines that fit on chip.
void emitByLineLength(Emitter &e, LineTransformOp op);
void emitOnPositions(Emitter &e, SortOp op);
void emitOnPositions(Emitter &e, MergeOp op);
void emitOnPositions(Emitter &e, TopKOp op);

/// The largest item that the kernels of a sort or a merge move.
constexpr int64_t kMaxMovedBytes = 32;

inline int64_t getTotalSize(ArrayRef<Type> elements) {
  return llvm::sum_of(llvm::map_range(elements, getElementSize), int64_t{0});
}

/// The integer in which to count the `index` that an op stores last: an `i32`
/// if the store region drops all higher bits.
Type getTallyType(AlgorithmOpInterface op);

/// Starts a `reduce_by_index` that adds up integers from zero.
AlgorithmBuilder createTally(Emitter &e, Value numBins, Type type);

} // namespace mlir::cccl

#endif // CCCL_MLIR_LIB_DIALECT_CCCL_TRANSFORMS_DECOMPOSE_REWRITES_H
