//===- Selections.cpp - Selections that need not compact ------------------===//

#include "Rules.h"
#include "cccl-mlir/Dialect/CCCL/Transforms/Decompose.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Groups.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Operators.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Remarks.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Words.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::cccl;
using namespace mlir::cccl::fusion;

/// A value that only the predicate needs would otherwise be compacted too.
bool fusion::movePredicateToLoad(Fuser &f, SelectOp op) {
  auto stored = op.getStoreRegion().getArguments().drop_front();
  if (op.getOperatorRegion().empty() || stored.size() == 1 ||
      hasSideEffects(op.getOperatorRegion()) ||
      llvm::none_of(stored, [](Value value) { return value.use_empty(); }))
    return false;
  Emitter e(op);
  auto addFlag = [&](ValueRange, ValueRange item) {
    return concat(item, emitPredicates(e, op, item).flags);
  };
  f.replace(
      op,
      AlgorithmBuilder::like(e, op).loadAs(op, addFlag).storeAs(op).finish());
  return true;
}

bool fusion::countWithoutSelecting(Fuser &f, SelectOp op) {
  auto isUnused = [](OpOperand &output) {
    Value result = getTiedResult(output);
    return result && result.use_empty() && !isLeftInArgument(result);
  };
  if (op.getOutCounts().empty() ||
      !llvm::all_of(op.getOutputsMutable(), isUnused) ||
      llvm::any_of(op->getRegions(), hasSideEffects))
    return false;

  remarkPassed(op.getLoc(), "Fusion", "only counts its items, as a reduction");
  Emitter e(op);
  Type type = getElementTypeOrSelf(op.getOutCounts().front());
  Value zero = e.integer(type, 0);
  auto configure = [&](ReduceOp sum) {
    sum.getInitMutable().assign(zero);
    sum.setBackendAttr(op.getBackendAttr());
  };
  auto countItem = [&](ValueRange, ValueRange item) {
    return Values{e.val(emitPredicates(e, op, item).flags.front()).to(type)};
  };
  Algorithm sum = AlgorithmBuilder::create<ReduceOp>(e, configure)
                      .loadAs(op, countItem)
                      .combine(Combiner::sum(e, type))
                      .outs(op.getOutCounts())
                      .finish();
  if (sum->getNumResults() != 0)
    op->getResults().back().replaceAllUsesWith(sum->getResult(0));
  f.erase(op);
  return true;
}

static bool isSelected(SelectOp select, Value array) {
  return array.getDefiningOp() == select &&
         cast<ShapedType>(array.getType()).getRank() == 1;
}

/// Whether `op` could as well pass over the items that `select` drops.
static bool canSkipItems(Algorithm op, SelectOp select) {
  bool ignoresPositions = isa<HistogramOp, ReduceByIndexOp, SelectOp>(op) ||
                          (isa<ReduceOp>(op) && isWholeFold(op));
  // A domain that is shorter than the selection would cut it.
  bool takesAll =
      llvm::any_of(op.getInputs(),
                   [&](Value input) { return isSelected(select, input); }) ||
      op.getMixedShape() == Algorithm(select).getMixedShape();
  return ignoresPositions && takesAll && getCounter(op.getCount()) == select &&
         op.getLoadRegion().getArgument(0).use_empty() &&
         llvm::all_of(op.getInputs(), [&](Value input) {
           return isSelected(select, input) ||
                  cast<ShapedType>(input.getType()).getRank() == 0;
         });
}

namespace {

/// Builds a consumer anew over all the items of a selection.
class Masker {
public:
  Masker(SelectOp select, Algorithm op)
      : select(select), op(op), e(op), builder(AlgorithmBuilder::like(e, op)) {
    builder.over(Algorithm(select).getMixedShape(), select.getCount());
  }

  Algorithm build(ReduceOp reduce);
  Algorithm build(HistogramOp histogram);
  Algorithm build(ReduceByIndexOp);
  Algorithm build(SelectOp);

private:
  /// The item is what `keep` makes of the consumer's, or else what `drop`
  /// gives.
  AlgorithmBuilder &load(function_ref<Values(ValueRange)> keep,
                         function_ref<Values()> drop);

  SelectOp select;
  Algorithm op;
  Emitter e;
  AlgorithmBuilder builder;
};

} // namespace

AlgorithmBuilder &Masker::load(function_ref<Values(ValueRange)> keep,
                               function_ref<Values()> drop) {
  return builder.loadFrom([&](ValueRange indices, InputFn read) {
    Choice choice =
        emitPredicates(e, select, emitLoad(e, select, indices, read));
    auto loadKept = [&] {
      Value unused = e.index(0);
      Writes writes = emitStoreRegion(e, select, unused, choice.kept);
      return keep(emitLoad(e, op, unused, [&](Value array, AffineMap) {
        if (isSelected(select, array))
          return writes[cast<OpResult>(array).getResultNumber()].value;
        return read(array, AffineMap::get(indices.size(), 0, e.getContext()));
      }));
    };
    return e.choose(e.val(choice.flags.front()), loadKept, drop);
  });
}

static Values same(ValueRange item) { return item; }

