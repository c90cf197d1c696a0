//===- LineOps.cpp - Maps that see a whole line ---------------------------===//

#include "OpSupport.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace mlir::cccl;
using namespace mlir::cccl::detail;

LogicalResult LineTransformOp::verifyRegions() {
  auto op = cast<AlgorithmOpInterface>(getOperation());
  if (getOperatorRegion().empty())
    return emitOpError("needs an operator");
  if (getCount())
    return emitOpError("takes no count");
  if (failed(verifyAlgorithm(op)) || failed(verifyTakesIndicesAndItem(op)))
    return failure();
  return verifyStore(op);
}

SmallVector<Type> LineTransformOp::getStoredTypes() {
  return getYieldedTypes(getOperatorRegion());
}

FailureOr<SmallVector<Operation *>> AllReduceOp::getSharedSteps() {
  SetVector<Value> used;
  getUsedValuesDefinedAbove(getOperatorRegion(), getOperatorRegion(), used);
  SetVector<Operation *> steps;
  for (size_t numVisited = 0; numVisited < used.size();) {
    Value value = used[numVisited++];
    if (value.getParentRegion() != (*this)->getParentRegion())
      continue;
    Operation *step = value.getDefiningOp();
    if (!step || isa<AllReduceOp>(step) || !isMemoryEffectFree(step))
      return failure();
    steps.insert(step);
    used.insert_range(step->getOperands());
    getUsedValuesDefinedAbove(step->getRegions(), used);
  }
  SmallVector<Operation *> ordered = steps.takeVector();
  llvm::sort(ordered,
             [](Operation *a, Operation *b) { return a->isBeforeInBlock(b); });
  return ordered;
}

LogicalResult AllReduceOp::verifyRegions() {
  Region &line =
      cast<LineTransformOp>((*this)->getParentOp()).getOperatorRegion();
  Region &region = getOperatorRegion();
  if ((*this)->getParentRegion() != &line)
    return emitOpError(
        "must be in the operator, and not the load or the store");
  SmallVector<Type> types(getValues().getTypes());
  if (types.empty())
    return emitOpError("needs a value");
  if (region.getArgumentTypes() != TypeRange(twice(types)) ||
      !isa<YieldOp>(region.front().back()) || getYieldedTypes(region) != types)
    return emitOpError() << "operator must take two accumulators and yield "
                         << "one, which is " << spell(types);

  if (failed(getSharedSteps()))
    return emitOpError("operator uses a value that belongs to one item");
  return success();
}

void AllReduceOp::getSuccessorRegions(
    RegionBranchPoint, SmallVectorImpl<RegionSuccessor> &successors) {
  getAlgorithmSuccessors(*this, successors);
}
