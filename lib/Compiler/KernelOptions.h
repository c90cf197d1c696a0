//===- KernelOptions.h - The shapes of kernels, from text -------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_COMPILER_KERNELOPTIONS_H
#define CCCL_MLIR_LIB_COMPILER_KERNELOPTIONS_H

#include "cccl-mlir/Conversion/Passes.h"

namespace mlir::cccl {

/// Parses the options of `convert-cccl-to-gpu`, separated by commas or spaces.
/// `sm` is one only if the caller `takesArch` from there.
FailureOr<ConvertCCCLToGPUPassOptions>
parseKernelOptions(StringRef text, raw_ostream &errors, bool takesArch);

} // namespace mlir::cccl

#endif // CCCL_MLIR_LIB_COMPILER_KERNELOPTIONS_H
