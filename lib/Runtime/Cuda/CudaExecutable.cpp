//===- CudaExecutable.cpp - Programs that run on a GPU --------------------===//

#include "Arguments.h"
#include "Call.h"
#include "Cub/CubCall.h"
#include "Cuda/CudaArray.h"
#include "Cuda/CudaContext.h"
#include "Cuda/Staging.h"
#include "DryRun.h"

#include <algorithm>

using namespace mlir::cccl::runtime;

namespace {
using CubPlans = std::map<std::string, LoadedCubPlan, std::less<>>;

class CudaExecutable final : public Executable, private CubDevice {
public:
  explicit CudaExecutable(CudaContext &context) : context(context) {}
  CudaExecutable(const CudaExecutable &) = delete;
  CudaExecutable &operator=(const CudaExecutable &) = delete;
  ~CudaExecutable() override;

  Status load(std::string_view cubin, std::span<const CubLaunches> cubCalls);

  Result<Results> call(const Signature &signature, PackedFunction entry,
                       std::span<const CcclArray> arguments, void *stream,
                       CallerMemory *memory) const override;
  Result<size_t>
  getScratchSize(const Signature &signature, PackedFunction entry,
                 std::span<const CcclArray> arguments) const override;
  Status synchronize(void *stream) const override;
  Status orderStreams(void *producer, void *waiter) const override;

  Result<const CUfunction *> getKernel(const char *kernel,
                                       unsigned sharedBytes) const;
  Result<void *> getGlobal(const void *initializer, size_t bytes) const;
  Status callCub(Call &call, const char *plan, const int64_t *sizes,
                 void *const *addresses, void *state) const;

  CudaContext &context;
  std::shared_ptr<SpareMemory> spares = std::make_shared<SpareMemory>(context);

private:
  Result<CUfunction> loadKernel(const char *kernel, unsigned sharedBytes) const;
  Result<int> getOccupancy(const char *kernel, int threads,
                           int sharedBytes) const override;
  int getNumMultiprocessors() const override {
    return context.numMultiprocessors;
  }

  /// Null if the program has no kernels.
  CUmodule module = nullptr;
  mutable InsertOnlyMap<std::string, CUfunction, std::string_view> kernels;
  mutable InsertOnlyMap<const void *, void *> globals;
  CubPlans cubPlans;
};

class CudaDryRun final : public DryRun {
public:
  CudaDryRun(const CudaExecutable &executable, const Signature &signature)
      : DryRun(signature), executable(executable) {}

  Status callCub(const char *plan, const int64_t *sizes, void *const *addresses,
                 void *state) override {
    return executable.callCub(*this, plan, sizes, addresses, state);
  }

private:
  Status prepare(std::span<CcclArray> arguments) override {
    return Staging(executable.context, /*stream=*/nullptr)
        .copyIn(*this, getSignature(), arguments);
  }

  const CudaExecutable &executable;
};

class CudaCall final : public Call {
public:
  CudaCall(const CudaExecutable &executable, const Signature &signature,
           CUstream stream, CallerMemory *memory)
      : Call(signature, memory), executable(executable),
        context(executable.context), driver(context.driver), stream(stream),
        staging(context, stream) {}

  Result<void *> getGlobal(const void *initializer, size_t bytes) override {
    return executable.getGlobal(initializer, bytes);
  }
  Status zero(ByteRange range) override;
  Status copyToHost(void *destination, const void *source, size_t bytes,
                    bool allocatesLater) override;
  Status launch(const char *kernel, unsigned blocks, unsigned threads,
                unsigned sharedBytes, void **parameters) override;
  Status launchEarly(const char *kernel, unsigned blocks, unsigned threads,
                     unsigned sharedBytes, void **parameters) override;
  Status callCub(const char *plan, const int64_t *sizes, void *const *addresses,
                 void *state) override {
    return executable.callCub(*this, plan, sizes, addresses, state);
  }
  Status copy(void *destination, const void *source, size_t bytes) override;

private:
  Status prepare(std::span<CcclArray> arguments) override;
  Status finish(bool succeeded) override { return staging.finish(succeeded); }
  Result<void *> acquire(Allocation::Kind kind, size_t bytes) override;
  Status release(const Allocation &allocation) override;
  Result<std::shared_ptr<void>>
  makeOwner(const Allocation &allocation) override;
  std::unique_ptr<OwnedArray> makeArray(Allocation::Kind kind,
                                        const CcclArray &view,
                                        std::shared_ptr<void> owner) override;

