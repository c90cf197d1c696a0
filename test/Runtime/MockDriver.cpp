//===- MockDriver.cpp - A libcuda.so.1 that needs no GPU ------------------===//

#include "MockDriver.h"

#include "Cuda/Driver.h"

#include <algorithm>
#include <cstring>
#include <nvtx3/nvToolsExt.h>
#include <set>

struct CUevent_st {
  CUstream stream = nullptr;
  size_t position = 0;
};

/// Never destroyed, as the runtime may call the driver while the process exits.
// NOLINTNEXTLINE(bugprone-throwing-static-initialization)
static MockDriver &mock = *new MockDriver;

extern "C" MockDriver *getMockDriver() { return &mock; }

// These two are for tests in Python.
extern "C" void mockEveryKernel() { mock.hasEveryKernel = true; }
extern "C" int countMockCalls(const char *name) {
  return static_cast<int>(std::ranges::count(mock.calls, std::string(name)));
}

static CUstream resolve(CUstream stream) {
  return !stream || stream == CU_STREAM_LEGACY ? &mock.streams.front() : stream;
}

static char *toHost(CUdeviceptr pointer) {
  return reinterpret_cast<char *>(pointer);
}

static const MockDriver::Allocation *findAllocation(CUdeviceptr pointer,
                                                    size_t bytes) {
  for (const auto &[base, allocation] : mock.allocations)
    if (base <= pointer && pointer + bytes <= base + allocation.bytes)
      return &allocation;
  return nullptr;
}

static CUresult enqueue(CUstream stream, std::function<void()> work) {
  if (resolve(stream)->isDestroyed)
    return CUDA_ERROR_INVALID_HANDLE;
  resolve(stream)->work.push_back(std::move(work));
  return CUDA_SUCCESS;
}

/// `device` is the side of the copy that must be in an allocation.
static CUresult enqueueCopy(void *to, const void *from, size_t bytes,
                            CUdeviceptr device, CUstream stream) {
  if (bytes == 0 || !findAllocation(device, bytes))
    return CUDA_ERROR_INVALID_VALUE;
  return enqueue(stream, [=] { std::memcpy(to, from, bytes); });
}

template <typename T>
static CUresult give(T *output, std::type_identity_t<T> value) {
  *output = value;
  return CUDA_SUCCESS;
}

CUresult cuGetErrorName(CUresult error, const char **name) {
  switch (error) {
  case CUDA_ERROR_OUT_OF_MEMORY:
    return give(name, "CUDA_ERROR_OUT_OF_MEMORY");
  case CUDA_ERROR_NO_DEVICE:
    return give(name, "CUDA_ERROR_NO_DEVICE");
  case CUDA_ERROR_NOT_FOUND:
    return give(name, "CUDA_ERROR_NOT_FOUND");
  default:
    return CUDA_ERROR_INVALID_VALUE;
  }
}

CUresult cuGetErrorString(CUresult, const char **text) {
  return give(text, "description");
}
CUresult cuDriverGetVersion(int *version) {
  return give(version, mock.version);
}
CUresult cuInit(unsigned) {
  return mock.numDevices ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE;
}
CUresult cuDeviceGetCount(int *count) { return give(count, mock.numDevices); }
CUresult cuDeviceGet(CUdevice *device, int ordinal) {
  return give(device, ordinal);
}
CUresult cuDeviceTotalMem(size_t *bytes, CUdevice) {
  return give(bytes, 1 << 30);
}

/// GPU 0 is sm_90, and GPU 1 is sm_86.
CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute,
                              CUdevice device) {
  if (mock.attributes.contains(attribute))
    return give(value, mock.attributes[attribute]);
  return give(value, attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR
                         ? 9 - device
                         : 6 * device);
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
  return give(context, &mock.primaryContexts[device]);
}
CUresult cuCtxGetCurrent(CUcontext *context) {
  return give(context,
              mock.contextStack.empty() ? nullptr : mock.contextStack.back());
}
CUresult cuCtxGetDevice(CUdevice *device) {
  return give(device, mock.contextStack.back()->device);
}

CUresult cuCtxGetId(CUcontext context, unsigned long long *id) {
  return give(id, context->id);
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *mode) {
  std::swap(*mode, mock.captureMode);
  return CUDA_SUCCESS;
}

