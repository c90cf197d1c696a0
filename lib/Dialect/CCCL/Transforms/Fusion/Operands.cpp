//===- Operands.cpp - The forms that the rules of fusion expect -----------===//

#include "Rules.h"
#include "mlir/IR/Dominance.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::cccl;
using namespace mlir::cccl::fusion;

/// A total order of the values that reach one op, with constants first.
static bool isMoreBasic(Value a, Value b) {
  bool isConstant = matchPattern(a, m_Constant());
  if (isConstant != matchPattern(b, m_Constant()))
    return isConstant;
  if (Operation *definition = b.getDefiningOp())
    return DominanceInfo().properlyDominates(a, definition);
  if (a.getParentBlock() != b.getParentBlock())
    return a.getParentRegion()->isProperAncestor(b.getParentRegion());
  auto argument = dyn_cast<BlockArgument>(a);
  return argument &&
         argument.getArgNumber() < cast<BlockArgument>(b).getArgNumber();
}

/// After a check that two sizes are equal, one stands for both.
bool fusion::useCheckedSizes(Fuser &, AssertOp op) {
  auto equality = op.getCondition().getDefiningOp<arith::CmpIOp>();
  if (!equality || equality.getPredicate() != arith::CmpIPredicate::eq)
    return false;
  Value kept = equality.getLhs(), dropped = equality.getRhs();
  if (isMoreBasic(dropped, kept))
    std::swap(kept, dropped);
  if (!isMoreBasic(kept, dropped))
    return false;

  bool changed = false;
  auto isAfterCheck = [&](OpOperand &use) {
    Operation *user = op->getBlock()->findAncestorOpInBlock(*use.getOwner());
    bool isAfter = user && op->isBeforeInBlock(user);
    changed |= isAfter;
    return isAfter;
  };
  dropped.replaceUsesWithIf(kept, isAfterCheck);
  if (!op.getCondition().hasOneUse())
    op.getCondition().replaceUsesWithIf(Emitter(op).boolean(true),
                                        isAfterCheck);
  return changed;
}

bool fusion::makeScalarFill(Fuser &f, Operation *op) {
  if (!isa<tensor::FromElementsOp, tensor::InsertOp>(op))
    return false;
  auto type = cast<ShapedType>(op->getResult(0).getType());
  if (!isArrayType(type) || type.getRank() != 0)
    return false;
  Emitter e(op);
  Value output = isa<tensor::InsertOp>(op) ? op->getOperand(1)
                                           : emitEmptyLike(e, op->getResult(0));
  op->replaceAllUsesWith(AlgorithmBuilder::create<TransformOp>(e)
                             .over(ValueRange())
                             .outs(output)
                             .load([&](ValueRange, ValueRange) {
                               return Values{op->getOperand(0)};
                             })
                             .finish());
  f.erase(op);
  return true;
}

bool fusion::flattenTransform(Fuser &f, TransformOp op) {
  if (op->getNumResults() == 0 || f.getAccess(op) == Access::Writes ||
      llvm::any_of(op->getRegions(), hasSideEffects) || isFlat(op))
    return false;
  Emitter e(op);
  AlgorithmBuilder builder = AlgorithmBuilder::like(e, op);
  f.replace(op, finishFlat(builder, [&](ValueRange indices, InputFn read) {
              return emitWrites(e, op, indices, read);
            }));
  return true;
}

/// Makes an input of a 0-d tensor that the load reads in any case.
static bool readAsInput(Algorithm op, tensor::ExtractOp read) {
  Value array = read.getTensor();
  Region &load = op.getLoadRegion();
  if (!read.getIndices().empty() || !isArrayType(array.getType()) ||
      load.isAncestor(array.getParentRegion()))
    return false;
  if (op.getMapsAttr()) {
    SmallVector<AffineMap> maps = op.getInputMaps();
    maps.push_back(AffineMap::get(op.getRank(), 0, op->getContext()));
    op.setMapsAttr(Builder(op).getAffineMapArrayAttr(maps));
  }
  op.getInputsMutable().append(array);
  read.replaceAllUsesWith(load.addArgument(read.getType(), read.getLoc()));
  read.erase();
  return true;
}

bool fusion::simplifyInputs(Fuser &f, Algorithm op) {
  Emitter e(op);
  Region &load = op.getLoadRegion();
  bool changed = false;
  for (auto [i, input] : llvm::enumerate(op.getInputsMutable())) {
    Value element = load.getArgument(op.getRank() + i);
    if (Value splat =
            element.use_empty() ? Value() : findSplatValue(e, input.get())) {
      if (auto fill = input.get().getDefiningOp<Algorithm>())
        f.noteFused(fill, op, "as a constant into");
      element.replaceAllUsesWith(splat);
      changed = true;
    } else if (auto cast = input.get().getDefiningOp<tensor::CastOp>();
               cast && isArrayType(cast.getSource().getType())) {
      input.set(cast.getSource());
      changed = true;
    }
  }
  for (OpOperand &init : getInitMutable(op)) {
    if (!isa<TensorType>(init.get().getType()))
      continue;
    if (Value splat = findSplatValue(e, init.get())) {
      init.set(splat);
      changed = true;
    }
  }
  for (auto read : llvm::make_early_inc_range(load.getOps<tensor::ExtractOp>()))
    changed |= readAsInput(op, read);
  return changed;
}

/// Whether `array` costs work or memory: it is a constant, a result of an
/// algorithm, a view of one, or a collapse, which may be a copy.
static bool isComputed(Value array) {
  while (isa_and_nonnull<tensor::CastOp, tensor::ExpandShapeOp>(
      array.getDefiningOp()))
    array = array.getDefiningOp()->getOperand(0);
  return isa_and_nonnull<Algorithm, tensor::CollapseShapeOp>(
             array.getDefiningOp()) ||
         matchPattern(array, m_Constant());
}

/// An output whose old values are lost need not wait for the op that made them.
bool fusion::skipOverwrittenResults(Fuser &, Algorithm op) {
  bool isCompacted = op.getResultSpace() == ResultSpace::Compacted;
  bool changed = false;
  for (auto [i, output] : llvm::enumerate(op.getDestinations())) {
    Value old = output->get();
    bool losesValues = i >= op.getOutputs().size() || op.overwritesOutput(i) ||
                       (isCompacted && op.writesEachResult(i));
    // Between two other algorithms, the link is what lets them run in place.
    bool mayFuse = isa<TransformOp>(op) || !old.getDefiningOp<Algorithm>() ||
                   isa<SelectOp, TransformOp>(old.getDefiningOp());
    if (!losesValues || !mayFuse || !isComputed(old))
      continue;
    Emitter e(op);
    Value first = getFirstDestination(old);
    if (isComputed(first) && getWritableArgument(first))
      continue;
    output->set(isComputed(first) ? emitEmptyLike(e, old) : first);
    changed = true;
  }
  return changed;
}
