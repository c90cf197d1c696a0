//===- Plan.cpp - Binding a call's functions to a unit --------------------===//

#include "Cub/Unit.h"
#include "Errors.h"
#include "Memory.h"

#include <algorithm>
#include <vector>

using namespace mlir::cccl;
using namespace mlir::cccl::runtime;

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

/// "i8* %p0, i8* %p1" and so on.
static std::string spellPointers(int64_t count) {
  std::string text;
  for (int64_t i = 0; i < count; ++i)
    text += concat(i == 0 ? "" : ", ", "i8* %p", i);
  return text;
}

/// Defines the function that a unit calls for `role`, which picks that of the
/// caller. A function pointer would not do: from sm_100 on, nvJitLink inlines
/// before it sees that one is constant.
static std::string spellSwitch(std::string_view role,
                               std::span<const CubPlan *const> callers) {
  std::string declarations, cases, blocks;
  for (size_t i = 0; i < callers.size(); ++i) {
    const auto &functions = callers[i]->request.functions;
    auto found = functions.find(std::string(role));
    if (found == functions.end())
      continue;
    std::string callee = concat("void @", found->second.symbol, "(",
                                spellPointers(found->second.numPointers), ")");
    declarations += concat("declare ", callee, "\n");
    cases += concat(" i32 ", i, ", label %caller", i);
    blocks += concat("caller", i, ":\n  call ", callee, "\n  ret void\n");
  }
  return concat(declarations, "define void @", callers[0]->unit->name, "_",
                role, "(i32 %caller, ", spellPointers(cub_abi::kMaxPointers),
                ") alwaysinline {\n  switch i32 %caller, label %none [", cases,
                " ]\n", blocks, "none:\n  unreachable\n}\n");
}

/// Adds a kernel for each of the unit's to `text`, and to `used`.
static void spellKernels(const CubPlan &plan, size_t caller, std::string &text,
                         std::vector<std::string> &used, LineTable &lines) {
  const CubUnit &unit = *plan.unit;
  std::string arguments = spellWords(cub_abi::kArgumentBytes);
  std::string state = spellWords(plan.request.stateBytes);
  for (size_t i = 0; i < unit.shapes.size(); ++i) {
    std::string name = unit.algorithm.getKernelName(plan.request.name, i);
    used.push_back(concat("i8* bitcast (void (", arguments, ", ", state, ")* @",
                          name, " to i8*)"));
    int blocks = unit.shapes[i].residentBlocks;
    bool isHinted = blocks == 1 || (blocks > 1 && plan.request.isLight);
    const std::optional<SourcePlace> &place = plan.request.place;
    std::string scope = place ? lines.beginFunction(name, *place) : "";
    text += substitute(
        kKernel,
        {{"$kernel", name},
         {"$body", unit.getSymbol(i)},
         {"$caller", concat(caller)},
         {"$arguments", arguments},
         {"$state", state},
         {"$threads", concat(unit.shapes[i].threads)},
         {"$hints", isHinted ? concat(", !\"minctasm\", i32 ", blocks) : ""},
         {"$number", concat(used.size())},
         {"$scope", scope},
         {"$place", place ? lines.spellPlace(*place) : ""}});
  }
}

Result<std::vector<NamedBytes>>
runtime::getCubLtoIr(std::span<const CubPlan> plans, int arch) {
  Result<std::array<int, 4>> version = getNvvmIrVersion();
  RETURN_IF_FAILED(version);
  auto [major, minor, debugMajor, debugMinor] = *version;
  std::string text = concat(kNvvmIrHeader, "!nvvmir.version = !{!0}\n",
                            "!0 = !{i32 ", major, ", i32 ", minor, ", i32 ",
                            debugMajor, ", i32 ", debugMinor, "}\n");

  std::map<std::string, std::vector<const CubPlan *>> callersByUnit;
  for (const CubPlan &plan : plans)
    callersByUnit[plan.unit->name].push_back(&plan);
  std::vector<NamedBytes> files = {{"the calls of CUB"}};
  std::vector<std::string> used;
  // The version and the kernels take the numbers before.
  size_t numKernels = 0;
  for (const CubPlan &plan : plans)
    numKernels += plan.unit->shapes.size();
  LineTable lines(1 + numKernels);
  for (const auto &[name, callers] : callersByUnit) {
    const CubUnit &unit = *callers[0]->unit;
    files.push_back({name, unit.ltoIr});
    for (size_t i = 0; i < unit.shapes.size(); ++i)
      text += concat("declare void @", unit.getSymbol(i), "(i32, i8*, i8*)\n");
    for (const char *role : kRoles)
      text += spellSwitch(role, callers);
    for (size_t i = 0; i < callers.size(); ++i)
      spellKernels(*callers[i], i, text, used, lines);
  }
  text += lines.spellMetadata();
  text += concat("@llvm.used = appending global [", used.size(), " x i8*] [");
  for (const std::string &kernel : used)
    text += kernel + (&kernel == &used.back() ? "" : ", ");

  Result<std::string> ltoIr =
      compileNvvmIr(text + "], section \"llvm.metadata\"\n", arch);
  RETURN_IF_FAILED(ltoIr);
  files.front().bytes = std::move(*ltoIr);
  return files;
}

CubLaunches CubPlan::getLaunches() const {
  CubLaunches launches{request.name, request.algorithm};
  for (const cub_abi::Shape &shape : unit->shapes) {
    std::vector<int> &numbers = launches.shapes.emplace_back();
    for (auto [field, member] : kShapeFields)
      numbers.push_back(shape.*member);
  }
  return launches;
}

Result<CubPlan> runtime::buildCubPlan(CubRequest request, int arch) {
  Result<std::shared_ptr<const CubUnit>> unit = CubUnit::get(request, arch);
  RETURN_IF_FAILED(unit);
  for (const cub_abi::Shape &shape : (*unit)->shapes)
    if (shape.sharedBytes > kDefaultSharedBytes)
      return makeError(CcclErrorCompile, "its items need ", shape.sharedBytes,
                       " bytes of shared memory, but CUB has ",
                       kDefaultSharedBytes,
                       "; work on their positions instead");
  return CubPlan{std::move(request), std::move(*unit)};
}
