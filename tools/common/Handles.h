//===- Handles.h - Ownership of the C API's objects -------------*- C++ -*-===//

#ifndef CCCL_MLIR_TOOLS_COMMON_HANDLES_H
#define CCCL_MLIR_TOOLS_COMMON_HANDLES_H

#include "cccl-mlir-c/Compiler.h"
#include "llvm/Support/Error.h"

#include <memory>

namespace mlir::cccl::tools {

struct Destroy {
  void operator()(CcclBytes *bytes) const { ccclBytesDestroy(bytes); }
  void operator()(CcclError *error) const { ccclErrorDestroy(error); }
  void operator()(CcclOptions *options) const { ccclOptionsDestroy(options); }
  void operator()(CcclProgram *program) const { ccclProgramDestroy(program); }
  void operator()(CcclResult *result) const { ccclResultDestroy(result); }
};

template <typename T>
using Owned = std::unique_ptr<T, Destroy>;

/// Consumes the outcome of a call to the C API.
inline llvm::Error toError(CcclError *outcome) {
  if (Owned<CcclError> error{outcome})
    return llvm::createStringError(
        llvm::Twine(ccclErrorGetMessage(error.get())));
  return llvm::Error::success();
}

} // namespace mlir::cccl::tools

#endif // CCCL_MLIR_TOOLS_COMMON_HANDLES_H