  Status checkNotCapturing(const char *action, const char *advice = "") const;
  Status checkOnThisGpu(const CcclArray &array, size_t index) const;
  bool usesPool(Allocation::Kind kind) const {
    return kind != Allocation::Host && !hasCallerMemory();
  }

  const CudaExecutable &executable;
  CudaContext &context;
  const Driver &driver;
  CUstream stream;
  Staging staging;
  /// The stream's cached workspace, while generated code holds it.
  void *borrowedWorkspace = nullptr;
  /// Looked up at the first allocation, and left empty during a capture.
  std::optional<StreamId> streamId;
  /// Null until there is a result, and on the legacy stream.
  std::shared_ptr<ReadyEvent> ready;
};
} // namespace

//===----------------------------------------------------------------------===//
// CudaCall
//===----------------------------------------------------------------------===//

/// Fails before the driver would, which keeps the capture valid.
Status CudaCall::checkNotCapturing(const char *action,
                                   const char *advice) const {
  Result<bool> capturing = context.isCapturing(stream);
  RETURN_IF_FAILED(capturing);
  if (*capturing)
    return makeError(CcclErrorInvalidArgument, "@", getSignature().name,
                     " cannot ", action,
                     " while its stream is captured in a graph", advice);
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
      ordinal != context.ordinal)
    return makeError(CcclErrorInvalidArgument,
                     describeArgument(getSignature(), index),
                     ": expected an array on GPU ", context.ordinal,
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
  if (!hasCallerMemory() &&
      std::ranges::any_of(signature.results, &ValueType::isArray))
    RETURN_IF_FAILED(checkNotCapturing(
        "return an array from the pool",
        "; give the call scratch memory or an allocator, or make the array an "
        "argument"));
  return staging.copyIn(*this, signature, arguments);
}

Result<void *> CudaCall::acquire(Allocation::Kind kind, size_t bytes) {
  if (!usesPool(kind))
    return Call::acquire(kind, bytes);
  if (!streamId) {
    auto found = context.getIdUnlessCapturing(stream);
    RETURN_IF_FAILED(found);
    streamId = *found;
  }
  if (kind == Allocation::Device) {
    void *spare =
        streamId ? executable.spares->take(*streamId, bytes) : nullptr;
    return spare ? spare : context.allocate(bytes, stream);
  }
  if (streamId && bytes <= CudaContext::kWorkspaceBytes && !borrowedWorkspace) {
    Result<void *> cached = context.getCachedWorkspace(stream, *streamId);
    RETURN_IF_FAILED(cached);
    borrowedWorkspace = *cached;
    if (borrowedWorkspace)
      return cached;
  }
  return context.allocateWorkspace(bytes, stream);
}

Status CudaCall::release(const Allocation &allocation) {
  if (!usesPool(allocation.kind))
    return Call::release(allocation);
  void *pointer = allocation.range.data;
  if (pointer == borrowedWorkspace) {
    borrowedWorkspace = nullptr;
    return {};
  }
  if (streamId && allocation.kind == Allocation::Device)
    pointer = executable.spares->keep(*streamId, allocation.range);
  return pointer ? context.free(pointer, stream) : Status();
}

Status CudaCall::copy(void *destination, const void *source, size_t bytes) {
  RETURN_IF_FAILED(driver.cuMemcpyAsync(
      toDevicePointer(destination), toDevicePointer(source), bytes, stream));
  // This may read an earlier result, which must not be freed before it has.
  return ready ? driver.cuEventRecord(ready->getHandle(), stream) : Status();
}

Result<std::shared_ptr<void>>
CudaCall::makeOwner(const Allocation &allocation) {
  if (!usesPool(allocation.kind))
    return Call::makeOwner(allocation);
  if (!ready && !isLegacyStream(stream)) {
    Result<CUevent> event = context.recordEvent(stream);
    RETURN_IF_FAILED(event);
    ready = std::make_shared<ReadyEvent>(context, *event);
  }
  return std::shared_ptr<void>(std::make_shared<ReturnedMemory>(
      context, allocation.range, ready, executable.spares));
}

