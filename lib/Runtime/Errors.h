//===- Errors.h - Making and passing on errors ------------------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_RUNTIME_ERRORS_H
#define CCCL_MLIR_LIB_RUNTIME_ERRORS_H

#include "cccl-mlir/Runtime/Result.h"

#include <sstream>
#include <string_view>

/// Returns from the enclosing function with the error of a failed Result.
#define RETURN_IF_FAILED(expression)                                           \
  do {                                                                         \
    if (const auto &checked = (expression); checked.failed()) [[unlikely]]     \
      return checked.error();                                                  \
  } while (false)

namespace mlir::cccl::runtime {

template <typename... Parts>
std::string concat(const Parts &...parts) {
  std::ostringstream stream;
  stream.imbue(std::locale::classic());
  (stream << ... << parts);
  return stream.str();
}

template <typename... Parts>
[[gnu::cold]] Error makeError(CcclErrorKind kind, const Parts &...parts) {
  return {kind, concat(parts...)};
}

/// A failure of the running program at `location`, which may be empty.
inline Error makeLocatedError(std::string_view location,
                              std::string_view message) {
  return makeError(CcclErrorExecution, location,
                   location.empty() ? "" : ": error: ", message);
}

/// "1 byte" or "2 bytes".
inline std::string countOf(size_t count, std::string_view noun) {
  return concat(count, " ", noun, count == 1 ? "" : "s");
}

} // namespace mlir::cccl::runtime

#endif // CCCL_MLIR_LIB_RUNTIME_ERRORS_H
