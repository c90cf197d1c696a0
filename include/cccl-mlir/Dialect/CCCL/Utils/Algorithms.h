//===- Algorithms.h - What the lowerings of algorithms share ----*- C++ -*-===//

#ifndef CCCL_MLIR_DIALECT_CCCL_UTILS_ALGORITHMS_H
#define CCCL_MLIR_DIALECT_CCCL_UTILS_ALGORITHMS_H

#include "cccl-mlir/Dialect/CCCL/IR/CCCLOps.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Emitter.h"

namespace mlir::cccl {

LogicalResult verifyNormalForm(AlgorithmOpInterface op);

/// Checks that `op` is bufferized and in normal form, as lowerings need.
LogicalResult verifyLowerable(AlgorithmOpInterface op);

/// Asserts `condition`, with a message about `op` in which "{}" is the next
/// value.
void insertCheck(Emitter &e, Operation *op, Val condition, const Twine &message,
                 ValueRange values = {});

/// Whether `op` or one inside it uses any of `values`.
bool usesAny(Operation *op, const DenseSet<Value> &values);

/// `sources`, and the results in `block` that follow from them.
DenseSet<Value> findDependents(Block &block, ValueRange sources);

/// The outermost algorithm around `user` that `value` is defined before, or
/// else `user` itself.
Operation *findOutermostAlgorithm(Operation *user, Value value);

/// Whether running `region` twice, or not at all, could be told.
bool hasSideEffects(Region &region);

/// Whether `region` may also be run on values that are no items.
bool toleratesPadding(Region &region);

/// Convert between a destination of an op in normal form and its result, which
/// is null for a memref.
Value getTiedResult(OpOperand &destination);
OpOperand &getTiedDestination(OpResult result);

/// Follows a value in the store or the operator of `op` back to the load's
/// region or beyond, as far as it is passed on unchanged.
Value traceToLoad(TransformOp op, Value value);

/// The value of every element of `array`, if that is known, or else null.
Value findSplatValue(Emitter &e, Value array);

/// The sizes of the domain.
Values emitShape(Emitter &e, AlgorithmOpInterface op);

/// `capacity`, cut to the number in a 0-d `count` unless that is null. The
/// count is read where `e` emits.
Val emitCounted(Emitter &e, Value count, Val capacity);
Values emitCountedShape(Emitter &e, AlgorithmOpInterface op);

Val emitProduct(Emitter &e, ValueRange sizes);

/// Convert between indices and their position in row-major order.
Values delinearize(Val position, ValueRange sizes);
Val linearize(Emitter &e, ValueRange indices, ValueRange sizes);

/// Reads an input at the element that `map` gives for an item's `indices`.
Value emitInputRead(Emitter &e, Value input, AffineMap map, ValueRange indices);

/// Runs the load region on the inputs' elements for an item.
Values emitLoadRegion(Emitter &e, AlgorithmOpInterface op, ValueRange indices,
                      ValueRange elements);

/// Reads the inputs for an item, and runs the load region.
Values emitLoad(Emitter &e, AlgorithmOpInterface op, ValueRange indices);

/// Gives the element of `array` that `map` picks for an item.
using InputFn = function_ref<Value(Value array, AffineMap map)>;
Values emitLoad(Emitter &e, AlgorithmOpInterface op, ValueRange indices,
                InputFn read);

/// Runs the store region, if there is one, on a result.
SmallVector<Write> emitStoreRegion(Emitter &e, AlgorithmOpInterface op,
                                   ValueRange indices, ValueRange result);

/// Carries out one write of the result at `indices`.
void emitOutputWrite(Emitter &e, Value output, const Write &write,
                     ValueRange indices);

/// Runs the store region on a result, and carries out its writes.
void emitStore(Emitter &e, AlgorithmOpInterface op, ValueRange indices,
               ValueRange result);

/// Stores as many of `counts` as the op asks for.
void emitOutCounts(Emitter &e, CompactingOpInterface op, ValueRange counts);

/// Where a select or a partition sends an item.
struct Choice {
  /// One for each part but the last. At most one is true.
  Values flags;
  Values kept;
};
Choice emitPredicates(Emitter &e, AlgorithmOpInterface op, ValueRange item);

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

/// An associative operator.
class Combiner {
public:
  using Function = std::function<Values(ValueRange earlier, ValueRange later)>;

  Combiner(Emitter &e, TypeRange types, Function function)
      : e(e), types(types), function(std::move(function)) {}
  /// The operator region of a reduction or a scan.
  Combiner(Emitter &e, Region &region);
  static Combiner sum(Emitter &e, TypeRange integers);

  ArrayRef<Type> getTypes() const { return types; }

  Partial none() const;
  Partial some(ValueRange value) const { return {e.boolean(true), value}; }
  /// An op's `init`, whose arrays are read here.
  Partial fromInit(ValueRange init) const;

  Values operator()(ValueRange earlier, ValueRange later) const {
    return function(earlier, later);
  }
  Partial operator()(const Partial &earlier, const Partial &later) const;

private:
  Emitter &e;
  SmallVector<Type> types;
  Function function;
};

} // namespace mlir::cccl

#endif // CCCL_MLIR_DIALECT_CCCL_UTILS_ALGORITHMS_H
