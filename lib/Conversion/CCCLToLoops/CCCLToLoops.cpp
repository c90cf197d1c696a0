//===- CCCLToLoops.cpp - Algorithms as sequential loops -------------------===//

#include "cccl-mlir/Conversion/CCCLToLoops/CCCLToLoops.h"

#include "cccl-mlir/Conversion/Passes.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Algorithms.h"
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

using ItemFn =
    function_ref<Values(ValueRange indices, ValueRange item, ValueRange state)>;

/// Loads each item in row-major order, or its reverse, and threads `state`
/// through `body`.
static Values forEachItem(Emitter &e, AlgorithmOpInterface op, bool reverse,
                          ValueRange state, ItemFn body) {
  Values shape = emitCountedShape(e, op), indices;
  // The outer sizes of an empty domain may be huge.
  for (Value size : llvm::drop_begin(shape, !shape.empty()))
    shape.front() = e.select(e.val(size).equals(0), size, shape.front());

  std::function<Values(ValueRange)> emitLoops = [&](ValueRange outer) {
    if (indices.size() == shape.size()) {
      Values elements;
      for (auto [input, map] : llvm::zip(op.getInputs(), op.getInputMaps()))
        elements.push_back(emitInputRead(e, input, map, indices));
      return body(indices, emitLoadRegion(e, op, indices, elements), outer);
    }
    Val size = e.val(shape[indices.size()]);
    return e.loop(e.index(0), size, 1, outer, [&](Val i, ValueRange inner) {
      indices.push_back(reverse ? size - 1 - i : i);
      return emitLoops(inner);
    });
  };
  return emitLoops(state);
}

static void lowerMap(Emitter &e, AlgorithmOpInterface op) {
  forEachItem(e, op, /*reverse=*/false, /*state=*/{},
              [&](ValueRange indices, ValueRange item, ValueRange) {
                emitStore(e, op, indices,
                          emitMapOperator(e, op, indices, item));
                return Values();
              });
}

static void lowerReduce(Emitter &e, ReduceOp op) {
  Combiner combine(e, op);
  Values state = forEachItem(
      e, op, /*reverse=*/false, combine.fromInit(op.getInit()).flatten(),
      [&](ValueRange, ValueRange item, ValueRange before) {
        return combine(Partial::unflatten(e, before), combine.some(item))
            .flatten();
      });
  Partial total = Partial::unflatten(e, state);
  e.when(total.exists, [&] { emitStore(e, op, /*indices=*/{}, total.value); });
}

static void lowerScan(Emitter &e, ScanOp op) {
  Combiner combine(e, op);
  forEachItem(e, op, op.getReverse(), combine.fromInit(op.getInit()).flatten(),
              [&](ValueRange indices, ValueRange item, ValueRange state) {
                Partial before = Partial::unflatten(e, state);
                Partial after = combine(before, combine.some(item));
                const Partial &result = op.getExclusive() ? before : after;
                e.when(result.exists,
                       [&] { emitStore(e, op, indices, result.value); });
                return after.flatten();
              });
}

LogicalResult cccl::lowerToLoops(AlgorithmOpInterface op) {
  if (failed(verifyLowerable(op)))
    return failure();
  Emitter e(op);
  TypeSwitch<Operation *>(op)
      .Case<ForEachOp, TransformOp>([&](auto map) { lowerMap(e, map); })
      .Case([&](ReduceOp reduce) { lowerReduce(e, reduce); })
      .Case([&](ScanOp scan) { lowerScan(e, scan); })
      .DefaultUnreachable("algorithm with no loop lowering");
  op.erase();
  return success();
}

namespace {

struct ConvertCCCLToLoops
    : cccl::impl::ConvertCCCLToLoopsPassBase<ConvertCCCLToLoops> {
  void runOnOperation() override {
    getOperation()->walk([&](AlgorithmOpInterface op) {
      if (failed(lowerToLoops(op)))
        signalPassFailure();
    });
  }
};

} // namespace
