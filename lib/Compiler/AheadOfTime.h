//===- AheadOfTime.h - Code for GPUs that are not here ----------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_COMPILER_AHEADOFTIME_H
#define CCCL_MLIR_LIB_COMPILER_AHEADOFTIME_H

#include "Artifact.h"
#include "cccl-mlir/Compiler/Compile.h"

namespace mlir::cccl {

/// An object that has an image for each of `options.targets`.
runtime::Result<std::string>
emitObject(Source source, const CompileOptions &options, Remarks &remarks);

/// A serialized program that has an artifact for each of `options.targets`.
runtime::Result<std::string> emitProgram(Source source, CompileOptions options);

std::string spellHeader(StringRef symbol,
                        ArrayRef<runtime::Signature> signatures);

/// The object's CcclEmbeddedProgram.
inline std::string getEmbeddedName(StringRef symbol) {
  return (symbol + "_program").str();
}

} // namespace mlir::cccl

#endif // CCCL_MLIR_LIB_COMPILER_AHEADOFTIME_H
