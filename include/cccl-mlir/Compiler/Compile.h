//===- Compile.h - Compiling IR to something that runs ----------*- C++ -*-===//

#ifndef CCCL_MLIR_COMPILER_COMPILE_H
#define CCCL_MLIR_COMPILER_COMPILE_H

#include "cccl-mlir-c/Compiler.h"
#include "cccl-mlir/Compiler/Options.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::cccl {

/// IR text or bytecode, and what diagnostics call it.
struct Source {
  std::string_view name;
  std::string_view content;
};

/// A program that keeps its IR, so that it can be compiled for a GPU of another
/// architecture when it is first called there.
class CompiledProgram : public runtime::Program {
public:
  static runtime::Result<std::unique_ptr<CompiledProgram>>
  deserialize(std::string_view bytes);
  virtual std::string serialize() const = 0;

  /// Whether making the program compiled nothing.
  virtual bool isReused() const = 0;

protected:
  using Program::Program;
};

/// Runs the pipelines, or finds their result in the disk cache.
runtime::Result<std::unique_ptr<CompiledProgram>>
compile(Source source, const CompileOptions &options = {});

/// Leaves `module` as it is. Errors stand at its ops' locations.
runtime::Result<std::unique_ptr<CompiledProgram>>
compile(ModuleOp module, const CompileOptions &options = {});

/// Compiles for `options.targets`, with no GPU.
runtime::Result<std::string> emit(Source source, const CompileOptions &options,
                                  CcclEmitKind kind);

} // namespace mlir::cccl

#endif // CCCL_MLIR_COMPILER_COMPILE_H
