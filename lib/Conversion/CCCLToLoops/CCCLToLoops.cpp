//===- CCCLToLoops.cpp - Algorithms as sequential loops -------------------===//

#include "cccl-mlir/Conversion/CCCLToLoops/CCCLToLoops.h"

#include "Loops.h"
#include "cccl-mlir/Conversion/Passes.h"
#include "cccl-mlir/Dialect/CCCL/Transforms/Decompose.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Remarks.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::cccl {
#define GEN_PASS_DEF_CONVERTCCCLTOLOOPSPASS
#include "cccl-mlir/Conversion/Passes.h.inc"
} // namespace mlir::cccl

using namespace mlir;
using namespace mlir::cccl;

Values cccl::forEachItem(Emitter &e, AlgorithmOpInterface op, bool reverse,
                         ValueRange state, ItemFn body) {
  Values shape = emitCountedShape(e, op), indices;
  // The outer sizes of an empty domain may be huge.
  for (Value size : llvm::drop_begin(shape, !shape.empty()))
    shape.front() = e.select(e.val(size).equals(0), size, shape.front());

  std::function<Values(ValueRange)> nest = [&](ValueRange outer) {
    if (indices.size() == shape.size())
      return body(indices, emitLoad(e, op, indices), outer);
    Val size = e.val(shape[indices.size()]);
    return e.loop(e.index(0), size, 1, outer, [&](Val i, ValueRange inner) {
      indices.push_back(reverse ? size - 1 - i : i);
      return nest(inner);
    });
  };
  return nest(state);
}

static void emitMapLoops(Emitter &e, AlgorithmOpInterface op) {
  forEachItem(e, op, /*reverse=*/false, /*state=*/{},
              [&](ValueRange indices, ValueRange item, ValueRange) {
                emitStore(e, op, indices,
                          emitMapOperator(e, op, indices, item));
                return Values();
              });
}

static void replaceWithLoops(AlgorithmOpInterface algorithm) {
  remarkFact(algorithm.getLoc(), "Loop",
             "loop for '" + algorithm->getName().getStringRef() + "'");
  Emitter e(algorithm);
  TypeSwitch<Operation *>(algorithm)
      .Case<ForEachOp, TransformOp>([&](auto op) { emitMapLoops(e, op); })
      .Case<PartitionOp, SelectOp>([&](auto op) { emitPartitionLoops(e, op); })
      .Case<SortOp, TopKOp>([&](auto op) { emitSortLoops(e, op); })
      .Case<MergeOp, ReduceByIndexOp, ReduceOp, ScanOp, UniqueOp>(
          [&](auto op) { emitLoops(e, op); })
      .DefaultUnreachable("algorithm with no loop lowering");
  algorithm.erase();
}

LogicalResult cccl::lowerNestedToLoops(Operation *root) {
  if (failed(decomposeAlgorithms(root, DecomposeFor::Loops)))
    return failure();
  root->walk([&](AlgorithmOpInterface op) {
    if (op != root)
      replaceWithLoops(op);
  });
  return success();
}

/// Moves `op` to a function of its own, which LLVM will not inline.
static void outline(Operation *op, SymbolTable &symbols) {
  SetVector<Value> used(llvm::from_range, op->getOperands());
  getUsedValuesDefinedAbove(op->getRegions(), used);
  auto isConstant = [](Value value) {
    return matchPattern(value, m_Constant());
  };
  Values arguments = llvm::filter_to_vector(used, std::not_fn(isConstant));

  Emitter e(op);
  auto function = func::FuncOp::create(
      op->getLoc(), "loops", e.getFunctionType(ValueRange(arguments), {}));
  function.setPrivate();
  function->setAttr("passthrough", e.getStrArrayAttr({"noinline"}));
  symbols.insert(function);
  func::CallOp::create(e, function, arguments);

  IRMapping mapping;
  e.setInsertionPointToStart(function.addEntryBlock());
  mapping.map(arguments, function.getArguments());
  for (Value constant : llvm::make_filter_range(used, isConstant))
    e.clone(*constant.getDefiningOp(), mapping);
  e.clone(*op, mapping);
  func::ReturnOp::create(e);
  op->erase();
}

/// LLVM's time grows faster than the number of loops in one function.
static void splitLongFunctions(ModuleOp module) {
  constexpr size_t kMaxAlgorithms = 32;
  SymbolTable symbols(module);
  for (func::FuncOp function : llvm::to_vector(module.getOps<func::FuncOp>())) {
    SmallVector<Operation *> ops;
    function.walk<WalkOrder::PreOrder>([&](AlgorithmOpInterface op) {
      if (op->getNumResults() == 0)
        ops.push_back(op);
      return WalkResult::skip();
    });
    if (ops.size() > kMaxAlgorithms)
      for (Operation *op : ops)
        outline(op, symbols);
  }
}

namespace {

struct ConvertCCCLToLoops
    : cccl::impl::ConvertCCCLToLoopsPassBase<ConvertCCCLToLoops> {
  void runOnOperation() override {
    if (auto module = dyn_cast<ModuleOp>(getOperation()))
      splitLongFunctions(module);
    if (failed(lowerNestedToLoops(getOperation())))
      signalPassFailure();
  }
};

} // namespace
