//===- StagedScan.h - Scans whose results wait in shared memory -*- C++ -*-===//
//
// The skeleton of every selection, and of reductions and scans by key. Each
// warp works out its results as if nothing preceded them, and stages them side
// by side in shared memory. It sums up what it saw, learns from the tile tree
// the summary of all that came before, and then stores its results with
// coalesced accesses, wherever they turn out to belong.
//
// Unless a stager looks behind, no warp reads another's items. So a load with
// effects runs once, and a scan can be in place.
//
//===----------------------------------------------------------------------===//

#ifndef CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_STAGEDSCAN_H
#define CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_STAGEDSCAN_H

#include "Memory.h"
#include "TileAccess.h"

namespace mlir::cccl {

/// Some rows of a warp's items. Only a batch of one item for each lane may be
/// partial.
struct Batch {
  auto slots() const { return llvm::seq<int64_t>(std::ssize(items)); }
  bool startsRun(int64_t slot) const { return slot % run == 0; }
  /// The place of an item within the warp's share, as an `i32`.
  Val getPlace(int64_t slot) const {
    return laneBegin + (slot / run * kWarpSize * run + slot % run);
  }

  ArrayRef<Values> items;
  int64_t run;
  /// Whether this lane has items.
  Val has;
  /// The last lane that does.
  Val lastLane;
  Val laneBegin;
};

/// A warp's part of shared memory.
struct Stage {
  Values load(Val place) const { return array.load(begin + place); }
  void store(Val place, ValueRange result) const {
    array.store(begin + place, result);
  }

  SharedArray array;
  Val begin;
};

/// What a warp knows once the tiles have met.
struct Share {
  const Stage &stage;
  const TileAccess &access;
  /// The position of its first item, and how many it has, as an `i32`.
  Val begin, count;
  /// The summary of the items before it, and of its own.
  Partial prefix;
  Values summary;
};

/// What one algorithm adds to the skeleton.
class Stager {
public:
  virtual ~Stager() = default;

  /// How the summaries of neighbouring items combine.
  virtual Combiner getCombiner() const = 0;
  virtual SmallVector<Type> getStagedTypes() const = 0;
  virtual int64_t getPlacesPerItem() const { return 1; }

  /// Stages a batch, and returns the summary of `earlier` and it.
  virtual Values stage(const Stage &stage, const Batch &batch,
                       const Partial &earlier) const = 0;

  // Tiles wait for each other less if the tree carries less. So a summary may
  // leave out there what a warp can learn from the item before its share.

  virtual Combiner getTreeCombiner() const { return getCombiner(); }
  virtual Partial lookBehind(const TileAccess &access, Val begin,
                             Val hasItems) const {
    return {hasItems, {}};
  }
  virtual Values shorten(ValueRange summary, const Partial &behind) const {
    return summary;
  }
  virtual Values lengthen(ValueRange prefix, const Partial &behind) const {
    return prefix;
  }

  /// Stores the results of a share that has items.
  virtual void drain(const Share &share) const = 0;
  /// One thread calls this with the summary of all items, or zeros if there are
  /// none.
  virtual void finish(Val numItems, ValueRange summary) const {}
};

void emitStagedScan(Kernel &k, AlgorithmOpInterface op, const Stager &stager,
                    bool reverse = false);

/// For each slot of a batch, what precedes it, with `earlier` first.
struct BatchScan {
  BatchScan(Kernel &k, const Combiner &combine, const Batch &batch,
            ArrayRef<Values> values, const Partial &earlier);

  SmallVector<Partial> before;
  Values total;
};

} // namespace mlir::cccl

#endif // CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_STAGEDSCAN_H
