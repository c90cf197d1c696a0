//===- Unit.cpp - CUB's kernels for one descriptor ------------------------===//

#include "Cub/Unit.h"

#include "Errors.h"
#include "Toolkit/Installation.h"
#include "Toolkit/Nvrtc.h"
#include "cccl-mlir/Runtime/DiskCache.h"

#include <algorithm>
#include <charconv>
#include <mutex>

using namespace mlir::cccl;
using namespace mlir::cccl::runtime;
namespace fs = std::filesystem;

using cub_abi::Shape;

static const std::vector<EmbeddedHeader> &getHeaders() {
  static const std::vector<EmbeddedHeader> headers = {
#include "CubKernels.inc"
      {"cooperative_groups/memcpy_async.h", ""}};
  return headers;
}

std::string CubUnit::getSymbol(size_t kernel) const {
  return concat(name, "_", algorithm.kernels[kernel]);
}

static Result<std::string> spellConfig(const CubRequest &request) {
  std::string config;
  for (const auto &[key, value] : request.descriptor) {
    if (!std::ranges::all_of(key + value, [](unsigned char c) {
          return std::isalnum(c) ||
                 std::string_view("_<>, ").find(c) != std::string_view::npos;
        }))
      return makeError(CcclErrorCompile, "the descriptor has the entry '", key,
                       " = ", value, "', which is not a name and a type");
    config += concat("  using ", key, " = ", value, ";\n");
  }
  return config;
}

static NvrtcInput getSource(const CubUnit &unit, const std::string &config) {
  NvrtcInput input{concat(unit.name, ".cu"),
                   concat("#define CCCL_UNIT ", unit.name, "\n",
                          "#include \"Descriptor.cuh\"\n",
                          "namespace { struct Config {\n", config, "}; }\n",
                          "#include \"", unit.algorithm.header, "\"\n"),
                   {"-std=c++20", "-default-device"},
                   getHeaders()};
  for (size_t i = 0; i < unit.algorithm.kernels.size(); ++i) {
    std::string_view kernel = unit.algorithm.kernels[i];
    input.source +=
        concat("CCCL_EXPORT(", kernel, ", ", unit.getSymbol(i), ")\n");
    std::string numbers;
    for (auto [field, member] : kShapeFields)
      numbers += concat(numbers.empty() ? "" : ",", kernel, "::kShape.", field);
    input.expressions.push_back(concat("&spelledShape<", numbers, ">"));
  }
  return input;
}

/// Gives a line with the mangled shape of each kernel, and then the LTO-IR.
static Result<std::string> compile(NvrtcInput input, int arch) {
  Result<std::string> version = getNvrtcVersion();
  RETURN_IF_FAILED(version);
  static const std::string headerDigest = [] {
    std::string all = CCCL_MLIR_CCCL_FOLDER;
    for (const EmbeddedHeader &header : getHeaders())
      all += header.text;
    return getDigest(all);
  }();
  std::string key = concat("NVRTC ", *version, ", sm_", arch, ", headers ",
                           headerDigest, "\n", input.source);
  for (const std::string &option : input.options)
    key += option + "\n";
  Result<DiskCache> cache = DiskCache::getDefault();
  RETURN_IF_FAILED(cache);
  if (std::optional<std::string> cached = cache->find(key))
    return std::move(*cached);

  Result<fs::path> cccl = findCccl();
  RETURN_IF_FAILED(cccl);
  input.options.push_back("--include-path=" + cccl->string());
  Result<NvrtcOutput> output = runNvrtc(input, arch);
  RETURN_IF_FAILED(output);
  std::string compiled;
  for (const std::string &name : output->mangledNames)
    compiled += name + "\n";
  compiled += output->ltoIr;
  cache->insert(key, compiled);
  return compiled;
}

/// Each number is mangled as "Li", its digits and "E".
static bool parseShape(std::string_view mangled, Shape &shape) {
  size_t at = mangled.find("spelledShape");
  for (auto [field, member] : kShapeFields) {
    at = mangled.find("Li", at);
    if (at == std::string_view::npos)
      return false;
    at += 2;
    std::from_chars(mangled.begin() + at, mangled.end(), shape.*member);
  }
  return true;
}

bool CubUnit::read(std::string_view compiled) {
  shapes.resize(algorithm.kernels.size());
  for (Shape &shape : shapes) {
    size_t end = compiled.find('\n');
    if (end == std::string_view::npos ||
        !parseShape(compiled.substr(0, end), shape))
      return false;
    compiled.remove_prefix(end + 1);
  }
  ltoIr = compiled;
  return true;
}

static Result<std::shared_ptr<const CubUnit>>
createUnit(const CubAlgorithm &algorithm, const std::string &config, int arch) {
  auto unit = std::make_shared<CubUnit>(CubUnit{
      algorithm, concat("cub_", algorithm.name, "_", getDigest(config))});
  Result<std::string> compiled = compile(getSource(*unit, config), arch);
  RETURN_IF_FAILED(compiled);
  if (!unit->read(*compiled))
    return makeError(CcclErrorCompile, "the compiled kernels are damaged; "
                                       "empty the cache");
  return {std::move(unit)};
}

Result<std::shared_ptr<const CubUnit>> CubUnit::get(const CubRequest &request,
                                                    int arch) {
  const CubAlgorithm *algorithm = CubAlgorithm::find(request.algorithm);
  if (!algorithm)
    return makeError(CcclErrorCompile, "CUB has no algorithm '",
                     request.algorithm, "'");
  Result<std::string> config = spellConfig(request);
  RETURN_IF_FAILED(config);

  // Different units compile at once, and threads that want the same one wait.
  struct Slot {
    std::mutex mutex;
    std::shared_ptr<const CubUnit> unit;
  };
  static std::mutex mutex;
  static auto &slots = *new std::map<std::string, Slot>;
  std::unique_lock lock(mutex);
  Slot &slot = slots[concat(arch, algorithm->name, *config)];
  lock.unlock();

  std::lock_guard slotLock(slot.mutex);
  if (!slot.unit) {
    auto unit = createUnit(*algorithm, *config, arch);
    RETURN_IF_FAILED(unit);
    slot.unit = std::move(*unit);
  }
  return slot.unit;
}
