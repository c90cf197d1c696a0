//===- Compilation.cpp - One module on its way through --------------------===//

#include "Compilation.h"

#include "Signatures.h"
#include "cccl-mlir/Conversion/CCCLToLLVM/Symbols.h"
#include "cccl-mlir/Dialect/CCCL/IR/CCCLOps.h"
#include "cccl-mlir/Dialect/CCCL/Transforms/Passes.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Remarks.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Transforms/Passes.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/ThreadPool.h"

using namespace mlir;
using namespace mlir::cccl;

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
  explicit RemarkStreamer(const CompileOptions &options) : options(options) {}

  void streamOptimizationRemark(const remark::detail::Remark &remark) override {
    std::string line;
    llvm::raw_string_ostream os(line);
    if (auto place = remark.getLocation()->findInstanceOf<FileLineColLoc>())
      os << place.getFilename().getValue() << ':' << place.getLine() << ':'
         << place.getColumn() << ": ";
    os << "remark: ";
    for (const remark::detail::Remark::Arg &part : remark.getArgs())
      os << part.val;
    options.onRemark(line);
  }

  const CompileOptions &options;
};

} // namespace

Compilation::Compilation(const CompileOptions &options)
    : options(options),
      context(getRegistry(), MLIRContext::Threading::DISABLED),
      handler(sources, &context, diagnosticStream) {
  // The op in question is often one that the user never wrote.
  context.printOpOnDiagnostic(false);
  if (options.onRemark)
    (void)remark::enableOptimizationRemarks(
        context, std::make_unique<RemarkStreamer>(options),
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
  module = parseSourceFile<ModuleOp>(sources, &context);
  if (!module)
    return failure();
  // An implicit module is at line 0, which would only confuse.
  (*module)->setLoc(UnknownLoc::get(&context));
  return success();
}

LogicalResult
Compilation::run(function_ref<void(OpPassManager &)> buildPipeline) {
  PassManager pm(&context);
  buildPipeline(pm);
  return pm.run(*module);
}

LogicalResult Compilation::bufferize(Backend backend) {
  if (failed(run([&](OpPassManager &pm) {
        pm.addPass(createPrepareEntryPointsPass({options.function}));
        pm.addPass(createSymbolDCEPass());
      })))
    return failure();
  DenseMap<StringAttr, OriginalFunction> originals;
  for (auto function : module->getOps<func::FuncOp>())
    originals.try_emplace(function.getSymNameAttr(), function);

  if (failed(run([&](OpPassManager &pm) {
        buildBufferizationPipeline(pm,
                                   {options.checked, options.fuse, backend});
      })))
    return failure();
  for (auto function : module->getOps<func::FuncOp>())
    if (function.isPublic())
      signatures.push_back(
          getSignature(function, originals.at(function.getSymNameAttr())));
  for (auto op : module->getOps<ExternOp>())
    externs.push_back({op.getSymName().str(), op.getLoc(), op.getSourceAttr()});
  return success();
}

LogicalResult Compilation::lower(Source source, Device device, int arch) {
  Backend backend = device == Device::Cuda
                        ? options.backend.value_or(Backend::Auto)
                        : Backend::Auto;
  if (failed(parse(source)) || failed(bufferize(backend)))
    return failure();
  if (device == Device::Host)
    return run(buildHostPipeline);

  FailureOr<ConvertCCCLToGPUPassOptions> kernels =
      parseKernelOptions(options.tuning, diagnosticStream);
  if (failed(kernels))
    return failure();
  kernels->sm = arch;
  if (device == Device::Simulator)
    return run(
        [&](OpPassManager &pm) { buildSimulatorPipeline(pm, *kernels); });

  // Inside the pipeline, a missing toolkit would look like a fault in the IR.
  if (auto version = runtime::getNvvmIrVersion(); version.failed())
    return report(UnknownLoc::get(&context), version.error());
  return run(
      [&](OpPassManager &pm) { buildCudaPipeline(pm, *kernels, backend); });
}

StringRef Compilation::getKernelLtoIr() {
  for (auto binary : module->getOps<gpu::BinaryOp>())
    return cast<gpu::ObjectAttr>(binary.getObjects()[0]).getObject();
  return {};
}

bool Compilation::callsCub() {
  return (*module)->hasAttr(kCubRequestsAttrName);
}

static runtime::CubRequest readCubRequest(DictionaryAttr fields) {
  runtime::CubRequest request{
      .name = fields.getAs<StringAttr>("name").str(),
      .algorithm = fields.getAs<StringAttr>("algorithm").str(),
      .stateBytes = fields.getAs<IntegerAttr>("state_bytes").getInt(),
      .isLight = fields.getAs<BoolAttr>("light").getValue()};
  for (NamedAttribute entry : fields.getAs<DictionaryAttr>("descriptor"))
    request.descriptor[entry.getName().str()] =
        cast<StringAttr>(entry.getValue()).str();
  for (NamedAttribute role : fields.getAs<DictionaryAttr>("functions")) {
    auto function = cast<ArrayAttr>(role.getValue());
    request.functions[role.getName().str()] = {
        cast<StringAttr>(function[0]).str(),
        cast<IntegerAttr>(function[1]).getInt()};
  }
  return request;
}

LogicalResult Compilation::buildCubPlans(int arch) {
  if (!callsCub())
    return success();
  auto requests =
      llvm::to_vector((*module)
                          ->getAttrOfType<ArrayAttr>(kCubRequestsAttrName)
                          .getAsRange<DictionaryAttr>());
  // NVRTC takes seconds for each.
  llvm::DefaultThreadPool pool;
  std::vector<runtime::Result<runtime::CubPlan>> plans(requests.size());
  for (size_t i : llvm::seq(requests.size()))
    pool.async([&, i] {
      plans[i] = runtime::buildCubPlan(readCubRequest(requests[i]), arch);
    });
  pool.wait();

  for (auto [request, plan] : llvm::zip_equal(requests, plans)) {
    cubLocations.push_back(request.getAs<LocationAttr>("location"));
    if (plan.failed())
      return report(
          cubLocations.back(),
          {plan.error().kind, "cannot build CUB's " +
                                  request.getAs<StringAttr>("algorithm").str() +
                                  " for this op: " + plan.error().message});
    cubPlans.push_back(std::move(*plan));
  }
  return success();
}

/// Stands at an external function that is missing, and notes the ops whose
/// calls of CUB the log names, or all if it names none.
LogicalResult Compilation::reportLinkError(const runtime::Error &error) {
  StringRef log = error.message;
  const Extern *missing = llvm::find_if(externs, [&](const Extern &function) {
    return log.contains("no symbol '" + function.name + "'");
  });
  errorKind = error.kind;
  InFlightDiagnostic diagnostic = emitError(
      missing != externs.end() ? missing->loc : UnknownLoc::get(&context), log);

  auto isNamed = [&](const runtime::CubPlan &plan) {
    return log.contains(plan.request.name);
  };
  bool namesNone = llvm::none_of(cubPlans, isNamed);
  DenseSet<Location> noted;
  for (auto [plan, loc] : llvm::zip_equal(cubPlans, cubLocations))
    if ((namesNone || isNamed(plan)) && noted.insert(loc).second)
      diagnostic.attachNote(loc) << "while linking CUB's kernels for this op";
  return diagnostic;
}

FailureOr<std::string> Compilation::link(int arch, runtime::LinkOutput output) {
  if (failed(buildCubPlans(arch)))
    return failure();
  std::vector<runtime::NamedBytes> inputs = {
      {"the kernels", getKernelLtoIr().str()}};
  Location nowhere = UnknownLoc::get(&context);
  if (callsCub()) {
    auto ltoIr = runtime::getCubLtoIr(cubPlans, arch);
    if (ltoIr.failed())
      return reportLinkError(ltoIr.error());
    llvm::append_range(inputs, *ltoIr);
  }
  size_t numOwn = inputs.size();
  llvm::append_range(inputs, options.ltoIr);

  // Several functions may give the one source that defines them all.
  StringSet<> compiled;
  auto addSource = [&](const runtime::NamedBytes &source, Location loc) {
    if (!compiled.insert(source.bytes).second)
      return success();
    auto ltoIr = runtime::compileCudaSource(source, arch);
    if (ltoIr.failed())
      return report(loc, ltoIr.error());
    inputs.push_back({source.name, std::move(*ltoIr)});
    return success();
  };
  for (const runtime::NamedBytes &source : options.cudaSources)
    if (failed(addSource(source, nowhere)))
      return failure();
  for (const Extern &function : externs)
    if (function.source &&
        failed(addSource({function.name + ".cu", function.source.str()},
                         function.loc)))
      return failure();

  auto linked = runtime::link(inputs, arch, output, numOwn);
  if (linked.failed())
    return reportLinkError(linked.error());
  return std::move(*linked);
}
