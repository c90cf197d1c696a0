//===- SplitAliasSets.cpp - Keeping bufferization fast on long programs ---===//
//
// One-shot bufferization compares every read of a buffer with every write, for
// each op that may update it. That is cubic in the number of such ops, so this
// keeps the number small.
//
//===----------------------------------------------------------------------===//

#include "cccl-mlir/Dialect/CCCL/IR/CCCLOps.h"
#include "cccl-mlir/Dialect/CCCL/Transforms/Passes.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Arrays.h"
#include "mlir/Dialect/Bufferization/IR/BufferizableOpInterface.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Interfaces/SubsetOpInterface.h"

namespace mlir::cccl {
#define GEN_PASS_DEF_SPLITALIASSETSPASS
#include "cccl-mlir/Dialect/CCCL/Transforms/Passes.h.inc"
} // namespace mlir::cccl

using namespace mlir;
using namespace mlir::bufferization;
using namespace mlir::cccl;

constexpr size_t kMaxUpdates = 16;

/// Gives each run of kMaxUpdates uses its own copy of `empty`, which CSE has
/// made of many.
static void unshare(tensor::EmptyOp empty) {
  if (!empty.getResult().hasNUsesOrMore(kMaxUpdates + 1))
    return;
  SmallVector<std::pair<Operation *, OpOperand *>> uses;
  for (OpOperand &use : empty->getUses())
    if (Operation *user =
            empty->getBlock()->findAncestorOpInBlock(*use.getOwner()))
      uses.emplace_back(user, &use);
  llvm::sort(uses, [](const auto &a, const auto &b) {
    return a.first != b.first && a.first->isBeforeInBlock(b.first);
  });
  Value copy = empty;
  for (auto [i, entry] : llvm::enumerate(uses)) {
    if (i != 0 && i % kMaxUpdates == 0)
      copy = OpBuilder(entry.first).clone(*empty)->getResult(0);
    entry.second->set(copy);
  }
}

namespace {

/// The updates, each of the one before, that led to a tensor.
struct Chain {
  size_t length = 0;
  /// Nothing else may write to the buffer, or view it.
  bool isExclusive = false;
  /// The program may rely on its staying where it is.
  bool mustStay = false;
};

class ChainCutter {
public:
  explicit ChainCutter(FunctionOpInterface function);

  void visit(Operation *op);

private:
  Value getUpdated(OpOperand &use) const;
  OpOperand *getOnlyUpdate(Value tensor) const;
  Chain getChain(OpOperand &update) const;
  Value cutOutAndBack(Value tensor) const;

  /// Whether a tensor may lie in memory that the program can see otherwise.
  bool hasVisibleTensors;
  BufferizationOptions options;
  AnalysisState state{options};
  DenseMap<Value, Chain> chains;
};

} // namespace

ChainCutter::ChainCutter(FunctionOpInterface function) {
  auto isWritable = [](BlockArgument argument) {
    return isa<TensorType>(argument.getType()) &&
           getDeclaredWritable(argument) != false;
  };
  auto visit = [](ToTensorOp op) {
    return WalkResult(failure(op.getWritable()));
  };
  hasVisibleTensors = llvm::any_of(function.getArguments(), isWritable) ||
                      function.walk(visit).wasInterrupted();
}

/// The result that takes the place of the tensor of `use`, or null.
Value ChainCutter::getUpdated(OpOperand &use) const {
  if (!isa<AlgorithmOpInterface, DestinationStyleOpInterface>(use.getOwner()) ||
      !isa<RankedTensorType>(use.get().getType()))
    return {};
  AliasingValueList results = state.getAliasingValues(use);
  return results.getNumAliases() == 1 ? results.begin()->value : Value();
}

/// An update of `tensor` in its own block, if all other uses only read it.
OpOperand *ChainCutter::getOnlyUpdate(Value tensor) const {
  auto onlyReads = [&](OpOperand &use) {
    Operation *user = use.getOwner();
    // Empty-tensor elimination may move what is inserted to its destination.
    return isa<BufferizableOpInterface>(user) &&
           !isa<CallOpInterface, SubsetInsertionOpInterface, ToBufferOp>(
               user) &&
           !user->hasTrait<OpTrait::IsTerminator>() &&
           !state.bufferizesToMemoryWrite(use) &&
           state.getAliasingValues(use).getNumAliases() == 0;
  };
  auto others =
      llvm::make_filter_range(tensor.getUses(), std::not_fn(onlyReads));
  if (!llvm::hasSingleElement(others))
    return nullptr;
  OpOperand &use = *others.begin();
  bool isBeside = use.getOwner()->getBlock() == tensor.getParentBlock();
  return isBeside && getUpdated(use) ? &use : nullptr;
}

