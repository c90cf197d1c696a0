//===- CudaExecutable.cpp - Programs that run on a GPU --------------------===//

#include "Arguments.h"
#include "Call.h"
#include "Cub/CubCall.h"
#include "Cuda/CudaArray.h"
#include "Cuda/Device.h"
#include "Cuda/Staging.h"

#include <algorithm>

using namespace mlir::cccl::runtime;

namespace {
class CudaExecutable final : public Executable {
public:
  CudaExecutable(Device &device, CUmodule module,
                 std::span<const CubPlan> plans)
      : device(device), module(module) {
    for (const CubPlan &plan : plans)
      cubPlans.emplace(plan.request.name, plan);
  }
  CudaExecutable(const CudaExecutable &) = delete;
  CudaExecutable &operator=(const CudaExecutable &) = delete;
  ~CudaExecutable() override;

  Result<Results> call(const Signature &signature, PackedFunction entry,
                       std::span<const CcclArray> arguments,
                       void *stream) const override;
  Status synchronize(void *stream) const override;
  Status orderStreams(void *producer, void *waiter) const override;

private:
  friend class CudaCall;

  Device &device;
  /// Null if the program has no kernels.
  CUmodule module;
  mutable InsertOnlyMap<std::string, CUfunction, std::string_view> kernels;
  mutable InsertOnlyMap<const void *, void *> globals;
  std::map<std::string, LoadedCubPlan, std::less<>> cubPlans;
};

class CudaCall final : public Call, private CubDevice {
public:
  CudaCall(const CudaExecutable &executable, const Signature &signature,
           CUstream stream)
      : Call(signature), executable(executable), device(executable.device),
        driver(device.driver), stream(stream), staging(device, stream) {}

  Result<void *> getGlobal(const void *initializer, size_t bytes) override;
  Status zero(ByteRange range) override;
  Status copyToHost(void *destination, const void *source,
                    size_t bytes) override;
  Status launch(const char *kernel, unsigned blocks, unsigned threads,
                unsigned sharedBytes, void **parameters) override;
  Status callCub(const char *plan, const int64_t *sizes, void *const *addresses,
                 void *state) override;
  Status copy(void *destination, const void *source, size_t bytes) override;

private:
  Result<int> getOccupancy(const char *kernel, int threads,
                           int sharedBytes) override;
  int getNumMultiprocessors() const override {
    return device.numMultiprocessors;
  }

  Status prepare(std::span<CcclArray> arguments) override;
  Status finish(bool succeeded) override { return staging.finish(succeeded); }
  Result<void *> acquire(Allocation::Kind kind, size_t bytes) override;
  Status release(const Allocation &allocation) override;
  Result<std::shared_ptr<void>>
  makeOwner(const Allocation &allocation) override;
  std::unique_ptr<OwnedArray> makeArray(Allocation::Kind kind,
                                        const CcclArray &view,
                                        std::shared_ptr<void> owner) override;

  Status checkNotCapturing(const char *action) const;
  Status checkOnThisGpu(const CcclArray &array, size_t index) const;
  Result<void *> uploadGlobal(const void *initializer, size_t bytes);
  Result<CUfunction> loadKernel(const char *kernel, unsigned sharedBytes) const;
  Result<const CUfunction *> getKernel(const char *kernel,
                                       unsigned sharedBytes) const;

  const CudaExecutable &executable;
  Device &device;
  const Driver &driver;
  CUstream stream;
  Staging staging;
  /// The stream's cached workspace, while generated code holds it.
  void *borrowedWorkspace = nullptr;
};
} // namespace

//===----------------------------------------------------------------------===//
// CudaCall
//===----------------------------------------------------------------------===//

/// Fails before the driver would, which keeps the capture valid.
Status CudaCall::checkNotCapturing(const char *action) const {
  Result<bool> capturing = device.isCapturing(stream);
  RETURN_IF_FAILED(capturing);
  if (*capturing)
    return makeError(CcclErrorInvalidArgument, "@", getSignature().name,
                     " cannot ", action,
                     " while its stream is captured in a graph");
  return {};
}

