//===- NumPy.h - Arrays and scalars of NumPy --------------------*- C++ -*-===//
//
// The module's only use of NumPy's C API, which costs far less than the buffer
// protocol or DLPack, and can describe every element type.
//
//===----------------------------------------------------------------------===//

#ifndef CCCL_MLIR_PYTHON_NUMPY_H
#define CCCL_MLIR_PYTHON_NUMPY_H

#include "BorrowedArray.h"

namespace mlir::cccl::python::numpy {

/// Must precede the other functions. It imports NumPy, which takes longer than
/// loading this module, so that waits until there is a program or an array.
void initialize();

/// The dtype that results of this element type have.
nb::object makeDtype(const CcclElementType *element);

/// Whether `object` is a dtype of structs, or another that NumPy itself cannot
/// compute with.
bool isVoid(nb::handle object);
int64_t getItemSize(nb::handle dtype);

bool isArray(nb::handle object);
bool isScalar(nb::handle object);
BorrowedArray borrow(nb::handle array);

/// A row-major copy of an array in host memory.
BorrowedArray borrowCopy(const BorrowedArray &array);

/// A 0-d array of the bits of `scalar`, or null unless it is a NumPy scalar of
/// exactly this dtype.
nb::object tryMakeArray(nb::handle scalar, nb::handle dtype);

/// An array that owns `result`, if that is in host memory, or else a copy.
nb::object toArray(const ResultHandle &result, nb::handle dtype);
nb::object toScalar(const ResultHandle &result, nb::handle dtype);

} // namespace mlir::cccl::python::numpy

#endif // CCCL_MLIR_PYTHON_NUMPY_H
