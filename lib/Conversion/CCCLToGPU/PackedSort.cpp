//===- PackedSort.cpp - Sorting many short groups -------------------------===//
//
// A block takes some consecutive groups, and gives each as many threads as it
// needs to hold its items. It sorts as many groups at once as then fit.
//
//===----------------------------------------------------------------------===//

#include "PackedSort.h"

#include "BlockMerger.h"
#include "GroupFolder.h"
#include "Warp.h"

using namespace mlir;
using namespace mlir::cccl;

/// A group wastes up to a thread's worth of places, so threads hold few.
static int64_t getItemsPerThread(const Tuning &tuning) {
  return std::min<int64_t>(tuning.tile.rows, 5);
}

int64_t cccl::getLongestPacked(const Tuning &tuning) {
  return tuning.tile.threads * getItemsPerThread(tuning);
}

namespace {

class PackedSorter {
public:
  PackedSorter(Kernel &k, SortOp op, const Groups &groups)
      : k(k), op(op), groups(groups), threads(k.getTuning().tile.threads),
        perThread(getItemsPerThread(k.getTuning())), merger(k, op, perThread),
        taken(k, SmallVector<Type>(3, k.getIndexType()), threads),
        ends(k.allocateShared(k.getI32Type(), threads)),
        shares(k,
               {k.getIndexType(), k.getIndexType(), k.getI32Type(),
                k.getI32Type()},
               threads) {}

  /// Sorts the group that each thread brings, which may be empty.
  void sort(const Group &own, Val numGroups) const;

private:
  /// Sorts the groups that fit after the first `numDone` threads' worth, and
  /// returns how many are done then.
  Val sortBatch(Val numDone, Val numNeeded, Val numGroups,
                Val maxThreads) const;

  Kernel &k;
  SortOp op;
  const Groups &groups;
  int64_t threads, perThread;
  BlockMerger merger;
  SharedArray taken;
  /// For each group, the threads that it and those before it need.
  Value ends;
  /// For each thread: its group's number and beginning, and the offset and
  /// number of its own items.
  SharedArray shares;
};

} // namespace

Val PackedSorter::sortBatch(Val numDone, Val numNeeded, Val numGroups,
                            Val maxThreads) const {
  auto findGroup = [&](Val thread) {
    return k.bisect(k.i32(0), numGroups - 1,
                    [&](Val i) { return k.load(ends, i) <= thread; });
  };
  Val virtualThread = numDone + k.thread().toI32(), limit = numDone + threads;
  Val i = findGroup(virtualThread), end = k.load(ends, i);
  Group group = Group::unflatten(k, taken.load(i));
  Val isBusy = virtualThread < end && end <= limit;
  Val length = k.select(isBusy, group.length.toI32(), k.i32(0));
  Val rank = k.select(isBusy, virtualThread - end + length.ceilDiv(perThread),
                      k.i32(0));
  Val offset = rank * perThread;
  shares.store(k.thread(),
               {group.number, group.begin, offset, length - offset});
  k.barrier();

  SmallVector<Values> indices;
  SmallVector<Val> has;
  for (int64_t row : merger.rows()) {
    Val place = merger.getPlace(row), slot = place % perThread;
    Values share = shares.load(place / perThread);
    has.push_back(slot < share[3]);
    indices.push_back(groups.getItemIndices(
        {k.val(share[0]), k.val(share[1]), /*length=*/k.index(0)},
        (slot + share[2]).toIndex()));
  }
  merger.place(loadAll(k, op, indices, has));
  merger.sort(rank, length, maxThreads);
  for (int64_t row : merger.rows())
    k.when(has[row],
           [&] { emitStore(k, op, indices[row], merger.getItem(row)); });

  auto findLastFitting = [&] {
    k.barrier();
    return Values{k.load(ends, findGroup(limit) - 1)};
  };
  return k.val(k.when(numNeeded > limit, findLastFitting, numNeeded)[0]);
}

void PackedSorter::sort(const Group &own, Val numGroups) const {
  Combiner sumAndMax(k, SmallVector<Type>(2, k.getI32Type()),
                     [&](ValueRange a, ValueRange b) -> Values {
                       return {k.val(a[0]) + b[0], k.val(a[1]).max(b[1])};
                     });
  Val needed = own.length.toI32().ceilDiv(perThread);
  BlockScan scan(k, sumAndMax, {needed, needed});
  k.store(ends, k.thread(), scan.through[0]);
  taken.store(k.thread(), own.flatten());
  k.barrier();

  Val numNeeded = k.val(scan.total[0]);
  k.loopWhile(
      k.i32(0), [&](ValueRange done) { return k.val(done[0]) < numNeeded; },
      [&](ValueRange done) -> Values {
        return {sortBatch(k.val(done[0]), numNeeded, numGroups,
                          k.val(scan.total[1]))};
      });
}

void cccl::emitPackedSort(Kernel &k, SortOp op, const ChunkList *longGroups) {
  const Tuning &tuning = k.getTuning();
  Groups bounds(k, op, /*ignoreCounts=*/true);
  Val meanLength = bounds.getNumItems() / bounds.size().max(1);
  Val perBlock = (k.index(tuning.tile.threads) /
                  meanLength.ceilDiv(getItemsPerThread(tuning)).max(1))
                     .max(1);
  k.launch("packed", bounds.size().ceilDiv(perBlock), [&] {
    Groups groups(k, op);
    Val number = k.block() * perBlock + k.thread();
    Group own =
        groups.getIf(k.thread() < perBlock && number < groups.size(), number);
    if (longGroups) {
      Val isLong = own.length > getLongestPacked(tuning);
      k.when(!k.ballot(isLong).equals(0), [&] {
        longGroups->append(isLong, number,
                           own.length.ceilDiv(tuning.tile.getItems()));
      });
      own.length = k.select(isLong, k.index(0), own.length);
    }
    PackedSorter(k, op, groups).sort(own, perBlock.toI32());
  });
}