Status CudaCall::checkOnThisGpu(const CcclArray &array, size_t index) const {
  if (driver.numDevices == 1 || array.memory != CcclMemoryCuda ||
      isEmpty(array))
    return {};
  unsigned memoryType = 0, isManaged = 0;
  int ordinal = 0;
  std::array attributes = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                           CU_POINTER_ATTRIBUTE_IS_MANAGED,
                           CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
  std::array<void *, 3> values = {&memoryType, &isManaged, &ordinal};
  RETURN_IF_FAILED(driver.cuPointerGetAttributes(
      attributes.size(), attributes.data(), values.data(),
      toDevicePointer(array.data)));
  if (memoryType == CU_MEMORYTYPE_DEVICE && !isManaged &&
      ordinal != device.ordinal)
    return makeError(CcclErrorInvalidArgument,
                     describeArgument(getSignature(), index),
                     ": expected an array on GPU ", device.ordinal,
                     ", got one on GPU ", ordinal);
  return {};
}

Status CudaCall::prepare(std::span<CcclArray> arguments) {
  const Signature &signature = getSignature();
  for (size_t i = 0; i < arguments.size(); ++i) {
    RETURN_IF_FAILED(checkOnThisGpu(arguments[i], i));
    if (Staging::isNeeded(signature.arguments[i], arguments[i]))
      RETURN_IF_FAILED(checkNotCapturing("take an array in host memory"));
  }
  // The graph would own the memory, and allocate it again at each launch.
  if (std::ranges::any_of(signature.results, &ValueType::isArray))
    RETURN_IF_FAILED(checkNotCapturing("return an array"));
  return staging.copyIn(*this, signature, arguments);
}

Result<void *> CudaCall::acquire(Allocation::Kind kind, size_t bytes) {
  if (kind == Allocation::Host)
    return Call::acquire(kind, bytes);
  if (kind == Allocation::Device)
    return device.allocate(bytes, stream);
  if (bytes <= Device::kWorkspaceBytes && !borrowedWorkspace) {
    Result<void *> cached = device.getCachedWorkspace(stream);
    RETURN_IF_FAILED(cached);
    borrowedWorkspace = *cached;
    if (borrowedWorkspace)
      return cached;
  }
  return device.allocateWorkspace(bytes, stream);
}

Status CudaCall::release(const Allocation &allocation) {
  if (allocation.kind == Allocation::Host)
    return Call::release(allocation);
  if (allocation.range.data != borrowedWorkspace)
    return device.free(allocation.range.data, stream);
  borrowedWorkspace = nullptr;
  return {};
}

Status CudaCall::copy(void *destination, const void *source, size_t bytes) {
  return driver.cuMemcpyAsync(toDevicePointer(destination),
                              toDevicePointer(source), bytes, stream);
}

Result<std::shared_ptr<void>>
CudaCall::makeOwner(const Allocation &allocation) {
  if (allocation.kind == Allocation::Host)
    return Call::makeOwner(allocation);
  auto memory = ReturnedMemory::create(device, allocation.range.data, stream);
  RETURN_IF_FAILED(memory);
  return std::shared_ptr<void>(std::move(*memory));
}

std::unique_ptr<OwnedArray> CudaCall::makeArray(Allocation::Kind kind,
                                                const CcclArray &view,
                                                std::shared_ptr<void> owner) {
  if (kind == Allocation::Host)
    return Call::makeArray(kind, view, std::move(owner));
  return std::make_unique<CudaArray>(
      view, std::static_pointer_cast<ReturnedMemory>(std::move(owner)));
}

Result<void *> CudaCall::uploadGlobal(const void *initializer, size_t bytes) {
  RETURN_IF_FAILED(checkNotCapturing("use a global for the first time"));
  Result<void *> global = device.allocate(bytes, stream);
  RETURN_IF_FAILED(global);
  Status status = driver.cuMemcpyHtoDAsync(toDevicePointer(*global),
                                           initializer, bytes, stream);
  // Other streams will use the global with no order to this one.
  if (!status.failed())
    status = driver.cuStreamSynchronize(stream);
  if (!status.failed())
    return global;
  RETURN_IF_FAILED(device.free(*global, stream));
  return status.error();
}

Result<void *> CudaCall::getGlobal(const void *initializer, size_t bytes) {
  Result<void *const *> global = executable.globals.findOrCreate(
      initializer, [&] { return uploadGlobal(initializer, bytes); });
  RETURN_IF_FAILED(global);
  return **global;
}

Status CudaCall::zero(ByteRange range) {
  return driver.cuMemsetD8Async(toDevicePointer(range.data), 0, range.size,
                                stream);
}

Status CudaCall::copyToHost(void *destination, const void *source,
                            size_t bytes) {
  RETURN_IF_FAILED(checkNotCapturing("read device memory on the host"));
  return device.copyToHost(destination, source, bytes, stream);
}

static Status nameKernel(const Status &status, const char *kernel) {
  if (!status.failed())
    return {};
  return makeError(status.error().kind, "cannot launch kernel '", kernel,
                   "': ", status.error().message);
}

