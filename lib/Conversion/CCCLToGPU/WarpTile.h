//===- WarpTile.h - The items that a warp holds -----------------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_WARPTILE_H
#define CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_WARPTILE_H

#include "Kernel.h"

namespace mlir::cccl {

/// One entry for each of a thread's slots, row after row.
using Items = SmallVector<Values>;

/// `Emitter::choose` for items, which must all have as many values.
Items chooseItems(Kernel &k, Val condition, function_ref<Items()> ifTrue,
                  function_ref<Items()> ifFalse);

/// The items from `begin` that one warp holds, laid out as a `TileShape` says.
///
/// Code that asks `has` serves both a full tile, where the answers are constant
/// and the guards fold away, and a partial one.
class WarpTile {
public:
  static WarpTile full(Kernel &k, TileShape shape, Val begin) {
    return {k, shape, begin, /*count=*/std::nullopt};
  }

  /// Loops over the items from `begin` to `end` in partial tiles, threading
  /// `state` through `body`. Guards cost registers and code, and few items take
  /// this way, so `shape` should be small.
  static Values
  forEachPartial(Kernel &k, TileShape shape, Val begin, Val end,
                 ValueRange state,
                 function_ref<Values(const WarpTile &, ValueRange)> body);

  const TileShape &getShape() const { return shape; }
  Val getBegin() const { return begin; }
  bool isFull() const { return !count; }
  auto slots() const { return llvm::seq(shape.getItemsPerThread()); }

  /// Whether this thread has an item in `slot`.
  Val has(int64_t slot) const;
  /// Whether every thread has an item in every slot.
  Val hasAll() const;
  /// How many items there are, as an `i32`.
  Val getCount() const {
    return count ? *count : k.i32(shape.getItemsPerWarp());
  }
  /// How many lanes have an item in `row`, which may be zero or less.
  Val getNumLanes(int64_t row) const;

  /// The position of the item in `slot`. An empty slot gives that of the last
  /// item, so that it can be read without a branch.
  Val getPosition(int64_t slot) const;

private:
  WarpTile(Kernel &k, TileShape shape, Val begin, std::optional<Val> count)
      : k(k), shape(shape), begin(begin), count(count) {}

  /// The slot's distance from the lane's first.
  int64_t getOffset(int64_t slot) const {
    return slot / shape.run * kWarpSize * shape.run + slot % shape.run;
  }
  Val getPositionInTile(int64_t slot) const;

  Kernel &k;
  TileShape shape;
  Val begin;
  /// An `i32`, or nothing for a full tile.
  std::optional<Val> count;
};

} // namespace mlir::cccl

#endif // CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_WARPTILE_H
