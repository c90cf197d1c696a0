//===- Aggregates.cpp - Only scalars between blocks -----------------------===//

#include "Lowering.h"

using namespace mlir;
using namespace mlir::cccl;

/// Empty for a scalar.
static SmallVector<Type> getMembers(Type type) {
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(type))
    return SmallVector<Type>(array.getNumElements(), array.getElementType());
  if (auto record = dyn_cast<LLVM::LLVMStructType>(type))
    return llvm::to_vector(record.getBody());
  return {};
}

static Value extract(OpBuilder &b, Value aggregate, int64_t member) {
  return LLVM::ExtractValueOp::create(b, aggregate.getLoc(), aggregate, member);
}

static void replaceWithMembers(OpBuilder &b, Value aggregate,
                               ValueRange members) {
  Location loc = aggregate.getLoc();
  Value joined = LLVM::PoisonOp::create(b, loc, aggregate.getType());
  for (auto [i, member] : llvm::enumerate(members))
    joined = LLVM::InsertValueOp::create(b, loc, joined, member, i);
  aggregate.replaceAllUsesWith(joined);
}

/// The members become the last arguments, so that nested ones are split too.
static void splitArguments(Block &block) {
  OpBuilder b(block.getParentOp());
  for (unsigned i = 0; i < block.getNumArguments();) {
    BlockArgument argument = block.getArgument(i);
    SmallVector<Type> types = getMembers(argument.getType());
    if (types.empty()) {
      ++i;
      continue;
    }
    for (BlockOperand &edge : block.getUses()) {
      auto branch = cast<BranchOpInterface>(edge.getOwner());
      SuccessorOperands passed =
          branch.getSuccessorOperands(edge.getOperandNumber());
      b.setInsertionPoint(branch);
      for (int64_t member : llvm::seq(std::ssize(types)))
        passed.append(extract(b, passed[i], member));
      passed.erase(i);
    }
    SmallVector<Value> members;
    for (Type type : types)
      members.push_back(block.addArgument(type, argument.getLoc()));
    b.setInsertionPointToStart(&block);
    replaceWithMembers(b, argument, members);
    block.eraseArgument(i);
  }
}

static void splitSelect(LLVM::SelectOp op) {
  OpBuilder b(op);
  SmallVector<LLVM::SelectOp> parts;
  for (int64_t i : llvm::seq(std::ssize(getMembers(op.getType())))) {
    Value ifTrue = extract(b, op.getTrueValue(), i);
    parts.push_back(LLVM::SelectOp::create(b, op.getLoc(), op.getCondition(),
                                           ifTrue,
                                           extract(b, op.getFalseValue(), i)));
  }
  if (parts.empty())
    return;
  replaceWithMembers(b, op, SmallVector<Value>(parts.begin(), parts.end()));
  op.erase();
  llvm::for_each(parts, splitSelect);
}

void cccl::splitAggregates(Operation *module) {
  for (auto function : module->getRegion(0).getOps<LLVM::LLVMFuncOp>()) {
    for (Block &block : function.getBody())
      if (!block.isEntryBlock())
        splitArguments(block);
    function.walk(splitSelect);
  }
}
