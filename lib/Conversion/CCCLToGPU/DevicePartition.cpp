//===- DevicePartition.cpp - The kernel for select and partition ----------===//

#include "DeviceAlgorithms.h"
#include "StagedScan.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Words.h"

using namespace mlir;
using namespace mlir::cccl;

/// Within a warp, the counts of two parts share an `i32`.
constexpr int64_t kCountBits = 16;

namespace {

/// The summary is the size of each part that has a flag. The first part fills
/// the stage from the front and the last from the back. A middle one has room
/// of its own behind them.
class PartitionStager final : public Stager {
public:
  PartitionStager(Kernel &k, AlgorithmOpInterface op)
      : k(k), op(op), keepsRest(isa<PartitionOp>(op)),
        numFlags(keepsRest ? cast<PartitionOp>(op).getNumParts() - 1 : 1),
        capacity(k.getTuning().tile.getItemsPerWarp()) {}

  Combiner getCombiner() const override {
    return Combiner::sum(k, SmallVector<Type>(numFlags, k.getIndexType()));
  }
  SmallVector<Type> getStagedTypes() const override {
    return llvm::to_vector(llvm::drop_begin(op.getStoredTypes(), keepsRest));
  }
  int64_t getPlacesPerItem() const override { return numFlags; }

  Values stage(const Stage &stage, const Batch &batch,
               const Partial &earlier) const override;
  void drain(const Share &share) const override;
  void finish(Val numItems, ValueRange summary) const override {
    emitOutCounts(k, cast<CompactingOpInterface>(*op),
                  withRest(summary, numItems));
  }

private:
  Val pack(ValueRange counts) const {
    Val packed = k.val(counts[0]).toI32();
    return numFlags == 1 ? packed
                         : packed | k.val(counts[1]).toI32() << kCountBits;
  }
  Values unpack(Val packed) const {
    if (numFlags == 1)
      return {packed};
    return {packed & ((1 << kCountBits) - 1), packed >> kCountBits};
  }

  /// Adds the size of the last part to those of the others.
  Values withRest(ValueRange counts, Val total) const {
    for (Value count : counts)
      total = total - k.val(count).to(total.getType());
    return concat(counts, total);
  }

  Val getPlace(int64_t part, Val rank) const {
    if (part == numFlags)
      return k.i32(capacity - 1) - rank;
    return rank + part * capacity;
  }

  Kernel &k;
  mutable AlgorithmOpInterface op;
  bool keepsRest;
  int64_t numFlags;
  int64_t capacity;
};

} // namespace

Values PartitionStager::stage(const Stage &stage, const Batch &batch,
                              const Partial &earlier) const {
  SmallVector<Values> flags, kept, ones;
  Values nothing = concat(Values(numFlags, k.boolean(false)),
                          emitZeros(k, getStagedTypes()));
  for (const Values &item : batch.items) {
    auto choose = [&] {
      Choice choice = emitPredicates(k, op, item);
      return concat(choice.flags, choice.kept);
    };
    Values chosen = k.when(batch.has, choose, nothing);
    flags.emplace_back(ValueRange(chosen).take_front(numFlags));
    kept.emplace_back(ValueRange(chosen).drop_front(numFlags));
    ones.push_back({pack(flags.back())});
  }

  Combiner sum = Combiner::sum(k, k.getI32Type());
  BatchScan scan(k, sum, batch, ones, sum.some(pack(earlier.value)));
  for (int64_t slot : batch.slots()) {
    Values ranks = withRest(unpack(k.val(scan.before[slot].value[0])),
                            batch.getPlace(slot));
    int64_t last = keepsRest ? numFlags : 0;
    Val place = getPlace(last, k.val(ranks[last]));
    for (int64_t part : llvm::seq(last))
      place = k.select(k.val(flags[slot][part]),
                       getPlace(part, k.val(ranks[part])), place);
    k.when(keepsRest ? batch.has : k.val(flags[slot][0]),
           [&] { stage.store(place, kept[slot]); });
  }
  return llvm::map_to_vector(unpack(k.val(scan.total[0])), [&](Value count) {
    return Value(k.val(count).toIndex());
  });
}

void PartitionStager::drain(const Share &share) const {
  Values before = withRest(k.selectEach(share.prefix.exists, share.prefix.value,
                                        Values(numFlags, k.index(0))),
                           share.begin);
  Values counts = withRest(share.summary, share.count);
  for (int64_t part : llvm::seq(numFlags + keepsRest)) {
    k.loop(k.lane().toI32(), k.val(counts[part]).toI32(), kWarpSize,
           [&](Val i) {
             emitStore(k, op, i.toIndex() + before[part],
                       concat(Values(keepsRest, k.index(part)),
                              share.stage.load(getPlace(part, i))));
           });
  }
}

void cccl::emitPartition(Kernel &k, AlgorithmOpInterface op) {
  emitStagedScan(k, op, PartitionStager(k, op));
}
