//===- Producers.cpp - Transforms into the loads that read them -----------===//

#include "Rules.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;
using namespace mlir::cccl;
using namespace mlir::cccl::fusion;

namespace {

/// The part of a flat transform that makes some of its results.
class Part {
public:
  Part(TransformOp producer, ArrayRef<OpOperand *> uses) : op(producer) {
    Writes writes = getWrite(op).getWrites();
    Values roots;
    for (OpOperand *use : uses)
      for (Value value :
           flatten(writes[cast<OpResult>(use->get()).getResultNumber()]))
        roots.push_back(traceToLoad(producer, value));
    needed = findNeeded(op.getLoadRegion().front(), roots);
  }

  int64_t getCost() const { return getCostInCommon(*this); }

  int64_t getCostInCommon(const Part &other) const {
    int64_t cost = 0;
    for (Operation &step : op.getLoadRegion().getOps())
      if (needs(step) && other.needs(step))
        cost += fusion::getCost(&step);
    return cost;
  }

  /// Without those that are 0-d.
  Values getInputs() const {
    Values inputs;
    for (auto [input, element] :
         llvm::zip(op.getInputs(),
                   op.getLoadRegion().getArguments().drop_front(op.getRank())))
      if (needed.contains(element) &&
          cast<ShapedType>(input.getType()).getRank() != 0)
        inputs.push_back(input);
    return inputs;
  }

private:
  bool needs(Operation &step) const {
    return llvm::any_of(step.getResults(),
                        [&](Value v) { return needed.contains(v); });
  }

  mutable Algorithm op;
  DenseSet<Value> needed;
};

} // namespace

static int64_t getBytes(ValueRange arrays) {
  int64_t bytes = 0;
  for (Value array : arrays)
    bytes += getElementSize(getElementTypeOrSelf(array));
  return bytes;
}

static bool mayInlineToo(OpOperand *use) {
  Operation *user = use->getOwner();
  return isInput(*use) || isa<tensor::ExtractSliceOp>(user) ||
         (isa<tensor::ExtractOp>(user) && user->getParentOfType<Algorithm>());
}

bool fusion::shouldInline(Fuser &f, TransformOp producer, Operation *consumer,
                          ArrayRef<OpOperand *> uses, Loads loadsPerElement) {
  auto refuse = [&](StringRef why) {
    return f.refuse(producer, consumer, why);
  };
  SetVector<Value> results;
  for (OpOperand *use : uses)
    results.insert(use->get());
  if (llvm::any_of(results, isLeftInArgument))
    return refuse("the first updates an argument in place");

  Part part(producer, uses);
  int64_t cost = part.getCost();
  Values inputs = part.getInputs();
  auto canMove = [&] {
    bool isShared = llvm::any_of(results, [&](Value result) {
      return llvm::any_of(result.getUsers(), [&](Operation *user) {
        return !consumer->isAncestor(user);
      });
    });
    // A constant, or a range of indices, has no chain behind it.
    return f.canDelay(producer, consumer) &&
           (!isShared || producer.getInputs().empty() ||
            f.canRepeat(producer, consumer));
  };
  if (cost <= kCheapCost && inputs.empty())
    return canMove();
  if (producer->getBlock() != consumer->getBlock())
    return refuse("the second is in a loop or a branch that the first is not");
  if ((loadsPerElement == Loads::Many && cost > kCheapCost) ||
      (loadsPerElement == Loads::Few && cost > kModerateCost))
    return refuse("the first is expensive, and the second would repeat it");

  SmallVector<OpOperand *> others, sharers;
  for (OpOperand &use : producer->getUses())
    if (!llvm::is_contained(uses, &use))
      others.push_back(&use);
  llvm::copy_if(others, std::back_inserter(sharers),
                [&](OpOperand *use) { return results.contains(use->get()); });
  if (part.getCostInCommon(Part(producer, others)) > kCheapCost)
    return refuse("the first is expensive, and has other users");
  if (!llvm::all_of(sharers, mayInlineToo))
    return refuse("the results of the first must be stored in any case");

  // Stored, the results take a write and a read by each user but one.
  auto numUsers = std::ssize(sharers) + 1;
  auto algorithm = dyn_cast<Algorithm>(consumer);
  Values extra = llvm::filter_to_vector(inputs, [&](Value input) {
    return !algorithm || !llvm::is_contained(algorithm.getInputs(), input);
  });
  if (getBytes(extra) * numUsers >
      getBytes(inputs) + getBytes(results.getArrayRef()) * numUsers)
    return refuse("the first has several users, and reads more than it writes");
  return canMove();
}

/// How often the kernels of `op` load each item.
static Loads getLoadsPerItem(Fuser &f, Algorithm op) {
  if (isa<ReduceOp, ScanOp>(op) && !isWholeFold(op))
    return isa<ScanOp>(op) || f.usesCub(op) ? Loads::Few : Loads::Once;
  return isa<AdjacentDifferenceOp, LineTransformOp, MergeOp, SortOp, TopKOp,
             UniqueOp>(op)
             ? Loads::Few
             : Loads::Once;
}

