//===- Normalize.cpp - Removing operators and iterators -------------------===//

#include "cccl-mlir/Dialect/CCCL/Transforms/NormalForm.h"
#include "cccl-mlir/Dialect/CCCL/Transforms/Passes.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Iterators.h"
#include "mlir/IR/PatternMatch.h"

namespace mlir::cccl {
#define GEN_PASS_DEF_NORMALIZEPASS
#include "cccl-mlir/Dialect/CCCL/Transforms/Passes.h.inc"
} // namespace mlir::cccl

using namespace mlir;
using namespace mlir::cccl;

static bool passesOperatorOrIterator(func::FuncOp function) {
  return function && hasOperatorOrIterator(function.getFunctionType());
}

/// Checks that inlining `function` and what it names will end.
static LogicalResult verifyInlinable(func::FuncOp function,
                                     SymbolTable &symbols) {
  auto refuse = [&](StringRef reason) {
    return function.emitOpError()
           << "takes or returns an operator or iterator, so it must be "
           << "inlined, but " << reason;
  };
  if (!function.getBody().hasOneBlock())
    return refuse(function.isExternal()
                      ? "it has no body"
                      : "it has several blocks; run 'lift-cf-to-scf' first");
  if (!isa<func::ReturnOp>(function.front().getTerminator()))
    return refuse("it never returns");

  SetVector<Operation *> reached;
  auto visit = [&](Operation *user) {
    for (const SymbolTable::SymbolUse &use :
         SymbolTable::getSymbolUses(&user->getRegion(0))
             .value_or(SymbolTable::UseRange({}))) {
      auto callee =
          symbols.lookup<func::FuncOp>(use.getSymbolRef().getRootReference());
      if (passesOperatorOrIterator(callee))
        reached.insert(callee);
    }
  };
  visit(function);
  for (size_t numVisited = 0; numVisited < reached.size();)
    visit(reached[numVisited++]);
  return reached.contains(function) ? refuse("it is recursive") : success();
}

static void inlineBody(func::CallOp call, func::FuncOp callee) {
  OpBuilder b(call);
  IRMapping mapping;
  mapping.map(callee.getArguments(), call.getOperands());
  for (Operation &op : callee.front().without_terminator())
    b.clone(op, mapping);
  for (auto [result, returned] : llvm::zip_equal(
           call.getResults(), callee.front().getTerminator()->getOperands()))
    result.replaceAllUsesWith(mapping.lookup(returned));
  call.erase();
}

/// Inlines and resolves what it can. Each step may bring another definition
/// into sight, as when an operator is the state of another.
static void resolveOperators(func::FuncOp function, SymbolTable &symbols) {
  PatternRewriter rewriter(function.getContext());
  for (bool changed = true; changed;) {
    changed = false;
    function.walk([&](Operation *op) {
      if (auto apply = dyn_cast<ApplyOp>(op)) {
        rewriter.setInsertionPoint(apply);
        changed |= succeeded(ApplyOp::canonicalize(apply, rewriter));
      } else if (auto call = dyn_cast<func::CallOp>(op)) {
        auto callee = symbols.lookup<func::FuncOp>(call.getCallee());
        if (passesOperatorOrIterator(callee)) {
          inlineBody(call, callee);
          changed = true;
        }
      }
    });
  }
}

/// Normalizes the algorithms that it can, and says whether there were any.
static FailureOr<bool> normalizeAlgorithms(func::FuncOp function) {
  bool changed = false;
  WalkResult result = function.walk([&](AlgorithmOpInterface op) -> WalkResult {
    if (op.isInNormalForm() || !llvm::all_of(op->getOperands(), isFoldable))
      return WalkResult::advance();
    changed = true;
    return rewriteToNormalForm(op);
  });
  if (result.wasInterrupted())
    return failure();
  return changed;
}

/// Erases the operators and iterators, and reports any that is still needed.
static LogicalResult eraseOperatorsAndIterators(func::FuncOp function) {
  function.walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *op) {
    if (isa<OperatorOp, LambdaOp, IteratorOpInterface>(op) && op->use_empty())
      op->erase();
  });
  WalkResult result = function.walk([](Operation *op) -> WalkResult {
    for (Value operand : op->getOperands())
      if (isOperatorOrIterator(operand.getType()))
        return op->emitOpError()
               << "uses a value of type " << operand.getType()
               << " that is chosen at run time; an operator or iterator "
               << "cannot be selected, yielded or carried by a loop";
    return WalkResult::advance();
  });
  return failure(result.wasInterrupted());
}

static LogicalResult normalize(func::FuncOp function, SymbolTable &symbols) {
  // Folding an iterator applies its operators, which may hold more algorithms.
  FailureOr<bool> changed = true;
  while (succeeded(changed) && *changed) {
    resolveOperators(function, symbols);
    changed = normalizeAlgorithms(function);
  }
  return failed(changed) ? failure() : eraseOperatorsAndIterators(function);
}

namespace {

struct Normalize : cccl::impl::NormalizePassBase<Normalize> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    SymbolTable symbols(module);
    SmallVector<func::FuncOp> inlined, kept;
    for (auto function : module.getOps<func::FuncOp>())
      (passesOperatorOrIterator(function) ? inlined : kept).push_back(function);

    for (func::FuncOp function : inlined)
      if (failed(verifyInlinable(function, symbols)))
        return signalPassFailure();
    for (func::FuncOp function : kept)
      if (failed(normalize(function, symbols)))
        return signalPassFailure();

    // A public one stays, and may need the others.
    if (llvm::all_of(inlined, [](func::FuncOp f) { return f.isPrivate(); }))
      for (func::FuncOp function : inlined)
        function.erase();
  }
};

} // namespace
