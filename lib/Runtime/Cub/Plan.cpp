//===- Plan.cpp - Binding a call's functions to a unit --------------------===//

#include "Cub/Unit.h"
#include "Errors.h"

#include <algorithm>
#include <vector>

using namespace mlir::cccl;
using namespace mlir::cccl::runtime;

/// The most that a kernel can declare.
constexpr int kMaxSharedBytes = 48 * 1024;

#define CCCL_QUOTE(name) #name,
constexpr std::array kRoles = {CCCL_CUB_FUNCTIONS(CCCL_QUOTE)};
#undef CCCL_QUOTE

constexpr std::string_view kKernel =
#include "Cub/Kernel.ll.inc"
    ;

namespace {
using Substitutions = std::vector<std::pair<std::string_view, std::string>>;
} // namespace

static std::string substitute(std::string_view pattern,
                              const Substitutions &substitutions) {
  std::string text(pattern);
  for (const auto &[name, value] : substitutions)
    for (size_t at = text.find(name); at != std::string::npos;
         at = text.find(name, at + value.size()))
      text.replace(at, name.size(), value);
  return text;
}

static std::string spellWords(int64_t bytes) {
  return concat("[", std::max<int64_t>((bytes + 7) / 8, 1), " x i64]");
}

/// A kernel for each of the unit's, in LLVM 7.
static std::string spellKernels(const CubRequest &request, const CubUnit &unit,
                                std::span<const int, 4> version) {
  std::string text = concat(kNvvmIrHeader, "!nvvmir.version = !{!0}\n",
                            "!0 = !{i32 ", version[0], ", i32 ", version[1],
                            ", i32 ", version[2], ", i32 ", version[3], "}\n");
  std::string parameters, functions;
  for (const char *role : kRoles) {
    parameters += ", i8*";
    auto function = request.functions.find(role);
    if (function == request.functions.end()) {
      functions += ", i8* null";
      continue;
    }
    // Only its address is taken here, so its type does not matter.
    text += concat("declare void @", function->second, "()\n");
    functions +=
        concat(", i8* bitcast (void ()* @", function->second, " to i8*)");
  }

  std::string arguments = spellWords(cub_abi::kArgumentBytes);
  std::string state = spellWords(request.stateBytes), used;
  for (size_t i = 0; i < unit.shapes.size(); ++i) {
    std::string name = unit.getKernelName(request.name, i);
    int blocks = unit.shapes[i].residentBlocks;
    text += substitute(
        kKernel,
        {{"$kernel", name},
         {"$body", unit.getSymbol(i)},
         {"$arguments", arguments},
         {"$state", state},
         {"$parameters", parameters},
         {"$functions", functions},
         {"$threads", concat(unit.shapes[i].threads)},
         {"$hints", blocks == 0 ? "" : concat(", !\"minctasm\", i32 ", blocks)},
         {"$number", concat(i + 1)}});
    used += concat(i == 0 ? "" : ", ", "i8* bitcast (void (", arguments, ", ",
                   state, ")* @", name, " to i8*)");
  }
  return concat(text, "@llvm.used = appending global [", unit.shapes.size(),
                " x i8*] [", used, "], section \"llvm.metadata\"\n");
}

Result<CubPlan> runtime::buildCubPlan(const CubRequest &request, int arch) {
  Result<std::shared_ptr<const CubUnit>> found = CubUnit::get(request, arch);
  RETURN_IF_FAILED(found);
  const CubUnit &unit = **found;
  for (const cub_abi::Shape &shape : unit.shapes)
    if (shape.sharedBytes > kMaxSharedBytes)
      return makeError(CcclErrorCompile, "its items need ", shape.sharedBytes,
                       " bytes of shared memory, but CUB has ", kMaxSharedBytes,
                       "; work on their positions instead");

  Result<std::array<int, 4>> version = getNvvmIrVersion();
  RETURN_IF_FAILED(version);
  Result<std::string> kernels =
      compileNvvmIr(spellKernels(request, unit, *version), arch);
  RETURN_IF_FAILED(kernels);
  return CubPlan{
      request.name,
      *found,
      {{{request.name, std::move(*kernels)}, {unit.name, unit.ltoIr}}}};
}
