//===- BorrowedArray.h - An argument's memory, for one call -----*- C++ -*-===//

#ifndef CCCL_MLIR_PYTHON_BORROWEDARRAY_H
#define CCCL_MLIR_PYTHON_BORROWEDARRAY_H

#include "Support.h"

#include <vector>

namespace mlir::cccl::python {

/// It copies the shape, which another thread may change once the call has
/// released the GIL.
struct BorrowedArray {
  void *data = nullptr;
  std::vector<int64_t> shape;
  /// In bytes. Empty means row-major.
  std::vector<int64_t> strides;
  CcclMemory memory = CcclMemoryHost;
  bool readOnly = false;
  nb::object owner;

  CcclArray getView(size_t elementSize) const {
    return {.data = data,
            .elementSize = elementSize,
            .rank = shape.size(),
            .shape = shape.data(),
            .strides = strides.empty() ? nullptr : strides.data(),
            .memory = memory,
            .readOnly = readOnly};
  }
};

} // namespace mlir::cccl::python

#endif // CCCL_MLIR_PYTHON_BORROWEDARRAY_H
