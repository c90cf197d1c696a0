//===- Options.h - What a caller asks of the compiler -----------*- C++ -*-===//

#ifndef CCCL_MLIR_COMPILER_OPTIONS_H
#define CCCL_MLIR_COMPILER_OPTIONS_H

#include "cccl-mlir/Dialect/CCCL/IR/CCCLDialect.h"
#include "cccl-mlir/Runtime/Program.h"
#include "cccl-mlir/Runtime/Toolkit.h"

#include <functional>
#include <optional>
#include <vector>

namespace mlir::cccl {

using runtime::Device;

/// What one compilation is for.
struct Target {
  Device device;
  /// A compute capability such as 90, or 0 on the CPU.
  int arch = 0;

  bool operator==(const Target &) const = default;
};

/// cccl-mlir-c/Compiler.h describes each of these.
struct CompileOptions {
  runtime::Status set(std::string_view name, std::string_view value);
  runtime::Status addLinkFile(const std::string &path);

  /// A copy in which the environment has filled in what was not set.
  runtime::Result<CompileOptions> withDefaults() const;

  /// What to `set` to make the same program again.
  std::vector<runtime::NamedBytes> getSettings() const;

  std::optional<Device> device;
  std::optional<Backend> backend;
  std::string function;
  /// The option `arch`.
  std::vector<Target> targets;
  std::string symbol;
  std::string tuning;
  bool checked = false;
  bool fuse = true;
  bool lineInfo = false;
  bool cache = true;
  std::function<void(const std::string &)> onRemark;

  std::vector<runtime::NamedBytes> ltoIr;
  std::vector<runtime::NamedBytes> cudaSources;
  std::vector<std::string> hostLibraries;
};

} // namespace mlir::cccl

#endif // CCCL_MLIR_COMPILER_OPTIONS_H
