//===- CudaArrayInterface.h - Reading that protocol -------------*- C++ -*-===//

#ifndef CCCL_MLIR_PYTHON_NATIVE_CUDAARRAYINTERFACE_H
#define CCCL_MLIR_PYTHON_NATIVE_CUDAARRAYINTERFACE_H

#include "BorrowedArray.h"

namespace mlir::cccl::python {

/// Gives nothing if `object` has no `__cuda_array_interface__`. `ownDtype` is
/// its attribute `dtype`, or None.
std::optional<BorrowedArray> tryCudaArrayInterface(nb::handle object,
                                                   nb::handle ownDtype);

} // namespace mlir::cccl::python

#endif // CCCL_MLIR_PYTHON_NATIVE_CUDAARRAYINTERFACE_H