std::unique_ptr<OwnedArray> CudaCall::makeArray(Allocation::Kind kind,
                                                const CcclArray &view,
                                                std::shared_ptr<void> owner) {
  if (kind == Allocation::Host)
    return Call::makeArray(kind, view, std::move(owner));
  if (hasCallerMemory())
    return std::make_unique<CudaArray>(view, context, std::move(owner), stream);
  return std::make_unique<CudaArray>(
      view, context,
      std::static_pointer_cast<ReturnedMemory>(std::move(owner)));
}

Status CudaCall::zero(ByteRange range) {
  return driver.cuMemsetD8Async(toDevicePointer(range.data), 0, range.size,
                                stream);
}

Status CudaCall::copyToHost(void *destination, const void *source, size_t bytes,
                            bool) {
  RETURN_IF_FAILED(checkNotCapturing("read device memory on the host"));
  return context.copyToHost(destination, source, bytes, stream);
}

static Status nameKernel(const Status &status, const char *kernel) {
  if (!status.failed())
    return {};
  return makeError(status.error().kind, "cannot launch kernel '", kernel,
                   "': ", status.error().message);
}

Status CudaCall::launch(const char *kernel, unsigned blocks, unsigned threads,
                        unsigned sharedBytes, void **parameters) {
  Result<const CUfunction *> function =
      executable.getKernel(kernel, sharedBytes);
  RETURN_IF_FAILED(function);
  return nameKernel(driver.cuLaunchKernel(**function, blocks, 1, 1, threads, 1,
                                          1, sharedBytes, stream, parameters,
                                          /*extra=*/nullptr),
                    kernel);
}

Status CudaCall::launchEarly(const char *kernel, unsigned blocks,
                             unsigned threads, unsigned sharedBytes,
                             void **parameters) {
  if (context.arch < 90)
    return launch(kernel, blocks, threads, sharedBytes, parameters);
  Result<const CUfunction *> function =
      executable.getKernel(kernel, sharedBytes);
  RETURN_IF_FAILED(function);
  CUlaunchAttribute early{
      CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION};
  early.value.programmaticStreamSerializationAllowed = 1;
  CUlaunchConfig config{blocks, 1,           1,      threads, 1,
                        1,      sharedBytes, stream, &early,  /*numAttrs=*/1};
  return nameKernel(driver.cuLaunchKernelEx(&config, **function, parameters,
                                            /*extra=*/nullptr),
                    kernel);
}

//===----------------------------------------------------------------------===//
// CudaExecutable
//===----------------------------------------------------------------------===//

Result<std::unique_ptr<Executable>>
Executable::createForCuda(Gpu gpu, std::string_view cubin,
                          std::span<const CubLaunches> cubCalls) {
  auto executable = std::make_unique<CudaExecutable>(*gpu.context);
  RETURN_IF_FAILED(executable->load(cubin, cubCalls));
  return {std::move(executable)};
}

Status CudaExecutable::load(std::string_view cubin,
                            std::span<const CubLaunches> cubCalls) {
  for (const CubLaunches &launches : cubCalls) {
    const CubAlgorithm *algorithm = CubAlgorithm::find(launches.algorithm);
    if (!algorithm || algorithm->kernels.size() != launches.shapes.size())
      return makeError(CcclErrorInvalidArgument, "this runtime cannot run '",
                       launches.name, "', a call of CUB's ",
                       launches.algorithm);
    cubPlans.try_emplace(launches.name, *algorithm, launches);
  }
  if (cubin.empty())
    return {};
  return context.besideCaptures(
      [&] { return context.driver.cuModuleLoadData(&module, cubin.data()); });
}

CudaExecutable::~CudaExecutable() {
  if (!context.isAlive())
    return;
  ignoreInDestructor(context.withContext([&]() -> Status {
    // Any stream may still be running a kernel, or using a global.
    RETURN_IF_FAILED(context.driver.cuCtxSynchronize());
    spares->handAllToLegacyStream();
    globals.forEachValue([&](void *global) {
      ignoreInDestructor(context.free(global, /*stream=*/nullptr));
    });
    return module ? context.driver.cuModuleUnload(module) : Status();
  }));
}

