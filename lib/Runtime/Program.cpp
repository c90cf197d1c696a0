//===- Program.cpp - Compiled functions, on any number of GPUs ------------===//

#include "cccl-mlir/Runtime/Program.h"

#include "Cuda/CudaContext.h"
#include "InsertOnlyMap.h"
#include "cccl-mlir/Runtime/ProfilerRange.h"

#include <algorithm>

using namespace mlir::cccl;
using namespace mlir::cccl::runtime;

/// In the order of Device.
constexpr std::array kDeviceNames = {"auto", "cuda", "host", "sim"};

const char *runtime::getDeviceName(Device device) {
  return kDeviceNames[static_cast<size_t>(device)];
}

Result<Device> runtime::parseDevice(std::string_view name) {
  const auto *found = std::find(kDeviceNames.begin(), kDeviceNames.end(), name);
  if (found == kDeviceNames.end())
    return makeError(CcclErrorInvalidArgument, "unknown device '", name,
                     "'; expected auto, cuda, host or sim");
  return static_cast<Device>(found - kDeviceNames.begin());
}

Result<Device> runtime::getDefaultDevice() {
  const char *name = std::getenv("CCCL_MLIR_DEVICE");
  Result<Device> device = parseDevice(name && *name ? name : "auto");
  if (device.failed())
    return makeError(device.error().kind,
                     "CCCL_MLIR_DEVICE: ", device.error().message);
  return device;
}

struct Program::Instance {
  const Code &code;
  std::unique_ptr<Executable> executable;
};

struct Program::Instances {
  InsertOnlyMap<int, Code> byArch;
  InsertOnlyMap<const CudaContext *, Instance> byContext;
};

Program::Program(Device device)
    : device(device), instances(std::make_unique<Instances>()) {}

Program::~Program() = default;

static Result<std::unique_ptr<Executable>> createExecutable(const Code &code,
                                                            Gpu gpu) {
  if (code.image.device == Device::Host)
    return Executable::createForHost();
  if (code.image.device == Device::Simulator)
    return Executable::createForSimulator(code.simulatedKernels);
  return Executable::createForCuda(gpu, code.image.cubin, code.image.cubCalls);
}

Result<const Program::Instance *> Program::getInstance(void *stream) const {
  Result<Gpu> gpu = device == Device::Cuda ? getGpu(stream, gpuOrdinal) : Gpu();
  RETURN_IF_FAILED(gpu);
  return instances->byContext.findOrCreate(
      gpu->context, [&]() -> Result<Instance> {
        Result<const Code *> code = instances->byArch.findOrCreate(
            gpu->arch, [&] { return getCode(gpu->arch); });
        RETURN_IF_FAILED(code);
        auto executable = createExecutable(**code, *gpu);
        RETURN_IF_FAILED(executable);
        return Instance{**code, std::move(*executable)};
      });
}

Status Program::load() {
  if (device == Device::Cuda) {
    Result<Gpu> gpu = getGpu();
    RETURN_IF_FAILED(gpu);
    gpuOrdinal = gpu->ordinal;
    gpuArch = gpu->arch;
  }
  Result<const Instance *> instance = getInstance(/*stream=*/nullptr);
  RETURN_IF_FAILED(instance);
  for (const Signature &signature : (*instance)->code.image.signatures)
    functions.push_back({signature, *this, functions.size()});
  return {};
}

Result<const Function *>
Program::lookup(std::optional<std::string_view> name) const {
  for (const Function &function : functions)
    if (function.signature.name == name.value_or("main") ||
        (!name && functions.size() == 1))
      return &function;
  std::string names;
  for (const Function &function : functions)
    names += concat(names.empty() ? "'" : ", '", function.signature.name, "'");
  if (name)
    return makeError(CcclErrorInvalidArgument, "no function is named '", *name,
                     "'; there is ", names);
  return makeError(
      CcclErrorInvalidArgument,
      "there are several functions and none is 'main'; choose one of ", names);
}

Status Program::synchronize(void *stream) const {
  Result<const Instance *> instance = getInstance(stream);
  RETURN_IF_FAILED(instance);
  return (*instance)->executable->synchronize(stream);
}

Status Program::orderStreams(void *producer, void *waiter) const {
  Result<const Instance *> instance = getInstance(
      isDefaultStream(static_cast<CUstream>(producer)) ? waiter : producer);
  RETURN_IF_FAILED(instance);
  return (*instance)->executable->orderStreams(producer, waiter);
}

Result<Results> Function::call(std::span<const CcclArray> arguments,
                               void *stream, CallerMemory *memory) const {
  ProfilerRange range(signature.name.c_str());
  Result<const Program::Instance *> instance = program.getInstance(stream);
  RETURN_IF_FAILED(instance);
  const auto &[code, executable] = **instance;
  return executable->call(signature, code.entries[index], arguments, stream,
                          memory);
}

Result<size_t> Function::getScratchSize(std::span<const CcclArray> arguments,
                                        void *stream) const {
  Result<const Program::Instance *> instance = program.getInstance(stream);
  RETURN_IF_FAILED(instance);
  const auto &[code, executable] = **instance;
  return executable->getScratchSize(signature, code.entries[index], arguments);
}