static bool fuseIntoInputs(Fuser &f, Algorithm op, TransformOp producer,
                           AffineMap toProducer) {
  auto isFused = [&](Value array, AffineMap map) {
    return map == toProducer && getElementwiseProducer(array) == producer;
  };
  SmallVector<OpOperand *> uses;
  for (auto [input, map] : llvm::zip(op.getInputsMutable(), op.getInputMaps()))
    if (isFused(input.get(), map))
      uses.push_back(&input);
  if (producer.getCount() &&
      (producer.getCount() != op.getCount() || !toProducer.isIdentity()))
    return f.refuse(producer, op,
                    "the second reads past the count of the first");
  if (!f.canHost(op, producer) ||
      !shouldInline(f, producer, op, uses,
                    toProducer.isPermutation() ? getLoadsPerItem(f, op)
                                               : Loads::Many))
    return false;

  f.noteFused(producer, op, "into the load of");
  Emitter e(op);
  auto load = [&](ValueRange indices, InputFn read) {
    Writes writes = emitWrites(
        e, producer, applyPermutationMap<Value>(toProducer, Values(indices)),
        [&](Value array, AffineMap map) {
          return read(array, map.compose(toProducer));
        });
    return emitLoad(e, op, indices, [&](Value array, AffineMap map) {
      return isFused(array, map)
                 ? writes[cast<OpResult>(array).getResultNumber()].value
                 : read(array, map);
    });
  };
  f.replace(op, AlgorithmBuilder::like(e, op)
                    .loadFrom(load)
                    .applyAs(op)
                    .storeAs(op)
                    .finish());
  return true;
}

/// The index of the item of which `value` is a shift or a mirror image, or
/// null.
static BlockArgument getShiftedIndex(Algorithm op, Value value) {
  Region &load = op.getLoadRegion();
  if (auto index = dyn_cast<BlockArgument>(value))
    return index.getParentRegion() == &load &&
                   index.getArgNumber() < op.getRank()
               ? index
               : nullptr;
  Operation *step = value.getDefiningOp();
  if (isa<arith::AddIOp, arith::SubIOp>(step))
    for (unsigned i : {0, 1})
      if (!load.isAncestor(step->getOperand(i).getParentRegion()))
        return getShiftedIndex(op, step->getOperand(1 - i));
  return nullptr;
}

/// Whether no two items gather the same element, as with padding.
static bool gathersEachOnce(Algorithm op, tensor::ExtractOp gather) {
  auto loop = gather->getParentOfType<LoopLikeOpInterface>();
  DenseSet<Value> indices;
  for (Value index : gather.getIndices())
    if (Value own = getShiftedIndex(op, index))
      indices.insert(own);
  return indices.size() == op.getRank() && !(loop && op->isAncestor(loop)) &&
         gather->getParentOfType<Algorithm>() == op &&
         op.getLoadRegion().isAncestor(gather->getParentRegion());
}

static bool fuseIntoGather(Fuser &f, Algorithm op, tensor::ExtractOp gather) {
  TransformOp producer = getElementwiseProducer(gather.getTensor());
  if (!producer || op->isAncestor(producer) || producer.getCount())
    return false;
  OpOperand *use = &gather.getTensorMutable();
  bool isOrderly = gathersEachOnce(op, gather);
  if (!isOrderly && Part(producer, use).getInputs().size() > 1)
    return f.refuse(producer, op, "one gather would become several");
  if (!f.canHost(op, producer) ||
      !shouldInline(f, producer, op, use,
                    isOrderly ? getLoadsPerItem(f, op) : Loads::Many))
    return false;

  f.noteFused(producer, op, "into a gather of");
  Emitter e(gather);
  gather.replaceAllUsesWith(
      emitWrites(
          e, producer,
          gather.getIndices())[cast<OpResult>(use->get()).getResultNumber()]
          .value);
  gather.erase();
  f.eraseIfDead(producer);
  return true;
}

/// A table is read often and out of order, so it takes only constants and
/// ranges of indices.
static bool fuseIntoTable(Fuser &f, TableOpInterface op, unsigned position) {
  OpOperand *use = &op.getTableMutable()[position];
  TransformOp producer = getElementwiseProducer(use->get());
  if (!producer || producer.getCount() ||
      !Part(producer, use).getInputs().empty() ||
      !shouldInline(f, producer, op, use, Loads::Many))
    return false;

  f.noteFused(producer, op, "into the table of");
  Block &body = op.getTableRegion().front();
  Emitter e(&body.front());
  Values indices(Algorithm(producer).getRank(), body.getArgument(0));
  body.getArgument(1 + position)
      .replaceAllUsesWith(
          emitWrites(e, producer,
                     indices)[cast<OpResult>(use->get()).getResultNumber()]
              .value);
  body.eraseArgument(1 + position);
  op.getTableMutable().erase(position);
  f.eraseIfDead(producer);
  return true;
}

bool fusion::fuseProducer(Fuser &f, Algorithm op) {
  for (auto [input, map] : llvm::zip(op.getInputs(), op.getInputMaps())) {
    TransformOp producer = getElementwiseProducer(input);
    if (producer && fuseIntoInputs(f, op, producer, map)) {
      f.eraseIfDead(producer);
      return true;
    }
    if (auto source = input.getDefiningOp<TransformOp>();
        source && f.getAccess(source) == Access::Writes)
      f.refuse(source, op, "the first has side effects");
  }
  if (auto table = dyn_cast<TableOpInterface>(*op))
    for (unsigned position : llvm::seq<unsigned>(table.getTable().size()))
      if (fuseIntoTable(f, table, position))
        return true;

  SmallVector<tensor::ExtractOp> gathers;
  op->walk([&](tensor::ExtractOp gather) { gathers.push_back(gather); });
  bool changed = false;
  for (tensor::ExtractOp gather : gathers)
    changed |= fuseIntoGather(f, op, gather);
  return changed;
}
