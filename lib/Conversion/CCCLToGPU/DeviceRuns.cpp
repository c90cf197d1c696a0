//===- DeviceRuns.cpp - The kernels for runs of equal keys ----------------===//
//
// A warp takes its first item to start a run. Whether that run really continues
// an earlier one is settled when the summaries meet.
//
//===----------------------------------------------------------------------===//

#include "DeviceAlgorithms.h"
#include "StagedScan.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Keys.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Words.h"

using namespace mlir;
using namespace mlir::cccl;

namespace {

/// The summary of some consecutive items.
struct Runs {
  Values flatten() const { return concat(count, firstKeys, lastKeys, open); }

  Val count;
  Values firstKeys, lastKeys;
  /// The total of the last run.
  Values open;
};

/// One item of a batch, as its run sees it.
struct RunItem {
  Val startsRun;
  /// These mean something only if `before` exists.
  Values previousKeys;
  /// The runs that have started in the warp's share, as an `i32`, and then the
  /// total of the last.
  Partial before;
};

class RunStager : public Stager {
public:
  /// `accumulate` gives the total of a run, and may have no types.
  RunStager(Kernel &k, AlgorithmOpInterface op, Combiner accumulate)
      : k(k), op(op), areEqual(k, op), accumulate(std::move(accumulate)),
        looksBehind(!isa<ScanOp>(op) && !hasSideEffects(op.getLoadRegion())) {}

  Combiner getCombiner() const override;
  Values stage(const Stage &stage, const Batch &batch,
               const Partial &earlier) const override;

  Combiner getTreeCombiner() const override {
    return looksBehind ? getStartCombiner(k.getIndexType()) : getCombiner();
  }
  Partial lookBehind(const TileAccess &access, Val begin,
                     Val hasItems) const override;
  Values shorten(ValueRange summary, const Partial &behind) const override;
  Values lengthen(ValueRange prefix, const Partial &behind) const override;

protected:
  /// What an item adds to its run's total.
  virtual Values getAddend(ValueRange item) const = 0;
  virtual void stageItem(const Stage &stage, Val place, ValueRange item,
                         const RunItem &inRun) const = 0;

  Runs unflatten(ValueRange summary) const {
    size_t numKeys = areEqual.getTypes().size();
    return {k.val(summary[0]), summary.slice(1, numKeys),
            summary.slice(1 + numKeys, numKeys),
            summary.drop_front(1 + 2 * numKeys)};
  }

  /// Whether the share's first run began before it.
  Val continuesRun(const Share &share) const {
    auto compare = [&] {
      return Values{areEqual(unflatten(share.prefix.value).lastKeys,
                             unflatten(share.summary).firstKeys)};
    };
    return k.val(k.when(share.prefix.exists, compare, k.boolean(false))[0]);
  }

  Val getNumEarlierRuns(const Share &share) const {
    return k.select(share.prefix.exists, share.prefix.value[0], k.index(0));
  }

  Kernel &k;
  mutable AlgorithmOpInterface op;
  KeyEquality areEqual;
  Combiner accumulate;

private:
  /// For a count of the runs that start, and then the total of the last.
  Combiner getStartCombiner(Type count) const;
  Values getPreviousKeys(const Batch &batch, int64_t slot,
                         ValueRange beforeBatch) const;

  bool looksBehind;
};

} // namespace

Combiner RunStager::getCombiner() const {
  SmallVector<Type> types = {k.getIndexType()};
  for (ArrayRef<Type> part :
       {areEqual.getTypes(), areEqual.getTypes(), accumulate.getTypes()})
    llvm::append_range(types, part);
  return {k, types, [this](ValueRange earlier, ValueRange later) {
            Runs a = unflatten(earlier), b = unflatten(later);
            Val join = areEqual(a.lastKeys, b.firstKeys);
            Values open = k.when(
                join && b.count.equals(1),
                [&] { return accumulate(a.open, b.open); }, b.open);
            return Runs{a.count + b.count - join.toIndex(), a.firstKeys,
                        b.lastKeys, open}
                .flatten();
          }};
}

Combiner RunStager::getStartCombiner(Type count) const {
  SmallVector<Type> types = {count};
  llvm::append_range(types, accumulate.getTypes());
  return {k, types, [this](ValueRange a, ValueRange b) {
            auto extend = [&] {
              return accumulate(a.drop_front(), b.drop_front());
            };
            Values open = k.when(k.val(b[0]).equals(0), extend, b.drop_front());
            return concat(k.val(a[0]) + b[0], open);
          }};
}

Partial RunStager::lookBehind(const TileAccess &access, Val begin,
                              Val hasItems) const {
  Val exists = k.boolean(looksBehind) && hasItems && begin > 0;
  auto load = [&] {
    return areEqual.getKeys(emitLoad(k, op, access.getIndices(begin - 1)));
  };
  return {exists, k.when(exists, load, emitZeros(k, areEqual.getTypes()))};
}

