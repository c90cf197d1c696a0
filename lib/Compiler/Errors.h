//===- Errors.h - Errors that are the caller's ------------------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_COMPILER_ERRORS_H
#define CCCL_MLIR_LIB_COMPILER_ERRORS_H

#include "cccl-mlir/Runtime/Result.h"
#include "llvm/ADT/Twine.h"

namespace mlir::cccl {

inline runtime::Error invalid(const llvm::Twine &message) {
  return {CcclErrorInvalidArgument, message.str()};
}

} // namespace mlir::cccl

#endif // CCCL_MLIR_LIB_COMPILER_ERRORS_H
