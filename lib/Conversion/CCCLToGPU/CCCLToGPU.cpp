//===- CCCLToGPU.cpp - Algorithms as native kernels -----------------------===//

#include "DeviceAlgorithms.h"
#include "cccl-mlir/Conversion/Passes.h"
#include "cccl-mlir/Dialect/CCCL/Transforms/Decompose.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Algorithms.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::cccl {
#define GEN_PASS_DEF_CONVERTCCCLTOGPUPASS
#include "cccl-mlir/Conversion/Passes.h.inc"
} // namespace mlir::cccl

using namespace mlir;
using namespace mlir::cccl;

/// Shared memory must hold an item for each lane of a warp.
constexpr int64_t kMaxStagedItemBytes = 1536;

static void emitKernels(Kernel &k, AlgorithmOpInterface op) {
  switch (getFamily(op)) {
  case Family::Map:
    return isa<LineTransformOp>(op)
               ? emitLineTransform(k, cast<LineTransformOp>(op))
               : emitMap(k, op);
  case Family::Reduce:
    return emitReduce(k, cast<ReduceOp>(op));
  case Family::Scan:
    return emitScan(k, cast<ScanOp>(op));
  case Family::Staged:
    return TypeSwitch<Operation *>(op)
        .Case([&](ReduceOp reduce) { emitReduceByKey(k, reduce); })
        .Case([&](ScanOp scan) { emitScanByKey(k, scan); })
        .Case([&](UniqueOp unique) { emitUnique(k, unique); })
        .Default([&](Operation *) { emitPartition(k, op); });
  case Family::Rows:
  case Family::Groups:
    return cast<TableOpInterface>(*op).hasTable() ? emitSegmentFold(k, op)
                                                  : emitLineFold(k, op);
  case Family::Bins:
    return emitReduceByIndex(k, cast<ReduceByIndexOp>(op));
  case Family::Radix:
    return emitRadixSort(k, cast<SortOp>(op));
  case Family::MergeSort:
  case Family::Merge:
    return isa<SortOp>(op) ? emitMergeSort(k, cast<SortOp>(op))
                           : emitMerge(k, cast<MergeOp>(op));
  }
}

static LogicalResult lowerToKernel(AlgorithmOpInterface op,
                                   const ConvertCCCLToGPUPassOptions &options) {
  if (failed(verifyLowerable(op)))
    return failure();
  if (op->getParentOfType<AlgorithmOpInterface>())
    return op.emitOpError("is inside another algorithm; run "
                          "'cccl-separate-device-code' first");
  if (op.getBackend() == Backend::Cub)
    return op.emitOpError("asks for CUB, which runs only on the device cuda");
  if (!hasKernel(op))
    return op.emitOpError("has no kernel; run 'cccl-decompose' first");
  // A flag is not staged.
  int64_t itemBytes =
      CLayout(isa<SelectOp>(op) ? op.getStoredTypes() : op.getItemTypes()).size;
  if (getFamily(op) == Family::Staged && itemBytes > kMaxStagedItemBytes)
    return op.emitOpError()
           << "has items of " << itemBytes << " bytes, but the limit is "
           << kMaxStagedItemBytes << "; work on their positions instead";

  Kernel k(op, getTuning(op, options));
  emitKernels(k, op);
  if (failed(k.finish()))
    return failure();
  op.erase();
  return success();
}

namespace {

struct ConvertCCCLToGPU
    : cccl::impl::ConvertCCCLToGPUPassBase<ConvertCCCLToGPU> {
  using Base::Base;

  void runOnOperation() override {
    ConvertCCCLToGPUPassOptions options{
        sm,        blockThreads, itemsPerThread, itemsPerRun, residentBlocks,
        treeRadix, maxBlocks,    prefetchBytes,  positionBits};
    if (failed(verifyTuningOptions(getOperation()->getLoc(), options)))
      return signalPassFailure();
    WalkResult result = getOperation()->walk([&](AlgorithmOpInterface op) {
      return WalkResult(lowerToKernel(op, options));
    });
    if (result.wasInterrupted())
      signalPassFailure();
  }
};

} // namespace
