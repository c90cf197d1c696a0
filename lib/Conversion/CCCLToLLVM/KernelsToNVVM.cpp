//===- KernelsToNVVM.cpp - Kernels in the LLVM and NVVM dialects ----------===//

#include "Lowering.h"
#include "cccl-mlir/Conversion/Passes.h"
#include "cccl-mlir/Dialect/CCCL/IR/CCCLDialect.h"
#include "mlir/Conversion/GPUToNVVM/GPUToNVVMPass.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"

namespace mlir::cccl {
#define GEN_PASS_DEF_CONVERTKERNELSTONVVMPASS
#include "cccl-mlir/Conversion/Passes.h.inc"
} // namespace mlir::cccl

using namespace mlir;
using namespace mlir::cccl;

/// A GPU would print the conversions of any further arguments as they stand.
static WalkResult checkPrintf(gpu::PrintfOp op) {
  constexpr size_t kMaxArguments = 32;
  if (op.getArgs().size() <= kMaxArguments)
    return WalkResult::advance();
  return op.emitOpError() << "has " << op.getArgs().size()
                          << " arguments, but a GPU prints at most "
                          << kMaxArguments;
}

/// The target has a faster root than libdevice's.
static LogicalResult lowerSqrt(math::SqrtOp op, PatternRewriter &rewriter) {
  if (!op.getType().isF32())
    return failure();
  rewriter.replaceOpWithNewOp<LLVM::SqrtOp>(op, op.getOperand());
  return success();
}

namespace {

struct ConvertKernelsToNVVM
    : cccl::impl::ConvertKernelsToNVVMPassBase<ConvertKernelsToNVVM> {
  using Base::Base;

  void runOnOperation() override {
    if (getOperation().walk(checkPrintf).wasInterrupted())
      return signalPassFailure();
    Lowering lowering(getOperation());
    configureGpuToNVVMTypeConverter(lowering.converter);
    configureGpuToNVVMConversionLegality(lowering.target);
    populateGpuToNVVMConversionPatterns(lowering.converter, lowering.patterns,
                                        kOverride);
    lowering.patterns.add(lowerSqrt, kOverride + 1);
    lowering.target.addDynamicallyLegalOp<LLVM::SqrtOp>(
        [](LLVM::SqrtOp op) { return op.getType().isF32(); });
    SmallVector<ExportedFunction> exported =
        takeExportedFunctions(getOperation());
    if (failed(lowering.run()))
      return signalPassFailure();
    SymbolTable symbols(getOperation());
    for (const ExportedFunction &function : exported)
      giveExternalAbi(lowering,
                      symbols.lookup<LLVM::LLVMFuncOp>(
                          Lowering::getInternalName(function.name)),
                      function);
    Attribute target = NVVMTargetAttr::get(&getContext(), sm);
    getOperation().setTargetsAttr(ArrayAttr::get(&getContext(), target));
  }
};

} // namespace
