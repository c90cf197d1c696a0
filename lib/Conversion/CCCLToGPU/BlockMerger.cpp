//===- BlockMerger.cpp - Merging and sorting within a block ---------------===//

#include "BlockMerger.h"

#include "Warp.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Words.h"
#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace mlir::cccl;

/// The rows of a partial tile that are read at once.
constexpr int64_t kPartialRows = 6;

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

/// Integer instructions bound this, so it keeps one place and derives the
/// other.
Items BlockMerger::mergeInThread(
    Val i, Val j, std::optional<std::pair<Val, Val>> ends) const {
  Values first = tile.load(i), second = tile.load(j);
  Val sum = i + j;
  Items merged;
  for (int64_t slot : rows()) {
    auto isSecondNext = [&] {
      if (!ends)
        return ordering.isLess(second, first);
      Val hasFirst = i < ends->first, hasSecond = j < ends->second;
      return !hasFirst ||
             isLessIf(needsGuard ? hasFirst && hasSecond : hasSecond, second,
                      first);
    };
    Val takesSecond = isSecondNext();
    merged.push_back(k.selectEach(takesSecond, second, first));
    if (slot == itemsPerThread - 1)
      break;
    j = j + takesSecond.toI32();
    i = sum + (slot + 1) - j;
    Values item = tile.load(k.select(takesSecond, j, i));
    first = k.selectEach(takesSecond, first, item);
    second = k.selectEach(takesSecond, item, second);
  }
  return merged;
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
  Val mayRunOut = middle - i < itemsPerThread || end - j < itemsPerThread;
  Items merged = chooseItems(
      k, k.ballot(mayRunOut).equals(0),
      [&] { return mergeInThread(i, j, std::nullopt); },
      [&] { return mergeInThread(i, j, std::pair(middle, end)); });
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

  int64_t threads = k.getTuning().tile.threads;
  auto load = [&](Val place, int64_t offset) {
    return pair.load(place + offset < numFirst, firstSplit + place.toIndex(),
                     secondBegin - numFirst.toIndex() + place.toIndex(),
                     offset);
  };
  // Under a guard, each row would work out its addresses anew.
  Val isFull = count.equals(threads * itemsPerThread);
  k.when(isFull, [&] {
    Items items = llvm::map_to_vector(
        rows(), [&](int64_t row) { return load(getPlace(0), row * threads); });
    for (int64_t row : rows())
      tile.store(getPlace(row), items[row]);
  });
  k.when(!isFull, [&] {
    int64_t numRows = std::min(kPartialRows, itemsPerThread);
    k.loop(k.thread(), count.toIndex(), numRows * threads, [&](Val first) {
      auto getOwn = [&](int64_t row) { return first.toI32() + row * threads; };
      Items items = llvm::map_to_vector(llvm::seq(numRows), [&](int64_t row) {
        return load(getOwn(row).min(count - 1), 0);
      });
      for (int64_t row : llvm::seq(numRows))
        k.when(getOwn(row) < count,
               [&] { tile.store(getOwn(row), items[row]); });
    });
  });
  k.barrier();
  mergeRanges(k.i32(0), numFirst, count, k.thread().toI32() * itemsPerThread);
}
