//===- Options.cpp - What a caller asks of the compiler -------------------===//

#include "cccl-mlir/Compiler/Options.h"

#include "cccl-mlir/Compiler/Pipelines.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace mlir;
using namespace mlir::cccl;
using namespace mlir::cccl::runtime;

constexpr std::pair<Device, const char *> kDeviceNames[] = {
    {Device::Auto, "auto"},
    {Device::Cuda, "cuda"},
    {Device::Host, "host"},
    {Device::Simulator, "sim"}};

/// The oldest architecture that CUDA 13 compiles for.
constexpr int kMinArch = 75;

static Error invalid(const Twine &message) {
  return {CcclErrorInvalidArgument, message.str()};
}

const char *cccl::getDeviceName(Device device) {
  return kDeviceNames[static_cast<int>(device)].second;
}

Status CompileOptions::set(std::string_view name, std::string_view text) {
  StringRef value = text;
  if (name == "device") {
    const auto *known = llvm::find_if(
        kDeviceNames, [&](const auto &entry) { return value == entry.second; });
    if (known == std::end(kDeviceNames))
      return invalid("unknown device '" + value +
                     "'; expected auto, cuda, host or sim");
    device = known->first;
  } else if (name == "backend") {
    std::optional<Backend> known = symbolizeBackend(value);
    if (!known)
      return invalid("unknown backend '" + value +
                     "'; expected auto, native or cub");
    backend = known;
  } else if (name == "function") {
    function = value;
  } else if (name == "arch") {
    int number = 0;
    if (!value.starts_with("sm_") ||
        value.drop_front(3).getAsInteger(10, number) || number < kMinArch)
      return invalid("unknown architecture '" + value +
                     "'; expected sm_75 or later, such as sm_90");
    arch = number;
  } else if (name == "tuning") {
    std::string error;
    llvm::raw_string_ostream os(error);
    if (failed(parseKernelOptions(value, os)))
      return invalid(error);
    tuning = value;
  } else if (name == "checked" || name == "fuse") {
    if (value != "true" && value != "false")
      return invalid(Twine(name) + " must be true or false, but is '" + value +
                     "'");
    (name == "fuse" ? fuse : checked) = value == "true";
  } else {
    return invalid(
        "unknown option '" + Twine(name) +
        "'; expected device, backend, function, arch, tuning, checked or fuse");
  }
  return {};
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
