//===- BlockMerger.cpp - Merging and sorting within a block ---------------===//

#include "BlockMerger.h"

#include "Warp.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Words.h"
#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace mlir::cccl;

Val SortedPair::findSplit(Kernel &k, const KeyOrdering &ordering, Val numMerged,
                          bool together) const {
  auto isBefore = [&](Val i) {
    Val j = numMerged - 1 - i;
    Values first = load(k.boolean(true), i, j, 0);
    return !ordering.isLess(load(k.boolean(false), i, j, 0), first);
  };
  Val begin = (numMerged - secondLength).max(0);
  Val end = numMerged.min(firstLength);
  return together ? warpBisect(k, begin, end, isBefore)
                  : k.bisect(begin, end, isBefore);
}

// A thread that has run out of items reads on past the end of the tile.
BlockMerger::BlockMerger(Kernel &k, AlgorithmOpInterface op,
                         int64_t itemsPerThread)
    : k(k), ordering(k, cast<OrderedOpInterface>(*op)),
      needsGuard(!toleratesPadding(op.getOperatorRegion())),
      itemsPerThread(itemsPerThread),
      tile(k, op.getItemTypes(),
           (k.getTuning().tile.threads + 1) * itemsPerThread + 1) {}

Val BlockMerger::getPlace(int64_t row) const {
  return k.thread().toI32() + row * k.getTuning().tile.threads;
}

void BlockMerger::place(const Items &items) const {
  for (int64_t row : rows())
    tile.store(getPlace(row), items[row]);
  k.barrier();
}

void BlockMerger::storeOwn(const Items &items) const {
  for (int64_t slot : rows())
    tile.store(k.thread().toI32() * itemsPerThread + slot, items[slot]);
  k.barrier();
}

Val BlockMerger::isLessIf(Val bothExist, ValueRange a, ValueRange b) const {
  if (!needsGuard)
    return bothExist && ordering.isLess(a, b);
  return k.val(k.when(
      bothExist, [&] { return Values{ordering.isLess(a, b)}; },
      k.boolean(false))[0]);
}

/// An odd-even transposition sort, which swaps only neighbours and so is
/// stable.
void BlockMerger::sortInThread(Items &items, Val count) const {
  for (int64_t round : rows()) {
    for (int64_t i = round % 2; i + 1 < itemsPerThread; i += 2) {
      Val swaps = isLessIf(count > i + 1, items[i + 1], items[i]);
      Values least = k.selectEach(swaps, items[i + 1], items[i]);
      items[i + 1] = k.selectEach(swaps, items[i], items[i + 1]);
      items[i] = least;
    }
  }
}

void BlockMerger::mergeRanges(Val begin, Val middle, Val end,
                              Val numBefore) const {
  SortedPair pair{middle - begin, end - middle,
                  [&](Val isFirst, Val i, Val j, int64_t offset) {
                    return tile.load(k.select(isFirst, begin + i, middle + j) +
                                     offset);
                  }};
  numBefore = numBefore.min(end - begin);
  Val split = pair.findSplit(k, ordering, numBefore);
  Val i = begin + split, j = middle + numBefore - split;
  Values first = tile.load(i), second = tile.load(j);

  Items merged;
  for (int64_t slot : rows()) {
    Val hasFirst = i < middle;
    Val takesSecond = !hasFirst || isLessIf(hasFirst && j < end, second, first);
    merged.push_back(k.selectEach(takesSecond, second, first));
    if (slot == itemsPerThread - 1)
      break;
    Val next = k.select(takesSecond, j, i) + 1;
    Values item = tile.load(next);
    i = k.select(takesSecond, i, next);
    j = k.select(takesSecond, next, j);
    first = k.selectEach(takesSecond, first, item);
    second = k.selectEach(takesSecond, item, second);
  }
  k.barrier();
  storeOwn(merged);
}

void BlockMerger::sort(Val rank, Val length, Val maxThreads) const {
  Val ownBegin = k.thread().toI32() * itemsPerThread;
  Items items = llvm::map_to_vector(
      rows(), [&](int64_t slot) { return tile.load(ownBegin + slot); });
  sortInThread(items, length - rank * itemsPerThread);
  storeOwn(items);

  Val teamBegin = ownBegin - rank * itemsPerThread;
  auto getBound = [&](Val thread) {
    return teamBegin + length.min(thread * itemsPerThread);
  };
  k.loopWhile(
      k.i32(1), [&](ValueRange width) { return k.val(width[0]) < maxThreads; },
      [&](ValueRange state) -> Values {
        Val width = k.val(state[0]), inPair = rank & (width * 2 - 1);
        Val first = rank - inPair;
        mergeRanges(getBound(first), getBound(first + width),
                    getBound(first + width * 2), inPair * itemsPerThread);
        return {width * 2};
      });
}

void BlockMerger::merge(const SortedPair &pair, Val begin, Val count,
                        Val firstSplit, Val lastSplit) const {
  // The splits are in order only if the sequences and the comparator are.
  Val secondBegin = begin - firstSplit;
  Val fewest = (secondBegin + count.toIndex() - pair.secondLength).max(0);
  Val numFirst =
      (lastSplit - firstSplit).clamp(fewest, count.toIndex()).toI32();

  Val inFirst = firstSplit + k.thread();
  Val inSecond = secondBegin - numFirst.toIndex() + k.thread();
  Values zeros = emitZeros(k, tile.getTypes());
  place(llvm::map_to_vector(rows(), [&](int64_t row) {
    auto load = [&] {
      return pair.load(getPlace(row) < numFirst, inFirst, inSecond,
                       row * k.getTuning().tile.threads);
    };
    return k.when(getPlace(row) < count, load, zeros);
  }));
  mergeRanges(k.i32(0), numFirst, count, k.thread().toI32() * itemsPerThread);
}
