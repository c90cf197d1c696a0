//===- CudaArray.h - A result in GPU memory ---------------------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_RUNTIME_CUDA_CUDAARRAY_H
#define CCCL_MLIR_LIB_RUNTIME_CUDA_CUDAARRAY_H

#include "Cuda/CudaContext.h"
#include "Cuda/SpareMemory.h"
#include "SharedArray.h"

namespace mlir::cccl::runtime {

/// Follows the work of a call, for all its results.
class ReadyEvent {
public:
  ReadyEvent(const CudaContext &context, CUevent handle)
      : handle(handle), context(context) {}
  ReadyEvent(const ReadyEvent &) = delete;
  ReadyEvent &operator=(const ReadyEvent &) = delete;
  ~ReadyEvent();

  CUevent getHandle() const { return handle; }

private:
  CUevent handle;
  const CudaContext &context;
};

/// An allocation that has outlived its call. The call's stream may be gone, so
/// it is copied and freed on the legacy stream, after the call's work.
class ReturnedMemory {
public:
  ReturnedMemory(const CudaContext &context, ByteRange block,
                 std::shared_ptr<ReadyEvent> ready,
                 std::shared_ptr<SpareMemory> spares)
      : context(context), block(block), ready(std::move(ready)),
        spares(std::move(spares)) {}
  ReturnedMemory(const ReturnedMemory &) = delete;
  ReturnedMemory &operator=(const ReturnedMemory &) = delete;
  ~ReturnedMemory();

  Status orderLegacyStream() const;

private:
  const CudaContext &context;
  ByteRange block;
  /// Null if the call ran on the legacy stream.
  std::shared_ptr<ReadyEvent> ready;
  std::shared_ptr<SpareMemory> spares;
};

class CudaArray final : public SharedArray {
public:
  /// In the pool. `memory` is null for an empty array.
  CudaArray(const CcclArray &view, const CudaContext &context,
            const std::shared_ptr<ReturnedMemory> &memory);
  /// In the caller's memory, and ready in the order of `stream`.
  CudaArray(const CcclArray &view, const CudaContext &context,
            std::shared_ptr<void> owner, CUstream stream);

  int getGpuOrdinal() const override { return context.ordinal; }
  Status copyToHost(void *destination) const override;

private:
  const CudaContext &context;
  const ReturnedMemory *memory = nullptr;
  CUstream stream = nullptr;
};

} // namespace mlir::cccl::runtime

#endif // CCCL_MLIR_LIB_RUNTIME_CUDA_CUDAARRAY_H
