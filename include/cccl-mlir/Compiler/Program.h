//===- Program.h - Compiling IR to something that runs ----------*- C++ -*-===//

#ifndef CCCL_MLIR_COMPILER_PROGRAM_H
#define CCCL_MLIR_COMPILER_PROGRAM_H

#include "cccl-mlir/Compiler/Options.h"
#include "cccl-mlir/Runtime/Executable.h"

namespace mlir::cccl {

/// IR text or bytecode, and what diagnostics call it.
struct Source {
  std::string_view name;
  std::string_view content;
};

struct Function {
  runtime::Signature signature;
  runtime::PackedFunction entry;
  const runtime::Executable *executable;
};

/// Holds no MLIR, and may be called from many threads.
struct Program {
  Device device;
  int gpuOrdinal = -1;
  /// Keeps the functions' machine code alive.
  std::shared_ptr<void> code = {};
  std::unique_ptr<runtime::Executable> executable = {};
  std::vector<Function> functions = {};
};

runtime::Result<Program> compile(Source source, const CompileOptions &options);

/// Compiles the kernels for `options.arch`, with no GPU.
runtime::Result<std::string>
emitKernels(Source source, const CompileOptions &options, CcclEmitKind kind);

} // namespace mlir::cccl

#endif // CCCL_MLIR_COMPILER_PROGRAM_H
