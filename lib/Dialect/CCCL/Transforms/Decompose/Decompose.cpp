//===- Decompose.cpp - Algorithms as simpler ones -------------------------===//

#include "cccl-mlir/Dialect/CCCL/Transforms/Decompose.h"

#include "../Materialize.h"
#include "Rewrites.h"
#include "cccl-mlir/Dialect/CCCL/Transforms/Passes.h"
#include "cccl-mlir/Dialect/CCCL/Utils/KernelNames.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::cccl {
#define GEN_PASS_DEF_DECOMPOSEPASS
#include "cccl-mlir/Dialect/CCCL/Transforms/Passes.h.inc"
} // namespace mlir::cccl

using namespace mlir;
using namespace mlir::cccl;

bool cccl::isRadixSort(SortOp op) {
  return op.getOrdering() && !op.hasTable() &&
         AlgorithmOpInterface(op).getCrossDims().empty();
}

static bool hasLargeItems(AlgorithmOpInterface op) {
  return getTotalSize(op.getItemTypes()) > kMaxMovedBytes;
}

/// The kernel for runs compares at the ends of tiles more than once, and passes
/// the keys there from lane to lane.
static bool suitsRunKernel(UniqueOp op) {
  SmallVector<Type> keys = op.getStoredTypes();
  keys.truncate(op.getNumKeys());
  return getTotalSize(keys) <= kMaxMovedBytes &&
         !hasSideEffects(op.getOperatorRegion());
}

static bool isForCub(AlgorithmOpInterface op, DecomposeFor target) {
  return target == DecomposeFor::Kernels && op.getBackend() == Backend::Cub;
}

static bool isForNative(AlgorithmOpInterface op, DecomposeFor target) {
  return target == DecomposeFor::Kernels && op.getBackend() != Backend::Cub;
}

static bool needsRewrite(AlgorithmOpInterface op, DecomposeFor target) {
  if (isa<LineTransformOp>(op))
    return !isForNative(op, target) || !op->hasAttr(kFitsOnChipAttrName);
  if (isa<AdjacentDifferenceOp, HistogramOp, RunLengthEncodeOp, SearchOp>(op))
    return true;
  if (target == DecomposeFor::Loops)
    return false;
  if (auto unique = dyn_cast<UniqueOp>(*op))
    return !suitsRunKernel(unique) ||
           (isForCub(op, target) &&
            (hasLargeItems(op) || !toleratesPadding(op.getOperatorRegion())));
  if (auto reduce = dyn_cast<ReduceByIndexOp>(*op))
    return isForCub(op, target) ? !isTally(reduce) : !matchAtomics(reduce);
  return isa<TopKOp>(op) || (isa<MergeOp, SortOp>(op) && hasLargeItems(op));
}

static bool repeatsLoad(AlgorithmOpInterface op, DecomposeFor target) {
  if (isa<AdjacentDifferenceOp, MergeOp>(op))
    return true;
  // CUB loads keys apart from values, and again at the edges of tiles.
  if (isForCub(op, target))
    return TypeSwitch<Operation *, bool>(op)
        .Case<ReduceOp, ScanOp, UniqueOp>(
            [](auto keyed) { return keyed.getNumKeys() != 0; })
        .Default(false);
  if (isa<UniqueOp>(op))
    return needsRewrite(op, target);
  auto sort = dyn_cast<SortOp>(*op);
  return target == DecomposeFor::Kernels &&
         (isa<TopKOp>(op) || (sort && isRadixSort(sort) && !hasLargeItems(op)));
}

bool cccl::hasKernel(AlgorithmOpInterface op) {
  auto table = dyn_cast<TableOpInterface>(*op);
  return !needsRewrite(op, DecomposeFor::Kernels) &&
         !(table && hasSideEffects(table.getTableRegion())) &&
         !(repeatsLoad(op, DecomposeFor::Kernels) &&
           hasSideEffects(op.getLoadRegion()));
}

/// Says whether it replaced `op`, which the caller then erases.
static bool emitReplacement(AlgorithmOpInterface op, DecomposeFor target) {
  if (auto lines = dyn_cast<LineTransformOp>(*op))
    separateOperators(lines);
  materializeEffectfulTable(op);
  if (repeatsLoad(op, target))
    materializeEffectfulLoad(op);
  if (!needsRewrite(op, target))
    return false;
  // The ops that replace it take its location.
  noteHeld(op, op);
  Emitter e(op);
  TypeSwitch<Operation *>(op)
      .Case<AdjacentDifferenceOp, SearchOp>(
          [&](auto map) { emitAsTransform(e, map); })
      .Case([&](LineTransformOp lines) {
        if (isForNative(op, target))
          emitByLineLength(e, lines);
        else
          emitAsReductions(e, lines);
      })
      .Case([&](UniqueOp unique) { emitAsSelect(e, unique); })
      .Case([&](RunLengthEncodeOp encode) { emitAsReduceByKey(e, encode); })
      .Case([&](HistogramOp histogram) { emitAsReduceByIndex(e, histogram); })
      .Case([&](ReduceByIndexOp reduce) { emitAsSortAndReduce(e, reduce); })
      .Case([&](TopKOp top) {
        int64_t keyBytes =
            getTotalSize(OrderedOpInterface(top).getFieldTypes());
        if (isForCub(op, target))
          emitAsSort(e, top);
        else if (getTotalSize(op.getItemTypes()) > keyBytes + kMaxMovedBytes)
          emitOnPositions(e, top);
        else
          emitAsRadixSelection(e, top);
      })
      .Case<MergeOp, SortOp>([&](auto large) { emitOnPositions(e, large); });
  return true;
}

/// Says whether it made algorithms that may need the same.
static bool decompose(AlgorithmOpInterface op, DecomposeFor target) {
  Operation *previous = op->getPrevNode();
  bool isReplaced = emitReplacement(op, target);
  for (Operation *made = op->getPrevNode(); made != previous;
       made = made->getPrevNode())
    made->walk(
        [&](AlgorithmOpInterface part) { part.setBackend(op.getBackend()); });
  if (isReplaced)
    op.erase();
  return isReplaced;
}

LogicalResult cccl::decomposeAlgorithms(Operation *root, DecomposeFor target) {
  for (bool changed = true; changed;) {
    changed = false;
    SmallVector<AlgorithmOpInterface> ops;
    root->walk([&](AlgorithmOpInterface op) {
      if (op != root)
        ops.push_back(op);
    });
    for (AlgorithmOpInterface op : ops) {
      if (failed(verifyLowerable(op)))
        return failure();
      changed |= decompose(op, target);
    }
  }
  return success();
}

namespace {

struct Decompose : cccl::impl::DecomposePassBase<Decompose> {
  void runOnOperation() override {
    if (failed(decomposeAlgorithms(getOperation(), DecomposeFor::Kernels)))
      signalPassFailure();
  }
};

} // namespace
