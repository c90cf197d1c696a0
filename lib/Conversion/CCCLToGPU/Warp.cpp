//===- Warp.cpp - Reducing and scanning across a warp ---------------------===//

#include "Warp.h"

#include "Memory.h"

using namespace mlir;
using namespace mlir::cccl;

Partial cccl::warpReduce(Kernel &k, const Combiner &combine, Values item,
                         Val numLanes, int64_t maxLanes) {
  numLanes = numLanes.min(kWarpSize);
  for (int64_t distance = 1; distance < maxLanes; distance *= 2) {
    Values later = k.shuffleDown(item, distance);
    item = k.when(
        k.lane() + distance < numLanes, [&] { return combine(item, later); },
        item);
  }
  return {k.lane().equals(0) && numLanes > 0, item};
}

Values cccl::warpScan(Kernel &k, const Combiner &combine, Partial item,
                      int64_t maxLanes) {
  for (int64_t distance = 1; distance < maxLanes; distance *= 2) {
    Values earlier = k.shuffleUp(item.value, distance);
    item.value = k.when(
        item.exists && k.lane() >= distance,
        [&] { return combine(earlier, item.value); }, item.value);
  }
  return item.value;
}

Val cccl::warpBisect(Kernel &k, Val begin, Val end,
                     function_ref<Val(Val)> isBefore) {
  auto narrow = [&](ValueRange range) -> Values {
    Val low = k.val(range[0]), high = k.val(range[1]);
    Val step = (high - low).ceilDiv(kWarpSize);
    Val probe = low + (k.lane() + 1) * step - 1;
    Values answer = k.when(
        probe < high, [&] { return Values{isBefore(probe)}; },
        k.boolean(false));
    low = low + k.countOnes(k.ballot(k.val(answer[0]))).toIndex() * step;
    return {low, high.min(low + step - 1)};
  };
  return k.val(k.loopWhile(
      {begin, end},
      [&](ValueRange range) { return k.val(range[0]) < range[1]; }, narrow)[0]);
}

/// Scans two full rows at once, with 9 shuffles in place of 14: even lanes take
/// pairs from the first row, and odd lanes from the second. Returns `earlier`
/// combined with both rows.
static Values scanTwoRows(Kernel &k, const Combiner &combine,
                          const Partial &earlier, ValueRange first,
                          ValueRange second, SmallVectorImpl<Partial> &before) {
  Val isOdd = (k.lane() & 1).equals(1);
  auto byParity = [&](ValueRange ifEven, ValueRange ifOdd) {
    return k.when(isOdd, [&] { return Values(ifOdd); }, ifEven);
  };
  Values received = k.swapWithNeighbour(byParity(second, first));
  Values left = byParity(first, received);
  Values through = combine(left, byParity(received, second));
  for (int64_t distance = 2; distance < kWarpSize; distance *= 2) {
    Values earlierPairs = k.shuffleUp(through, distance);
    through = k.when(
        k.lane() >= distance, [&] { return combine(earlierPairs, through); },
        through);
  }

  Values throughFirst =
      combine(earlier, combine.some(k.broadcast(through, kWarpSize - 2))).value;
  Partial beforeRow{earlier.exists || isOdd,
                    byParity(earlier.value, throughFirst)};
  Partial beforeLeft =
      combine(beforeRow, {k.lane() >= 2, k.shuffleUp(through, 2)});
  Values beforeRight = combine(beforeLeft, combine.some(left)).value;
  Values returned =
      k.swapWithNeighbour(byParity(beforeRight, beforeLeft.value));

  before.push_back(
      {earlier.exists || k.lane() > 0, byParity(beforeLeft.value, returned)});
  before.push_back(combine.some(byParity(returned, beforeRight)));
  return combine(throughFirst, k.broadcast(through, kWarpSize - 1));
}

RowScan cccl::warpScanRows(Kernel &k, const Combiner &combine,
                           ArrayRef<Partial> rows, Val::Operand lastLane) {
  SmallVector<Partial> before;
  Partial earlier = combine.none();
  for (; rows.size() >= 2; rows = rows.drop_front(2))
    earlier = combine.some(
        scanTwoRows(k, combine, earlier, rows[0].value, rows[1].value, before));
  if (!rows.empty()) {
    Values through = warpScan(k, combine, rows.front());
    before.push_back(combine(earlier, {k.lane() > 0, k.shuffleUp(through, 1)}));
    earlier = combine(earlier, combine.some(k.broadcast(through, lastLane)));
  }
  return {before, earlier.value};
}

BlockScan::BlockScan(Kernel &k, const Combiner &combine, ValueRange item) {
  int64_t numWarps = k.getTuning().tile.getWarps();
  SharedArray totals(k, combine.getTypes(), numWarps);
  Values inWarp = warpScan(k, combine, combine.some(item));
  k.when(k.lane().equals(kWarpSize - 1),
         [&] { totals.store(k.warp(), inWarp); });
  k.barrier();

  Values warps = warpScan(
      k, combine, {k.lane() < numWarps, totals.load(k.lane() % numWarps)},
      numWarps);
  Partial before{k.warp() > 0, k.broadcast(warps, (k.warp() - 1).max(0))};
  through = combine(before, combine.some(inWarp)).value;
  total = k.broadcast(warps, numWarps - 1);
}
