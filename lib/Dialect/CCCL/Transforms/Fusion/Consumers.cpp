//===- Consumers.cpp - Transforms into the stores that feed them ----------===//

#include "Rules.h"

using namespace mlir;
using namespace mlir::cccl;
using namespace mlir::cccl::fusion;

/// Each array takes registers for its address and its strides.
constexpr size_t kMaxArraysOfTransform = 16;

/// Whether `late` reads the outputs of `early` at its own index, and uses them
/// in no other way.
static bool usesOnlyElementwise(Algorithm early, Algorithm late) {
  return llvm::all_of(early->getUses(), [&](OpOperand &use) {
    if (!late->isAncestor(use.getOwner()))
      return true;
    OpOperand &destination = getTiedDestination(cast<OpResult>(use.get()));
    size_t output = destination.getOperandNumber() - early.getInputs().size();
    if (output >= early.getOutputs().size())
      return use.getOwner() == late && use.get() == late.getCount() &&
             !isInput(use);
    return use.getOwner() == late && readsAtOwnIndex(use) &&
           early.writesEachResult(output);
  });
}

/// What `writes` of `op` give to `array`, or null if that is not its result.
static Value findWritten(Algorithm op, ArrayRef<Write> writes, Value array) {
  for (auto [output, write] : llvm::zip_equal(op.getOutputsMutable(), writes))
    if (getTiedResult(output) == array)
      return write.value;
  return {};
}

bool fusion::mergeTransforms(Fuser &f, TransformOp early, TransformOp late) {
  if (!isFlat(early) || !isFlat(late) || early.getCount() != late.getCount() ||
      !usesOnlyElementwise(early, late))
    return false;
  DenseSet<Value> inputs(llvm::from_range,
                         concat(early.getInputs(), late.getInputs()));
  if (inputs.size() + early->getNumResults() + late->getNumResults() >
      kMaxArraysOfTransform)
    return f.refuse(early, late, "together they have too many arrays");
  if (!f.canHost(late, early) || !f.bringTogether(early, late))
    return false;

  f.noteFused(early, late, "into one pass with");
  Emitter e(late);
  AlgorithmBuilder builder = AlgorithmBuilder::like(e, late).outs(
      concat(early.getOutputs(), late.getOutputs()));
  Algorithm made = finishFlat(builder, [&](ValueRange indices, InputFn read) {
    Writes writes = emitWrites(e, early, indices, read);
    writes.append(emitWrites(e, late, indices, [&](Value array, AffineMap map) {
      Value written = findWritten(early, writes, array);
      return written ? written : read(array, map);
    }));
    return writes;
  });
  f.replace(late, made, early.getOutputs().size());
  f.replace(early, made);
  return true;
}

/// Whether `producer` stores one result for each item of `consumer`.
static bool storesEachItem(Algorithm producer, TransformOp consumer) {
  if (producer.getResultSpace() == ResultSpace::Compacted) {
    SmallVector<OpOperand *> counts = producer.getDestinations();
    return counts.size() > producer.getOutputs().size() &&
           consumer.getCount() &&
           consumer.getCount() ==
               getTiedResult(*counts[producer.getOutputs().size()]);
  }
  bool isCounted = producer.getResultSpace() != ResultSpace::OwnLength &&
                   producer.getResultRank() != 0;
  return !producer.maySkipResults() &&
         consumer.getCount() == (isCounted ? producer.getCount() : Value());
}

static bool fuseIntoStore(Fuser &f, Algorithm producer, TransformOp op) {
  auto refuse = [&](StringRef why) { return f.refuse(producer, op, why); };
  if (!usesOnlyElementwise(producer, op))
    return refuse(
        "the second does not read each result of the first just once");
  if (!storesEachItem(producer, op))
    return refuse("the first may not store all that the second reads");
  if (llvm::any_of(op.getInputs().getTypes(), llvm::IsaPred<MemRefType>))
    return refuse("the second reads a memref");
  if (!f.canHost(producer, op) || !f.bringTogether(producer, op))
    return false;

  f.noteFused(op, producer, "into the store of");
  Emitter e(op);
  auto store = [&](ValueRange indices, ValueRange result) {
    Writes writes = emitStoreRegion(e, producer, indices, result);
    Writes added = emitWrites(e, op, indices, [&](Value array, AffineMap map) {
      Value written = findWritten(producer, writes, array);
      return written ? written : emitInputRead(e, array, map, indices);
    });
    // The tail of a compacted output is undefined unless it is scattered to.
    if (producer.getResultSpace() == ResultSpace::Compacted)
      for (auto [i, output] : llvm::enumerate(op.getOutputs()))
        if (!isUndefined(output) && !Algorithm(op).scattersOutput(i))
          added[i].indices = indices;
    writes.append(added);
    return writes;
  };
  Algorithm made = AlgorithmBuilder::like(e, producer)
                       .loadAs(producer)
                       .applyAs(producer)
                       .outs(concat(producer.getOutputs(), op.getOutputs()))
                       .store(store)
                       .finish();
  f.replace(op, made, producer.getOutputs().size());
  f.replace(producer, made);
  return true;
}

bool fusion::fuseConsumer(Fuser &f, TransformOp op) {
  for (Value input : op.getInputs()) {
    auto producer = input.getDefiningOp<Algorithm>();
    if (!producer || producer->getBlock() != op->getBlock())
      continue;
    auto map = dyn_cast<TransformOp>(*producer);
    if (map && isFlat(map) && isFlat(op) ? mergeTransforms(f, map, op)
                                         : fuseIntoStore(f, producer, op))
      return true;
  }
  return false;
}
