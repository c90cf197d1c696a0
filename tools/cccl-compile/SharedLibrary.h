//===- SharedLibrary.h - Linking with the system's linker -------*- C++ -*-===//

#ifndef CCCL_MLIR_TOOLS_CCCL_COMPILE_SHAREDLIBRARY_H
#define CCCL_MLIR_TOOLS_CCCL_COMPILE_SHAREDLIBRARY_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace mlir::cccl::tools {

/// Runs $CC, or `cc`, on an object, the runtime and the shared libraries among
/// `linkInputs`. The result looks for those beside itself, and then where they
/// are now.
llvm::Expected<std::string>
linkSharedLibrary(llvm::StringRef object,
                  llvm::ArrayRef<std::string> linkInputs);

} // namespace mlir::cccl::tools

#endif // CCCL_MLIR_TOOLS_CCCL_COMPILE_SHAREDLIBRARY_H