CUresult cuCtxPushCurrent(CUcontext context) {
  mock.contextStack.push_back(context);
  return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent(CUcontext *context) {
  *context = mock.contextStack.back();
  mock.contextStack.pop_back();
  return CUDA_SUCCESS;
}

CUresult cuCtxSynchronize() {
  mock.runAllStreams();
  return CUDA_SUCCESS;
}

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
  ++mock.numModules;
  mock.loads.emplace_back(mock.contextStack.back(),
                          static_cast<const char *>(image));
  return give(module, reinterpret_cast<CUmodule>(&mock));
}

CUresult cuModuleUnload(CUmodule) {
  --mock.numModules;
  return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule, const char *name) {
  if (mock.hasEveryKernel)
    mock.kernels.try_emplace(name);
  auto found = mock.kernels.find(name);
  return found == mock.kernels.end() ? CUDA_ERROR_NOT_FOUND
                                     : give(function, &found->second);
}

CUresult cuFuncSetAttribute(CUfunction, CUfunction_attribute, int bytes) {
  return bytes <= 227 << 10 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, CUfunction,
                                                     int threads, size_t) {
  return give(blocks, 2048 / threads);
}

CUresult cuLaunchKernel(CUfunction function, unsigned, unsigned, unsigned,
                        unsigned, unsigned, unsigned, unsigned, CUstream stream,
                        void **parameters, void **) {
  if (!function->run)
    return CUDA_SUCCESS;
  int32_t *first = *static_cast<int32_t **>(parameters[0]);
  int32_t *second = *static_cast<int32_t **>(parameters[1]);
  return enqueue(stream, [=] { function->run(first, second); });
}

CUresult cuLaunchKernelEx(const CUlaunchConfig *config, CUfunction function,
                          void **parameters, void **extra) {
  return cuLaunchKernel(function, config->gridDimX, 1, 1, config->blockDimX, 1,
                        1, config->sharedMemBytes, config->hStream, parameters,
                        extra);
}

CUresult cuMemPoolCreate(CUmemoryPool *pool, const CUmemPoolProps *properties) {
  return give(pool, reinterpret_cast<CUmemoryPool>(
                        &mock.primaryContexts[properties->location.id]));
}

CUresult cuMemPoolSetAttribute(CUmemoryPool, CUmemPool_attribute, void *) {
  return CUDA_SUCCESS;
}
CUresult cuMemPoolTrimTo(CUmemoryPool, size_t) { return CUDA_SUCCESS; }

CUresult cuMemAllocFromPoolAsync(CUdeviceptr *pointer, size_t bytes,
                                 CUmemoryPool pool, CUstream) {
  void *memory = std::aligned_alloc(256, (bytes + 255) / 256 * 256);
  std::memset(memory, 0xff, bytes);
  *pointer = reinterpret_cast<CUdeviceptr>(memory);
  mock.allocations[*pointer] = {bytes,
                                reinterpret_cast<CUcontext>(pool)->device};
  return CUDA_SUCCESS;
}

CUresult cuMemFreeAsync(CUdeviceptr pointer, CUstream stream) {
  if (!mock.allocations.contains(pointer))
    return CUDA_ERROR_INVALID_VALUE;
  return enqueue(stream, [=] {
    mock.allocations.erase(pointer);
    std::free(toHost(pointer));
  });
}

CUresult cuMemsetD8Async(CUdeviceptr pointer, unsigned char value, size_t bytes,
                         CUstream stream) {
  if (!findAllocation(pointer, bytes))
    return CUDA_ERROR_INVALID_VALUE;
  return enqueue(stream, [=] { std::memset(toHost(pointer), value, bytes); });
}

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes,
                       CUstream stream) {
  return enqueueCopy(toHost(to), toHost(from), bytes, to, stream);
}
CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void *from, size_t bytes,
                           CUstream stream) {
  return enqueueCopy(toHost(to), from, bytes, to, stream);
}
CUresult cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t bytes,
                           CUstream stream) {
  return enqueueCopy(to, toHost(from), bytes, from, stream);
}

CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute *attributes,
                                void **values, CUdeviceptr pointer) {
  const MockDriver::Allocation *allocation = findAllocation(pointer, 1);
  for (unsigned i = 0; i < count; ++i) {
    int &value = *static_cast<int *>(values[i]) = 0;
    if (allocation && attributes[i] == CU_POINTER_ATTRIBUTE_MEMORY_TYPE)
      value = CU_MEMORYTYPE_DEVICE;
    if (allocation && attributes[i] == CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL)
      value = allocation->device;
  }
  return CUDA_SUCCESS;
}

