//===- CudaArray.h - A result in GPU memory ---------------------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_RUNTIME_CUDA_CUDAARRAY_H
#define CCCL_MLIR_LIB_RUNTIME_CUDA_CUDAARRAY_H

#include "Cuda/Device.h"
#include "SharedArray.h"

namespace mlir::cccl::runtime {

/// An allocation that has outlived its call. The call's stream may be gone, so
/// it is copied and freed on the legacy stream, after the call's work.
class ReturnedMemory {
public:
  /// Takes `pointer`, unless it fails. The work now on `stream` makes it ready.
  static Result<std::shared_ptr<ReturnedMemory>>
  create(const Device &device, void *pointer, CUstream stream);

  ReturnedMemory(const Device &device, void *pointer, CUevent ready)
      : device(device), pointer(pointer), ready(ready) {}
  ReturnedMemory(const ReturnedMemory &) = delete;
  ReturnedMemory &operator=(const ReturnedMemory &) = delete;
  ~ReturnedMemory();

  Status copyToHost(const CcclArray &destination,
                    const CcclArray &source) const;

private:
  Status orderLegacyStream() const;

  const Device &device;
  void *pointer;
  /// Null if the call ran on the legacy stream.
  CUevent ready;
};

class CudaArray final : public SharedArray {
public:
  /// `memory` is null for an empty array.
  CudaArray(const CcclArray &view,
            const std::shared_ptr<ReturnedMemory> &memory);

  Status copyToHost(void *destination) const override;

private:
  const ReturnedMemory *memory;
};

} // namespace mlir::cccl::runtime

#endif // CCCL_MLIR_LIB_RUNTIME_CUDA_CUDAARRAY_H
