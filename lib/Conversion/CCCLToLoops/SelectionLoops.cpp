//===- SelectionLoops.cpp - Selections as loops ---------------------------===//

#include "Loops.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Keys.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Words.h"

using namespace mlir;
using namespace mlir::cccl;

void cccl::emitPartitionLoops(Emitter &e, AlgorithmOpInterface op) {
  auto partition = dyn_cast<PartitionOp>(*op);
  Values zeros(partition ? partition.getNumParts() : 1, e.index(0));
  auto step = [&](ValueRange, ValueRange item, ValueRange before) {
    Choice choice = emitPredicates(e, op, item);
    Val isRest = e.boolean(true);
    for (Value flag : choice.flags)
      isRest = isRest && !e.val(flag);
    Values flags = concat(choice.flags, isRest), after;
    for (auto [part, size] : llvm::enumerate(before)) {
      Values number;
      if (partition)
        number.push_back(e.index(static_cast<int64_t>(part)));
      Val isChosen = e.val(flags[part]);
      e.when(isChosen,
             [&] { emitStore(e, op, size, concat(number, choice.kept)); });
      after.push_back(isChosen.toIndex() + size);
    }
    return after;
  };
  emitOutCounts(e, cast<CompactingOpInterface>(*op),
                forEachItem(e, op, /*reverse=*/false, zeros, step));
}

void cccl::emitLoops(Emitter &e, UniqueOp op) {
  KeyEquality areEqual(e, op);
  // The state: how many were kept, and the last keys.
  auto step = [&](ValueRange, ValueRange item, ValueRange state) {
    Val numKept = e.val(state[0]);
    Values keys = areEqual.getKeys(item);
    Val isKept = e.val(e.when(
        numKept > 0,
        [&] { return Values{!areEqual(state.drop_front(), keys)}; },
        e.boolean(true))[0]);
    e.when(isKept, [&] { emitStore(e, op, numKept, item); });
    return concat(numKept + isKept.toIndex(), keys);
  };
  Values last =
      forEachItem(e, op, /*reverse=*/false,
                  concat(e.index(0), emitZeros(e, areEqual.getTypes())), step);
  emitOutCounts(e, op, last[0]);
}
