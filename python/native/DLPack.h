//===- DLPack.h - Both ends of the DLPack protocol --------------*- C++ -*-===//
//
// nanobind's own `ndarray` conversions know nothing of streams, and hide
// whether an array is read-only, so only its struct definitions are used.
//
//===----------------------------------------------------------------------===//

#ifndef CCCL_MLIR_PYTHON_DLPACK_H
#define CCCL_MLIR_PYTHON_DLPACK_H

#include "BorrowedArray.h"
#include "Stream.h"

#include <nanobind/ndarray.h>

#include <optional>

namespace mlir::cccl::python::dlpack {

using DataType = nb::dlpack::dtype;

/// Nothing for a struct or opaque element, which DLPack cannot describe.
std::optional<DataType> getDataType(const CcclElementType *element);

/// Borrows `object` for work on `stream`. Gives nothing if the object does not
/// speak DLPack.
std::optional<BorrowedArray> tryImport(nb::handle object, Stream stream);

/// A capsule that shares `result`, which is on the GPU with this ordinal.
nb::object exportResult(const ResultHandle &result, DataType type, int ordinal,
                        bool versioned);

/// A capsule of a NumPy array, which says that it is a copy of the original.
nb::object exportCopy(nb::handle copy, nb::handle maxVersion);

} // namespace mlir::cccl::python::dlpack

#endif // CCCL_MLIR_PYTHON_DLPACK_H
