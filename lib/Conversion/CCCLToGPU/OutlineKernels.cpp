//===- OutlineKernels.cpp - One gpu.module for a program ------------------===//

#include "cccl-mlir/Conversion/CCCLToGPU/DeviceCode.h"
#include "cccl-mlir/Conversion/Passes.h"
#include "cccl-mlir/Dialect/CCCL/Utils/KernelNames.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Remarks.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/GPU/Utils/GPUUtils.h"
#include "llvm/ADT/StringExtras.h"

namespace mlir::cccl {
#define GEN_PASS_DEF_OUTLINEKERNELSPASS
#include "cccl-mlir/Conversion/Passes.h.inc"
} // namespace mlir::cccl

using namespace mlir;
using namespace mlir::cccl;

/// A C identifier that tells a profiler's user which function and op it is.
static std::string getKernelName(gpu::LaunchOp launch) {
  auto function = launch->getParentOfType<SymbolOpInterface>();
  return toIdentifier("cccl_" + function.getName() + "_" +
                      launch.getFunction().value_or("kernel"));
}

/// A kernel's parameters may have 32764 bytes, and CUB's have some more.
static LogicalResult checkStateSize(Location loc, ValueRange state) {
  constexpr int64_t kMaxStateBytes = 32000, kWord = 8;
  int64_t bytes = 0;
  for (Type type : state.getTypes()) {
    if (auto array = dyn_cast<MemRefType>(type))
      bytes += kWord * (3 + 2 * array.getRank());
    else
      bytes += kWord *
               llvm::divideCeilSigned(
                   isElementType(type) ? getElementSize(type) : kWord, kWord);
  }
  if (bytes <= kMaxStateBytes)
    return success();
  return emitError(loc) << "the scalars and array descriptors that this op "
                        << "uses have " << bytes << " bytes, but the limit is "
                        << kMaxStateBytes << "; put the values in an array";
}

static LogicalResult outline(gpu::LaunchOp launch, SymbolTable &kernels) {
  if (failed(sinkOperationsIntoLaunchOp(launch, [](Operation *op) {
        return op->hasTrait<OpTrait::ConstantLike>();
      })))
    return failure();
  SmallVector<Value> operands;
  gpu::GPUFuncOp kernel =
      outlineKernelFunc(launch, getKernelName(launch), operands);
  if (failed(checkStateSize(launch.getLoc(), operands))) {
    kernel.erase();
    return failure();
  }
  for (NamedAttribute attribute : launch->getDialectAttrs())
    kernel->setAttr(attribute.getName(), attribute.getValue());
  remarkFact(launch.getLoc(), "Kernel",
             "kernel " + kernels.insert(kernel).strref());

  OpBuilder b(launch);
  gpu::LaunchFuncOp::create(b, launch.getLoc(), kernel,
                            launch.getGridSizeOperandValues(),
                            launch.getBlockSizeOperandValues(),
                            launch.getDynamicSharedMemorySize(), operands);
  launch.erase();
  return success();
}

static void referToKernelModule(CubCallOp call, gpu::GPUModuleOp kernels) {
  remarkFact(call.getLoc(), "Kernel",
             "kernels of CUB's " + call.getAlgorithm() + ", " + call.getName());
  NamedAttrList functions;
  for (NamedAttribute role : call.getFunctions())
    functions.append(
        role.getName(),
        SymbolRefAttr::get(kernels.getSymNameAttr(),
                           cast<FlatSymbolRefAttr>(role.getValue())));
  call.setFunctionsAttr(functions.getDictionary(call.getContext()));
}

namespace {

struct OutlineKernels : cccl::impl::OutlineKernelsPassBase<OutlineKernels> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    SmallVector<gpu::LaunchOp> launches;
    SmallVector<CubCallOp> cubCalls;
    for (auto function : module.getOps<func::FuncOp>()) {
      function.walk([&](gpu::LaunchOp launch) { launches.push_back(launch); });
      function.walk([&](CubCallOp call) { cubCalls.push_back(call); });
    }
    if (launches.empty() && cubCalls.empty())
      return;

    OpBuilder b(module.getContext());
    auto kernelModule =
        gpu::GPUModuleOp::create(b, module.getLoc(), "cccl_kernels");
    SymbolTable(module).insert(kernelModule);
    module->setAttr(gpu::GPUDialect::getContainerModuleAttrName(),
                    b.getUnitAttr());

    SymbolTable kernels(kernelModule);
    for (Operation &op : llvm::make_early_inc_range(module.getOps())) {
      if (isa<ExternOp>(op)) {
        kernels.insert(op.clone());
      } else if (isDeviceFunction(&op)) {
        op.remove();
        kernels.insert(&op);
      }
    }
    for (CubCallOp call : cubCalls) {
      if (failed(checkStateSize(call.getLoc(), call.getState())))
        return signalPassFailure();
      referToKernelModule(call, kernelModule);
    }
    for (gpu::LaunchOp launch : launches)
      if (failed(outline(launch, kernels)))
        return signalPassFailure();
  }
};

} // namespace
