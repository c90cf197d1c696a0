//===- Lines.cpp - Reductions of rows with their broadcast consumer -------===//

#include "Rules.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Groups.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace mlir::cccl;
using namespace mlir::cccl::fusion;

namespace {

/// A transform, and the reductions and transforms before it that work on the
/// same lines and have no other use.
class LineGroup {
public:
  LineGroup(Fuser &f, TransformOp root, ArrayRef<unsigned> crossDims)
      : f(f), root(root), crossDims(crossDims),
        toLine(AffineMap::getMultiDimMapWithTargets(
            this->root.getRank(), crossDims, root.getContext())) {}

  /// Says whether the group has a reduction.
  bool collect();
  void fuse();

private:
  bool isPerLine(Algorithm op) { return op.getRank() == crossDims.size(); }
  /// Whether `use` is a member's read of the element for its own item or line.
  bool isAligned(OpOperand &use);
  bool mayJoin(Algorithm op, Algorithm user);
  /// From the root's domain to that of `op`.
  AffineMap getMapTo(Algorithm op);
  Algorithm getUser(OpOperand &use);
  Writes emitMember(Emitter &e, Algorithm op, ValueRange indices, InputFn read);

  Fuser &f;
  Algorithm root;
  SmallVector<unsigned> crossDims;
  AffineMap toLine;
  SetVector<Operation *> members;
  /// While the operator is built, what it has for each result of a member.
  IRMapping elements;
};

} // namespace

Algorithm LineGroup::getUser(OpOperand &use) {
  return dyn_cast_or_null<Algorithm>(
      root->getBlock()->findAncestorOpInBlock(*use.getOwner()));
}

AffineMap LineGroup::getMapTo(Algorithm op) {
  return isPerLine(op) ? toLine
                       : AffineMap::getMultiDimIdentityMap(root.getRank(),
                                                           root->getContext());
}

bool LineGroup::isAligned(OpOperand &use) {
  Algorithm user = getUser(use);
  if (!user || !members.contains(user))
    return false;
  if (use.getOwner() == user) {
    if (!isInput(use))
      return false;
    AffineMap map =
        user.getInputMaps()[use.getOperandNumber()].compose(getMapTo(user));
    return map == toLine || map.isIdentity();
  }
  // A consumer in a reduction's store gathers its other inputs.
  auto gather = dyn_cast<tensor::ExtractOp>(use.getOwner());
  Region &store = user.getStoreRegion();
  return gather && isa<ReduceOp>(user) && gather->getParentRegion() == &store &&
         llvm::equal(gather.getIndices(),
                     store.getArguments().take_front(crossDims.size()));
}

bool LineGroup::mayJoin(Algorithm op, Algorithm user) {
  if (!op || op->getBlock() != root->getBlock() || op.getCount() ||
      op->getNumResults() != op.getOutputs().size() ||
      f.getAccess(op) != Access::None || !f.canHost(root, op) ||
      llvm::any_of(op->getResults(), isLeftInArgument) ||
      !llvm::all_of(llvm::seq(op->getNumResults()),
                    [&](unsigned i) { return op.writesEachResult(i); }))
    return false;
  // A line too long for one kernel takes a pass for each reduction.
  if (getItemCost(op) > 2 * kModerateCost)
    return f.refuse(op, user,
                    "the first is expensive, and long lines would repeat it");
  if (auto map = dyn_cast<TransformOp>(*op))
    return isFlat(map);
  auto reduce = dyn_cast<ReduceOp>(*op);
  if (!reduce || op.getRank() != root.getRank() ||
      op.getCrossDims() != crossDims)
    return false;
  if (!reduce.isCommutative())
    return f.refuse(op, user, "the reduction does not commute");
  return llvm::any_of(members, [&](Operation *member) {
    auto other = cast<Algorithm>(member);
    return !isPerLine(other) && (op.getMixedShape() == other.getMixedShape() ||
                                 readSameItems(op, other));
  });
}

bool LineGroup::collect() {
  DenseSet<Operation *> excluded;
  while (true) {
    members.clear();
    members.insert(root);
    for (size_t numVisited = 0; numVisited < members.size();) {
      auto user = cast<Algorithm>(members[numVisited++]);
      user->walk([&](Operation *op) {
        for (OpOperand &use : op->getOpOperands())
          if (auto source = use.get().getDefiningOp<Algorithm>();
              source && !excluded.contains(source) && isAligned(use) &&
              mayJoin(source, user))
            members.insert(source);
      });
    }
    auto isUsedElsewhere = [&](Operation *member) {
      return member != root &&
             !llvm::all_of(member->getUses(),
                           [&](OpOperand &use) { return isAligned(use); });
    };
    const auto *stray = llvm::find_if(members, isUsedElsewhere);
    if (stray == members.end())
      return llvm::any_of(members, llvm::IsaPred<ReduceOp>);
    f.refuse(*stray, root,
             "the results of the first must be stored in any case");
    excluded.insert(*stray);
  }
}