Values RunStager::shorten(ValueRange summary, const Partial &behind) const {
  if (!looksBehind)
    return summary;
  Runs runs = unflatten(summary);
  auto compare = [&] { return Values{areEqual(behind.value, runs.firstKeys)}; };
  Val continues = k.val(k.when(behind.exists, compare, k.boolean(false))[0]);
  return concat(runs.count - continues.toIndex(), runs.open);
}

/// Nothing needs the first keys of a prefix.
Values RunStager::lengthen(ValueRange prefix, const Partial &behind) const {
  if (!looksBehind)
    return prefix;
  return Runs{k.val(prefix[0]), behind.value, behind.value, prefix.drop_front()}
      .flatten();
}

Values RunStager::getPreviousKeys(const Batch &batch, int64_t slot,
                                  ValueRange beforeBatch) const {
  Values previous =
      slot == 0 ? Values(beforeBatch) : areEqual.getKeys(batch.items[slot - 1]);
  if (!batch.startsRun(slot))
    return previous;
  // The last lane has what the first needs from the row before.
  Values offered =
      k.selectEach(k.lane().equals(kWarpSize - 1), previous,
                   areEqual.getKeys(batch.items[slot + batch.run - 1]));
  return k.broadcast(offered, (k.lane() + (kWarpSize - 1)) % kWarpSize);
}

Values RunStager::stage(const Stage &stage, const Batch &batch,
                        const Partial &earlier) const {
  Runs before = unflatten(earlier.value);
  SmallVector<Values> previousKeys, addends;
  SmallVector<Val> starts;
  for (int64_t slot : batch.slots()) {
    const Values &item = batch.items[slot];
    previousKeys.push_back(getPreviousKeys(batch, slot, before.lastKeys));
    Val hasPrevious =
        slot == 0 ? earlier.exists || k.lane() > 0 : k.boolean(true);
    auto differs = [&] {
      return Values{!areEqual(previousKeys[slot], areEqual.getKeys(item))};
    };
    starts.push_back(
        k.val(k.when(batch.has && hasPrevious, differs, batch.has)[0]));
    addends.push_back(concat(starts[slot].toI32(), getAddend(item)));
  }

  BatchScan scan(k, getStartCombiner(k.getI32Type()), batch, addends,
                 {earlier.exists, concat(before.count.toI32(), before.open)});
  for (int64_t slot : batch.slots())
    k.when(batch.has, [&] {
      stageItem(stage, batch.getPlace(slot), batch.items[slot],
                {starts[slot], previousKeys[slot], scan.before[slot]});
    });

  Values firstKeys = k.when(
      !earlier.exists,
      [&] { return k.broadcast(areEqual.getKeys(batch.items.front()), 0); },
      before.firstKeys);
  return Runs{k.val(scan.total[0]).toIndex(), firstKeys,
              k.broadcast(areEqual.getKeys(batch.items.back()), batch.lastLane),
              ValueRange(scan.total).drop_front()}
      .flatten();
}

//===----------------------------------------------------------------------===//
// Unique
//===----------------------------------------------------------------------===//

namespace {

class UniqueStager final : public RunStager {
public:
  UniqueStager(Kernel &k, UniqueOp op)
      : RunStager(k, op, Combiner::sum(k, TypeRange())) {}

  SmallVector<Type> getStagedTypes() const override {
    return op.getStoredTypes();
  }

  void drain(const Share &share) const override {
    Val numSkipped = continuesRun(share).toI32();
    Val first = getNumEarlierRuns(share) - numSkipped.toIndex();
    k.loop(k.lane().toI32() + numSkipped, k.val(share.summary[0]).toI32(),
           kWarpSize, [&](Val i) {
             emitStore(k, op, first + i.toIndex(), share.stage.load(i));
           });
  }

  void finish(Val, ValueRange summary) const override {
    emitOutCounts(k, cast<CompactingOpInterface>(*op), summary[0]);
  }

private:
  Values getAddend(ValueRange) const override { return {}; }

  void stageItem(const Stage &stage, Val, ValueRange item,
                 const RunItem &inRun) const override {
    Val run = k.select(inRun.before.exists, inRun.before.value[0], k.i32(0));
    k.when(inRun.startsRun, [&] { stage.store(run, item); });
  }
};

} // namespace

void cccl::emitUnique(Kernel &k, UniqueOp op) {
  emitStagedScan(k, op, UniqueStager(k, op));
}

//===----------------------------------------------------------------------===//
// Reduce by key
//===----------------------------------------------------------------------===//

/// Equal keys of other types may differ in their bits, so a run's total carries
/// its first ones along.
static bool isCarried(Type key) { return !key.isIntOrIndex(); }

static Combiner carryFirstKeys(Kernel &k, ReduceOp op) {
  SmallVector<Type> types =
      llvm::filter_to_vector(KeyEquality(k, op).getTypes(), isCarried);
  size_t numCarried = types.size();
  Combiner combine(k, op.getOperatorRegion());
  llvm::append_range(types, combine.getTypes());
  return {k, types, [=](ValueRange earlier, ValueRange later) {
            return concat(earlier.take_front(numCarried),
                          combine(earlier.drop_front(numCarried),
                                  later.drop_front(numCarried)));
          }};
}

