//===- FoldLoops.cpp - Reductions and scans as loops ----------------------===//

#include "Loops.h"
#include "cccl-mlir/Dialect/CCCL/Utils/AlgorithmBuilder.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Keys.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Words.h"

using namespace mlir;
using namespace mlir::cccl;

/// Threads `state` through the items of each group in turn, and gives `finish`
/// the indices of the group's result and its last state.
template <typename FoldOp>
static void foldGroups(Emitter &e, FoldOp op, bool reverse, ValueRange state,
                       ItemFn step,
                       function_ref<void(ValueRange, ValueRange)> finish) {
  if (!op.hasTable() && !op.getAlong())
    return finish({}, forEachItem(e, op, reverse, state, step));
  Groups groups(e, op);
  e.loop(e.index(0), groups.size(), 1, [&](Val number) {
    Group group = groups.get(number);
    Values last =
        e.loop(e.index(0), group.length, 1, state, [&](Val i, ValueRange now) {
          Values indices =
              groups.getItemIndices(group, reverse ? group.length - 1 - i : i);
          return step(indices, emitLoad(e, op, indices), now);
        });
    finish(groups.getResultIndices(group), last);
  });
}

static void reduceRuns(Emitter &e, ReduceOp op) {
  Combiner combine(e, op.getOperatorRegion());
  KeyEquality areEqual(e, op);
  Partial init = combine.fromInit(op.getInit());
  size_t numKeys = op.getNumKeys();

  // The state: the runs so far, the last keys, and the last run's result.
  auto storeRun = [&](ValueRange state) {
    Val numRuns = e.val(state[0]);
    e.when(numRuns > 0, [&] {
      emitStore(e, op, numRuns - 1, state.drop_front(1 + numKeys));
    });
  };
  auto step = [&](ValueRange, ValueRange item, ValueRange state) {
    Val numRuns = e.val(state[0]);
    ValueRange keys = item.take_front(numKeys),
               value = item.drop_front(numKeys);
    ValueRange run = state.drop_front(1 + numKeys);
    Val continues = e.val(e.when(
        numRuns > 0,
        [&] { return Values{areEqual(state.slice(1, numKeys), keys)}; },
        e.boolean(false))[0]);
    return e.choose(
        continues,
        [&] {
          return concat(numRuns, keys, run.take_front(numKeys),
                        combine(run.drop_front(numKeys), value));
        },
        [&] {
          storeRun(state);
          return concat(numRuns + 1, keys, keys,
                        combine(init, combine.some(value)).value);
        });
  };
  Values last =
      forEachItem(e, op, /*reverse=*/false,
                  concat(e.index(0), emitZeros(e, areEqual.getTypes()),
                         emitZeros(e, op.getStoredTypes())),
                  step);
  storeRun(last);
  emitOutCounts(e, op, last[0]);
}

void cccl::emitLoops(Emitter &e, ReduceOp op) {
  if (op.getKeys())
    return reduceRuns(e, op);
  Combiner combine(e, op.getOperatorRegion());
  foldGroups(
      e, op, /*reverse=*/false, combine.fromInit(op.getInit()).flatten(),
      [&](ValueRange, ValueRange item, ValueRange before) {
        return combine(Partial::unflatten(e, before), combine.some(item))
            .flatten();
      },
      [&](ValueRange indices, ValueRange state) {
        Partial total = Partial::unflatten(e, state);
        e.when(total.exists, [&] { emitStore(e, op, indices, total.value); });
      });
}

void cccl::emitLoops(Emitter &e, ScanOp op) {
  Combiner combine(e, op.getOperatorRegion());
  Values init = combine.fromInit(op.getInit()).flatten();
  auto step = [&](ValueRange indices, ValueRange item, ValueRange state) {
    Partial before = Partial::unflatten(e, state);
    Partial after = combine(before, combine.some(item));
    const Partial &result = op.getExclusive() ? before : after;
    e.when(result.exists, [&] { emitStore(e, op, indices, result.value); });
    return after.flatten();
  };
  if (!op.getKeys())
    return foldGroups(e, op, op.getReverse(), init, step,
                      [](ValueRange, ValueRange) {});

  // The state starts with whether there are last keys, and those.
  KeyEquality areEqual(e, op);
  size_t numKeys = op.getNumKeys();
  forEachItem(
      e, op, op.getReverse(),
      concat(e.boolean(false), emitZeros(e, areEqual.getTypes()), init),
      [&](ValueRange indices, ValueRange item, ValueRange state) {
        Values keys = areEqual.getKeys(item);
        Val continues =
            e.val(state[0]) && areEqual(state.slice(1, numKeys), keys);
        return concat(
            e.boolean(true), keys,
            step(indices, item.drop_front(numKeys),
                 e.selectEach(continues, state.take_back(init.size()), init)));
      });
}

void cccl::emitLoops(Emitter &e, ReduceByIndexOp op) {
  Combiner combine(e, op.getOperatorRegion());
  Val numBins = e.val(op.getResultLength());
  Values init = combine.fromInit(op.getInit()).flatten();
  ScratchArrays totals(e, ValueRange(init).getTypes(), numBins);
  e.loop(e.index(0), numBins, 1, [&](Val bin) { totals.store(bin, init); });

  forEachItem(
      e, op, /*reverse=*/false, /*state=*/{},
      [&](ValueRange, ValueRange item, ValueRange) {
        Val bin = e.val(item[0]).signExtendTo(e.getIndexType());
        e.when(bin.isBelow(numBins), [&] {
          Partial before = Partial::unflatten(e, totals.load(bin));
          totals.store(
              bin, combine(before, combine.some(item.drop_front())).flatten());
        });
        return Values();
      });

  e.loop(e.index(0), numBins, 1, [&](Val bin) {
    Partial total = Partial::unflatten(e, totals.load(bin));
    e.when(total.exists, [&] { emitStore(e, op, bin, total.value); });
  });
  totals.release();
}
