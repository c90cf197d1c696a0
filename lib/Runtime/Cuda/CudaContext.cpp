//===- CudaContext.cpp - What all programs in one context share -----------===//

#include "Cuda/CudaContext.h"

#include "Layout.h"
#include "cccl-mlir/Runtime/Executable.h"

using namespace mlir::cccl;
using namespace mlir::cccl::runtime;

/// Drivers for CUDA 13 still run older GPUs, which its compilers do not know.
constexpr int kOldestGpu = 75;

/// Nothing tells us when a stream is destroyed, so its workspace stays.
constexpr int kMaxWorkspaces = 64;

Result<Gpu> runtime::getGpu(void *stream, int defaultOrdinal) {
  Result<CudaContext *> context =
      CudaContext::get(static_cast<CUstream>(stream), defaultOrdinal);
  RETURN_IF_FAILED(context);
  return Gpu{(*context)->ordinal, (*context)->arch, *context};
}

static Result<CUcontext> getPrimaryContext(const Driver &driver, int ordinal) {
  auto retain = [&]() -> Result<CUcontext> {
    CUdevice device = 0;
    CUcontext context = nullptr;
    RETURN_IF_FAILED(driver.cuDeviceGet(&device, ordinal));
    RETURN_IF_FAILED(driver.cuDevicePrimaryCtxRetain(&context, device));
    return context;
  };
  static auto &primaries = *new InsertOnlyMap<int, CUcontext>;
  Result<const CUcontext *> primary = primaries.findOrCreate(ordinal, retain);
  RETURN_IF_FAILED(primary);
  // After a reset of the GPU it stays destroyed until it is retained again.
  if (unsigned long long id = 0; driver.cuCtxGetId(**primary, &id).failed())
    return retain();
  return **primary;
}

static Result<CUcontext> findContext(const Driver &driver, CUstream stream,
                                     int defaultOrdinal) {
  CUcontext context = nullptr;
  RETURN_IF_FAILED(isDefaultStream(stream)
                       ? driver.cuCtxGetCurrent(&context)
                       : driver.cuStreamGetCtx(stream, &context));
  if (context)
    return context;
  return getPrimaryContext(driver, defaultOrdinal);
}

Result<CudaContext *> CudaContext::get(CUstream stream, int defaultOrdinal) {
  Result<const Driver *> driver = Driver::get();
  RETURN_IF_FAILED(driver);
  Result<CUcontext> handle = findContext(**driver, stream, defaultOrdinal);
  RETURN_IF_FAILED(handle);
  // Unlike a handle, an ID is never reused.
  unsigned long long id = 0;
  RETURN_IF_FAILED((*driver)->cuCtxGetId(*handle, &id));

  using Owned = std::unique_ptr<CudaContext>;
  static auto &contexts = *new InsertOnlyMap<unsigned long long, Owned>;
  auto found = contexts.findOrCreate(id, [&]() -> Result<Owned> {
    Owned context(new CudaContext(**driver, *handle, id));
    RETURN_IF_FAILED(
        context->besideCaptures([&] { return context->initialize(); }));
    return context;
  });
  RETURN_IF_FAILED(found);
  return (*found)->get();
}

static Result<CUmemoryPool> createPool(const Driver &driver, CUdevice device) {
  size_t totalBytes = 0;
  RETURN_IF_FAILED(driver.cuDeviceTotalMem(&totalBytes, device));
  CUmemPoolProps properties = {};
  properties.allocType = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  properties.location.id = device;
  CUmemoryPool pool = nullptr;
  RETURN_IF_FAILED(driver.cuMemPoolCreate(&pool, &properties));
  // By default a pool gives back its free memory at every wait. Keep it, but
  // leave room for the other allocators in the process.
  cuuint64_t threshold = totalBytes / 2;
  RETURN_IF_FAILED(driver.cuMemPoolSetAttribute(
      pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &threshold));
  return pool;
}

Status CudaContext::initialize() {
  // A CUdevice is its ordinal.
  RETURN_IF_FAILED(driver.cuCtxGetDevice(&ordinal));
  int major = 0, minor = 0, hasPools = 0;
  for (auto [value, attribute] :
       {std::pair(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR),
        std::pair(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR),
        std::pair(&hasPools, CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED),
        std::pair(&numMultiprocessors,
                  CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)})
    RETURN_IF_FAILED(driver.cuDeviceGetAttribute(value, attribute, ordinal));
  arch = major * 10 + minor;
  if (arch < kOldestGpu)
    return makeError(CcclErrorUnavailable, "GPU ", ordinal, " is sm_", arch,
                     ", and CUDA 13 needs sm_", kOldestGpu, " or later");
  if (!hasPools)
    return makeError(CcclErrorUnavailable, "GPU ", ordinal,
                     " has no stream-ordered memory pools; a virtual GPU may "
                     "need unified memory turned on");

  static auto &pools = *new InsertOnlyMap<int, CUmemoryPool>;
  auto shared =
      pools.findOrCreate(ordinal, [&] { return createPool(driver, ordinal); });
  RETURN_IF_FAILED(shared);
  pool = **shared;
  return {};
}

bool CudaContext::isAlive() const {
  unsigned long long current = 0;
  return !driver.cuCtxGetId(handle, &current).failed() && current == id;
}

Result<bool> CudaContext::isCapturing(CUstream stream) const {
  if (isLegacyStream(stream))
    return false;
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  RETURN_IF_FAILED(driver.cuStreamIsCapturing(stream, &status));
  return status != CU_STREAM_CAPTURE_STATUS_NONE;
}

