//===- RadixPlan.h - Counting a radix sort's digits -------------*- C++ -*-===//
//
// One kernel counts every digit of every key, and then plans the passes. A
// digit that is the same in all keys gets none. The host launches as many
// passes as there could be, and those that the plan leaves over end at once.
//
//===----------------------------------------------------------------------===//

#ifndef CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_RADIXPLAN_H
#define CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_RADIXPLAN_H

#include "TileAccess.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Keys.h"

namespace mlir::cccl {

constexpr int64_t kMaxDigitBits = 8;

/// The bits that one pass orders by, as `i32`s.
struct DigitField {
  Val getDigit(const KeyBits &bits) const { return bits.extract(shift) & mask; }

  Val shift, mask;
};

struct PlannedPass {
  /// The passes that follow, or less than zero if this one is left over.
  Val numLater;
  DigitField field;
  /// Where the totals of its digits are.
  Val totals;
};

class RadixPlan {
public:
  RadixPlan(Kernel &k, SortOp op);

  int64_t getDigitBits() const { return digitBits; }
  int64_t getNumDigits() const { return numDigits; }
  Val getMostPasses() const { return mostPasses; }

  /// Launches the kernel. The memset before it also clears `numSpareWords`
  /// `i64`s for the caller, whose address this returns.
  Val launch(TileAccess &access, Val numTiles, Val numSpareWords);

  // Later kernels call these.

  PlannedPass getPass(Val number) const;
  /// The items that have `digit` in the pass's field.
  Val getTotal(const PlannedPass &pass, Val digit) const {
    return k.load(words, pass.totals + digit).toIndex();
  }

private:
  /// After the totals come these words, and then one for each pass.
  enum Word : uint8_t { NumBlocksDone, NumPasses, NumWords };

  int64_t getTotalsBegin(int64_t field) const {
    return (field + 1) * numDigits;
  }
  int64_t getWord(Word word) const { return getTotalsBegin(numFields) + word; }
  int64_t getNumWords() const {
    return llvm::alignTo(getWord(NumWords) + numFields + 1, kWarpSize);
  }

  Val getNumPassesFor(Val numUsedFields) const;
  /// Fields are numbered from the least significant.
  DigitField getFieldAt(int64_t field) const;
  void countDigits(const TileAccess &access) const;
  void choosePasses(const TileAccess &access, Val address) const;

  Kernel &k;
  mutable SortOp op;
  KeyOrdering ordering;
  int64_t digitBits, numDigits, numKeyBits, numFields;
  Val beginBit, endBit, isInPlace, mostPasses;
  Value words;
};

} // namespace mlir::cccl

#endif // CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_RADIXPLAN_H
