//===- Device.h - What all programs on one GPU share ------------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_RUNTIME_CUDA_DEVICE_H
#define CCCL_MLIR_LIB_RUNTIME_CUDA_DEVICE_H

#include "Cuda/Driver.h"
#include "InsertOnlyMap.h"

namespace mlir::cccl::runtime {

/// A GPU's primary context, memory pool and workspaces. It lives until the
/// process ends, so a result can outlive its program. All but `get` and
/// `withContext` need the context to be current.
class Device {
public:
  /// The size of each stream's cached workspace.
  static constexpr size_t kWorkspaceBytes = size_t{128} * 1024;

  static Result<Device *> get(int ordinal);

  /// Runs `action`, which returns a Result, in the primary context, and then
  /// restores the caller's.
  template <typename Action>
  auto withContext(Action action) const -> decltype(action()) {
    CUcontext current = nullptr;
    RETURN_IF_FAILED(driver.cuCtxGetCurrent(&current));
    if (current == context)
      return action();
    RETURN_IF_FAILED(driver.cuCtxPushCurrent(context));
    auto result = action();
    if (Status popped = driver.cuCtxPopCurrent(&current);
        popped.failed() && !result.failed())
      return popped.error();
    return result;
  }

  Result<bool> isCapturing(CUstream stream) const;

  Result<void *> allocate(size_t bytes, CUstream stream) const;
  Status free(void *pointer, CUstream stream) const;

  /// An allocation whose first kWorkspaceZeroBytes are zero.
  Result<void *> allocateWorkspace(size_t bytes, CUstream stream) const;

  /// The stream's own workspace, or null if it cannot have one.
  Result<void *> getCachedWorkspace(CUstream stream);

  /// Copies in the order of `stream`, and waits.
  Status copyToHost(void *destination, const void *source, size_t bytes,
                    CUstream stream) const;

  /// Copies each element of a device array to its place in a host array.
  Status copyToHost(const CcclArray &destination, const CcclArray &source,
                    CUstream stream) const;

  /// An event that follows the work now on `stream`. The caller destroys it.
  Result<CUevent> recordEvent(CUstream stream) const;

  const Driver &driver;
  const int ordinal;
  int numMultiprocessors = 0;

private:
  Device(const Driver &driver, int ordinal)
      : driver(driver), ordinal(ordinal) {}

  Status initialize();

  CUcontext context = nullptr;
  CUmemoryPool pool = nullptr;
  /// By stream ID, which unlike a handle is never reused.
  InsertOnlyMap<unsigned long long, void *> workspaces;
  std::atomic<int> numWorkspaces = 0;
};

inline bool isLegacyStream(CUstream stream) {
  return !stream || stream == CU_STREAM_LEGACY;
}

} // namespace mlir::cccl::runtime

#endif // CCCL_MLIR_LIB_RUNTIME_CUDA_DEVICE_H