/// Of the tensor that `update` takes.
Chain ChainCutter::getChain(OpOperand &update) const {
  Value tensor = update.get();
  Chain chain = chains.lookup(tensor);
  if (!chains.contains(tensor)) {
    bool isArgument = isa<BlockArgument>(tensor);
    Operation *parent = tensor.getParentRegion()->getParentOp();
    chain.isExclusive = isArgument
                            ? isa<FunctionOpInterface>(parent) &&
                                  tensor.getParentBlock()->isEntryBlock()
                            : isa<tensor::EmptyOp>(tensor.getDefiningOp());
    chain.mustStay =
        hasVisibleTensors &&
        (isArgument || llvm::any_of(tensor.getDefiningOp()->getOperandTypes(),
                                    llvm::IsaPred<ShapedType>));
  }
  chain.isExclusive = chain.isExclusive && getOnlyUpdate(tensor) == &update;
  return chain;
}

/// Gives a tensor that the analysis takes for a new one.
static Value cut(Value tensor, bool isExclusive) {
  ImplicitLocOpBuilder b(tensor.getLoc(), tensor.getContext());
  b.setInsertionPointAfterValue(tensor);
  auto type = cast<RankedTensorType>(tensor.getType());
  Operation *user = nullptr;
  Value renamed;
  if (isExclusive) {
    auto buffer = ToBufferOp::create(
        b, getMemRefTypeWithFullyDynamicLayout(type), tensor);
    user = buffer;
    renamed = ToTensorOp::create(b, type, buffer, /*restrict=*/true,
                                 /*writable=*/true);
  } else {
    // After this one copy, the chain is exclusive.
    user = AllocTensorOp::create(b, type, ValueRange(), /*copy=*/tensor);
    renamed = user->getResult(0);
  }
  tensor.replaceAllUsesExcept(renamed, user);
  return renamed;
}

/// Moves the rest of the chain to a copy, and puts its end back in `tensor`.
/// Null if too few updates follow for that to pay.
Value ChainCutter::cutOutAndBack(Value tensor) const {
  Value end = tensor;
  size_t length = 0;
  for (; OpOperand *update = getOnlyUpdate(end); ++length)
    end = getUpdated(*update);
  if (length < kMaxUpdates)
    return {};

  Value copy = cut(tensor, /*isExclusive=*/false);
  OpBuilder b(end.getContext());
  b.setInsertionPointAfterValue(end);
  SmallVector<OpOperand *> uses(llvm::make_pointer_range(end.getUses()));
  SmallVector<OpFoldResult> sizes = tensor::getMixedSizes(b, end.getLoc(), end);
  Value back = tensor::InsertSliceOp::create(
      b, end.getLoc(), end, tensor,
      SmallVector<OpFoldResult>(sizes.size(), b.getIndexAttr(0)), sizes,
      SmallVector<OpFoldResult>(sizes.size(), b.getIndexAttr(1)));
  for (OpOperand *use : uses)
    use->set(back);
  return copy;
}

void ChainCutter::visit(Operation *op) {
  for (OpOperand &operand : op->getOpOperands()) {
    Value result = getUpdated(operand);
    if (!result)
      continue;
    Chain chain = getChain(operand);
    if (++chain.length >= kMaxUpdates && !result.use_empty()) {
      Value renamed = chain.isExclusive || !chain.mustStay
                          ? cut(result, chain.isExclusive)
                          : cutOutAndBack(result);
      if (renamed) {
        result = renamed;
        chain = {0, /*isExclusive=*/true, chain.mustStay};
      }
    }
    chains[result] = chain;
  }
}

namespace {

struct SplitAliasSets : cccl::impl::SplitAliasSetsPassBase<SplitAliasSets> {
  void runOnOperation() override {
    getOperation()->walk([](FunctionOpInterface function) {
      SmallVector<Operation *> ops;
      function.walk([&](Operation *op) { ops.push_back(op); });
      for (Operation *op : ops)
        if (auto empty = dyn_cast<tensor::EmptyOp>(op))
          unshare(empty);
      ChainCutter cutter(function);
      for (Operation *op : ops)
        cutter.visit(op);
    });
  }
};

} // namespace
