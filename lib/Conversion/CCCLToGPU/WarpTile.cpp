//===- WarpTile.cpp - The items that a warp holds -------------------------===//

#include "WarpTile.h"

using namespace mlir;
using namespace mlir::cccl;

Items cccl::chooseItems(Kernel &k, Val condition, function_ref<Items()> ifTrue,
                        function_ref<Items()> ifFalse) {
  size_t itemSize = 0;
  auto flatten = [&](const Items &items) {
    itemSize = items.front().size();
    Values values;
    for (const Values &item : items)
      values.append(item);
    return values;
  };
  Values chosen = k.choose(
      condition, [&] { return flatten(ifTrue()); },
      [&] { return flatten(ifFalse()); });
  Items items;
  for (ValueRange rest = chosen; !rest.empty();
       rest = rest.drop_front(itemSize))
    items.emplace_back(rest.take_front(itemSize));
  return items;
}

Values WarpTile::forEachPartial(
    Kernel &k, TileShape shape, Val begin, Val end, ValueRange state,
    function_ref<Values(const WarpTile &, ValueRange)> body) {
  int64_t step = shape.getItemsPerWarp();
  return k.loop(begin, end, step, state, [&](Val position, ValueRange current) {
    Val count = (end - position).min(step).to(k.getI32Type());
    return body({k, shape, position, count}, current);
  });
}

Val WarpTile::getPositionInTile(int64_t slot) const {
  return k.lane().to(k.getI32Type()) * shape.run + getOffset(slot);
}

Val WarpTile::has(int64_t slot) const {
  return count ? getPositionInTile(slot) < *count : k.boolean(true);
}

Val WarpTile::hasAll() const {
  return count ? count->equals(shape.getItemsPerWarp()) : k.boolean(true);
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
