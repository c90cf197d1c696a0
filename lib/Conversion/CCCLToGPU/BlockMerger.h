//===- BlockMerger.h - Merging and sorting within a block -------*- C++ -*-===//
//
// Each thread finds where its share of a merge starts by bisection, along the
// merge path, and then merges that share by itself. Whatever a comparator says,
// it sees only real items, and each place gets one.
//
//===----------------------------------------------------------------------===//

#ifndef CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_BLOCKMERGER_H
#define CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_BLOCKMERGER_H

#include "Memory.h"
#include "WarpTile.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Keys.h"

namespace mlir::cccl {

/// Two sorted sequences in global memory.
struct SortedPair {
  /// How many of the first `numMerged` results come from the first sequence.
  /// The lanes of a warp may search `together`.
  Val findSplit(Kernel &k, const KeyOrdering &ordering, Val numMerged,
                bool together = false) const;

  Val firstLength, secondLength;
  /// Loads the item `offset` after a position in one sequence or the other.
  /// With that apart, the rows of a tile share their two addresses.
  std::function<Values(Val isFirst, Val inFirst, Val inSecond, int64_t offset)>
      load;
};

/// A tile of items in shared memory. The whole block makes each call, and a
/// barrier must follow one before the next tile is placed.
class BlockMerger {
public:
  BlockMerger(Kernel &k, AlgorithmOpInterface op, int64_t itemsPerThread);

  /// The place in the tile that a thread moves in `row`, as an `i32`.
  /// Neighbouring threads have neighbouring places.
  Val getPlace(int64_t row) const;
  auto rows() const { return llvm::seq(itemsPerThread); }

  /// Puts an item at each of those places.
  void place(const Items &items) const;
  Values getItem(int64_t row) const { return tile.load(getPlace(row)); }

  /// Sorts the ranges of the tile that teams of consecutive threads have. This
  /// thread has `rank` in a team whose range has `length` items. No team has
  /// more than `maxThreads`.
  void sort(Val rank, Val length, Val maxThreads) const;

  /// Leaves in the tile `count` results of a merge from `begin`, given the
  /// splits there and at their end.
  void merge(const SortedPair &pair, Val begin, Val count, Val firstSplit,
             Val lastSplit) const;

private:
  Val isLessIf(Val bothExist, ValueRange a, ValueRange b) const;
  void sortInThread(Items &items, Val count) const;
  /// The next results from the places `i` and `j`. Without their ranges'
  /// `ends`, each range must have enough items for all.
  Items mergeInThread(Val i, Val j,
                      std::optional<std::pair<Val, Val>> ends) const;
  /// Merges the places from `begin` to `middle` with those up to `end`, and
  /// replaces the thread's own items with the results from `numBefore`.
  void mergeRanges(Val begin, Val middle, Val end, Val numBefore) const;
  void storeOwn(const Items &items) const;

  Kernel &k;
  KeyOrdering ordering;
  /// Whether comparing what is no item could do harm.
  bool needsGuard;
  int64_t itemsPerThread;
  SharedArray tile;
};

} // namespace mlir::cccl

#endif // CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_BLOCKMERGER_H
