//===- Result.h - A value or an error ---------------------------*- C++ -*-===//

#ifndef CCCL_MLIR_RUNTIME_RESULT_H
#define CCCL_MLIR_RUNTIME_RESULT_H

#include "cccl-mlir-c/Runtime.h"

#include <string>
#include <utility>
#include <variant>

namespace mlir::cccl::runtime {

struct Error {
  CcclErrorKind kind;
  std::string message;
};

/// Stands in for llvm::Expected, which the runtime may not depend on.
template <typename T>
class [[nodiscard]] Result {
public:
  Result() = default;
  Result(T value) : storage(std::move(value)) {}
  Result(Error error) : storage(std::move(error)) {}

  bool failed() const { return std::holds_alternative<Error>(storage); }
  const Error &error() const { return *std::get_if<Error>(&storage); }
  T &operator*() { return *std::get_if<T>(&storage); }
  T *operator->() { return std::get_if<T>(&storage); }

private:
  std::variant<T, Error> storage;
};

/// Success when default-constructed.
using Status = Result<std::monostate>;

} // namespace mlir::cccl::runtime

#endif // CCCL_MLIR_RUNTIME_RESULT_H
