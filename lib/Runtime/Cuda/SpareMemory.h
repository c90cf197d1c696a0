//===- SpareMemory.h - Small results, kept for reuse ------------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_RUNTIME_CUDA_SPAREMEMORY_H
#define CCCL_MLIR_LIB_RUNTIME_CUDA_SPAREMEMORY_H

#include "Cuda/CudaContext.h"
#include "Layout.h"

#include <mutex>
#include <vector>

namespace mlir::cccl::runtime {

/// The memory of a program's last few small results, which the legacy stream
/// may use again at once. Going through the pool costs half as much as a
/// launch.
class SpareMemory {
public:
  explicit SpareMemory(const CudaContext &context) : context(context) {}
  SpareMemory(const SpareMemory &) = delete;
  SpareMemory &operator=(const SpareMemory &) = delete;
  ~SpareMemory();

  /// Null if there is none of that size.
  void *take(size_t bytes);
  /// Gives what the caller must free instead, or null.
  void *keep(ByteRange block);

private:
  const CudaContext &context;
  std::mutex mutex;
  /// From the oldest.
  std::vector<ByteRange> blocks;
};

} // namespace mlir::cccl::runtime

#endif // CCCL_MLIR_LIB_RUNTIME_CUDA_SPAREMEMORY_H
