//===- BFloat16.cpp - Moving a bf16 without changing it -------------------===//

#include "Lowering.h"

using namespace mlir;
using namespace mlir::cccl;

static bool isSuccessorOperand(OpOperand &use) {
  auto branch = dyn_cast<BranchOpInterface>(use.getOwner());
  return branch && branch.getSuccessorBlockArgument(use.getOperandNumber());
}

void cccl::keepBFloat16AsBits(Operation *module) {
  SmallVector<Value> floats;
  auto collect = [&](ValueRange values) {
    llvm::copy_if(values, std::back_inserter(floats),
                  [](Value value) { return value.getType().isBF16(); });
  };
  module->walk([&](Block *block) {
    collect(block->getArguments());
    for (Operation &op : *block)
      collect(op.getResults());
  });

  OpBuilder b(module->getContext());
  Type i16 = b.getI16Type();
  for (Value value : floats) {
    auto uses = llvm::to_vector(llvm::make_pointer_range(value.getUses()));
    bool isChosen = isa<BlockArgument>(value)
                        ? !value.getParentBlock()->isEntryBlock()
                        : isa<LLVM::SelectOp>(value.getDefiningOp());
    Value bits = value;
    b.setInsertionPointAfterValue(value);
    if (isChosen)
      value.setType(i16);
    else
      bits = LLVM::BitcastOp::create(b, value.getLoc(), i16, value);

    for (OpOperand *use : uses) {
      b.setInsertionPoint(use->getOwner());
      use->set(isSuccessorOperand(*use) || isa<LLVM::SelectOp>(use->getOwner())
                   ? bits
                   : LLVM::BitcastOp::create(b, value.getLoc(), b.getBF16Type(),
                                             bits));
    }
  }
}
