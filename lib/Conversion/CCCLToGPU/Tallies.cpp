//===- Tallies.cpp - A block's own copy of the bins of cccl.tally ---------===//

#include "Kernel.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace mlir::cccl;

/// Every block clears and hands in all the bins.
constexpr int64_t kMaxPrivateBins = 4096;

void Kernel::privatizeTallies(int64_t threads) {
  llvm::MapVector<Value, SmallVector<TallyOp>> talliesByBins;
  launchOp.walk([&](TallyOp op) {
    if (op.getBins().getParentRegion()->isProperAncestor(&launchOp.getBody()))
      talliesByBins[op.getBins()].push_back(op);
  });

  for (auto &[bins, tallies] : talliesByBins) {
    auto type = cast<MemRefType>(bins.getType());
    int64_t numBins = type.getDimSize(0);
    if (type.isDynamicDim(0) || numBins > kMaxPrivateBins ||
        getSharedBytes(launchOp.getWorkgroupAttributions()) +
                4 * (numBins + kWarpSize) >
            tuning.maxSharedBytes)
      continue;

    // To save a branch, what is out of range goes to a bin after the last.
    Value own = allocateShared(getI32Type(), numBins + 1);
    auto forEachBin = [&](function_ref<void(Val)> body) {
      loop(thread(), index(numBins), threads, body);
    };
    {
      InsertionGuard guard(*this);
      setInsertionPointToStart(&launchOp.getBody().front());
      forEachBin([&](Val bin) { store(own, bin, i32(0)); });
      barrier();
      for (TallyOp op : tallies) {
        setInsertionPoint(op);
        Val bin = val(op.getIndex());
        add(own, select(bin.isBelow(numBins), bin, index(numBins)), i32(1));
        op.erase();
      }
    }
    barrier();
    forEachBin([&, &bins = bins](Val bin) {
      Val count = load(own, bin);
      when(!count.equals(0),
           [&] { add(bins, bin, count.to(type.getElementType())); });
    });
  }
}
