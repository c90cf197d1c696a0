//===- SpareMemory.h - Freed allocations, kept for reuse --------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_RUNTIME_CUDA_SPAREMEMORY_H
#define CCCL_MLIR_LIB_RUNTIME_CUDA_SPAREMEMORY_H

#include "Cuda/CudaContext.h"
#include "Layout.h"

#include <map>
#include <mutex>
#include <vector>

namespace mlir::cccl::runtime {

/// The last few blocks that a program freed on each stream, which that
/// stream may use again at once. Going through the pool costs half as much as a
/// launch.
class SpareMemory {
public:
  explicit SpareMemory(const CudaContext &context) : context(context) {}
  SpareMemory(const SpareMemory &) = delete;
  SpareMemory &operator=(const SpareMemory &) = delete;
  ~SpareMemory();

  /// Null if there is none of that size.
  void *take(StreamId stream, size_t bytes);
  /// Gives what the caller must free on that stream instead, or null.
  void *keep(StreamId stream, ByteRange block);

  /// Call this after a wait for the context. Without it only the legacy
  /// stream's blocks are ever freed, since kernels may still use the others.
  void handAllToLegacyStream();

private:
  const CudaContext &context;
  std::mutex mutex;
  /// Each stream's, from the oldest.
  std::map<StreamId, std::vector<ByteRange>> blocks = {{kLegacyStreamId, {}}};
};

} // namespace mlir::cccl::runtime

#endif // CCCL_MLIR_LIB_RUNTIME_CUDA_SPAREMEMORY_H
