//===- Outputs.h - Where the outputs of a call go ---------------*- C++ -*-===//

#ifndef CCCL_MLIR_TOOLS_CCCL_RUN_OUTPUTS_H
#define CCCL_MLIR_TOOLS_CCCL_RUN_OUTPUTS_H

#include "Npy.h"
#include "common/Files.h"

namespace mlir::cccl::tools {

/// The destinations that the --output flags name. An output with no flag is
/// printed.
class Outputs {
public:
  /// Opens the files, so that a bad path is found before the call.
  static llvm::Expected<Outputs> open(llvm::ArrayRef<std::string> flags,
                                      size_t printLimit);

  /// Replaces no file until all outputs are written.
  llvm::Error write(llvm::ArrayRef<Value> values);

private:
  struct Destination {
    bool isPrinted = true;
    std::unique_ptr<OutputFile> file;
  };

  explicit Outputs(size_t printLimit) : printLimit(printLimit) {}
  llvm::Error add(llvm::StringRef flag);
  llvm::Error writeTo(const Destination &destination, const Value &value) const;

  std::vector<Destination> destinations;
  size_t printLimit;
};

} // namespace mlir::cccl::tools

#endif // CCCL_MLIR_TOOLS_CCCL_RUN_OUTPUTS_H