CUresult cuStreamCreate(CUstream *stream, unsigned) {
  return give(stream, mock.createStream(mock.contextStack.back()));
}

CUresult cuStreamDestroy(CUstream stream) {
  stream->isDestroyed = true;
  return CUDA_SUCCESS;
}

CUresult cuStreamGetCtx(CUstream stream, CUcontext *context) {
  return give(context,
              stream->context ? stream->context : mock.primaryContexts.data());
}

CUresult cuStreamGetId(CUstream stream, unsigned long long *id) {
  return give(id, resolve(stream)->id);
}

CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus *status) {
  return give(status, resolve(stream)->isCapturing
                          ? CU_STREAM_CAPTURE_STATUS_ACTIVE
                          : CU_STREAM_CAPTURE_STATUS_NONE);
}

CUresult cuStreamSynchronize(CUstream stream) {
  stream = resolve(stream);
  if (stream->isDestroyed || stream->isCapturing)
    return CUDA_ERROR_INVALID_HANDLE;
  stream->runUpTo(stream->work.size());
  return CUDA_SUCCESS;
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned) {
  return enqueue(stream, [recorded = *event] {
    recorded.stream->runUpTo(recorded.position);
  });
}

/// A driver that has shut down destroys none, which is not the runtime's leak.
static std::set<CUevent> &getEvents() {
  static auto &events = *new std::set<CUevent>;
  return events;
}

CUresult cuEventCreate(CUevent *event, unsigned) {
  ++mock.numEvents;
  return give(event, *getEvents().insert(new CUevent_st).first);
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
  return give(event, {resolve(stream), resolve(stream)->work.size()});
}

CUresult cuEventDestroy(CUevent event) {
  --mock.numEvents;
  getEvents().erase(event);
  delete event;
  return CUDA_SUCCESS;
}

/// What happens before each function that cuGetProcAddress gives.
static CUresult enter(const std::string &name) {
  mock.calls.push_back(name);
  if (CUresult error = mock.inject ? mock.inject(name) : CUDA_SUCCESS)
    return error;
  bool needsNoContext = name == "cuInit" || name == "cuCtxGetCurrent" ||
                        name == "cuCtxPushCurrent" || name == "cuCtxGetId" ||
                        name == "cuStreamGetCtx" ||
                        name.starts_with("cuDevice");
  return needsNoContext || !mock.contextStack.empty()
             ? CUDA_SUCCESS
             : CUDA_ERROR_INVALID_CONTEXT;
}

CUresult cuGetProcAddress(const char *symbol, void **address, int, cuuint64_t,
                          CUdriverProcAddressQueryResult *) {
  // This compiles only if the version that the runtime asks for has the
  // prototype that cuda.h declares.
#define OFFER(name, version)                                                   \
  if (std::string_view(symbol) == #name) {                                     \
    static_assert(std::is_same_v<PFN_##name##_v##version, decltype(&(name))>); \
    PFN_##name##_v##version wrapper = [](auto... arguments) {                  \
      CUresult error = enter(#name);                                           \
      return error ? error : name(arguments...);                               \
    };                                                                         \
    return give(address, reinterpret_cast<void *>(wrapper));                   \
  }
  CCCL_DRIVER_FUNCTIONS(OFFER)
#undef OFFER
  return give(address, nullptr);
}

// NOLINTNEXTLINE(readability-identifier-naming): NVTX looks for this name.
extern "C" int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t getTable) {
  NvtxFunctionTable functions = nullptr;
  unsigned size = 0;
  static_cast<const NvtxExportTableCallbacks *>(getTable(NVTX_ETID_CALLBACKS))
      ->GetModuleFunctionTable(NVTX_CB_MODULE_CORE2, &functions, &size);
  auto set = [&](NvtxCallbackIdCore2 id, auto *function) {
    *functions[id] = reinterpret_cast<NvtxFunctionPointer>(function);
  };
  set(
      NVTX_CBID_CORE2_DomainCreateA, +[](const char *name) {
        mock.profile += std::string(name) + ":";
        return &mock;
      });
  set(
      NVTX_CBID_CORE2_DomainRangePushEx,
      +[](nvtxDomainHandle_t, const nvtxEventAttributes_t *range) {
        mock.profile += std::string("<") + range->message.ascii;
        return 0;
      });
  set(
      NVTX_CBID_CORE2_DomainRangePop, +[](nvtxDomainHandle_t) {
        mock.profile += ">";
        return 0;
      });
  return 1;
}
