//===- Wrap.h - The C API's handles -----------------------------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_CAPI_WRAP_H
#define CCCL_MLIR_LIB_CAPI_WRAP_H

#include "cccl-mlir/Runtime/Program.h"

namespace mlir::cccl {

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
/// A handle is a pointer to the C++ object, under another type.
#define CCCL_DEFINE_HANDLE(Handle, Object)                                     \
  inline Handle *wrap(Object *object) {                                        \
    return reinterpret_cast<Handle *>(object);                                 \
  }                                                                            \
  inline const Handle *wrap(const Object *object) {                            \
    return reinterpret_cast<const Handle *>(object);                           \
  }                                                                            \
  inline Object *unwrap(Handle *handle) {                                      \
    return reinterpret_cast<Object *>(handle);                                 \
  }                                                                            \
  inline const Object *unwrap(const Handle *handle) {                          \
    return reinterpret_cast<const Object *>(handle);                           \
  }
// NOLINTEND(bugprone-macro-parentheses)

CCCL_DEFINE_HANDLE(CcclElementType, runtime::ElementType)
CCCL_DEFINE_HANDLE(CcclError, runtime::Error)
CCCL_DEFINE_HANDLE(CcclFunction, runtime::Function)
CCCL_DEFINE_HANDLE(CcclProgram, runtime::Program)
CCCL_DEFINE_HANDLE(CcclResult, runtime::OwnedArray)
CCCL_DEFINE_HANDLE(CcclValueType, runtime::ValueType)

inline CcclError *invalidArgument(std::string message) {
  return wrap(new runtime::Error{CcclErrorInvalidArgument, std::move(message)});
}

/// Null for a success.
template <typename T>
CcclError *toError(const runtime::Result<T> &result) {
  return result.failed() ? wrap(new runtime::Error(result.error())) : nullptr;
}

template <typename Program>
CcclError *giveProgram(runtime::Result<std::unique_ptr<Program>> made,
                       CcclProgram **program) {
  *program = made.failed() ? nullptr : wrap(made->release());
  return toError(made);
}

} // namespace mlir::cccl

#endif // CCCL_MLIR_LIB_CAPI_WRAP_H
