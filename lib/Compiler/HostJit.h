//===- HostJit.h - Loading an artifact into this process --------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_COMPILER_HOSTJIT_H
#define CCCL_MLIR_LIB_COMPILER_HOSTJIT_H

#include "Artifact.h"
#include "cccl-mlir/Runtime/Program.h"

namespace mlir::cccl {

/// External functions come from the shared `libraries`.
runtime::Result<runtime::Code>
loadArtifact(Artifact artifact, std::span<const std::string> libraries);

} // namespace mlir::cccl

#endif // CCCL_MLIR_LIB_COMPILER_HOSTJIT_H
