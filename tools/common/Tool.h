//===- Tool.h - What cccl-run and cccl-compile share ------------*- C++ -*-===//

#ifndef CCCL_MLIR_TOOLS_COMMON_TOOL_H
#define CCCL_MLIR_TOOLS_COMMON_TOOL_H

#include "common/Handles.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/CommandLine.h"

#include <string>

namespace mlir::cccl::tools {

/// Options outside this category are hidden.
llvm::cl::OptionCategory &getToolCategory();

/// The flags that say what to compile, and how.
struct CompileFlags {
  CompileFlags();

  /// Options for the C API from these flags, and from one that only this tool
  /// has. A flag sets the option of the same name.
  llvm::Expected<Owned<CcclOptions>>
  createOptions(const llvm::cl::opt<std::string> &toolFlag) const;

  llvm::cl::opt<std::string> file, function, backend;
  llvm::cl::list<std::string> links, tuning;
  llvm::cl::opt<bool> checked, noFuse, explain, lineInfo;
};

/// Parses the command line, runs `body`, reports its error, and returns the
/// exit code.
int runTool(int argc, char **argv, llvm::StringRef name,
            llvm::StringRef overview, llvm::function_ref<llvm::Error()> body);

} // namespace mlir::cccl::tools

#endif // CCCL_MLIR_TOOLS_COMMON_TOOL_H
