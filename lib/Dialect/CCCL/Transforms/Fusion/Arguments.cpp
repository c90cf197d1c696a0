//===- Arguments.cpp - Updates of writable arguments ----------------------===//

#include "Arguments.h"

#include "Analysis.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;
using namespace mlir::cccl;
using namespace mlir::cccl::fusion;

/// The operand whose memory `array` would share, or null.
static OpOperand *getAliased(Value array) {
  if (auto argument = dyn_cast<BlockArgument>(array)) {
    auto loop =
        dyn_cast<LoopLikeOpInterface>(argument.getOwner()->getParentOp());
    return loop ? loop.getTiedLoopInit(argument) : nullptr;
  }
  auto result = cast<OpResult>(array);
  Operation *op = result.getOwner();
  if (isa<Algorithm>(op))
    return &getTiedDestination(result);
  if (auto update = dyn_cast<DestinationStyleOpInterface>(op))
    return update.getTiedOpOperand(result);
  if (auto loop = dyn_cast<LoopLikeOpInterface>(op))
    return loop.getTiedLoopInit(result);
  return isView(op) ? &op->getOpOperand(0) : nullptr;
}

Value fusion::getWritableArgument(Value array) {
  if (!isa<TensorType>(array.getType()))
    return {};
  while (OpOperand *aliased = getAliased(array))
    array = aliased->get();
  auto argument = dyn_cast<BlockArgument>(array);
  return argument && getDeclaredWritable(argument) == true ? array : Value();
}

bool fusion::isLeftInArgument(Value result) {
  Value argument = getWritableArgument(result);
  Operation *writer = result.getDefiningOp();
  auto overwrites = [&](OpOperand &use) {
    return isOutput(use) && use.getOwner()->getBlock() == writer->getBlock() &&
           writer->isBeforeInBlock(use.getOwner());
  };
  return argument && llvm::none_of(argument.getUses(), overwrites) &&
         llvm::none_of(result.getUses(), overwrites);
}

static bool isUpdate(OpOperand &use) {
  auto update = dyn_cast<DestinationStyleOpInterface>(use.getOwner());
  return isOutput(use) || (update && update.isDpsInit(&use));
}

/// The uses, in `op` and inside it, of what lies in writable arguments.
static SmallVector<OpOperand *> findArgumentUses(Operation *op) {
  SmallVector<OpOperand *> uses;
  op->walk([&](Operation *nested) {
    if (!isView(nested) && !isa<tensor::DimOp>(nested))
      for (OpOperand &use : nested->getOpOperands())
        if (getWritableArgument(use.get()))
          uses.push_back(&use);
  });
  return uses;
}

bool fusion::clashOverArgument(Operation *a, Operation *b) {
  for (OpOperand *first : findArgumentUses(a))
    for (OpOperand *second : findArgumentUses(b))
      if ((isUpdate(*first) || isUpdate(*second)) &&
          getWritableArgument(first->get()) ==
              getWritableArgument(second->get()))
        return true;
  return false;
}

bool fusion::canUpdateInPlaceTogether(Operation *early, Operation *late) {
  auto isElementwise = [](OpOperand *use) {
    auto op = dyn_cast<Algorithm>(use->getOwner());
    bool writesInTurn =
        isOutput(*use) &&
        !op.scattersOutput(use->getOperandNumber() - op.getInputs().size());
    return (writesInTurn || readsAtOwnIndex(*use)) &&
           isa<BlockArgument>(getFirstDestination(use->get()));
  };
  for (Operation *op : {early, late})
    if (!isa<Algorithm>(op) || !cast<Algorithm>(op).canRunInPlace() ||
        !llvm::all_of(findArgumentUses(op), isElementwise))
      return false;
  return llvm::all_of(early->getUses(), [&](OpOperand &use) {
    return !late->isAncestor(use.getOwner()) || isOutput(use) ||
           readsAtOwnIndex(use);
  });
}
