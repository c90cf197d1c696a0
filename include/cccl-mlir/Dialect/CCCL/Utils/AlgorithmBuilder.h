//===- AlgorithmBuilder.h - Algorithms made by passes -----------*- C++ -*-===//

#ifndef CCCL_MLIR_DIALECT_CCCL_UTILS_ALGORITHMBUILDER_H
#define CCCL_MLIR_DIALECT_CCCL_UTILS_ALGORITHMBUILDER_H

#include "cccl-mlir/Dialect/CCCL/Utils/Algorithms.h"

namespace mlir::cccl {

/// Builds an algorithm in normal form. Give it the operands and
/// attributes, then the regions in order, and call `finish`.
class AlgorithmBuilder {
public:
  using LoadFn = function_ref<Values(ValueRange indices, ValueRange values)>;
  using StoreFn =
      function_ref<SmallVector<Write>(ValueRange indices, ValueRange result)>;

  /// `configure` sets what only this kind of op has.
  template <typename Op>
  static AlgorithmBuilder create(Emitter &e,
                                 function_ref<void(Op)> configure = nullptr) {
    auto op =
        Op::create(e, TypeRange(), ValueRange(), typename Op::Properties());
    if (configure)
      configure(op);
    return {e, op};
  }

  /// Starts from the operands, the attributes and the table of `model`.
  static AlgorithmBuilder like(Emitter &e, AlgorithmOpInterface model);

  /// The op so far, which has no results until `finish`.
  AlgorithmOpInterface getOp() const { return op; }

  /// Sets the domain, with a 0-d `count` or null.
  AlgorithmBuilder &over(ValueRange shape, Value count = {});
  AlgorithmBuilder &over(ArrayRef<OpFoldResult> shape, Value count = {});
  AlgorithmBuilder &ins(ValueRange arrays);
  AlgorithmBuilder &outs(ValueRange arrays);

  AlgorithmBuilder &load(LoadFn body);
  /// The inputs are those that `body` reads.
  AlgorithmBuilder &
  loadFrom(function_ref<Values(ValueRange indices, InputFn read)> body);
  /// Takes the domain and the items of `model`, and passes them through `body`.
  AlgorithmBuilder &loadAs(AlgorithmOpInterface model, LoadFn body = nullptr);

  AlgorithmBuilder &apply(TypeRange arguments,
                          function_ref<Values(ValueRange)> body);
  AlgorithmBuilder &combine(const Combiner &combiner);
  /// Copies the operator of `model`.
  AlgorithmBuilder &applyAs(AlgorithmOpInterface model);

  AlgorithmBuilder &store(StoreFn body);
  /// Passes each result through `body`, and stores it as `model` would.
  AlgorithmBuilder &storeAs(AlgorithmOpInterface model, LoadFn body = nullptr);

  /// Gives the op the default for each region that it still needs.
  AlgorithmOpInterface finish();

private:
  AlgorithmBuilder(Emitter &e, AlgorithmOpInterface op) : e(e), op(op) {}

  /// Fills `region`, whose arguments are `rank` indices and then `types`.
  void fill(Region &region, unsigned rank, TypeRange types,
            function_ref<void(ValueRange, ValueRange)> body);

  Emitter &e;
  AlgorithmOpInterface op;
};

/// A `cccl.for_each` that runs `body` at each index of `shape`.
void emitForEach(Emitter &e, ValueRange shape,
                 function_ref<void(ValueRange indices)> body);

/// Temporary memrefs: one for each value of an item.
class ScratchArrays {
public:
  ScratchArrays(Emitter &e, TypeRange types, ValueRange shape);

  ValueRange getArrays() const { return arrays; }
  Values load(ValueRange indices = {}) const;
  void store(ValueRange indices, ValueRange item) const;
  void release() const;

private:
  Emitter &e;
  Values arrays;
};

} // namespace mlir::cccl

#endif // CCCL_MLIR_DIALECT_CCCL_UTILS_ALGORITHMBUILDER_H