Result<std::optional<StreamId>>
CudaContext::getIdUnlessCapturing(CUstream stream) const {
  Result<bool> capturing = isCapturing(stream);
  RETURN_IF_FAILED(capturing);
  if (*capturing)
    return std::optional<StreamId>();
  StreamId streamId = kLegacyStreamId;
  if (!isLegacyStream(stream))
    RETURN_IF_FAILED(driver.cuStreamGetId(stream, &streamId));
  return std::optional(streamId);
}

Result<void *> CudaContext::allocate(size_t bytes, CUstream stream) const {
  CUdeviceptr pointer = 0;
  auto tryAllocate = [&] {
    return driver.cuMemAllocFromPoolAsync(&pointer, getWholeWords(bytes), pool,
                                          stream);
  };
  Status status = tryAllocate();
  auto isOutOfMemory = [&] {
    return status.failed() && status.error().kind == CcclErrorOutOfMemory;
  };
  if (isOutOfMemory()) {
    Result<bool> capturing = isCapturing(stream);
    RETURN_IF_FAILED(capturing);
    // Memory that is freed can be trimmed only once the host has waited for it.
    if (!*capturing)
      RETURN_IF_FAILED(driver.cuCtxSynchronize());
    RETURN_IF_FAILED(driver.cuMemPoolTrimTo(pool, 0));
    status = tryAllocate();
  }
  if (isOutOfMemory())
    return makeError(CcclErrorOutOfMemory, "out of memory: cannot allocate ",
                     bytes, " bytes on GPU ", ordinal, " (",
                     status.error().message, ")");
  RETURN_IF_FAILED(status);
  return addBytes(nullptr, pointer);
}

Status CudaContext::free(void *pointer, CUstream stream) const {
  return driver.cuMemFreeAsync(toDevicePointer(pointer), stream);
}

Result<void *> CudaContext::upload(const void *source, size_t bytes) const {
  void *copy = nullptr;
  auto uploadOn = [&](CUstream stream) -> Status {
    Result<void *> allocated = allocate(bytes, stream);
    RETURN_IF_FAILED(allocated);
    copy = *allocated;
    RETURN_IF_FAILED(
        driver.cuMemcpyHtoDAsync(toDevicePointer(copy), source, bytes, stream));
    return driver.cuStreamSynchronize(stream);
  };
  // The caller's stream may be captured, so this takes one of its own.
  Status status = besideCaptures([&]() -> Status {
    CUstream stream = nullptr;
    RETURN_IF_FAILED(driver.cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
    Status uploaded = uploadOn(stream);
    if (uploaded.failed() && copy)
      RETURN_IF_FAILED(free(std::exchange(copy, nullptr), stream));
    Status destroyed = driver.cuStreamDestroy(stream);
    return uploaded.failed() ? uploaded : destroyed;
  });
  if (!status.failed())
    return copy;
  if (copy)
    RETURN_IF_FAILED(free(copy, /*stream=*/nullptr));
  return status.error();
}

Result<void *> CudaContext::allocateWorkspace(size_t bytes,
                                              CUstream stream) const {
  Result<void *> workspace = allocate(bytes, stream);
  RETURN_IF_FAILED(workspace);
  Status zeroed = driver.cuMemsetD8Async(toDevicePointer(*workspace), 0,
                                         kWorkspaceZeroBytes, stream);
  if (!zeroed.failed())
    return workspace;
  RETURN_IF_FAILED(free(*workspace, stream));
  return zeroed.error();
}

Result<void *> CudaContext::getCachedWorkspace(CUstream stream,
                                               StreamId streamId) {
  if (numWorkspaces >= kMaxWorkspaces && streamId != kLegacyStreamId &&
      !workspaces.find(streamId))
    return nullptr;
  Result<void *const *> cached = workspaces.findOrCreate(streamId, [&] {
    Result<void *> workspace = allocateWorkspace(kWorkspaceBytes, stream);
    if (!workspace.failed())
      ++numWorkspaces;
    return workspace;
  });
  RETURN_IF_FAILED(cached);
  return **cached;
}

Status CudaContext::copyToHost(void *destination, const void *source,
                               size_t bytes, CUstream stream) const {
  RETURN_IF_FAILED(driver.cuMemcpyDtoHAsync(
      destination, toDevicePointer(source), bytes, stream));
  return driver.cuStreamSynchronize(stream);
}

Status CudaContext::copyToHost(const CcclArray &destination,
                               const CcclArray &source, CUstream stream) const {
  ByteRange span = getSpan(source);
  if (span.size == 0)
    return {};
  if (isRowMajor(destination) && isRowMajor(source))
    return copyToHost(destination.data, span.data, span.size, stream);
  Result<HostBuffer> spanCopy = allocateHostBuffer(span.size);
  RETURN_IF_FAILED(spanCopy);
  RETURN_IF_FAILED(copyToHost(spanCopy->get(), span.data, span.size, stream));
  copyElements(destination, getRelocatedView(source, spanCopy->get()));
  return {};
}

Result<CUevent> CudaContext::recordEvent(CUstream stream) const {
  CUevent event = nullptr;
  RETURN_IF_FAILED(driver.cuEventCreate(&event, CU_EVENT_DISABLE_TIMING));
  Status recorded = driver.cuEventRecord(event, stream);
  if (!recorded.failed())
    return event;
  RETURN_IF_FAILED(driver.cuEventDestroy(event));
  return recorded.error();
}
