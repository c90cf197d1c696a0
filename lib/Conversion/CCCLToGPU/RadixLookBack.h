//===- RadixLookBack.h - Where a tile's digits go ---------------*- C++ -*-===//
//
// A tile needs, for each digit, the count of all earlier tiles. On a fast
// device a tile ends every 40 ns, while one read takes many times that. Looking
// back tile by tile would then take five reads in a row. So tiles also add
// their counts to those of a group. A tile asks the earlier ones in its own
// group, and at once looks back over the groups, which mostly ends with the
// first read.
//
//===----------------------------------------------------------------------===//

#ifndef CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_RADIXLOOKBACK_H
#define CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_RADIXLOOKBACK_H

#include "Memory.h"

namespace mlir::cccl {

/// The thread with the number of a digit makes each call for that digit.
class RadixLookBack {
public:
  /// The zeroed `i64`s that it needs for each digit.
  static Val getWordsPerDigit(Kernel &k, Val numTiles, Val numLaunches);

  /// `launch` counts the launches that have used the memory at `address`.
  RadixLookBack(Kernel &k, Val address, int64_t numDigits, Val numTiles,
                Val launch);

  /// The first block says where the digit's first item goes.
  void publishStart(Val position) const;
  /// Hands in the tile's count, an `i32`.
  void publish(Val count) const;
  /// Where the tile's first item with the digit goes.
  Val findDestination() const;

private:
  struct Groups;

  GlobalPointer getTileWord(Val tile) const;
  /// Groups are numbered from 1. The start stands for a group before them.
  GlobalPointer getGroupWord(Val group) const;
  Val getOwnGroup() const { return k.block() / groupSize + 1; }
  Val getRankInGroup() const { return k.block() % groupSize; }

  /// Whether all have published, and their sum.
  Values sumEarlierInGroup(ArrayRef<Val> words) const;
  Groups addGroups(Groups seen, ArrayRef<Val> words) const;

  Kernel &k;
  int64_t numDigits, groupSize;
  Val stamp;
  Val tileWords, groupWords;
};

} // namespace mlir::cccl

#endif // CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_RADIXLOOKBACK_H
