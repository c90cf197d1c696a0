//===- Pipelines.cpp - From cccl IR to code for each device ---------------===//

#include "cccl-mlir/Compiler/Pipelines.h"

#include "KernelOptions.h"
#include "cccl-mlir/Dialect/CCCL/Transforms/Passes.h"
#include "cccl-mlir/Target/NVVM/Target.h"
#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/ComplexToStandard/ComplexToStandard.h"
#include "mlir/Conversion/ControlFlowToSCF/ControlFlowToSCF.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Dialect/Bufferization/Transforms/Passes.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/Transforms/Passes.h"
#include "mlir/Dialect/MemRef/Transforms/Passes.h"
#include "mlir/Transforms/Passes.h"

using namespace mlir;
using namespace mlir::cccl;

static void addCleanup(OpPassManager &pm) {
  pm.addPass(createCanonicalizerPass());
  pm.addPass(createCSEPass());
}

void cccl::buildBufferizationPipeline(OpPassManager &pm,
                                      const FrontOptions &front) {
  pm.addPass(createCheckLimitsPass());
  pm.addPass(createCheckSupportedPass());
  pm.addPass(createLiftControlFlowToSCFPass());
  pm.addPass(createNormalizePass());
  pm.addPass(createConvertLinalgToCCCLPass());
  pm.addPass(createInsertLengthChecksPass());
  pm.addPass(createInlinerPass());
  pm.addPass(createSymbolDCEPass());
  addCleanup(pm);
  bool fuses = front.fuse && !front.checked;
  if (fuses)
    pm.addPass(createFusePass({front.backend}));
  pm.addPass(createSplitAliasSetsPass());
  if (fuses)
    pm.addPass(bufferization::createEmptyTensorEliminationPass());

  bufferization::OneShotBufferizePassOptions options;
  options.bufferizeFunctionBoundaries = true;
  options.allowReturnAllocsFromLoops = true;
  pm.addPass(bufferization::createOneShotBufferizePass(options));
  pm.addPass(memref::createExpandReallocPass({/*emitDeallocs=*/false}));
  addCleanup(pm);

  // The deallocations are lowered later. That makes arrays for the host, which
  // `cccl-place-on-device` must not see.
  pm.addPass(createFreeEarlyPass());
  pm.addPass(bufferization::createOwnershipBasedBufferDeallocationPass());
  pm.addPass(createCanonicalizerPass());
  pm.addPass(bufferization::createBufferDeallocationSimplificationPass());
  addCleanup(pm);
  pm.addPass(createLowerCopiesPass());
  pm.addPass(createInsertBufferChecksPass());
  if (front.checked) {
    pm.addPass(createInsertIndexChecksPass());
    pm.addPass(createInsertTableChecksPass());
  }
}

/// Leaves only the algorithms that a back end has, on device memory.
static void addDevicePasses(OpPassManager &pm, Backend backend) {
  pm.addPass(createSeparateDeviceCodePass());
  pm.addPass(createSymbolDCEPass());
  pm.addPass(createChooseBackendPass({backend}));
  pm.addPass(createDecomposePass());
  pm.addPass(createPlaceOnDevicePass());
  // The host's stores have become algorithms.
  pm.addPass(createChooseBackendPass({backend}));
}

/// Brings host code and kernels to the ops that convert to the LLVM dialect.
static void addExpansions(OpPassManager &pm,
                          const ExpandOpsPassOptions &options = {}) {
  pm.addPass(createLowerReshapesPass());
  pm.addPass(memref::createExpandStridedMetadataPass());
  pm.addPass(createLowerAffinePass());
  pm.addPass(createConvertComplexToStandardPass());
  pm.addPass(createExpandOpsPass(options));
  pm.addPass(createCSEPass());
}

/// Also converts the host code.
static void addLoweringPasses(OpPassManager &pm) {
  pm.addPass(bufferization::createLowerDeallocationsPass());
  addExpansions(pm);
  pm.addPass(createSCFToControlFlowPass());
  pm.addPass(createConvertHostToLLVMPass());
}

void cccl::buildHostPipeline(OpPassManager &pm) {
  // These need no wait here.
  pm.addPass(createInsertTableChecksPass());
  pm.addPass(createConvertCCCLToLoopsPass());
  addLoweringPasses(pm);
  pm.addPass(createSymbolDCEPass());
}

void cccl::buildSimulatorPipeline(OpPassManager &pm,
                                  const ConvertCCCLToGPUPassOptions &options) {
  addDevicePasses(pm, Backend::Native);
  pm.addPass(createConvertCCCLToGPUPass(options));
  pm.addPass(createOutlineKernelsPass());
  addLoweringPasses(pm);
  pm.addNestedPass<gpu::GPUModuleOp>(createConvertKernelsToSimulatorPass());
  pm.addPass(createSymbolDCEPass());
}

