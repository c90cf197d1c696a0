//===- BorrowedArray.h - An argument's memory, for one call -----*- C++ -*-===//

#ifndef CCCL_MLIR_PYTHON_NATIVE_BORROWEDARRAY_H
#define CCCL_MLIR_PYTHON_NATIVE_BORROWEDARRAY_H

#include "Stream.h"

#include <optional>
#include <vector>

namespace mlir::cccl::python {

/// It copies the shape, which another thread may change once the call has
/// released the GIL. Python sees it as `_native.Array`, and takes views of it.
struct BorrowedArray {
  /// Borrows `object` for a call on `stream`, through whichever protocol it
  /// has. Gives nothing if it is not an array.
  static std::optional<BorrowedArray> from(nb::handle object, Stream stream);

  static void bind(nb::module_ &module);

  CcclArray getView(size_t elementSize) const {
    return {.data = data,
            .elementSize = elementSize,
            .rank = shape.size(),
            .shape = shape.data(),
            .strides = strides.empty() ? nullptr : strides.data(),
            .memory = memory,
            .readOnly = readOnly};
  }

  int64_t getSize() const;
  bool isRowMajor() const;
  /// All that code compiled for the array depends on.
  nb::object getKind() const;

  /// `count` elements in row-major order, or all that there are from `start`.
  BorrowedArray takeWindow(std::optional<int64_t> count, int64_t start = 0,
                           bool backwards = false) const;
  /// A 0-d view.
  BorrowedArray takeElement(int64_t index = 0) const;

  void *data = nullptr;
  std::vector<int64_t> shape;
  /// In bytes. Empty means row-major.
  std::vector<int64_t> strides;
  CcclMemory memory = CcclMemoryHost;
  bool readOnly = false;
  nb::object dtype;
  nb::object owner;
  /// The stream that the call must wait for, if the protocol leaves that to us.
  std::optional<Stream> producer;
  /// Whether it is of a DeviceArray, so that the legacy default stream must
  /// wait for the call.
  bool isResult = false;
};

} // namespace mlir::cccl::python

#endif // CCCL_MLIR_PYTHON_NATIVE_BORROWEDARRAY_H
