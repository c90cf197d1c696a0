//===- Arguments.h - Checking a call against its signature ------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_RUNTIME_ARGUMENTS_H
#define CCCL_MLIR_LIB_RUNTIME_ARGUMENTS_H

#include "cccl-mlir/Runtime/Result.h"
#include "cccl-mlir/Runtime/Signature.h"

#include <span>

namespace mlir::cccl::runtime {

/// `hasGpu` admits arrays in CUDA memory.
Status checkArguments(const Signature &signature,
                      std::span<const CcclArray> arguments, bool hasGpu);

/// Such as "argument 0 of @f".
std::string describeArgument(const Signature &signature, size_t index);

} // namespace mlir::cccl::runtime

#endif // CCCL_MLIR_LIB_RUNTIME_ARGUMENTS_H
