//===- Scalars.cpp - Scalars that stay on the device ----------------------===//

#include "Rules.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Remarks.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace mlir::cccl;
using namespace mlir::cccl::fusion;

/// The region of an outermost algorithm that holds `op`, or null.
static Region *getKernelRegion(Operation *op) {
  Region *outermost = nullptr;
  for (Region *region = op->getParentRegion(); region;
       region = region->getParentRegion())
    if (isa<Algorithm>(region->getParentOp()))
      outermost = region;
  return outermost;
}

/// Kernels expect an operator that combines or compares to touch no memory.
static bool runsOncePerItem(Region *region) {
  auto op = cast<Algorithm>(region->getParentOp());
  return region != &op.getOperatorRegion() ||
         isa<ForEachOp, PartitionOp, SelectOp, TransformOp>(op);
}

/// A value that the host reads only to pass it on to kernels is read by them.
bool fusion::keepScalarOnDevice(Fuser &f, tensor::ExtractOp op) {
  if (f.mixesTensorsAndMemory() || getWritableArgument(op.getTensor()))
    return false;
  SetVector<Operation *> steps;
  SmallVector<OpOperand *> usesInKernels, inits;
  int64_t cost = 0;
  steps.insert(op);
  for (size_t numVisited = 0; numVisited < steps.size();) {
    Operation *step = steps[numVisited++];
    cost += getCost(step);
    for (OpOperand &use : step->getUses()) {
      Operation *user = use.getOwner();
      auto algorithm = dyn_cast<Algorithm>(user);
      if (Region *region = getKernelRegion(user)) {
        if (!runsOncePerItem(region))
          return false;
        usesInKernels.push_back(&use);
      } else if (algorithm && step == op && op.getIndices().empty() &&
                 llvm::is_contained(getInitMutable(algorithm), use)) {
        inits.push_back(&use);
      } else if (user->getNumRegions() == 0 && user->getNumResults() != 0 &&
                 isMemoryEffectFree(user) &&
                 llvm::all_of(user->getResultTypes(), isElementType)) {
        steps.insert(user);
      } else {
        return false;
      }
    }
  }
  if (cost > kModerateCost || (usesInKernels.empty() && inits.empty()))
    return false;

  remarkPassed(op.getLoc(), "Wait", "this value stays on the device");
  for (OpOperand *init : inits)
    init->set(op.getTensor());
  DenseMap<Region *, IRMapping> copies;
  DenseMap<Region *, Operation *> firsts;
  for (OpOperand *use : usesInKernels) {
    Region *region = getKernelRegion(use->getOwner());
    IRMapping &copy = copies[region];
    std::function<Value(Value, OpBuilder &)> recompute = [&](Value value,
                                                             OpBuilder &b) {
      Operation *step = value.getDefiningOp();
      if (!copy.contains(value) && steps.contains(step)) {
        for (Value operand : step->getOperands())
          recompute(operand, b);
        b.clone(*step, copy);
      }
      return copy.lookupOrDefault(value);
    };
    OpBuilder b(
        firsts.try_emplace(region, &region->front().front()).first->second);
    use->set(recompute(use->get(), b));
  }
  return true;
}
