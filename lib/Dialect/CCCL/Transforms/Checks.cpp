//===- Checks.cpp - Run-time checks of the caller's arrays ----------------===//

#include "Checks.h"

#include "cccl-mlir/Dialect/CCCL/Transforms/Passes.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Algorithms.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Arrays.h"
#include "mlir/Analysis/AliasAnalysis/LocalAliasAnalysis.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"

namespace mlir::cccl {
#define GEN_PASS_DEF_INSERTBUFFERCHECKSPASS
#define GEN_PASS_DEF_INSERTLENGTHCHECKSPASS
#include "cccl-mlir/Dialect/CCCL/Transforms/Passes.h.inc"
} // namespace mlir::cccl

using namespace mlir;
using namespace mlir::cccl;

void cccl::insertCheck(Emitter &e, Operation *op, Val condition,
                       const Twine &message, ValueRange values) {
  if (!matchPattern(condition, m_One()))
    AssertOp::create(
        e, condition,
        ("'" + op->getName().getStringRef() + "' op " + message).str(), values);
}

/// The sizes of an array are in range already, but those of `shape` may not be.
static void checkShape(Emitter &e, AlgorithmOpInterface op) {
  for (Value size : op.getShape())
    if (!isa_and_nonnull<memref::DimOp, tensor::DimOp>(size.getDefiningOp()))
      insertCheck(e, op, e.val(size) >= 0, "has the negative size {}", size);
  if (op.getRank() < 2)
    return;

  Val room = e.index(std::numeric_limits<int64_t>::max());
  Val isEmpty = e.boolean(false);
  for (OpFoldResult size : op.getMixedShape()) {
    room = room / e.val(size).max(1);
    isEmpty = isEmpty || e.val(size).equals(0);
  }
  insertCheck(e, op, isEmpty || room > 0,
              "has more items than 64 bits can count");
}

void cccl::insertLengthChecks(AlgorithmOpInterface op) {
  Emitter e(op);
  checkShape(e, op);
  SmallVector<OpFoldResult> shape = op.getMixedShape();
  for (auto [array, arrayDim, domainDim] : op.getExtents()) {
    Val size = e.val(getArraySize(e, array->get(), arrayDim));
    Val expected = e.val(shape[domainDim]);
    insertCheck(e, op, size.equals(expected),
                describeOperand(*array) + " has length {} in dimension " +
                    Twine(arrayDim) + ", but the domain has {}",
                {size, expected});
  }
}

static void checkApart(Emitter &e, OpOperand &output, OpOperand &other,
                       bool mayCoincide) {
  if ((mayCoincide && other.get() == output.get()) ||
      LocalAliasAnalysis().alias(other.get(), output.get()).isNo())
    return;
  Footprint a(e, other.get()), b(e, output.get());
  Val overlapBegin = a.address.max(b.address);
  Val overlapEnd = (a.address + a.numBytes).min(b.address + b.numBytes);
  Val isStrided = !(a.isContiguous && b.isContiguous);
  Val isSafe = isStrided || overlapEnd <= overlapBegin;
  if (mayCoincide)
    isSafe = isSafe || a.address.equals(b.address);
  insertCheck(e, output.getOwner(), isSafe,
              describeOperand(output) + " overlaps " + describeOperand(other) +
                  (mayCoincide ? " without lying exactly over it" : ""));
}

static void checkOverlap(AlgorithmOpInterface op) {
  Emitter e(op);
  auto getSize = [](OpOperand &array) {
    return getElementSize(getElementTypeOrSelf(array.get()));
  };
  SmallVector<AffineMap> maps = op.getInputMaps();
  MutableArrayRef<OpOperand> outputs = op.getOutputsMutable();
  MutableArrayRef<OpOperand> others =
      op->getOpOperands().drop_front(maps.size() + outputs.size());

  for (auto [i, output] : llvm::enumerate(outputs)) {
    for (auto [input, map] : llvm::zip(op.getInputsMutable(), maps))
      checkApart(e, output, input,
                 op.canRunInPlace() && map.isIdentity() &&
                     !op.scattersOutput(i) &&
                     getSize(input) == getSize(output));
    // Two scatters may share an array, and fill different parts of it.
    for (unsigned earlier : llvm::seq(i))
      if (op.overwritesOutput(i) || op.overwritesOutput(earlier))
        checkApart(e, output, outputs[earlier], /*mayCoincide=*/false);
    // A single result is stored after all that it depends on was read.
    for (OpOperand &other : others)
      if (isa<MemRefType>(other.get().getType()) && op.getResultRank() != 0)
        checkApart(e, output, other, /*mayCoincide=*/false);
  }
}

/// Checks as far out of the algorithms around `call` as each array allows, so
/// that the host can report the failure.
static void checkState(CallExternOp call) {
  for (auto [i, state] : llvm::enumerate(call.getState())) {
    if (!isa<MemRefType>(state.getType()))
      continue;
    Emitter e(call);
    e.setInsertionPoint(findOutermostAlgorithm(call, state));
    Footprint footprint(e, state);
    insertCheck(e, call, footprint.isContiguous || footprint.numBytes.equals(0),
                "state " + Twine(i) + " of @" + call.getCallee() +
                    " must be contiguous");
  }
}

namespace {

struct InsertLengthChecks
    : cccl::impl::InsertLengthChecksPassBase<InsertLengthChecks> {
  void runOnOperation() override {
    getOperation()->walk([&](AlgorithmOpInterface op) {
      if (failed(verifyNormalForm(op)))
        return signalPassFailure();
      insertLengthChecks(op);
    });
  }
};

struct InsertBufferChecks
    : cccl::impl::InsertBufferChecksPassBase<InsertBufferChecks> {
  void runOnOperation() override {
    getOperation()->walk([&](AlgorithmOpInterface op) {
      if (failed(verifyLowerable(op)))
        return signalPassFailure();
      checkOverlap(op);
    });
    getOperation()->walk(checkState);
  }
};

} // namespace
