//===- CudaContext.h - What all programs in one context share ---*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_RUNTIME_CUDA_CUDACONTEXT_H
#define CCCL_MLIR_LIB_RUNTIME_CUDA_CUDACONTEXT_H

#include "Cuda/Driver.h"
#include "InsertOnlyMap.h"

#include <limits>
#include <optional>

namespace mlir::cccl::runtime {

/// Unlike a stream's handle, this is never reused.
using StreamId = unsigned long long;
/// Stands for the legacy stream's ID, and saves asking for it.
constexpr StreamId kLegacyStreamId = std::numeric_limits<StreamId>::max();

/// A context, with its GPU's memory pool and its streams' workspaces. This
/// lives until the process ends, so a result can outlive its program. All but
/// `get` and `withContext` need the context to be current.
class CudaContext {
public:
  /// The size of each stream's cached workspace.
  static constexpr size_t kWorkspaceBytes = size_t{128} * 1024;

  /// As `getGpu` describes.
  static Result<CudaContext *> get(CUstream stream, int defaultOrdinal);

  /// Runs `action`, which returns a Result, in this context, and then restores
  /// the caller's.
  template <typename Action>
  auto withContext(Action action) const -> decltype(action()) {
    CUcontext current = nullptr;
    RETURN_IF_FAILED(driver.cuCtxGetCurrent(&current));
    if (current == handle)
      return action();
    RETURN_IF_FAILED(driver.cuCtxPushCurrent(handle));
    auto result = action();
    if (Status popped = driver.cuCtxPopCurrent(&current);
        popped.failed() && !result.failed())
      return popped.error();
    return result;
  }

  /// The same, and lets `action` allocate and wait on streams that are not
  /// being captured. Otherwise that would spoil a capture on any other stream.
  template <typename Action>
  auto besideCaptures(Action action) const -> decltype(action()) {
    return withContext([&]() -> decltype(action()) {
      CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
      RETURN_IF_FAILED(driver.cuThreadExchangeStreamCaptureMode(&mode));
      auto result = action();
      if (Status restored = driver.cuThreadExchangeStreamCaptureMode(&mode);
          restored.failed() && !result.failed())
        return restored.error();
      return result;
    });
  }

  /// False once the GPU has been reset, which keeps the handle.
  bool isAlive() const;

  Result<bool> isCapturing(CUstream stream) const;

  /// The key for memory that is kept for `stream`. A captured stream has none,
  /// since its graph may be launched on any other.
  Result<std::optional<StreamId>> getIdUnlessCapturing(CUstream stream) const;

  Result<void *> allocate(size_t bytes, CUstream stream) const;
  Status free(void *pointer, CUstream stream) const;

  /// A copy of host memory that every stream may use at once.
  Result<void *> upload(const void *source, size_t bytes) const;

  /// An allocation whose first kWorkspaceZeroBytes are zero.
  Result<void *> allocateWorkspace(size_t bytes, CUstream stream) const;

  /// The stream's own workspace, or null if it cannot have one.
  Result<void *> getCachedWorkspace(CUstream stream, StreamId streamId);

  /// Copies in the order of `stream`, and waits.
  Status copyToHost(void *destination, const void *source, size_t bytes,
                    CUstream stream) const;

  /// Copies each element of a device array to its place in a host array.
  Status copyToHost(const CcclArray &destination, const CcclArray &source,
                    CUstream stream) const;

  /// An event that follows the work now on `stream`. The caller destroys it.
  Result<CUevent> recordEvent(CUstream stream) const;

  const Driver &driver;
  int ordinal = 0;
  int arch = 0;
  int numMultiprocessors = 0;

private:
  CudaContext(const Driver &driver, CUcontext handle, unsigned long long id)
      : driver(driver), handle(handle), id(id) {}

  Status initialize();

  CUcontext handle;
  unsigned long long id;
  CUmemoryPool pool = nullptr;
  InsertOnlyMap<StreamId, void *> workspaces;
  std::atomic<int> numWorkspaces = 0;
};

inline bool isLegacyStream(CUstream stream) {
  return !stream || stream == CU_STREAM_LEGACY;
}

/// Such a stream belongs to whichever context is current.
inline bool isDefaultStream(CUstream stream) {
  return isLegacyStream(stream) || stream == CU_STREAM_PER_THREAD;
}

} // namespace mlir::cccl::runtime

#endif // CCCL_MLIR_LIB_RUNTIME_CUDA_CUDACONTEXT_H
