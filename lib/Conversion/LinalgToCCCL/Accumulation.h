//===- Accumulation.h - Proving that a reduction is associative -*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_CONVERSION_LINALGTOCCCL_ACCUMULATION_H
#define CCCL_MLIR_LIB_CONVERSION_LINALGTOCCCL_ACCUMULATION_H

#include "cccl-mlir/Dialect/CCCL/Utils/Algorithms.h"
#include "mlir/IR/IRMapping.h"

namespace mlir::cccl {

/// The body of a sequential reduction, as items and an associative operator.
struct Accumulation {
  /// `body` takes `accumulators` among its arguments, and makes `updated` of
  /// them.
  static std::optional<Accumulation>
  match(Emitter &e, Block &body, ValueRange accumulators, ValueRange updated);

  /// Takes a copy of the body, in which the accumulators may be anything.
  std::function<Values(const IRMapping &copy)> emitItem;
  Combiner::Function combine;
  /// Combines the initial values with the total, if `combine` cannot.
  Combiner::Function applyInit = nullptr;
};

} // namespace mlir::cccl

#endif // CCCL_MLIR_LIB_CONVERSION_LINALGTOCCCL_ACCUMULATION_H
