//===- WarpTile.h - A warp's share of a tile --------------------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_WARPTILE_H
#define CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_WARPTILE_H

#include "Kernel.h"

namespace mlir::cccl {

/// One entry for each of a thread's slots, row after row.
using Items = SmallVector<Values>;

/// The items from `begin` that one warp holds, laid out as `TileShape` says.
///
/// Code that asks `has` is emitted twice: for a full tile, where the answers
/// are constant and the guards fold away, and for a partial one.
class WarpTile {
public:
  static WarpTile full(Kernel &k, TileShape shape, Val begin) {
    return {k, shape, begin, std::nullopt};
  }

  /// A tile that holds the items before `end`, of which there must be some.
  static WarpTile partial(Kernel &k, TileShape shape, Val begin, Val end) {
    return {k, shape, begin,
            (end - begin).min(shape.getItemsPerWarp()).to(k.getI32Type())};
  }

  /// Emits `body` for the tile at `begin`, of the items before `end`. A tile
  /// with no items gives `ifEmpty`. One for which `mayBeFull` is false counts
  /// as partial.
  static Values specialize(Kernel &k, Val begin, Val end, Val mayBeFull,
                           function_ref<Values(const WarpTile &)> body,
                           ValueRange ifEmpty = {});

  const TileShape &getShape() const { return shape; }
  bool isFull() const { return !count; }
  auto slots() const { return llvm::seq(shape.getItemsPerThread()); }

  /// Whether this thread has an item in `slot`.
  Val has(int64_t slot) const;
  /// Whether every lane has a whole run in `row`.
  Val hasWholeRow(int64_t row) const;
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
