//===- ChildProcess.h - Running code that may crash -------------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_RUNTIME_TOOLKIT_CHILDPROCESS_H
#define CCCL_MLIR_LIB_RUNTIME_TOOLKIT_CHILDPROCESS_H

#include "cccl-mlir/Runtime/Result.h"

#include <functional>
#include <optional>

namespace mlir::cccl::runtime {

/// Runs `action` in a fork of this process, with its output discarded. Gives
/// nothing if it crashes, exits or hangs. The locks that other threads hold now
/// stay locked there, so `action` must need none of them. `scale` multiplies
/// the time and the memory that it may take.
std::optional<Result<std::string>>
runInChildProcess(const std::function<Result<std::string>()> &action,
                  unsigned scale = 1);

} // namespace mlir::cccl::runtime

#endif // CCCL_MLIR_LIB_RUNTIME_TOOLKIT_CHILDPROCESS_H
