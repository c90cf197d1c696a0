//===- Checks.h - Run-time checks of the caller's arrays --------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_DIALECT_CCCL_TRANSFORMS_CHECKS_H
#define CCCL_MLIR_LIB_DIALECT_CCCL_TRANSFORMS_CHECKS_H

#include "cccl-mlir/Dialect/CCCL/Utils/Algorithms.h"

namespace mlir::cccl {

/// Asserts, before an op in normal form, that its arrays fit its domain.
void insertLengthChecks(AlgorithmOpInterface op);

/// The entries that a table's operands must have.
Val emitNumEntries(Emitter &e, TableOpInterface op);

/// The most results that an op with 1-d results can have, and words for that in
/// which "{}" is the number.
Val emitResultCapacity(Emitter &e, AlgorithmOpInterface op);
StringRef describeResultLength(AlgorithmOpInterface op);

/// Asserts, if `applies`, that a segment is in order and within the items.
void insertSegmentChecks(Emitter &e, AlgorithmOpInterface op, Val applies,
                         Val segment, Val start, Val end);

/// Offsets or edges that are constants, and so cost nothing to check.
struct ConstantTable {
  static std::optional<ConstantTable> match(AlgorithmOpInterface op);
  /// The op must be in normal form by now.
  void insertChecks(AlgorithmOpInterface op) const;

  SmallVector<DenseElementsAttr> columns;
};

} // namespace mlir::cccl

#endif // CCCL_MLIR_LIB_DIALECT_CCCL_TRANSFORMS_CHECKS_H
