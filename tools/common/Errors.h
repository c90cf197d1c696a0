//===- Errors.h - Making and explaining errors ------------------*- C++ -*-===//

#ifndef CCCL_MLIR_TOOLS_COMMON_ERRORS_H
#define CCCL_MLIR_TOOLS_COMMON_ERRORS_H

#include "llvm/Support/Error.h"
#include "llvm/Support/FormatVariadic.h"

namespace mlir::cccl::tools {

/// An error whose message is in the format of `llvm::formatv`.
template <typename... Args>
llvm::Error makeError(const char *format, const Args &...args) {
  return llvm::createStringError(llvm::formatv(format, args...).str());
}

template <typename Wanted, typename Found>
llvm::Error makeMismatch(const Wanted &expected, const Found &found) {
  return makeError("expected {0}, but found {1}", expected, found);
}

/// Says where an error happened. Success stays success.
inline llvm::Error addContext(const llvm::Twine &context, llvm::Error error) {
  if (!error)
    return error;
  return makeError("{0}: {1}", context.str(), toString(std::move(error)));
}

/// "1 value", "2 values".
inline std::string countOf(size_t count, llvm::StringRef noun) {
  return llvm::formatv("{0} {1}{2}", count, noun, count == 1 ? "" : "s");
}

} // namespace mlir::cccl::tools

#endif // CCCL_MLIR_TOOLS_COMMON_ERRORS_H