void cccl::buildCudaPipeline(OpPassManager &pm,
                             const ConvertCCCLToGPUPassOptions &options,
                             Backend backend, bool lineInfo) {
  addDevicePasses(pm, backend);
  pm.addPass(createConvertCCCLToCUBPass());
  pm.addPass(createConvertCCCLToGPUPass(options));
  pm.addPass(createUseDynamicSharedMemoryPass());
  pm.addPass(createOutlineKernelsPass());
  addLoweringPasses(pm);
  pm.addNestedPass<gpu::GPUModuleOp>(
      createConvertKernelsToNVVMPass({options.sm}));
  pm.addPass(createSymbolDCEPass());
  GpuModuleToBinaryPassOptions binary;
  binary.cmdOptions = lineInfo ? kLineInfoOption : "";
  pm.addPass(createGpuModuleToBinaryPass(binary));
}

void cccl::buildUpstreamGpuPipeline(
    OpPassManager &pm, const ConvertCCCLToGPUPassOptions &options) {
  addDevicePasses(pm, Backend::Native);
  pm.addPass(createConvertCCCLToGPUPass(options));
  pm.addPass(createUseDynamicSharedMemoryPass());
  pm.addPass(bufferization::createLowerDeallocationsPass());
  pm.addPass(createUseUpstreamRuntimePass());
  pm.addPass(createOutlineKernelsPass());
  // Upstream's compare-and-swap takes no floats.
  addExpansions(pm, {/*atomics=*/false});
  pm.addNestedPass<func::FuncOp>(createGpuAsyncRegionPass());
  // Upstream's first pass refuses `scf` ops that carry structs.
  pm.addPass(createSCFToControlFlowPass());
}

/// Registers a pipeline whose options are those of `convert-cccl-to-gpu`.
static void registerKernelPipeline(
    StringRef name, StringRef description,
    void (*build)(OpPassManager &, const ConvertCCCLToGPUPassOptions &)) {
  registerPassPipeline(
      name, description,
      [build](OpPassManager &pm, StringRef text,
              function_ref<LogicalResult(const Twine &)> reportError) {
        std::string error;
        llvm::raw_string_ostream os(error);
        FailureOr<ConvertCCCLToGPUPassOptions> options =
            parseKernelOptions(text, os, /*takesArch=*/true);
        if (failed(options))
          return reportError(error);
        build(pm, *options);
        return success();
      },
      [](function_ref<void(const mlir::detail::PassOptions &)>) {});
}

namespace {

struct BufferizationPipelineOptions
    : PassPipelineOptions<BufferizationPipelineOptions> {
  Option<bool> checked{
      *this, "checked",
      llvm::cl::desc("Also check offsets, edges and indices in device memory")};
  Option<bool> fuse{*this, "fuse", llvm::cl::desc("Fuse algorithms"),
                    llvm::cl::init(true)};
  Option<Backend> backend{
      *this, "backend", llvm::cl::desc("The back end that fusion plans for"),
      llvm::cl::init(Backend::Auto),
      llvm::cl::values(clEnumValN(Backend::Auto, "auto", "Same as native"),
                       clEnumValN(Backend::Native, "native", "Our kernels"),
                       clEnumValN(Backend::Cub, "cub", "CUB's kernels"))};
};

} // namespace

void cccl::registerPassesAndPipelines() {
  registerCCCLConversionPasses();
  registerCCCLTransformsPasses();
  PassPipelineRegistration<BufferizationPipelineOptions>(
      "cccl-bufferization-pipeline",
      "Normalize, fuse, bufferize, deallocate and insert checks",
      [](OpPassManager &pm, const BufferizationPipelineOptions &options) {
        buildBufferizationPipeline(
            pm, {options.checked, options.fuse, options.backend});
      });
  PassPipelineRegistration<>("cccl-host-pipeline",
                             "Lower bufferized IR to loops in the LLVM dialect",
                             buildHostPipeline);
  registerKernelPipeline(
      "cccl-sim-pipeline",
      "Lower bufferized IR to kernels for the simulator; takes "
      "the options of convert-cccl-to-gpu",
      buildSimulatorPipeline);
  registerKernelPipeline(
      "cccl-upstream-gpu-pipeline",
      "Lower bufferized IR to what gpu-lower-to-nvvm-pipeline takes; takes "
      "the options of convert-cccl-to-gpu",
      buildUpstreamGpuPipeline);
  registerKernelPipeline(
      "cccl-cuda-pipeline",
      "Lower bufferized IR to kernels in LTO-IR; takes the "
      "options of convert-cccl-to-gpu",
      [](OpPassManager &pm, const ConvertCCCLToGPUPassOptions &options) {
        buildCudaPipeline(pm, options);
      });
}
