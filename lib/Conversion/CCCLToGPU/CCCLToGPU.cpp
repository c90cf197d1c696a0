//===- CCCLToGPU.cpp - Algorithms as native kernels -----------------------===//

#include "DeviceAlgorithms.h"
#include "cccl-mlir/Conversion/Passes.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Algorithms.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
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

static LogicalResult lowerToKernel(AlgorithmOpInterface op,
                                   const ConvertCCCLToGPUPassOptions &options) {
  if (failed(verifyLowerable(op)))
    return failure();
  if (op->getParentOfType<AlgorithmOpInterface>())
    return op.emitOpError("is inside another algorithm; run "
                          "'cccl-separate-device-code' first");

  Kernel k(op, getTuning(op, options));
  TypeSwitch<Operation *>(op)
      .Case<ForEachOp, TransformOp>([&](auto map) { emitMap(k, map); })
      .Case([&](ReduceOp reduce) { emitReduce(k, reduce); })
      .Case([&](ScanOp scan) { emitScan(k, scan); })
      .DefaultUnreachable("algorithm with no native lowering");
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
        treeRadix, maxBlocks,    prefetchBytes};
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
