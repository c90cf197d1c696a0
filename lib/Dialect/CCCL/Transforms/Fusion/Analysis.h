//===- Analysis.h - Questions that the rules of fusion ask ------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_DIALECT_CCCL_TRANSFORMS_FUSION_ANALYSIS_H
#define CCCL_MLIR_LIB_DIALECT_CCCL_TRANSFORMS_FUSION_ANALYSIS_H

#include "Fuser.h"

namespace mlir::cccl::fusion {

/// Costs are in simple instructions. Cheap work takes less time than a read of
/// its result, and moderate work less than a write and a read.
constexpr int64_t kCheapCost = 16;
constexpr int64_t kModerateCost = 64;

int64_t getCost(Operation *op);
/// Of the ops in the load, the operator and the store.
int64_t getItemCost(Algorithm op);

/// `roots`, and the values that the ops of `block` need for them or for their
/// effects.
DenseSet<Value> findNeeded(Block &block, ValueRange roots);

/// A flat transform has only tensors as outputs, and does all its work in its
/// load.
bool isFlat(TransformOp op);
/// The flat transform of which each result is one element of `array`, or null.
TransformOp getElementwiseProducer(Value array);

WriteOp getWrite(Algorithm op);
bool isOutput(OpOperand &operand);
bool isInput(OpOperand &operand);
/// Whether `use` is an input with the identity map.
bool readsAtOwnIndex(OpOperand &use);

/// What `array` would overwrite, if all that led to it ran in place.
Value getFirstDestination(Value array);
/// Whether `array` has no values yet.
bool isUndefined(Value array);
bool isKnownSize(Value array, unsigned dim, OpFoldResult size);

/// Whether both have a whole array in common, and so the same domain, and the
/// same count.
bool readSameItems(Algorithm a, Algorithm b);
/// The other algorithms in the block of which that is true, in its order.
SmallVector<Algorithm> findSiblings(Algorithm op);

/// Whether two values of the loads or the predicates of siblings are equal for
/// every item.
bool areSameForEachItem(Value a, Value b);

/// Whether the op reduces or scans all its items together.
bool isWholeFold(Algorithm op);

/// The algorithm of which `count` is an `out_count`, or null.
Algorithm getCounter(Value count);
/// The 0-d count of which `size` is the host's copy, or null.
Value getCountOnDevice(OpFoldResult size);

} // namespace mlir::cccl::fusion

#endif // CCCL_MLIR_LIB_DIALECT_CCCL_TRANSFORMS_FUSION_ANALYSIS_H
