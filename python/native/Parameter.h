//===- Parameter.h - From a Python object to an argument --------*- C++ -*-===//

#ifndef CCCL_MLIR_PYTHON_PARAMETER_H
#define CCCL_MLIR_PYTHON_PARAMETER_H

#include "BorrowedArray.h"

namespace mlir::cccl::python {

/// One parameter of a function. It checks an argument's element type, which the
/// C API cannot see, and leaves shape, strides and writability to the runtime.
class Parameter {
public:
  Parameter(const CcclProgram *program, const CcclValueType *type);

  bool isArray() const { return ccclValueTypeIsArray(type); }
  size_t getElementSize() const { return ccclElementTypeGetSize(element); }

  /// Borrows `object` for a call on `stream`, which will wait for the work that
  /// produces it. A Python number is converted into `word`.
  BorrowedArray borrow(nb::handle object, Stream stream, uint64_t &word);

private:
  BorrowedArray borrowScalar(nb::handle object, uint64_t &word);
  void checkDtype(nb::handle found);

  const CcclProgram *program;
  const CcclValueType *type;
  const CcclElementType *element;
  nb::object dtype;
  /// The last dtype that matched, so that a repeated call compares one pointer.
  nb::object acceptedDtype;
};

} // namespace mlir::cccl::python

#endif // CCCL_MLIR_PYTHON_PARAMETER_H
