//===- Device.cpp - What all programs on one GPU share --------------------===//

#include "Cuda/Device.h"

#include "Layout.h"
#include "cccl-mlir/Runtime/Executable.h"

#include <limits>

using namespace mlir::cccl;
using namespace mlir::cccl::runtime;

/// Nothing tells us when a stream is destroyed, so its workspace stays.
constexpr int kMaxWorkspaces = 64;

/// Stands for the legacy stream's ID, and saves asking for it.
constexpr auto kLegacyStreamKey =
    std::numeric_limits<unsigned long long>::max();

Result<Gpu> runtime::getCurrentGpu() {
  Result<const Driver *> loaded = Driver::get();
  RETURN_IF_FAILED(loaded);
  const Driver &driver = **loaded;

  CUcontext context = nullptr;
  RETURN_IF_FAILED(driver.cuCtxGetCurrent(&context));
  // A CUdevice is its ordinal.
  CUdevice device = 0;
  RETURN_IF_FAILED(context ? driver.cuCtxGetDevice(&device)
                           : driver.cuDeviceGet(&device, 0));
  int major = 0, minor = 0;
  RETURN_IF_FAILED(driver.cuDeviceGetAttribute(
      &major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device));
  RETURN_IF_FAILED(driver.cuDeviceGetAttribute(
      &minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device));
  return Gpu{device, major * 10 + minor};
}

Result<Device *> Device::get(int ordinal) {
  static auto &devices = *new InsertOnlyMap<int, std::unique_ptr<Device>>;
  auto found =
      devices.findOrCreate(ordinal, [&]() -> Result<std::unique_ptr<Device>> {
        Result<const Driver *> driver = Driver::get();
        RETURN_IF_FAILED(driver);
        std::unique_ptr<Device> device(new Device(**driver, ordinal));
        RETURN_IF_FAILED(device->initialize());
        return device;
      });
  RETURN_IF_FAILED(found);
  return (*found)->get();
}

Status Device::initialize() {
  CUdevice device = 0;
  size_t totalBytes = 0;
  RETURN_IF_FAILED(driver.cuDeviceGet(&device, ordinal));
  RETURN_IF_FAILED(driver.cuDeviceTotalMem(&totalBytes, device));
  RETURN_IF_FAILED(driver.cuDeviceGetAttribute(
      &numMultiprocessors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, device));
  RETURN_IF_FAILED(driver.cuDevicePrimaryCtxRetain(&context, device));
  return withContext([&]() -> Status {
    CUmemPoolProps properties = {};
    properties.allocType = CU_MEM_ALLOCATION_TYPE_PINNED;
    properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
    properties.location.id = ordinal;
    RETURN_IF_FAILED(driver.cuMemPoolCreate(&pool, &properties));
    // By default a pool gives back its free memory at every wait. Keep it, but
    // leave room for the other allocators in the process.
    cuuint64_t threshold = totalBytes / 2;
    return driver.cuMemPoolSetAttribute(pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD,
                                        &threshold);
  });
}

Result<bool> Device::isCapturing(CUstream stream) const {
  if (isLegacyStream(stream))
    return false;
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  RETURN_IF_FAILED(driver.cuStreamIsCapturing(stream, &status));
  return status != CU_STREAM_CAPTURE_STATUS_NONE;
}

Result<void *> Device::allocate(size_t bytes, CUstream stream) const {
  CUdeviceptr pointer = 0;
  auto tryAllocate = [&] {
    // An atomic on one or two bytes swaps the whole word around them.
    size_t wholeWords = (bytes + 3) / 4 * 4;
    return driver.cuMemAllocFromPoolAsync(&pointer, wholeWords, pool, stream);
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

Status Device::free(void *pointer, CUstream stream) const {
  return driver.cuMemFreeAsync(toDevicePointer(pointer), stream);
}

Result<void *> Device::allocateWorkspace(size_t bytes, CUstream stream) const {
  Result<void *> workspace = allocate(bytes, stream);
  RETURN_IF_FAILED(workspace);
  Status zeroed = driver.cuMemsetD8Async(toDevicePointer(*workspace), 0,
                                         kWorkspaceZeroBytes, stream);
  if (!zeroed.failed())
    return workspace;
  RETURN_IF_FAILED(free(*workspace, stream));
  return zeroed.error();
}

Result<void *> Device::getCachedWorkspace(CUstream stream) {
  // A graph may be launched on any stream, so it needs memory of its own.
  Result<bool> capturing = isCapturing(stream);
  RETURN_IF_FAILED(capturing);
  if (*capturing)
    return nullptr;

  unsigned long long id = kLegacyStreamKey;
  if (!isLegacyStream(stream))
    RETURN_IF_FAILED(driver.cuStreamGetId(stream, &id));
  if (numWorkspaces >= kMaxWorkspaces && id != kLegacyStreamKey &&
      !workspaces.find(id))
    return nullptr;
  Result<void *const *> cached = workspaces.findOrCreate(id, [&] {
    Result<void *> workspace = allocateWorkspace(kWorkspaceBytes, stream);
    if (!workspace.failed())
      ++numWorkspaces;
    return workspace;
  });
  RETURN_IF_FAILED(cached);
  return **cached;
}

Status Device::copyToHost(void *destination, const void *source, size_t bytes,
                          CUstream stream) const {
  RETURN_IF_FAILED(driver.cuMemcpyDtoHAsync(
      destination, toDevicePointer(source), bytes, stream));
  return driver.cuStreamSynchronize(stream);
}

Status Device::copyToHost(const CcclArray &destination, const CcclArray &source,
                          CUstream stream) const {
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

Result<CUevent> Device::recordEvent(CUstream stream) const {
  CUevent event = nullptr;
  RETURN_IF_FAILED(driver.cuEventCreate(&event, CU_EVENT_DISABLE_TIMING));
  Status recorded = driver.cuEventRecord(event, stream);
  if (!recorded.failed())
    return event;
  RETURN_IF_FAILED(driver.cuEventDestroy(event));
  return recorded.error();
}
