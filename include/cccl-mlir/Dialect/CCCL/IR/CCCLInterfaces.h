//===- CCCLInterfaces.h - Algorithms and iterators --------------*- C++ -*-===//

#ifndef CCCL_MLIR_DIALECT_CCCL_IR_CCCLINTERFACES_H
#define CCCL_MLIR_DIALECT_CCCL_IR_CCCLINTERFACES_H

#include "cccl-mlir/Dialect/CCCL/IR/CCCLDialect.h"
#include "cccl-mlir/Dialect/CCCL/IR/CCCLTypes.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/OpDefinition.h"

namespace mlir::cccl {

/// One value of a `cccl.write`.
struct Write {
  Value value;
  /// Empty for the index of the result.
  SmallVector<Value> indices = {};
  /// Null if the value is always written.
  Value mask = {};
};

/// A dimension of an input or output that is as long as one of the domain.
struct Extent {
  OpOperand *array;
  unsigned arrayDim;
  unsigned domainDim;
};

/// Which indices an algorithm's results have.
enum class ResultSpace : uint8_t {
  /// Those of the items.
  Domain,
  /// Those of the lines: the domain without the dimensions that a line spans.
  Lines,
  /// From zero to a length that the host knows.
  OwnLength,
  /// From zero to a count that depends on the items, and is at most theirs.
  Compacted,
};

/// Names an operand of an algorithm for a message, as in "input 0".
std::string describeOperand(OpOperand &array);

/// Emit an access to the array or iterator beneath an iterator.
using ReadFn = function_ref<SmallVector<Value>(Value base, Value index)>;
using WriteFn = function_ref<void(Value base, Value index, ValueRange values)>;
/// Emits the length of an array or iterator, which is null if it has no end.
using LengthFn = function_ref<Value(Value base)>;

namespace detail {
SmallVector<Type> getItemTypes(Operation *algorithm);
} // namespace detail

} // namespace mlir::cccl

#include "cccl-mlir/Dialect/CCCL/IR/CCCLInterfaces.h.inc"

#endif // CCCL_MLIR_DIALECT_CCCL_IR_CCCLINTERFACES_H
