//===- InsertChecks.cpp - Run-time checks of the caller's arrays ----------===//

#include "cccl-mlir/Dialect/CCCL/Transforms/Passes.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Algorithms.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Arrays.h"
#include "mlir/Analysis/AliasAnalysis/LocalAliasAnalysis.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Matchers.h"
#include "llvm/Support/FormatVariadic.h"

namespace mlir::cccl {
#define GEN_PASS_DEF_INSERTCHECKSPASS
#include "cccl-mlir/Dialect/CCCL/Transforms/Passes.h.inc"
} // namespace mlir::cccl

using namespace mlir;
using namespace mlir::cccl;

static void check(Emitter &e, Operation *op, Val condition,
                  const Twine &message, ValueRange values = {}) {
  if (!matchPattern(condition, m_One()))
    AssertOp::create(
        e, condition,
        ("'" + op->getName().getStringRef() + "' op " + message).str(), values);
}

static void checkLengths(Emitter &e, AlgorithmOpInterface op) {
  for (Value size : op.getShape())
    if (!size.getDefiningOp<memref::DimOp>())
      check(e, op, e.val(size) >= 0, "has the negative size {}", size);

  SmallVector<OpFoldResult> shape = op.getMixedShape();
  for (auto [array, arrayDim, domainDim] : op.getExtents()) {
    Val size =
        e.val(memref::getMixedSize(e, e.getLoc(), array->get(), arrayDim));
    Val expected = e.val(shape[domainDim]);
    check(e, op, size.equals(expected),
          describeOperand(*array) + " has length {} in dimension " +
              Twine(arrayDim) + ", but the domain has {}",
          {size, expected});
  }
}

static void checkOverlap(Emitter &e, AlgorithmOpInterface op) {
  auto getSize = [](OpOperand &array) {
    return getElementSize(getElementTypeOrSelf(array.get()));
  };
  SmallVector<AffineMap> maps = op.getInputMaps();
  for (auto [i, output] : llvm::enumerate(op.getOutputsMutable())) {
    for (auto [input, map] : llvm::zip(op.getInputsMutable(), maps)) {
      bool mayCoincide = op.canRunInPlace() && map.isIdentity() &&
                         !op.scattersOutput(i) &&
                         getSize(input) == getSize(output);
      if ((mayCoincide && input.get() == output.get()) ||
          LocalAliasAnalysis().alias(input.get(), output.get()).isNo())
        continue;

      Footprint in(e, input.get()), out(e, output.get());
      Val overlapBegin = in.address.max(out.address);
      Val overlapEnd =
          (in.address + in.numBytes).min(out.address + out.numBytes);
      Val isSafe =
          !(in.isContiguous && out.isContiguous) || overlapEnd <= overlapBegin;
      if (mayCoincide)
        isSafe = isSafe || in.address.equals(out.address);
      check(e, op, isSafe,
            describeOperand(output) + " overlaps " + describeOperand(input) +
                (mayCoincide ? " without lying exactly over it" : ""));
    }
  }
}

/// Checks as far out of the algorithms around `call` as each array allows, so
/// that the host can report the failure.
static void checkState(CallExternOp call) {
  for (auto [i, state] : llvm::enumerate(call.getState())) {
    if (!isa<MemRefType>(state.getType()))
      continue;
    Emitter e(call);
    for (Operation *op = call;
         op->getParentRegion() != state.getParentRegion();) {
      op = op->getParentOp();
      if (isa<AlgorithmOpInterface>(op))
        e.setInsertionPoint(op);
    }
    Footprint footprint(e, state);
    check(e, call, footprint.isContiguous || footprint.numBytes.equals(0),
          "state " + Twine(i) + " of @" + call.getCallee() +
              " must be contiguous");
  }
}

namespace {

struct InsertChecks : cccl::impl::InsertChecksPassBase<InsertChecks> {
  void runOnOperation() override {
    getOperation()->walk([&](AlgorithmOpInterface op) {
      if (failed(verifyLowerable(op)))
        return signalPassFailure();
      Emitter e(op);
      checkLengths(e, op);
      checkOverlap(e, op);
    });
    getOperation()->walk(checkState);
  }
};

} // namespace
