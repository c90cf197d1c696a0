//===- DeviceLineTransform.cpp - The kernel for line_transform ------------===//
//
// A team of threads, from one to a block, holds a line in registers. A slot
// that has no item of its own repeats the line's last, so that only the
// reductions and the stores need a guard.
//
//===----------------------------------------------------------------------===//

#include "DeviceAlgorithms.h"
#include "GroupFolder.h"
#include "cccl-mlir/Dialect/CCCL/Transforms/Decompose.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace mlir::cccl;

namespace {

/// One thread's part of a line.
struct LineShare {
  Values allReduce(AllReduceOp op, ArrayRef<Values> items) const;

  Kernel &k;
  int64_t threads;
  /// These are `i32`s. The size is a power of two, and at most the line's
  /// length, so every thread has an item in its first slot.
  Val teamSize, rank;
  SmallVector<Val> has;

private:
  /// Gives the total of `width` adjacent lanes to each of them.
  Values combineLanes(const Combiner &combine, Values item, Val width) const;
};

} // namespace

Values LineShare::combineLanes(const Combiner &combine, Values item,
                               Val width) const {
  Val lane = k.lane().toI32(), place = lane & (width - 1);
  for (int64_t distance = 1; distance < kWarpSize; distance *= 2) {
    Values later = k.shuffleDown(item, distance);
    item = k.when(
        place + distance < width, [&] { return combine(item, later); }, item);
  }
  return k.broadcast(item, lane - place);
}

Values LineShare::allReduce(AllReduceOp op, ArrayRef<Values> items) const {
  Combiner combine(k, op.getOperatorRegion());
  Values total = items.front();
  for (size_t slot : llvm::seq<size_t>(1, items.size()))
    total =
        k.when(has[slot], [&] { return combine(total, items[slot]); }, total);
  total = combineLanes(combine, total, teamSize.min(kWarpSize));

  auto combineWarps = [&] {
    SharedArray totals(k, combine.getTypes(), threads / kWarpSize);
    k.when(k.lane().equals(0), [&] { totals.store(k.warp(), total); });
    k.barrier();
    Val numWarps = teamSize / kWarpSize;
    Val firstWarp = k.warp().toI32() - rank / kWarpSize;
    Val warp = firstWarp + (k.lane().toI32() & (numWarps - 1));
    return combineLanes(combine, totals.load(warp), numWarps);
  };
  return k.when(teamSize > kWarpSize, combineWarps, total);
}

/// Runs the operator on all the slots in step, and gives their results.
static Items emitOperator(const LineShare &share, LineTransformOp op,
                          ArrayRef<Values> indices, ArrayRef<Values> items) {
  Block &body = op.getOperatorRegion().front();
  SmallVector<IRMapping, 0> slots(items.size());
  for (auto [slot, place, item] : llvm::zip_equal(slots, indices, items))
    slot.map(body.getArguments(), concat(place, item));
  auto getOperands = [&](Operation *step) {
    Items operands;
    for (const IRMapping &slot : slots)
      operands.push_back(llvm::map_to_vector(step->getOperands(), [&](Value v) {
        return slot.lookupOrDefault(v);
      }));
    return operands;
  };

  for (Operation &step : body.without_terminator()) {
    auto reduce = dyn_cast<AllReduceOp>(step);
    Values totals =
        reduce ? share.allReduce(reduce, getOperands(reduce)) : Values();
    for (IRMapping &slot : slots) {
      if (reduce)
        slot.map(reduce.getTotals(), totals);
      else
        share.k.clone(step, slot);
    }
  }
  return getOperands(body.getTerminator());
}

static void launchLines(Kernel &k, LineTransformOp op, const Groups &lines,
                        StringRef phase, int64_t threads, int64_t numSlots) {
  Val length = lines.getLineLength().toI32();
  Val logTeamSize = k.getBitWidth(length.ceilDiv(numSlots) - 1);
  Val linesPerBlock = (k.i32(threads) >> logTeamSize).toIndex();
  k.launch(phase, lines.size().ceilDiv(linesPerBlock), threads, [&] {
    Val thread = k.thread().toI32(), teamSize = k.i32(1) << logTeamSize;
    Val number = k.block() * linesPerBlock + (thread >> logTeamSize).toIndex();
    Group line = lines.get(number.min(lines.size() - 1));

    LineShare share{k, threads, teamSize, thread & (teamSize - 1)};
    SmallVector<Values> indices;
    for (int64_t slot : llvm::seq(numSlots)) {
      Val place = share.rank + teamSize * slot;
      share.has.push_back(place < length);
      indices.push_back(
          lines.getItemIndices(line, place.min(length - 1).toIndex()));
    }
    Items items =
        loadAll(k, op, indices, SmallVector<Val>(numSlots, k.boolean(true)));
    Items results = emitOperator(share, op, indices, items);
    k.when(number < lines.size(), [&] {
      for (int64_t slot : llvm::seq(numSlots))
        k.when(share.has[slot],
               [&] { emitStore(k, op, indices[slot], results[slot]); });
    });
  });
}

void cccl::emitLineTransform(Kernel &k, LineTransformOp op) {
  struct Size {
    StringRef phase;
    int64_t threads, numSlots, maxLength;
  };
  // A short line has few slots, so that adjacent lanes still share a sector.
  int64_t most = getLineItemsPerThread(op), few = std::min<int64_t>(most, 4);
  const Size sizes[] = {
      {"short", 256, few, kWarpSize * few},
      {"medium", 256, most, 256 * most},
      {"long", kMaxLineThreads, most, kMaxLineThreads * most}};

  Groups lines(k, op, /*ignoreCounts=*/true);
  Val length = lines.getLineLength();
  int64_t served = 0;
  for (const Size &size : sizes) {
    k.when(length > served && length <= size.maxLength, [&] {
      launchLines(k, op, lines, size.phase, size.threads, size.numSlots);
    });
    served = size.maxLength;
  }
}
