//===- Keys.h - Comparing keys ----------------------------------*- C++ -*-===//

#ifndef CCCL_MLIR_DIALECT_CCCL_UTILS_KEYS_H
#define CCCL_MLIR_DIALECT_CCCL_UTILS_KEYS_H

#include "cccl-mlir/Dialect/CCCL/Utils/Algorithms.h"

namespace mlir::cccl {

/// How an op that works on runs tells whether two neighbours are in one.
class KeyEquality {
public:
  KeyEquality(Emitter &e, AlgorithmOpInterface op);

  ArrayRef<Type> getTypes() const { return types; }
  Values getKeys(ValueRange item) const {
    return item.take_front(types.size());
  }
  Val operator()(ValueRange earlier, ValueRange later) const;

private:
  Emitter &e;
  /// Null unless the op has an operator for this.
  Region *equality = nullptr;
  SmallVector<Type> types;
};

/// An item's keys as one unsigned number, which orders as they do.
struct KeyBits {
  /// The bits from `begin` to `end`, as words like those of `numBits`.
  static KeyBits getMask(Emitter &e, int64_t numBits, Val begin, Val end);

  /// The 32 bits from `shift`, which is an `i32` within the words.
  Val extract(Val shift) const;
  /// Sets the bits of `digit`, moved up by `shift`.
  KeyBits insert(Val digit, Val shift) const;

  KeyBits operator&(const KeyBits &other) const;
  Val operator<(const KeyBits &other) const;
  Val equals(const KeyBits &other) const;

  Emitter &e;
  /// One `i32`, or any number of `i64`s, from the least significant.
  Values words;
};

/// The order of an op's items.
class KeyOrdering {
public:
  KeyOrdering(Emitter &e, OrderedOpInterface op) : e(e), op(op) {}

  /// Whether item `a` must come before item `b`.
  Val isLess(ValueRange a, ValueRange b) const;

  // The op must have an ordering for these.

  /// The keys, after any decomposer.
  Values getFields(ValueRange item) const;
  /// All the bits, whatever range a sort names.
  KeyBits getBits(ValueRange item) const;

private:
  Emitter &e;
  mutable OrderedOpInterface op;
};

} // namespace mlir::cccl

#endif // CCCL_MLIR_DIALECT_CCCL_UTILS_KEYS_H