/// A kernel that needs more than the default shared memory asks for the same at
/// each launch.
Result<CUfunction> CudaExecutable::loadKernel(const char *kernel,
                                              unsigned sharedBytes) const {
  CUfunction function = nullptr;
  RETURN_IF_FAILED(nameKernel(
      context.driver.cuModuleGetFunction(&function, module, kernel), kernel));
  if (sharedBytes > kDefaultSharedBytes)
    RETURN_IF_FAILED(nameKernel(
        context.driver.cuFuncSetAttribute(
            function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
            static_cast<int>(sharedBytes)),
        kernel));
  return function;
}

Result<const CUfunction *>
CudaExecutable::getKernel(const char *kernel, unsigned sharedBytes) const {
  return kernels.findOrCreate(kernel,
                              [&] { return loadKernel(kernel, sharedBytes); });
}

Result<int> CudaExecutable::getOccupancy(const char *kernel, int threads,
                                         int sharedBytes) const {
  Result<const CUfunction *> function = getKernel(kernel, sharedBytes);
  RETURN_IF_FAILED(function);
  int blocks = 0;
  RETURN_IF_FAILED(context.driver.cuOccupancyMaxActiveBlocksPerMultiprocessor(
      &blocks, **function, threads, sharedBytes));
  return blocks;
}

Result<void *> CudaExecutable::getGlobal(const void *initializer,
                                         size_t bytes) const {
  Result<void *const *> global = globals.findOrCreate(
      initializer, [&] { return context.upload(initializer, bytes); });
  RETURN_IF_FAILED(global);
  return **global;
}

Status CudaExecutable::callCub(Call &call, const char *plan,
                               const int64_t *sizes, void *const *addresses,
                               void *state) const {
  auto found = cubPlans.find(plan);
  if (found == cubPlans.end())
    return call.Call::callCub(plan, sizes, addresses, state);
  return CubCall(call, *this, found->second, sizes, addresses, state).run();
}

Result<Results> CudaExecutable::call(const Signature &signature,
                                     PackedFunction entry,
                                     std::span<const CcclArray> arguments,
                                     void *stream, CallerMemory *memory) const {
  RETURN_IF_FAILED(checkArguments(signature, arguments, /*hasGpu=*/true));
  return context.besideCaptures([&] {
    return CudaCall(*this, signature, static_cast<CUstream>(stream), memory)
        .run(entry, arguments);
  });
}

Result<size_t>
CudaExecutable::getScratchSize(const Signature &signature, PackedFunction entry,
                               std::span<const CcclArray> arguments) const {
  RETURN_IF_FAILED(checkArguments(signature, arguments, /*hasGpu=*/true));
  return context.withContext(
      [&] { return CudaDryRun(*this, signature).measure(entry, arguments); });
}

Status CudaExecutable::synchronize(void *stream) const {
  return context.withContext([&] {
    return context.driver.cuStreamSynchronize(static_cast<CUstream>(stream));
  });
}

/// Refuses the waits with which the driver would end a capture.
static Status checkCanWait(const CudaContext &context, CUstream producer,
                           CUstream waiter) {
  Result<bool> fromGraph = context.isCapturing(producer);
  RETURN_IF_FAILED(fromGraph);
  Result<bool> inGraph = context.isCapturing(waiter);
  RETURN_IF_FAILED(inGraph);
  if (*inGraph && !*fromGraph)
    return makeError(CcclErrorInvalidArgument,
                     "a stream that is captured in a graph cannot wait for one "
                     "that is not");
  if (*fromGraph && isLegacyStream(waiter))
    return makeError(CcclErrorInvalidArgument,
                     "the legacy default stream cannot wait for one that is "
                     "captured in a graph");
  return {};
}

Status CudaExecutable::orderStreams(void *producer, void *waiter) const {
  auto from = static_cast<CUstream>(producer),
       to = static_cast<CUstream>(waiter);
  if (from == to || (isLegacyStream(from) && isLegacyStream(to)))
    return {};
  return context.withContext([&]() -> Status {
    RETURN_IF_FAILED(checkCanWait(context, from, to));
    Result<CUevent> event = context.recordEvent(from);
    RETURN_IF_FAILED(event);
    Status waited =
        context.driver.cuStreamWaitEvent(to, *event, CU_EVENT_WAIT_DEFAULT);
    Status destroyed = context.driver.cuEventDestroy(*event);
    return waited.failed() ? waited : destroyed;
  });
}
