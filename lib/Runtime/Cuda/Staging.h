//===- Staging.h - Host arrays in a call on the GPU -------------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_RUNTIME_CUDA_STAGING_H
#define CCCL_MLIR_LIB_RUNTIME_CUDA_STAGING_H

#include "Call.h"
#include "Cuda/CudaContext.h"

namespace mlir::cccl::runtime {

/// Copies the span of each host array to the GPU, so that its strides, its
/// alignment and its overlap with other arguments are the same there.
class Staging {
public:
  Staging(const CudaContext &context, CUstream stream)
      : context(context), stream(stream) {}

  /// Whether an argument would be copied.
  static bool isNeeded(const ValueType &type, const CcclArray &array);

  /// Points each host array at its copy, which `call` allocates.
  Status copyIn(Call &call, const Signature &signature,
                std::span<CcclArray> arguments);

  /// Waits until the host arrays are no longer in use. After a call that
  /// succeeded, copies back the elements of those that it writes.
  Status finish(bool succeeded);

private:
  struct Staged {
    CcclArray original;
    CcclArray copy;
    size_t argument;
    bool isWritten;
  };

  Status copyGroup(Call &call, ByteRange span, std::span<Staged> group);

  const CudaContext &context;
  CUstream stream;
  std::vector<Staged> arrays;
};

} // namespace mlir::cccl::runtime

#endif // CCCL_MLIR_LIB_RUNTIME_CUDA_STAGING_H
