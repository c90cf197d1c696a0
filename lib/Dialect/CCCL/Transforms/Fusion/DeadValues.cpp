//===- DeadValues.cpp - Outputs and payloads that nothing uses ------------===//

#include "Rules.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Remarks.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::cccl;
using namespace mlir::cccl::fusion;

bool fusion::dropUnusedOutputs(Fuser &f, Algorithm op) {
  SmallVector<size_t> kept;
  for (auto [i, output] : llvm::enumerate(op.getOutputsMutable())) {
    Value result = getTiedResult(output);
    if (!result || !result.use_empty() || isLeftInArgument(result))
      kept.push_back(i);
  }
  // An op that is left for its count or its effects still stores something.
  if (kept.empty())
    kept.push_back(0);
  if (kept.size() >= op.getOutputs().size())
    return false;

  Emitter e(op);
  auto pick = [&](const auto &all) {
    return llvm::map_to_vector(kept, [&](size_t i) { return all[i]; });
  };
  Algorithm made = AlgorithmBuilder::like(e, op)
                       .loadAs(op)
                       .applyAs(op)
                       .outs(pick(op.getOutputs()))
                       .store([&](ValueRange indices, ValueRange result) {
                         return pick(emitStoreRegion(e, op, indices, result));
                       })
                       .finish();
  SmallVector<OpOperand *> destinations = op.getDestinations();
  llvm::append_range(kept,
                     llvm::seq(op.getOutputs().size(), destinations.size()));
  for (auto [old, destination] :
       llvm::zip_equal(pick(destinations), made.getDestinations()))
    if (Value result = getTiedResult(*old))
      result.replaceAllUsesWith(getTiedResult(*destination));
  f.erase(op);
  return true;
}

/// `bits` at `offset` in a longer vector.
static BitVector place(const BitVector &bits, size_t offset, size_t size) {
  BitVector placed(size);
  for (unsigned i : bits.set_bits())
    placed.set(offset + i);
  return placed;
}

/// Erases from a terminator and a block, of which `dead` covers the last
/// operands or arguments.
static void eraseYielded(Region &region, const BitVector &dead) {
  Operation *yield = region.front().getTerminator();
  size_t size = yield->getNumOperands();
  yield->eraseOperands(place(dead, size - dead.size(), size));
}
static void eraseTaken(Region &region, const BitVector &dead) {
  size_t size = region.getNumArguments();
  region.front().eraseArguments(place(dead, size - dead.size(), size));
}

/// For each of the last `count` arguments of `region`, whether it is unused.
static BitVector findUnused(Region &region, size_t count) {
  BitVector unused;
  for (Value argument : region.getArguments().take_back(count))
    unused.push_back(argument.use_empty());
  return unused;
}

static bool dropUnusedAccumulators(Algorithm op) {
  Block &body = op.getOperatorRegion().front();
  OperandRange results = body.getTerminator()->getOperands();
  size_t size = results.size();
  BitVector dead = findUnused(op.getStoreRegion(), size);
  if (dead.all())
    dead.reset(0);
  for (size_t before = size + 1; dead.count() != before;) {
    before = dead.count();
    Values live;
    for (size_t i : llvm::seq(size))
      if (!dead[i])
        live.push_back(results[i]);
    DenseSet<Value> needed = findNeeded(body, live);
    for (BlockArgument argument : body.getArguments())
      if (needed.contains(argument))
        dead.reset(argument.getArgNumber() % size);
  }
  if (dead.none())
    return false;

  if (!getInit(op).empty())
    for (size_t i : llvm::reverse(llvm::seq(size)))
      if (dead[i])
        getInitMutable(op).erase(i);
  eraseYielded(op.getLoadRegion(), dead);
  eraseYielded(op.getOperatorRegion(), dead);
  for (Operation &step : llvm::make_early_inc_range(llvm::reverse(body)))
    if (isOpTriviallyDead(&step))
      step.erase();
  body.eraseArguments([&](BlockArgument argument) {
    return dead[argument.getArgNumber() % size];
  });
  eraseTaken(op.getStoreRegion(), dead);
  return true;
}

/// The first `numKeys` values of the item must stay.
static bool dropUnusedPayloads(Algorithm op, size_t numKeys) {
  bool selects = isa<PartitionOp, SelectOp>(op);
  bool hasFlag = selects && op.getOperatorRegion().empty();
  bool operatorTakesAll = isa<TransformOp>(op) || (selects && !hasFlag);
  size_t size = op.getItemTypes().size() - numKeys - hasFlag;
  BitVector dead = findUnused(op.getStoreRegion(), size);
  if (selects && !hasFlag)
    dead &= findUnused(op.getOperatorRegion(), size);
  if (numKeys == 0 && size != 0 && dead.all())
    dead.reset(0);
  if (dead.none())
    return false;

  eraseTaken(op.getStoreRegion(), dead);
  if (isa<TransformOp>(op))
    eraseYielded(op.getOperatorRegion(), dead);
  if (operatorTakesAll)
    eraseTaken(op.getOperatorRegion(), dead);
  if (auto merge = dyn_cast<MergeOp>(*op))
    eraseYielded(merge.getTableRegion(), dead);
  eraseYielded(op.getLoadRegion(), place(dead, 0, size + hasFlag));
  return true;
}

bool fusion::dropUnusedValues(Fuser &, Algorithm op) {
  bool changed =
      TypeSwitch<Operation *, bool>(op)
          .Case<ReduceByIndexOp, ReduceOp, ScanOp>(dropUnusedAccumulators)
          .Case<MergeOp, SortOp, TopKOp>([&](OrderedOpInterface ordered) {
            return dropUnusedPayloads(op, ordered.getNumKeys());
          })
          .Case([&](UniqueOp unique) {
            return dropUnusedPayloads(op, unique.getNumKeys());
          })
          .Case<PartitionOp, SelectOp>(
              [&](auto) { return dropUnusedPayloads(op, 0); })
          .Case([&](TransformOp map) {
            return isFlat(map) && dropUnusedPayloads(op, 0);
          })
          .Default(false);
  if (changed && !isa<TransformOp>(op))
    remarkPassed(op.getLoc(), "Fusion", "dropped values that no result needs");
  return changed;
}
