//===- BufferChecks.cpp - Run-time checks of where arrays lie -------------===//

#include "Checks.h"
#include "cccl-mlir/Dialect/CCCL/Transforms/Passes.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Algorithms.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Arrays.h"
#include "mlir/Analysis/AliasAnalysis/LocalAliasAnalysis.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Matchers.h"

namespace mlir::cccl {
#define GEN_PASS_DEF_INSERTBUFFERCHECKSPASS
#include "cccl-mlir/Dialect/CCCL/Transforms/Passes.h.inc"
} // namespace mlir::cccl

using namespace mlir;
using namespace mlir::cccl;

static void checkApart(Emitter &e, OpOperand &output, OpOperand &other,
                       bool mayCoincide) {
  if ((mayCoincide && other.get() == output.get()) ||
      LocalAliasAnalysis().alias(other.get(), output.get()).isNo())
    return;
  Footprint a(e, other.get()), b(e, output.get());
  Val isStrided = !(a.isContiguous && b.isContiguous);
  Val isSafe = isStrided || !a.meets(b);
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
  size_t numOutputs = op.getOutputs().size();
  SmallVector<OpOperand *> destinations = op.getDestinations();
  // Two scatters may share an array, and fill different parts of it.
  auto mayShare = [&](size_t i, size_t j) {
    auto fillsFront = [&](size_t k) {
      return isa<PartitionOp>(op) ? !op.scattersOutput(k)
                                  : op.writesEachResult(k);
    };
    return std::max(i, j) < numOutputs && !op.overwritesOutput(i) &&
           !op.overwritesOutput(j) && !(fillsFront(i) && fillsFront(j));
  };

  for (auto [i, destination] : llvm::enumerate(destinations)) {
    OpOperand &output = *destination;
    for (auto [input, map] : llvm::zip(op.getInputsMutable(), maps))
      checkApart(e, output, input,
                 op.canRunInPlace() && map.isIdentity() &&
                     !op.scattersOutput(i) &&
                     getSize(input) == getSize(output));
    for (size_t earlier : llvm::seq(i))
      if (!mayShare(i, earlier))
        checkApart(e, output, *destinations[earlier], /*mayCoincide=*/false);
    // A single result is stored after all that it depends on was read.
    if (op.getResultRank() == 0)
      continue;
    for (OpOperand &other : op->getOpOperands().drop_front(maps.size()))
      if (isa<MemRefType>(other.get().getType()) &&
          !llvm::is_contained(destinations, &other))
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

/// This comes after fusion, which has removed the slices whose sizes the host
/// need not wait for.
static void checkBounds(memref::SubViewOp op) {
  if (op->getParentOfType<AlgorithmOpInterface>())
    return;
  Emitter e(op);
  Val isEmpty = e.boolean(false);
  for (OpFoldResult size : op.getMixedSizes())
    isEmpty = isEmpty || e.val(size).equals(0);
  for (auto [dim, range] :
       llvm::enumerate(getOrCreateRanges(op, e, e.getLoc()))) {
    Val length = e.val(getArraySize(e, op.getSource(), dim));
    Val first = e.val(range.offset), size = e.val(range.size);
    Val last = (size - 1) * e.val(range.stride) + first;
    Val fits = size >= 0 &&
               (isEmpty || (first.isBelow(length) && last.isBelow(length)));
    if (!matchPattern(fits, m_One()))
      AssertOp::create(
          e, fits,
          ("the slice has {} elements from index {}, but dimension " +
           Twine(dim) + " has length {}")
              .str(),
          ValueRange{size, first, length});
  }
}

namespace {

struct InsertBufferChecks
    : cccl::impl::InsertBufferChecksPassBase<InsertBufferChecks> {
  void runOnOperation() override {
    getOperation()->walk([&](AlgorithmOpInterface op) {
      if (failed(verifyLowerable(op)))
        return signalPassFailure();
      checkOverlap(op);
    });
    getOperation()->walk(checkState);
    getOperation()->walk(checkBounds);
  }
};

} // namespace
