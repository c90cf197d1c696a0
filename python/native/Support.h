//===- Support.h - What the whole Python module uses ------------*- C++ -*-===//
//
// nanobind raises Python's exceptions by throwing, so this module, unlike the
// rest of the project, uses C++ exceptions.
//
//===----------------------------------------------------------------------===//

#ifndef CCCL_MLIR_PYTHON_SUPPORT_H
#define CCCL_MLIR_PYTHON_SUPPORT_H

#include "cccl-mlir-c/Compiler.h"

#include <nanobind/nanobind.h>

#include <memory>
#include <span>
#include <vector>

namespace mlir::cccl::python {

namespace nb = nanobind;

using ProgramHandle = std::shared_ptr<const CcclProgram>;
using ResultHandle = std::shared_ptr<const CcclResult>;

/// Raises `type`, with a message formatted as PyUnicode_FromFormat does, which
/// tolerates text that is not UTF-8.
template <typename... Args>
[[noreturn]] void raiseError(nb::handle type, const char *format,
                             Args... args) {
  PyErr_Format(type.ptr(), format, args...);
  throw nb::python_error();
}

/// Destroys `error`, if there is one, and raises its Python exception.
void check(CcclError *error);

/// Runs a call to the C API while other Python threads run, and checks it.
template <typename Call>
void checkWithoutGil(Call call) {
  CcclError *error = nullptr;
  {
    nb::gil_scoped_release release;
    error = call();
  }
  check(error);
}

/// Takes a new reference from Python's C API, or raises the pending exception.
inline nb::object stealOrRaise(PyObject *object) {
  if (!object)
    throw nb::python_error();
  return nb::steal(object);
}

nb::tuple toTuple(std::span<const int64_t> values);

/// A name from the IR, which need not be UTF-8. `fromName` gives its bytes
/// back.
nb::object toName(const char *bytes);
nb::bytes fromName(const nb::str &name);

/// Copies `bytes`, and destroys them.
nb::bytes takeBytes(CcclBytes *bytes);

/// A string that lives as long as the process, and is quick to look up.
inline nb::handle intern(const char *text) {
  return stealOrRaise(PyUnicode_InternFromString(text)).release();
}

/// The strides in bytes, which the C API may leave out of a row-major view.
std::vector<int64_t> getStrides(const CcclArray &view);

/// Finds a function of `cccl_mlir._conversion`, which has the conversions that
/// are too rare to need C++.
nb::object getConversion(const char *name);

} // namespace mlir::cccl::python

#endif // CCCL_MLIR_PYTHON_SUPPORT_H