/// A kernel that needs more than the default shared memory asks for the same at
/// each launch.
Result<CUfunction> CudaCall::loadKernel(const char *kernel,
                                        unsigned sharedBytes) const {
  CUfunction function = nullptr;
  RETURN_IF_FAILED(nameKernel(
      driver.cuModuleGetFunction(&function, executable.module, kernel),
      kernel));
  if (sharedBytes > kDefaultSharedBytes)
    RETURN_IF_FAILED(nameKernel(
        driver.cuFuncSetAttribute(
            function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
            static_cast<int>(sharedBytes)),
        kernel));
  return function;
}

Result<const CUfunction *> CudaCall::getKernel(const char *kernel,
                                               unsigned sharedBytes) const {
  return executable.kernels.findOrCreate(
      kernel, [&] { return loadKernel(kernel, sharedBytes); });
}

Status CudaCall::launch(const char *kernel, unsigned blocks, unsigned threads,
                        unsigned sharedBytes, void **parameters) {
  Result<const CUfunction *> function = getKernel(kernel, sharedBytes);
  RETURN_IF_FAILED(function);
  return nameKernel(driver.cuLaunchKernel(**function, blocks, 1, 1, threads, 1,
                                          1, sharedBytes, stream, parameters,
                                          /*extra=*/nullptr),
                    kernel);
}

Result<int> CudaCall::getOccupancy(const char *kernel, int threads,
                                   int sharedBytes) {
  Result<const CUfunction *> function = getKernel(kernel, sharedBytes);
  RETURN_IF_FAILED(function);
  int blocks = 0;
  RETURN_IF_FAILED(driver.cuOccupancyMaxActiveBlocksPerMultiprocessor(
      &blocks, **function, threads, sharedBytes));
  return blocks;
}

Status CudaCall::callCub(const char *plan, const int64_t *sizes,
                         void *const *addresses, void *state) {
  auto found = executable.cubPlans.find(plan);
  if (found == executable.cubPlans.end())
    return Call::callCub(plan, sizes, addresses, state);
  return CubCall(*this, *this, found->second, sizes, addresses, state).run();
}

//===----------------------------------------------------------------------===//
// CudaExecutable
//===----------------------------------------------------------------------===//

Result<std::unique_ptr<Executable>>
Executable::createForCuda(Gpu gpu, std::string_view cubin,
                          std::span<const CubPlan> plans) {
  Result<Device *> found = Device::get(gpu.ordinal);
  RETURN_IF_FAILED(found);
  Device &device = **found;
  CUmodule module = nullptr;
  if (!cubin.empty())
    RETURN_IF_FAILED(device.withContext(
        [&] { return device.driver.cuModuleLoadData(&module, cubin.data()); }));
  return {std::make_unique<CudaExecutable>(device, module, plans)};
}

CudaExecutable::~CudaExecutable() {
  ignoreInDestructor(device.withContext([&]() -> Status {
    // Any stream may still be running a kernel, or using a global.
    RETURN_IF_FAILED(device.driver.cuCtxSynchronize());
    globals.forEachValue([&](void *global) {
      ignoreInDestructor(device.free(global, /*stream=*/nullptr));
    });
    return module ? device.driver.cuModuleUnload(module) : Status();
  }));
}

Result<Results> CudaExecutable::call(const Signature &signature,
                                     PackedFunction entry,
                                     std::span<const CcclArray> arguments,
                                     void *stream) const {
  RETURN_IF_FAILED(checkArguments(signature, arguments, /*hasGpu=*/true));
  return device.withContext([&] {
    return CudaCall(*this, signature, static_cast<CUstream>(stream))
        .run(entry, arguments);
  });
}

Status CudaExecutable::synchronize(void *stream) const {
  return device.withContext([&] {
    return device.driver.cuStreamSynchronize(static_cast<CUstream>(stream));
  });
}

Status CudaExecutable::orderStreams(void *producer, void *waiter) const {
  auto from = static_cast<CUstream>(producer),
       to = static_cast<CUstream>(waiter);
  if (from == to || (isLegacyStream(from) && isLegacyStream(to)))
    return {};
  return device.withContext([&]() -> Status {
    Result<CUevent> event = device.recordEvent(from);
    RETURN_IF_FAILED(event);
    Status waited =
        device.driver.cuStreamWaitEvent(to, *event, CU_EVENT_WAIT_DEFAULT);
    Status destroyed = device.driver.cuEventDestroy(*event);
    return waited.failed() ? waited : destroyed;
  });
}
