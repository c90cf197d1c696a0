//===- Warp.cpp - Reducing and scanning across a warp ---------------------===//

#include "Warp.h"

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
