//===- CCCLToLoops.cpp - Algorithms as sequential loops -------------------===//

#include "cccl-mlir/Conversion/CCCLToLoops/CCCLToLoops.h"

#include "Loops.h"
#include "cccl-mlir/Conversion/Passes.h"
#include "cccl-mlir/Dialect/CCCL/Transforms/Decompose.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Remarks.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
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

namespace {

struct ConvertCCCLToLoops
    : cccl::impl::ConvertCCCLToLoopsPassBase<ConvertCCCLToLoops> {
  void runOnOperation() override {
    if (failed(lowerNestedToLoops(getOperation())))
      signalPassFailure();
  }
};

} // namespace
