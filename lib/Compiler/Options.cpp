//===- Options.cpp - What a caller asks of the compiler -------------------===//

#include "cccl-mlir/Compiler/Options.h"

#include "Errors.h"
#include "KernelOptions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace mlir;
using namespace mlir::cccl;
using namespace mlir::cccl::runtime;

/// The oldest architecture that CUDA 13 compiles for.
constexpr int kMinArch = 75;

static Result<std::vector<Target>> parseTargets(StringRef list) {
  std::vector<Target> targets;
  for (StringRef name : llvm::split(list, ',')) {
    name = name.trim();
    Target target{name == "host" ? Device::Host : Device::Cuda};
    if (target.device == Device::Cuda &&
        (!name.starts_with("sm_") ||
         name.drop_front(3).getAsInteger(10, target.arch) ||
         target.arch < kMinArch))
      return invalid("unknown architecture '" + name +
                     "'; expected sm_75 or later, such as sm_90, or host");
    if (!llvm::is_contained(targets, target))
      targets.push_back(target);
  }
  return targets;
}

static bool isIdentifier(StringRef name) {
  return !name.empty() && !llvm::isDigit(name.front()) &&
         llvm::all_of(name,
                      [](char c) { return llvm::isAlnum(c) || c == '_'; });
}

constexpr std::pair<StringRef, bool CompileOptions::*> kSwitches[] = {
    {"checked", &CompileOptions::checked},
    {"fuse", &CompileOptions::fuse},
    {"line-info", &CompileOptions::lineInfo},
    {"cache", &CompileOptions::cache}};

Status CompileOptions::set(std::string_view name, std::string_view text) {
  StringRef value = text;
  for (auto [switchName, member] : kSwitches) {
    if (switchName != StringRef(name))
      continue;
    if (value != "true" && value != "false")
      return invalid(switchName + " must be true or false, but is '" + value +
                     "'");
    this->*member = value == "true";
    return {};
  }
  if (name == "device") {
    Result<Device> known = parseDevice(value);
    if (known.failed())
      return known.error();
    device = *known;
  } else if (name == "backend") {
    std::optional<Backend> known = symbolizeBackend(value);
    if (!known)
      return invalid("unknown backend '" + value +
                     "'; expected auto, native or cub");
    backend = known;
  } else if (name == "function") {
    function = value;
  } else if (name == "arch") {
    Result<std::vector<Target>> known = parseTargets(value);
    if (known.failed())
      return known.error();
    targets = std::move(*known);
  } else if (name == "symbol") {
    if (!isIdentifier(value))
      return invalid("the symbol must be a C identifier, but is '" + value +
                     "'");
    symbol = value;
  } else if (name == "tuning") {
    std::string error;
    llvm::raw_string_ostream os(error);
    if (failed(parseKernelOptions(value, os, /*takesArch=*/false)))
      return invalid(error);
    tuning = value;
  } else {
    return invalid("unknown option '" + Twine(name) +
                   "'; expected device, backend, function, arch, symbol, "
                   "tuning, checked, fuse, line-info or cache");
  }
  return {};
}

std::vector<NamedBytes> CompileOptions::getSettings() const {
  std::vector<NamedBytes> settings = {
      {"device", getDeviceName(device.value_or(Device::Auto))},
      {"backend", stringifyBackend(backend.value_or(Backend::Auto)).str()},
      {"function", function},
      {"tuning", tuning}};
  for (auto [name, member] : kSwitches)
    settings.push_back({name.str(), this->*member ? "true" : "false"});
  return settings;
}

Status CompileOptions::addLinkFile(const std::string &path) {
  auto file = llvm::MemoryBuffer::getFile(path);
  if (!file)
    return invalid("cannot read '" + path + "': " + file.getError().message());
  StringRef bytes = (*file)->getBuffer();

  if (StringRef(path).ends_with_insensitive(".cu")) {
    cudaSources.push_back({path, bytes.str()});
  } else if (llvm::identify_magic(bytes) ==
             llvm::file_magic::elf_shared_object) {
    // The loader would search for a name that has no slash.
    SmallString<128> absolute(path);
    if (std::error_code error = llvm::sys::fs::make_absolute(absolute))
      return invalid("cannot find '" + path + "': " + error.message());
    hostLibraries.emplace_back(absolute);
  } else {
    ltoIr.push_back({path, bytes.str()});
  }
  return {};
}

Result<CompileOptions> CompileOptions::withDefaults() const {
  CompileOptions options = *this;
  for (auto [isSet, name, variable] :
       {std::tuple(device.has_value(), "device", "CCCL_MLIR_DEVICE"),
        std::tuple(backend.has_value(), "backend", "CCCL_MLIR_BACKEND")}) {
    if (isSet)
      continue;
    const char *value = std::getenv(variable);
    if (Status status = options.set(name, value && *value ? value : "auto");
        status.failed())
      return invalid(Twine(variable) + ": " + status.error().message);
  }
  return options;
}
