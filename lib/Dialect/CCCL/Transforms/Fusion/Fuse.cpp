//===- Fuse.cpp - Applying the rules of fusion ----------------------------===//

#include "Rules.h"
#include "cccl-mlir/Dialect/CCCL/Transforms/Passes.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/MemRef/Transforms/Transforms.h"
#include "mlir/Dialect/Tensor/Transforms/Transforms.h"
#include "mlir/IR/Dominance.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Transforms/CSE.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

namespace mlir::cccl {
#define GEN_PASS_DEF_FUSEPASS
#include "cccl-mlir/Dialect/CCCL/Transforms/Passes.h.inc"
} // namespace mlir::cccl

using namespace mlir;
using namespace mlir::cccl;
using namespace mlir::cccl::fusion;

template <auto Apply>
static bool tryRule(Fuser &f, Operation *op) {
  using Op = typename llvm::function_traits<decltype(Apply)>::template arg_t<1>;
  if constexpr (std::is_pointer_v<Op>)
    return Apply(f, op);
  else
    return isa<Op>(op) && Apply(f, cast<Op>(op));
}

/// A rule gets its turn only when none before it applies anywhere. The order
/// matters, since one fusion can rule out a better one, so these are not
/// patterns for a greedy driver.
constexpr std::array kRules = {tryRule<useCheckedSizes>,
                               tryRule<foldBoundOfCount>,
                               tryRule<foldClampOfCount>,
                               tryRule<dropWholeSlice>,
                               tryRule<makeScalarFill>,
                               tryRule<flattenTransform>,
                               tryRule<simplifyInputs>,
                               tryRule<skipOverwrittenResults>,
                               tryRule<dropUnusedOutputs>,
                               tryRule<dropUnusedValues>,
                               tryRule<movePredicateToLoad>,
                               tryRule<fitOutputsToItems>,
                               tryRule<useCountOnDevice>,
                               tryRule<useTableCountOnDevice>,
                               tryRule<keepScalarOnDevice>,
                               tryRule<sortOnlySlice>,
                               tryRule<computeOnlySlice>,
                               tryRule<expandDomain>,
                               tryRule<fuseProducer>,
                               tryRule<fuseSelection>,
                               tryRule<countWithoutSelecting>,
                               tryRule<mergeSiblings>,
                               tryRule<fuseConsumer>,
                               tryRule<fuseLines>,
                               tryRule<rideOnLoad>};

/// Such code never runs to its end, and its static sizes may clash.
static bool failsForSure(Block &block) {
  return llvm::any_of(block.getOps<AssertOp>(), [](AssertOp check) {
    return matchPattern(check.getCondition(), m_Zero());
  });
}

/// Consumers come before their producers.
static SmallVector<Operation *> findHostOps(Operation *function) {
  SmallVector<Operation *> ops;
  function->walk<WalkOrder::PreOrder>([&](Block *block) {
    if (isa<Algorithm>(block->getParentOp()))
      return WalkResult::skip();
    if (!failsForSure(*block))
      llvm::append_range(ops, llvm::make_pointer_range(*block));
    return WalkResult::advance();
  });
  std::ranges::reverse(ops);
  return ops;
}

static bool applyFirstRule(Fuser &f, Operation *function) {
  f.startRound();
  SmallVector<Operation *> ops = findHostOps(function);
  for (auto *rule : kRules) {
    bool changed = false;
    for (Operation *op : ops)
      changed |= !f.isErased(op) && rule(f, op);
    if (changed)
      return true;
  }
  f.reportRefusals(ops);
  return false;
}

namespace {

struct Fuse : cccl::impl::FusePassBase<Fuse> {
  using Base::Base;

  void runOnOperation() override {
    SetVector<Operation *> functions;
    WalkResult result = getOperation()->walk([&](Algorithm op) {
      if (auto function = op->getParentOfType<FunctionOpInterface>();
          function && op->getNumResults() != 0)
        functions.insert(function);
      return WalkResult(verifyNormalForm(op));
    });
    if (result.wasInterrupted())
      return signalPassFailure();
    if (functions.empty())
      return markAllAnalysesPreserved();

    FrozenRewritePatternSet patterns = getCleanupPatterns();
    for (Operation *function : functions) {
      Fuser f(function, backend);
      do
        cleanUp(function, patterns);
      while (applyFirstRule(f, function));
      for (Operation *op : findHostOps(function))
        if (auto read = dyn_cast<tensor::ExtractOp>(op))
          delayReadOfCount(read);
    }
  }

  RewritePatternSet getCleanupPatterns() {
    MLIRContext *context = &getContext();
    RewritePatternSet patterns(context);
    for (Dialect *dialect : context->getLoadedDialects())
      dialect->getCanonicalizationPatterns(patterns);
    for (RegisteredOperationName op : context->getRegisteredOperations())
      op.getCanonicalizationPatterns(patterns, context);
    memref::populateResolveRankedShapedTypeResultDimsPatterns(patterns);
    memref::populateResolveShapedTypeResultDimsPatterns(patterns);
    tensor::populateFoldTensorEmptyPatterns(patterns);
    tensor::populateMergeConsecutiveInsertExtractSlicePatterns(patterns);
    return patterns;
  }

  /// The rules compare values, so equal ones must be one.
  void cleanUp(Operation *function, const FrozenRewritePatternSet &patterns) {
    IRRewriter rewriter(&getContext());
    for (bool changed = true; changed;) {
      (void)applyPatternsGreedily(
          function, patterns, GreedyRewriteConfig().setUseTopDownTraversal());
      DominanceInfo dominance;
      changed = false;
      eliminateCommonSubExpressions(rewriter, dominance, function, &changed);
    }
  }
};

} // namespace