namespace {

/// A run is staged, or else stored, by whichever warp sees the next one start.
class ReduceStager final : public RunStager {
public:
  ReduceStager(Kernel &k, ReduceOp op)
      : RunStager(k, op, carryFirstKeys(k, op)),
        combine(k, op.getOperatorRegion()), init(op.getInit()) {}

  SmallVector<Type> getStagedTypes() const override {
    return op.getStoredTypes();
  }

  void drain(const Share &share) const override {
    Val continues = continuesRun(share);
    Val first = getNumEarlierRuns(share) - continues.toIndex();
    Runs earlier = unflatten(share.prefix.value);
    k.when(share.prefix.exists && !continues && k.lane().equals(0),
           [&] { storeLastRun(earlier); });
    Val numClosed = k.val(share.summary[0]).toI32() - 1;
    k.loop(k.lane().toI32(), numClosed, kWarpSize, [&](Val i) {
      Values run = share.stage.load(i);
      auto extend = [&] {
        return getResult(run, accumulate(earlier.open, getAddend(run)));
      };
      storeRun(first + i.toIndex(),
               k.when(continues && i.equals(0), extend, run));
    });
  }

  void finish(Val numItems, ValueRange summary) const override {
    k.when(numItems > 0, [&] { storeLastRun(unflatten(summary)); });
    emitOutCounts(k, cast<CompactingOpInterface>(*op), summary[0]);
  }

private:
  Values getAddend(ValueRange item) const override {
    Values carried = areEqual.getKeys(item);
    llvm::erase_if(carried,
                   [](Value key) { return !isCarried(key.getType()); });
    return concat(carried, item.take_back(combine.getTypes().size()));
  }

  /// The first keys and the total of a run, given any of its keys.
  Values getResult(ValueRange keys, ValueRange total) const {
    Values firstKeys = areEqual.getKeys(keys);
    for (Value &key : firstKeys) {
      if (isCarried(key.getType())) {
        key = total.front();
        total = total.drop_front();
      }
    }
    return concat(firstKeys, total);
  }

  void stageItem(const Stage &stage, Val, ValueRange,
                 const RunItem &inRun) const override {
    ValueRange before = inRun.before.value;
    k.when(inRun.startsRun && inRun.before.exists, [&] {
      stage.store(k.val(before[0]) - 1,
                  getResult(inRun.previousKeys, before.drop_front()));
    });
  }

  void storeRun(Val index, ValueRange run) const {
    Partial total =
        combine(combine.fromInit(init),
                combine.some(run.take_back(combine.getTypes().size())));
    emitStore(k, op, index, concat(areEqual.getKeys(run), total.value));
  }
  void storeLastRun(const Runs &runs) const {
    storeRun(runs.count - 1, getResult(runs.lastKeys, runs.open));
  }

  Combiner combine;
  Values init;
};

} // namespace

void cccl::emitReduceByKey(Kernel &k, ReduceOp op) {
  emitStagedScan(k, op, ReduceStager(k, op));
}

//===----------------------------------------------------------------------===//
// Scan by key
//===----------------------------------------------------------------------===//

namespace {

/// Stages each item's result within the share, whether it has one, and whether
/// it is in the share's first run.
class ScanStager final : public RunStager {
public:
  ScanStager(Kernel &k, ScanOp op)
      : RunStager(k, op, Combiner(k, op.getOperatorRegion())), scan(op) {}

  SmallVector<Type> getStagedTypes() const override {
    SmallVector<Type> types(accumulate.getTypes());
    types.append(2, k.getI1Type());
    return types;
  }

  void drain(const Share &share) const override {
    Val continues = continuesRun(share);
    Partial init = accumulate.fromInit(scan.getInit());
    k.loop(k.lane().toI32(), share.count, kWarpSize, [&](Val i) {
      Values local = share.stage.load(i);
      Val isInFirstRun = k.val(local.pop_back_val());
      Val exists = k.val(local.pop_back_val());
      Partial earlier = accumulate(init, {continues && isInFirstRun,
                                          unflatten(share.prefix.value).open});
      Partial result = accumulate(
          earlier, {scan.getExclusive() ? exists : k.boolean(true), local});
      k.when(result.exists, [&] {
        emitStore(k, op, share.access.getIndices(share.begin + i.toIndex()),
                  result.value);
      });
    });
  }

private:
  Values getAddend(ValueRange item) const override {
    return item.take_back(accumulate.getTypes().size());
  }

  void stageItem(const Stage &stage, Val place, ValueRange item,
                 const RunItem &inRun) const override {
    ValueRange before = inRun.before.value;
    Partial local{!inRun.startsRun, before.drop_front()};
    if (!scan.getExclusive())
      local = accumulate(local, accumulate.some(getAddend(item)));
    Val isInFirstRun = !inRun.before.exists ||
                       (!inRun.startsRun && k.val(before[0]).equals(1));
    stage.store(place, concat(local.value, local.exists, isInFirstRun));
  }

  mutable ScanOp scan;
};

} // namespace

void cccl::emitScanByKey(Kernel &k, ScanOp op) {
  emitStagedScan(k, op, ScanStager(k, op), op.getReverse());
}
