//===- Driver.h - The CUDA Driver API, loaded at first use ------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_RUNTIME_CUDA_DRIVER_H
#define CCCL_MLIR_LIB_RUNTIME_CUDA_DRIVER_H

#include "Errors.h"
#include "Memory.h"

#include <cudaTypedefs.h>

namespace mlir::cccl::runtime {

/// Each function, with the version of its prototype. Asking for the header's
/// version instead would, for example, find a cuCtxSynchronize that takes a
/// context, where cuda.h declares one that does not.
#define CCCL_DRIVER_FUNCTIONS(X)                                               \
  X(cuCtxGetCurrent, 4000)                                                     \
  X(cuCtxGetDevice, 2000)                                                      \
  X(cuCtxGetId, 12000)                                                         \
  X(cuCtxPopCurrent, 4000)                                                     \
  X(cuCtxPushCurrent, 4000)                                                    \
  X(cuCtxSynchronize, 2000)                                                    \
  X(cuDeviceGet, 2000)                                                         \
  X(cuDeviceGetAttribute, 2000)                                                \
  X(cuDeviceGetCount, 2000)                                                    \
  X(cuDevicePrimaryCtxRetain, 7000)                                            \
  X(cuDeviceTotalMem, 3020)                                                    \
  X(cuEventCreate, 2000)                                                       \
  X(cuEventDestroy, 4000)                                                      \
  X(cuEventRecord, 2000)                                                       \
  X(cuFuncSetAttribute, 9000)                                                  \
  X(cuInit, 2000)                                                              \
  X(cuLaunchKernel, 4000)                                                      \
  X(cuLaunchKernelEx, 11060)                                                   \
  X(cuMemAllocFromPoolAsync, 11020)                                            \
  X(cuMemFreeAsync, 11020)                                                     \
  X(cuMemPoolCreate, 11020)                                                    \
  X(cuMemPoolSetAttribute, 11020)                                              \
  X(cuMemPoolTrimTo, 11020)                                                    \
  X(cuMemcpyAsync, 4000)                                                       \
  X(cuMemcpyDtoHAsync, 3020)                                                   \
  X(cuMemcpyHtoDAsync, 3020)                                                   \
  X(cuMemsetD8Async, 3020)                                                     \
  X(cuModuleGetFunction, 2000)                                                 \
  X(cuModuleLoadData, 2000)                                                    \
  X(cuModuleUnload, 2000)                                                      \
  X(cuOccupancyMaxActiveBlocksPerMultiprocessor, 6050)                         \
  X(cuPointerGetAttributes, 7000)                                              \
  X(cuStreamCreate, 2000)                                                      \
  X(cuStreamDestroy, 4000)                                                     \
  X(cuStreamGetCtx, 9020)                                                      \
  X(cuStreamGetId, 12000)                                                      \
  X(cuStreamIsCapturing, 10000)                                                \
  X(cuStreamSynchronize, 2000)                                                 \
  X(cuStreamWaitEvent, 3020)                                                   \
  X(cuThreadExchangeStreamCaptureMode, 10010)

/// What the driver calls its errors.
struct DriverErrors {
  Error describe(const char *function, CUresult code) const;

  PFN_cuGetErrorName_v6000 getName = nullptr;
  PFN_cuGetErrorString_v6000 getString = nullptr;
};

/// A function whose return code cannot be dropped by accident.
template <typename Pointer>
struct DriverFunction;

template <typename... Parameters>
struct DriverFunction<CUresult (*)(Parameters...)> {
  Status operator()(Parameters... arguments) const {
    if (CUresult code = pointer(arguments...)) [[unlikely]]
      return errors.describe(name, code);
    return {};
  }

  CUresult (*pointer)(Parameters...) = nullptr;
  const char *name = nullptr;
  DriverErrors errors;
};

struct Driver {
  /// The driver, initialized and with at least one GPU.
  static Result<const Driver *> get();

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define DECLARE(name, version) DriverFunction<PFN_##name##_v##version> name;
  CCCL_DRIVER_FUNCTIONS(DECLARE)
#undef DECLARE

  int numDevices = 0;
};

inline CUdeviceptr toDevicePointer(const void *pointer) {
  return getAddress(pointer);
}

/// A destructor has no one to tell, and may run after the driver has shut down.
/// A fault on the device is sticky, so the next call reports it.
inline void ignoreInDestructor(const Status &) {}

} // namespace mlir::cccl::runtime

#endif // CCCL_MLIR_LIB_RUNTIME_CUDA_DRIVER_H
