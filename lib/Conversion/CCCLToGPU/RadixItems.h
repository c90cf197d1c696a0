//===- RadixItems.h - What a radix sort moves -------------------*- C++ -*-===//
//
// Every pass reads and writes each item, so an item travels in as few bytes as
// the sort's store allows. Keys that are not stored become the bits that they
// order by. An item's own position, as in an argsort, is cut to 32 bits. If
// there are too many items for that, a first round of the same passes sorts the
// upper bits, which a stable sort puts in the same order.
//
//===----------------------------------------------------------------------===//

#ifndef CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_RADIXITEMS_H
#define CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_RADIXITEMS_H

#include "Memory.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Keys.h"

namespace mlir::cccl {

/// The types of a travelling item: its keys, and then its payload.
struct RadixLayout {
  explicit RadixLayout(SortOp op);

  ArrayRef<Type> getKeys() const { return ArrayRef(types).take_front(numKeys); }
  ArrayRef<Type> getPayload() const {
    return ArrayRef(types).drop_front(numKeys);
  }

  SmallVector<Type> types;
  size_t numKeys;
  bool keysAreBits = false;
  /// Which of the values is the position.
  std::optional<size_t> position;
};

class RadixItems : public RadixLayout {
public:
  /// Allocates, on the host, for the upper bits of the positions.
  RadixItems(Kernel &k, SortOp op, Val capacity);

  Val needsTwoRounds() const { return twoRounds; }
  /// Where the first of two rounds leaves its results, given a spare array.
  GlobalArray getFirstRoundTarget(GlobalArray spare) const;

  Values pack(ValueRange item, Val isLastRound) const;
  /// The item that is stored at `index`.
  Values unpack(ValueRange packed, Val index) const;
  KeyBits getBits(ValueRange packed) const;
  /// Whether `getBits` has floats to convert.
  bool ordersByFloats() const;

private:
  Kernel &k;
  mutable SortOp op;
  KeyOrdering ordering;
  Val twoRounds;
  std::optional<GlobalArray> upperBits;
};

} // namespace mlir::cccl

#endif // CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_RADIXITEMS_H
