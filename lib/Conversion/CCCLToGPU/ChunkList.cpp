//===- ChunkList.cpp - The pieces of long segments ------------------------===//

#include "ChunkList.h"

#include "cccl-mlir/Dialect/CCCL/Utils/Arrays.h"

using namespace mlir;
using namespace mlir::cccl;

ChunkList::ChunkList(Kernel &k, Val capacity)
    : k(k), capacity(capacity),
      counters(k.allocateZeros(k.getI64Type(), k.index(NumCounters))),
      entries(GlobalArray::allocate(k, SmallVector<Type>(2, k.getIndexType()),
                                    capacity)),
      finishedChunks(GlobalArray::allocate(k, k.getI32Type(), capacity)) {}

Val ChunkList::append(Val isLong, Val segment, Val numChunks) const {
  auto reserve = [&] {
    Value amount = numChunks.to(k.getI64Type());
    k.update(arith::AtomicRMWKind::maxs, counters, k.index(MostChunks), amount);
    return Values{k.add(counters, k.index(Slots), amount).toIndex()};
  };
  Val first = k.val(k.when(isLong, reserve, k.index(0))[0]);
  Val fits = isLong && first + numChunks <= capacity;
  k.when(fits, [&] { finishedChunks.store(first, k.i32(0)); });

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

void ChunkList::visit(Val slot, function_ref<void(Val, Val)> body) const {
  Values entry = entries.load(slot);
  k.when(k.val(entry[0]) >= 0, [&] { body(k.val(entry[0]), k.val(entry[1])); });
}

Val ChunkList::finishChunk(Val firstSlot) const {
  auto count = [&] {
    GlobalPointer counter(k, k.val((finishedChunks + firstSlot).addresses[0]));
    return Values{counter.incrementAcquireRelease() + 1};
  };
  Values finished = k.broadcast(k.when(k.lane().equals(0), count, k.i32(0)), 0);
  k.syncWarp();
  return k.val(finished[0]).toIndex();
}

GlobalPointer ChunkList::getFinishedBlocks() const {
  return GlobalPointer(k, Footprint(k, counters).address) +
         k.index(FinishedBlocks * getElementSize(k.getI64Type()));
}

void ChunkList::finishBlock() const {
  k.barrier();
  k.when(k.thread().equals(0),
         [&] { getFinishedBlocks().incrementAcquireRelease(); });
}

void ChunkList::awaitBlocks(Val count) const {
  k.when(k.thread().equals(0), [&] {
    k.repeatUntil(
        k.getI32Type(),
        [&] { return Values{getFinishedBlocks().loadAcquire(k.getI32Type())}; },
        [&](ValueRange finished) {
          return k.val(finished[0]) >= count.toI32();
        });
  });
  k.barrier();
}
