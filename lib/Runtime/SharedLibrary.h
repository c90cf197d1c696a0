//===- SharedLibrary.h - A library loaded at first use ----------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_RUNTIME_SHAREDLIBRARY_H
#define CCCL_MLIR_LIB_RUNTIME_SHAREDLIBRARY_H

#include "Errors.h"

namespace mlir::cccl::runtime {

/// A library that stays loaded until the process ends.
class SharedLibrary {
public:
  /// The error is the dynamic loader's.
  static Result<SharedLibrary> open(const std::string &path);

  /// Converts to a pointer to any function.
  struct Function {
    template <typename Type>
    operator Type *() const {
      return reinterpret_cast<Type *>(address);
    }

    void *address;
  };

  /// Null if the function is missing, which `checkComplete` then reports.
  Function find(const char *name);

  Status checkComplete() const { return completeness; }

private:
  SharedLibrary(std::string path, void *handle)
      : path(std::move(path)), handle(handle) {}

  std::string path;
  void *handle;
  Status completeness;
};

/// Declares a member that points to the function `name` of the member
/// `library`.
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define LIBRARY_FUNCTION(name) decltype(&::name) name = library.find(#name)

/// Calls `Load` once, and keeps its value for ever, so that the value can be
/// used while the process exits.
template <typename T, Result<T> (&Load)()>
Result<const T *> loadOnce() {
  static Result<T> &loaded = *new Result<T>(Load());
  RETURN_IF_FAILED(loaded);
  return &*loaded;
}

} // namespace mlir::cccl::runtime

#endif // CCCL_MLIR_LIB_RUNTIME_SHAREDLIBRARY_H
