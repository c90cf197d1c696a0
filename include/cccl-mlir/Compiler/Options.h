//===- Options.h - What a caller asks of the compiler -----------*- C++ -*-===//

#ifndef CCCL_MLIR_COMPILER_OPTIONS_H
#define CCCL_MLIR_COMPILER_OPTIONS_H

#include "cccl-mlir/Dialect/CCCL/IR/CCCLDialect.h"
#include "cccl-mlir/Runtime/Toolkit.h"

#include <functional>
#include <optional>
#include <vector>

namespace mlir::cccl {

enum class Device { Auto, Cuda, Host, Simulator };

const char *getDeviceName(Device device);

/// cccl-mlir-c/Program.h describes each of these.
struct CompileOptions {
  runtime::Status set(std::string_view name, std::string_view value);
  runtime::Status addLinkFile(const std::string &path);

  /// A copy in which the environment has filled in what was not set.
  runtime::Result<CompileOptions> withDefaults() const;

  std::optional<Device> device;
  std::optional<Backend> backend;
  std::string function;
  std::optional<int> arch;
  std::string tuning;
  bool checked = false;
  bool fuse = true;
  std::function<void(const std::string &)> onRemark;

  std::vector<runtime::NamedBytes> ltoIr;
  std::vector<runtime::NamedBytes> cudaSources;
  std::vector<std::string> hostLibraries;
};

} // namespace mlir::cccl

#endif // CCCL_MLIR_COMPILER_OPTIONS_H