Writes LineGroup::emitMember(Emitter &e, Algorithm op, ValueRange indices,
                             InputFn read) {
  Values line = applyPermutationMap<Value>(toLine, Values(indices));
  auto readInput = [&](Value array, AffineMap map) {
    Value element = elements.lookupOrNull(array);
    return element ? element : read(array, map.compose(getMapTo(op)));
  };
  if (auto map = dyn_cast<TransformOp>(*op))
    return emitWrites(e, map, isPerLine(op) ? ValueRange(line) : indices,
                      readInput);

  Values item = emitLoad(e, op, indices, readInput);
  auto total =
      AllReduceOp::create(e, op.getLoc(), ValueRange(item).getTypes(), item);
  IRMapping mapping;
  op.getOperatorRegion().cloneInto(&total.getOperatorRegion(), mapping);
  Combiner combine(e, op.getOperatorRegion());
  Partial result =
      combine(combine.fromInit(getInit(op)), combine.some(total.getTotals()));
  return emitStoreRegion(e, op, line, result.value);
}

void LineGroup::fuse() {
  SmallVector<Operation *> ordered(members.getArrayRef());
  llvm::sort(ordered,
             [](Operation *a, Operation *b) { return a->isBeforeInBlock(b); });
  SetVector<std::pair<Value, AffineMap>> inputs;
  for (Operation *member : ordered) {
    auto op = cast<Algorithm>(member);
    for (auto [input, map] : llvm::zip(op.getInputs(), op.getInputMaps()))
      if (!members.contains(input.getDefiningOp()))
        inputs.insert({input, map.compose(getMapTo(op))});
  }

  Emitter e(root);
  auto configure = [&](LineTransformOp op) {
    op.setAlong(llvm::to_vector(
        llvm::seq<int64_t>(std::ssize(crossDims), root.getRank())));
    op.setBackend(root.getBackend());
  };
  AlgorithmBuilder builder =
      AlgorithmBuilder::create<LineTransformOp>(e, configure)
          .over(root.getMixedShape())
          .outs(root.getOutputs())
          .loadFrom([&](ValueRange, InputFn read) {
            return llvm::map_to_vector(inputs, [&](auto input) {
              return read(input.first, input.second);
            });
          });
  SmallVector<Type> types(root.getRank(), e.getIndexType());
  llvm::append_range(types, builder.getOp().getItemTypes());

  Writes writes;
  builder.apply(types, [&](ValueRange arguments) {
    auto read = [&](Value array, AffineMap map) {
      return arguments[root.getRank() +
                       (llvm::find(inputs, std::pair(array, map)) -
                        inputs.begin())];
    };
    for (Operation *member : ordered) {
      writes = emitMember(e, cast<Algorithm>(member),
                          arguments.take_front(root.getRank()), read);
      for (auto [result, write] : llvm::zip_equal(member->getResults(), writes))
        elements.map(result, write.value);
    }
    return flatten(writes);
  });
  Algorithm made = builder
                       .store([&](ValueRange, ValueRange values) {
                         return unflatten(writes, values);
                       })
                       .finish();
  made->walk([&](tensor::ExtractOp gather) {
    if (Value element = elements.lookupOrNull(gather.getTensor())) {
      gather.replaceAllUsesWith(element);
      gather.erase();
    }
  });

  ordered.pop_back();
  for (Operation *member : ordered)
    f.noteFused(member, root, "row by row with");
  f.replace(root, made);
  for (Operation *member : llvm::reverse(ordered))
    f.erase(member);
}

/// A reduction that `op` broadcasts, itself or through the transforms before
/// it.
static ReduceOp findBroadcastReduction(Algorithm op, unsigned depth = 0) {
  constexpr unsigned kMaxDepth = 3;
  for (auto [input, map] : llvm::zip(op.getInputs(), op.getInputMaps())) {
    if (auto reduce = input.getDefiningOp<ReduceOp>();
        reduce && reduce.getAlong() && map.getNumResults() != 0 &&
        (depth != 0 || !map.isPermutation()))
      return reduce;
    if (TransformOp producer = getElementwiseProducer(input);
        producer && depth < kMaxDepth)
      if (ReduceOp reduce = findBroadcastReduction(producer, depth + 1))
        return reduce;
  }
  return nullptr;
}

bool fusion::fuseLines(Fuser &f, TransformOp op) {
  Algorithm reduce = isFlat(op) ? findBroadcastReduction(op) : nullptr;
  if (!reduce || reduce.getRank() != Algorithm(op).getRank())
    return false;
  SmallVector<unsigned> crossDims = reduce.getCrossDims();
  if (crossDims.empty())
    return false;
  if (crossDims.size() == reduce.getRank() || !linesAreRows(reduce))
    return f.refuse(reduce, op,
                    "the reduction is not along the last dimensions");
  if (f.usesCub(op))
    return f.refuse(reduce, op, "CUB has no kernel that keeps a row on chip");
  LineGroup group(f, op, crossDims);
  if (!group.collect())
    return false;
  group.fuse();
  return true;
}
