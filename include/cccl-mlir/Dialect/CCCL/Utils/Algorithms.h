//===- Algorithms.h - What the lowerings of algorithms share ----*- C++ -*-===//

#ifndef CCCL_MLIR_DIALECT_CCCL_UTILS_ALGORITHMS_H
#define CCCL_MLIR_DIALECT_CCCL_UTILS_ALGORITHMS_H

#include "cccl-mlir/Dialect/CCCL/IR/CCCLOps.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Emitter.h"

namespace mlir::cccl {

LogicalResult verifyNormalForm(AlgorithmOpInterface op);

/// Checks that `op` is bufferized and in normal form, as lowerings need.
LogicalResult verifyLowerable(AlgorithmOpInterface op);

/// The outermost algorithm around `user` that `value` is defined before, or
/// else `user` itself.
Operation *findOutermostAlgorithm(Operation *user, Value value);

/// The sizes of the domain, cut to the op's count if it has one. The count is
/// read where `e` emits.
Values emitCountedShape(Emitter &e, AlgorithmOpInterface op);

/// Reads an input at the element that `map` gives for an item's `indices`.
Value emitInputRead(Emitter &e, Value input, AffineMap map, ValueRange indices);

/// Runs the load region on the inputs' elements for an item.
Values emitLoadRegion(Emitter &e, AlgorithmOpInterface op, ValueRange indices,
                      ValueRange elements);

/// Runs the store region, if there is one, on a result.
SmallVector<Write> emitStoreRegion(Emitter &e, AlgorithmOpInterface op,
                                   ValueRange indices, ValueRange result);

/// Carries out one write of the result at `indices`.
void emitOutputWrite(Emitter &e, Value output, const Write &write,
                     ValueRange indices);

/// Runs the store region on a result, and carries out its writes.
void emitStore(Emitter &e, AlgorithmOpInterface op, ValueRange indices,
               ValueRange result);

/// Runs the operator of a transform or a for_each on an item.
Values emitMapOperator(Emitter &e, AlgorithmOpInterface op, ValueRange indices,
                       ValueRange item);

/// An accumulator that may hold nothing. Operators need no identity and never
/// see padding, because only accumulators that hold something are combined.
struct Partial {
  /// Converts to and from the state of a loop or a branch.
  static Partial unflatten(Emitter &e, ValueRange values);
  Values flatten() const;

  Val exists;
  Values value;
};

/// The operator of a reduce or a scan.
class Combiner {
public:
  Combiner(Emitter &e, AlgorithmOpInterface op)
      : e(e), region(op.getOperatorRegion()), types(op.getItemTypes()) {}

  ArrayRef<Type> getTypes() const { return types; }

  Partial none() const;
  Partial some(ValueRange value) const { return {e.boolean(true), value}; }
  /// An op's `init`, whose arrays are read here.
  Partial fromInit(ValueRange init) const;

  Values operator()(ValueRange earlier, ValueRange later) const;
  Partial operator()(const Partial &earlier, const Partial &later) const;

private:
  Emitter &e;
  Region &region;
  SmallVector<Type> types;
};

} // namespace mlir::cccl

#endif // CCCL_MLIR_DIALECT_CCCL_UTILS_ALGORITHMS_H
