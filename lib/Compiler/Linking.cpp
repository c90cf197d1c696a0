//===- Linking.cpp - Joining our kernels with CUB's and the user's --------===//

#include "Compilation.h"
#include "cccl-mlir/Conversion/CCCLToLLVM/Symbols.h"
#include "cccl-mlir/Target/NVVM/Target.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/ThreadPool.h"

using namespace mlir;
using namespace mlir::cccl;

bool Compilation::callsCub() {
  return (*module)->hasAttr(kCubRequestsAttrName);
}

static runtime::CubRequest readCubRequest(DictionaryAttr fields,
                                          bool lineInfo) {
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
  if (lineInfo)
    request.place = getSourcePlace(fields.getAs<LocationAttr>("location"));
  return request;
}

LogicalResult Compilation::buildCubPlans() {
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
      plans[i] = runtime::buildCubPlan(
          readCubRequest(requests[i], options.lineInfo), target.arch);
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

FailureOr<std::string> Compilation::link(runtime::LinkOutput output) {
  if (failed(buildCubPlans()))
    return failure();
  std::vector<runtime::NamedBytes> inputs = {
      {"the kernels", getKernelLtoIr().str()}};
  Location nowhere = UnknownLoc::get(&context);
  if (callsCub()) {
    auto ltoIr = runtime::getCubLtoIr(cubPlans, target.arch);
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
    auto ltoIr = runtime::compileCudaSource(source, target.arch);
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

  auto linked =
      runtime::link(inputs, {target.arch, output, options.lineInfo}, numOwn);
  if (linked.failed())
    return reportLinkError(linked.error());
  return std::move(*linked);
}

/// A plain relative path in angle brackets is the toolkit's.
static bool mayIncludeUsersFile(StringRef source) {
  llvm::Regex directive("#.*include");
  llvm::Regex ofToolkit(R"(^[^#]*#[ \t]*include[ \t]*<([[:alnum:]_]+[./]?)+>)");
  return llvm::any_of(llvm::split(source, '\n'), [&](StringRef line) {
    return directive.match(line) && !ofToolkit.match(line);
  });
}

bool Compilation::readsOtherFiles() const {
  auto isOpenFile = [](const runtime::NamedBytes &source) {
    return mayIncludeUsersFile(source.bytes);
  };
  auto isOpenExtern = [](const Extern &function) {
    return function.source && mayIncludeUsersFile(function.source);
  };
  return target.device == Device::Cuda &&
         (llvm::any_of(options.cudaSources, isOpenFile) ||
          llvm::any_of(externs, isOpenExtern));
}

FailureOr<runtime::Image> Compilation::buildImage() {
  runtime::Image image{target.device, target.arch, signatures};
  if (getKernelLtoIr().empty())
    return image;
  FailureOr<std::string> cubin = link(runtime::LinkOutput::Cubin);
  if (failed(cubin))
    return failure();
  image.cubin = std::move(*cubin);
  for (const runtime::CubPlan &plan : cubPlans)
    image.cubCalls.push_back(plan.getLaunches());
  return image;
}
