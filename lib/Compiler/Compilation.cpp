//===- Compilation.cpp - One module on its way through --------------------===//

#include "Compilation.h"

#include "KernelOptions.h"
#include "Limits.h"
#include "Signatures.h"
#include "cccl-mlir/Conversion/CCCLToLLVM/Symbols.h"
#include "cccl-mlir/Dialect/CCCL/IR/CCCLOps.h"
#include "cccl-mlir/Dialect/CCCL/Transforms/Passes.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Remarks.h"
#include "cccl-mlir/Target/NVVM/Target.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Transforms/Passes.h"
#include "llvm/IR/Module.h"

#include <thread>

using namespace mlir;
using namespace mlir::cccl;

/// The simulator runs the kernels that this architecture would.
constexpr int kSimulatedArch = 90;

static const DialectRegistry &getRegistry() {
  static const DialectRegistry *registry = [] {
    auto *result = new DialectRegistry;
    registerDialects(*result);
    return result;
  }();
  return *registry;
}

namespace {

/// Spells a remark as a diagnostic would be, in one line.
struct RemarkStreamer : remark::detail::MLIRRemarkStreamerBase {
  explicit RemarkStreamer(Remarks &remarks) : remarks(remarks) {}

  void streamOptimizationRemark(const remark::detail::Remark &remark) override {
    std::string &line =
        remarks.emplace_back(spellLocation(remark.getLocation()));
    line += line.empty() ? "remark: " : ": remark: ";
    for (const remark::detail::Remark::Arg &part : remark.getArgs())
      line += part.val;
  }

  Remarks &remarks;
};

} // namespace

Compilation::Compilation(const CompileOptions &options, Target target,
                         Remarks &remarks)
    : options(options), target(target), remarks(remarks),
      context(getRegistry(), MLIRContext::Threading::DISABLED),
      handler(sources, &context, diagnosticStream) {
  // The op in question is often one that the user never wrote.
  context.printOpOnDiagnostic(false);
  (void)remark::enableOptimizationRemarks(
      context, std::make_unique<RemarkStreamer>(remarks),
      std::make_unique<remark::RemarkEmittingPolicyAll>(),
      {kRemarkCategory.str(), "", "", "", ""});
}

runtime::Error Compilation::takeError() {
  // The caller marks an error that has no location.
  StringRef message = StringRef(diagnostics).rtrim();
  message.consume_front("<unknown>:0: error: ");
  // `gpu-module-to-binary` adds this to the error that says what happened.
  message.consume_back(
      "\n<unknown>:0: error: An error happened while serializing the module.");
  return {errorKind, message.str()};
}

LogicalResult Compilation::report(Location loc, const runtime::Error &error) {
  errorKind = error.kind;
  return emitError(loc, error.message);
}

LogicalResult Compilation::parse(Source source) {
  StringRef content = source.content;
  if (content.starts_with("\xFF\xFE") || content.starts_with("\xFE\xFF"))
    return emitError(UnknownLoc::get(&context))
           << StringRef(source.name) << " is UTF-16; save it as UTF-8";
  content.consume_front("\xEF\xBB\xBF");
  sources.AddNewSourceBuffer(
      llvm::MemoryBuffer::getMemBufferCopy(content, source.name), SMLoc());
  llvm::MemoryBufferRef buffer = *sources.getMemoryBuffer(1);
  if (auto hazard = isBytecode(buffer) ? std::nullopt
                                       : findParserHazard(buffer.getBuffer())) {
    auto [line, column] = sources.getLineAndColumn(hazard->place);
    // A diagnostic would quote the line, which may be all of the file.
    diagnosticStream << llvm::formatv("{0}:{1}:{2}: error: {3}", source.name,
                                      line, column, hazard->message);
    return failure();
  }
  module = parseSourceFile<ModuleOp>(
      sources, ParserConfig(&context, /*verifyAfterParse=*/false));
  if (!module || failed(checkVerifierHazards(*module)) ||
      failed(verify(*module)))
    return failure();
  // An implicit module is at line 0, which would only confuse.
  (*module)->setLoc(UnknownLoc::get(&context));
  return success();
}

LogicalResult
Compilation::run(function_ref<void(OpPassManager &)> buildPipeline,
                 bool verifyEachPass) {
  PassManager pm(&context);
  pm.enableVerifier(verifyEachPass);
  buildPipeline(pm);
  return pm.run(*module);
}

Backend Compilation::getBackend() const {
  return target.device == Device::Cuda ? options.backend.value_or(Backend::Auto)
                                       : Backend::Auto;
}

/// Generated code calls these itself, and would reach the user's function.
static bool isReserved(StringRef name) {
  constexpr std::array kPrefixes = {"ccclRt", "ccclSim", "__cccl_", "__nv_"};
  return name == "vprintf" || name == "__assertfail" ||
         llvm::any_of(kPrefixes, [&](StringRef prefix) {
           return name.starts_with(prefix);
         });
}