static bool allowsInfinitiesAndNaNs(Operation &op) {
  auto fast = dyn_cast<arith::ArithFastMathInterface>(op);
  return !fast || !bitEnumContainsAny(fast.getFastMathFlagsAttr().getValue(),
                                      arith::FastMathFlags::nnan |
                                          arith::FastMathFlags::ninf);
}

Algorithm Masker::build(ReduceOp reduce) {
  auto made = cast<ReduceOp>(*builder.getOp());
  made.removeAlongAttr();
  Combiner combine(e, op.getOperatorRegion());
  auto kinds = matchReductionKinds(op.getOperatorRegion());
  if (kinds && !reduce.getInit().empty() &&
      llvm::all_of(op.getOperatorRegion().getOps(), allowsInfinitiesAndNaNs)) {
    auto identities = [&] {
      Values item;
      for (auto [kind, type] : llvm::zip_equal(*kinds, combine.getTypes()))
        item.push_back(emitIdentity(e, kind, type));
      return item;
    };
    return load(same, identities).applyAs(op).storeAs(op).finish();
  }

  made.setCommutative(reduce.isCommutative());
  if (!reduce.getInit().empty()) {
    OpBuilder::InsertionGuard guard(e);
    e.setInsertionPoint(made);
    made.getInitMutable().assign(concat(e.boolean(true), reduce.getInit()));
  }
  return load([&](ValueRange item) { return combine.some(item).flatten(); },
              [&] { return combine.none().flatten(); })
      .combine(makeOptional(e, combine))
      .store([&](ValueRange indices, ValueRange result) {
        Partial total = Partial::unflatten(e, result);
        return reduce.getInit().empty()
                   ? emitWritesIf(e, total.exists, op, indices, total.value)
                   : emitStoreRegion(e, op, indices, total.value);
      })
      .finish();
}

/// The upper bound is in no bin.
Algorithm Masker::build(HistogramOp histogram) {
  TableOpInterface table = histogram;
  Type type = table.hasTable() ? table.getEntryTypes().front()
                               : histogram.getRange().back().getType();
  auto widen = [&](ValueRange sample) {
    return Values{emitWidened(e, histogram, sample.front(), type)};
  };
  auto upperBound = [&]() -> Values {
    if (!table.hasTable())
      return {histogram.getRange().back()};
    Val last = e.val(table.getTableLength());
    return e.when(
        last > 0, [&] { return emitTableEntry(e, table, last); },
        emitZeros(e, type));
  };
  return load(widen, upperBound).storeAs(op).finish();
}

Algorithm Masker::build(ReduceByIndexOp) {
  auto noBin = [&] {
    return concat(e.integer(op.getItemTypes().front(), -1),
                  emitZeros(e, op.getStoredTypes()));
  };
  // A constant stays one, so that a count is still seen to be one.
  load(same, noBin);
  Operation *yield = builder.getOp().getLoadRegion().front().getTerminator();
  for (auto [i, value] : llvm::enumerate(
           op.getLoadRegion().front().getTerminator()->getOperands()))
    if (i != 0 && value.getParentRegion() != &op.getLoadRegion())
      yield->setOperand(i, value);
  return builder.applyAs(op).storeAs(op).finish();
}

Algorithm Masker::build(SelectOp) {
  auto addFlag = [&](ValueRange item) {
    Choice choice = emitPredicates(e, op, item);
    return concat(choice.kept, choice.flags);
  };
  auto dropped = [&] {
    return concat(emitZeros(e, op.getStoredTypes()), e.boolean(false));
  };
  return load(addFlag, dropped).storeAs(op).finish();
}

bool fusion::fuseSelection(Fuser &f, Algorithm op) {
  auto select =
      dyn_cast_or_null<SelectOp>(getCounter(op.getCount()).getOperation());
  if (!select || select->getBlock() != op->getBlock() ||
      !canSkipItems(op, select))
    return false;
  auto refuse = [&](StringRef why) { return f.refuse(select, op, why); };
  if (f.getAccess(select) == Access::Writes)
    return refuse("the first has side effects");

  DenseSet<Operation *> users;
  for (auto [i, kept] : llvm::enumerate(select->getResults().drop_back())) {
    bool isPlain = Algorithm(select).writesEachResult(i) &&
                   select.getStoreRegion().getArgument(0).use_empty();
    if (!isPlain || isLeftInArgument(kept) ||
        !llvm::all_of(kept.getUses(), [&](OpOperand &use) {
          return isInput(use) &&
                 canSkipItems(cast<Algorithm>(use.getOwner()), select);
        }))
      return refuse("the selected items must be compacted in any case");
    users.insert_range(kept.getUsers());
  }
  if (users.size() > 1 && getItemCost(select) > kCheapCost)
    return refuse("the first is expensive, and has other users");
  if (!f.canHost(op, select) || !f.canDelay(select, op))
    return false;

  f.noteFused(select, op, "as a mask into");
  Masker masker(select, op);
  f.replace(op, TypeSwitch<Operation *, Algorithm>(op)
                    .Case<HistogramOp, ReduceByIndexOp, ReduceOp, SelectOp>(
                        [&](auto known) { return masker.build(known); })
                    .DefaultUnreachable("consumer that cannot skip items"));
  f.eraseIfDead(select);
  return true;
}
