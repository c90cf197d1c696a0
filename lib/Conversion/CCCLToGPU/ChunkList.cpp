//===- ChunkList.cpp - The pieces of long segments ------------------------===//

#include "ChunkList.h"

using namespace mlir;
using namespace mlir::cccl;

ChunkList::ChunkList(Kernel &k, Val capacity)
    : k(k), capacity(capacity),
      counters(k.allocateZeros(k.getI64Type(), k.index(NumCounters))),
      entries(GlobalArray::allocate(k, SmallVector<Type>(2, k.getIndexType()),
                                    capacity)) {}

Val ChunkList::append(Val isLong, Val segment, Val numChunks) const {
  auto reserve = [&] {
    Value amount = numChunks.to(k.getI64Type());
    k.update(arith::AtomicRMWKind::maxs, counters, k.index(MostChunks), amount);
    return Values{k.add(counters, k.index(Slots), amount).toIndex()};
  };
  Val first = k.val(k.when(isLong, reserve, k.index(0))[0]);
  Val fits = isLong && first + numChunks <= capacity;

  Values own = {k.select(fits, segment, k.index(-1)), first,
                (first + numChunks).min(capacity)};
  k.forEachBit(k.ballot(isLong), [&](Val lane) {
    Values other = k.broadcast(own, lane);
    k.loop(k.lane() + other[1], k.val(other[2]), kWarpSize,
           [&](Val slot) { entries.store(slot, {other[0], slot - other[1]}); });
  });
  return fits;
}

Val ChunkList::size() const {
  return k.load(counters, k.index(Slots)).toIndex().min(capacity);
}

Val ChunkList::getMostChunks() const {
  return k.load(counters, k.index(MostChunks)).toIndex();
}

Val ChunkList::startsSegment(Val slot) const {
  auto isFirst = [&] { return Values{k.val(entries.load(slot)[1]).equals(0)}; };
  return k.val(k.when(slot < size(), isFirst, k.boolean(false))[0]);
}

void ChunkList::visit(Val slot, function_ref<void(Val, Val)> body) const {
  Values entry = entries.load(slot);
  k.when(k.val(entry[0]) >= 0, [&] { body(k.val(entry[0]), k.val(entry[1])); });
}