LogicalResult Compilation::bufferize(Source source) {
  if (failed(parse(source)) || failed(run([&](OpPassManager &pm) {
        pm.addPass(createCheckLimitsPass());
        pm.addPass(createPrepareEntryPointsPass({options.function}));
        pm.addPass(createSymbolDCEPass());
      })))
    return failure();
  DenseMap<StringAttr, OriginalFunction> originals;
  for (auto function : module->getOps<func::FuncOp>())
    originals.try_emplace(function.getSymNameAttr(), function);

  if (failed(run([&](OpPassManager &pm) {
        buildBufferizationPipeline(
            pm, {options.checked, options.fuse, getBackend()});
      })))
    return failure();
  for (auto function : module->getOps<func::FuncOp>())
    if (function.isPublic())
      signatures.push_back(
          getSignature(function, originals.at(function.getSymNameAttr())));
  for (auto op : module->getOps<ExternOp>()) {
    if (isReserved(op.getSymName()))
      return op.emitOpError() << "has the name '" << op.getSymName()
                              << "', which is reserved for generated code";
    externs.push_back({op.getSymName().str(), op.getLoc(), op.getSourceAttr()});
  }
  return success();
}

LogicalResult Compilation::lower(Source source) {
  if (failed(bufferize(source)))
    return failure();
  if (target.device == Device::Host)
    return run(buildHostPipeline);

  FailureOr<ConvertCCCLToGPUPassOptions> kernels =
      parseKernelOptions(options.tuning, diagnosticStream, /*takesArch=*/false);
  if (failed(kernels))
    return failure();
  kernels->sm = target.device == Device::Cuda ? target.arch : kSimulatedArch;
  if (target.device == Device::Simulator)
    return run(
        [&](OpPassManager &pm) { buildSimulatorPipeline(pm, *kernels); });

  // Inside the pipeline, a missing toolkit would look like a fault in the IR.
  if (auto version = runtime::getNvvmIrVersion(); version.failed())
    return report(UnknownLoc::get(&context), version.error());
  // Verifying a kernel after each pass would take a tenth of a first call.
  // libNVVM verifies the result, and `sim` has the same kernels verified.
  if (failed(run(
          [&](OpPassManager &pm) {
            buildCudaPipeline(pm, *kernels, getBackend(), options.lineInfo);
          },
          /*verifyEachPass=*/false)) ||
      failed(verify(*module)))
    return failure();
  for (auto binary : module->getOps<gpu::BinaryOp>())
    kernelLtoIr = cast<gpu::ObjectAttr>(binary.getObjects()[0]).getObject();
  return success();
}

std::unique_ptr<llvm::Module>
Compilation::translateHostCode(HostTarget &host,
                               llvm::LLVMContext &llvmContext) {
  for (Operation &op : llvm::make_early_inc_range(module->getOps()))
    if (isa<gpu::BinaryOp, gpu::GPUModuleOp>(op))
      op.erase();
  return host.translate(*module, llvmContext);
}

std::vector<HostExtern> Compilation::getHostExterns() {
  std::vector<HostExtern> found;
  module->walk([&](LLVM::LLVMFuncOp function) {
    if (function->hasAttr(kExternAttrName))
      found.push_back(
          {function.getName().str(), spellLocation(function.getLoc())});
  });
  return found;
}

FailureOr<Artifact> Compilation::buildArtifact(Source source) {
  std::jthread preloading;
  if (target.device == Device::Cuda)
    preloading = std::jthread(runtime::preloadLinker);
  if (failed(lower(source)))
    return failure();
  Artifact artifact{.hostExterns = getHostExterns(), .remarks = remarks};
  module->walk([&](LLVM::LLVMFuncOp function) {
    StringRef name = function.getName();
    if (isa<gpu::GPUModuleOp>(function->getParentOp()) &&
        name.consume_front(getPackedName("")))
      artifact.simulatedKernels.push_back(name.str());
  });

  // Host code that only launches kernels gains nothing from a newer CPU.
  HostTarget host(target.device == Device::Cuda ? HostTarget::Cpu::Any
                                                : HostTarget::Cpu::This,
                  /*optimize=*/target.device == Device::Host);
  llvm::LLVMContext llvmContext;
  SmallVector<std::unique_ptr<llvm::Module>> parts;
  for (auto kernels : module->getOps<gpu::GPUModuleOp>())
    parts.push_back(host.translate(kernels, llvmContext));
  parts.push_back(translateHostCode(host, llvmContext));
  if (llvm::is_contained(parts, nullptr))
    return failure();

  if (preloading.joinable())
    preloading.join();
  std::jthread emitting([&] {
    for (const std::unique_ptr<llvm::Module> &part : parts) {
      defineLibraryCalls(*part);
      artifact.objects.push_back(host.emitObject(*part));
    }
  });
  FailureOr<runtime::Image> image = buildImage();
  emitting.join();
  if (failed(image))
    return failure();
  artifact.image = std::move(*image);
  return artifact;
}
