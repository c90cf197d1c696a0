//===- WarpTile.cpp - A warp's share of a tile ----------------------------===//

#include "WarpTile.h"

using namespace mlir;
using namespace mlir::cccl;

Values WarpTile::specialize(Kernel &k, Val begin, Val end, Val mayBeFull,
                            function_ref<Values(const WarpTile &)> body,
                            ValueRange ifEmpty) {
  TileShape shape = k.getTuning().tile;
  return k.choose(
      mayBeFull && begin + shape.getItemsPerWarp() <= end,
      [&] { return body(full(k, shape, begin)); },
      [&] {
        return k.when(
            begin < end, [&] { return body(partial(k, shape, begin, end)); },
            ifEmpty);
      });
}

Val WarpTile::getPositionInTile(int64_t slot) const {
  return k.lane().to(k.getI32Type()) * shape.run + getOffset(slot);
}

Val WarpTile::has(int64_t slot) const {
  return count ? getPositionInTile(slot) < *count : k.boolean(true);
}

Val WarpTile::hasWholeRow(int64_t row) const {
  return count ? *count >= (row + 1) * kWarpSize * shape.run : k.boolean(true);
}

Val WarpTile::getNumLanes(int64_t row) const {
  if (!count)
    return k.index(kWarpSize);
  return count->ceilDiv(shape.run).to(k.getIndexType()) - row * kWarpSize;
}

Val WarpTile::getPosition(int64_t slot) const {
  if (!count)
    return begin + k.lane() * shape.run + getOffset(slot);
  return begin + getPositionInTile(slot).min(*count - 1).to(k.getIndexType());
}
