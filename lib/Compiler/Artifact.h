//===- Artifact.h - All that a compilation gives ----------------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_COMPILER_ARTIFACT_H
#define CCCL_MLIR_LIB_COMPILER_ARTIFACT_H

#include "cccl-mlir/Runtime/Image.h"

namespace mlir::cccl {

/// One line each.
using Remarks = std::vector<std::string>;

/// An external function that code on the CPU calls.
struct HostExtern {
  std::string name;
  /// "file:line:column", or empty.
  std::string location;

  void visitFields(auto &visit) { visit(name, location); }
};

/// Only the build that encoded one ever decodes it.
struct Artifact {
  runtime::Image image;
  /// Object files of the host code, and of the simulator's kernels.
  std::vector<std::string> objects;
  std::vector<std::string> simulatedKernels;
  std::vector<HostExtern> hostExterns;
  Remarks remarks;

  void visitFields(auto &visit) {
    visit(image, objects, simulatedKernels, hostExterns, remarks);
  }
};

} // namespace mlir::cccl

#endif // CCCL_MLIR_LIB_COMPILER_ARTIFACT_H
