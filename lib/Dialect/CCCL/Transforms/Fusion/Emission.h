//===- Emission.h - Pieces of algorithms, for building others ---*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_DIALECT_CCCL_TRANSFORMS_FUSION_EMISSION_H
#define CCCL_MLIR_LIB_DIALECT_CCCL_TRANSFORMS_FUSION_EMISSION_H

#include "Analysis.h"

namespace mlir::cccl::fusion {

using Writes = SmallVector<Write>;

/// Convert writes to and from values. `model` says which have indices and
/// masks.
Values flatten(ArrayRef<Write> writes);
Writes unflatten(ArrayRef<Write> model, ValueRange values);

/// What a transform writes for one item. Without `read`, its inputs are
/// gathered.
Writes emitWrites(Emitter &e, TransformOp op, ValueRange indices,
                  InputFn read = nullptr);

/// Runs the store of `op` only if `condition` holds, and masks its writes.
Writes emitWritesIf(Emitter &e, Val condition, Algorithm op, ValueRange indices,
                    ValueRange result);

/// Gives a transform that has its domain and outputs a load that makes all its
/// writes.
Algorithm
finishFlat(AlgorithmBuilder &builder,
           function_ref<Writes(ValueRange indices, InputFn read)> body);

/// Combines flattened `Partial`s.
Combiner makeOptional(Emitter &e, const Combiner &combine);

/// A tensor with no values that is like `model`.
Value emitEmptyLike(Emitter &e, Value model);
/// The first `length` elements of a 1-d tensor.
Value emitPrefix(Emitter &e, Value array, OpFoldResult length);

/// Gives the users of `old` a value whose type may differ in what is static.
void replaceWithCast(Emitter &e, Value old, Value made);

MutableOperandRange getInitMutable(Algorithm op);
inline Values getInit(Algorithm op) {
  return Values(OperandRange(getInitMutable(op)));
}

} // namespace mlir::cccl::fusion

#endif // CCCL_MLIR_LIB_DIALECT_CCCL_TRANSFORMS_FUSION_EMISSION_H
