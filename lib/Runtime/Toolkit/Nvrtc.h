//===- Nvrtc.h - CUDA C++ to LTO-IR -----------------------------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_RUNTIME_TOOLKIT_NVRTC_H
#define CCCL_MLIR_LIB_RUNTIME_TOOLKIT_NVRTC_H

#include "cccl-mlir/Runtime/Toolkit.h"

#include <vector>

namespace mlir::cccl::runtime {

struct EmbeddedHeader {
  const char *name;
  const char *text;
};

struct NvrtcInput {
  std::string name;
  std::string source;
  std::vector<std::string> options;
  std::span<const EmbeddedHeader> headers = {};
  /// Addresses of variables or kernels, whose mangled names are wanted.
  std::vector<std::string> expressions = {};
};

struct NvrtcOutput {
  std::string ltoIr;
  std::vector<std::string> mangledNames;
};

/// The error has the compiler's log.
Result<NvrtcOutput> runNvrtc(const NvrtcInput &input, int arch);

/// Such as "13.0".
Result<std::string> getNvrtcVersion();

} // namespace mlir::cccl::runtime

#endif // CCCL_MLIR_LIB_RUNTIME_TOOLKIT_NVRTC_H
