//===- SharedArray.h - A result that shares its allocation ------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_RUNTIME_SHAREDARRAY_H
#define CCCL_MLIR_LIB_RUNTIME_SHAREDARRAY_H

#include "Layout.h"
#include "cccl-mlir/Runtime/Executable.h"

#include <vector>

namespace mlir::cccl::runtime {

/// A view that owns its shape and strides, and shares its memory.
class SharedArray : public OwnedArray {
public:
  SharedArray(const CcclArray &view, std::shared_ptr<void> owner)
      : view(view), extents(2 * view.rank), owner(std::move(owner)) {
    for (size_t dim = 0; dim < view.rank; ++dim) {
      extents[dim] = view.shape[dim];
      extents[view.rank + dim] = getStride(view, dim);
    }
  }

  CcclArray getView() const final {
    CcclArray array = view;
    array.shape = extents.data();
    array.strides = extents.data() + view.rank;
    return array;
  }

private:
  CcclArray view;
  /// The shape, and then the strides.
  std::vector<int64_t> extents;
  std::shared_ptr<void> owner;
};

class HostArray final : public SharedArray {
public:
  HostArray(const CcclArray &view, std::shared_ptr<void> owner)
      : SharedArray(withData(view), std::move(owner)) {}

  Status copyToHost(void *destination) const override {
    copyElements(getRowMajorView(getView(), destination), getView());
    return {};
  }

private:
  /// Some consumers take a null pointer for no array, even if it is empty.
  static CcclArray withData(CcclArray array) {
    alignas(kAllocationAlignment) static std::byte nothing;
    if (!array.data)
      array.data = &nothing;
    return array;
  }
};

} // namespace mlir::cccl::runtime

#endif // CCCL_MLIR_LIB_RUNTIME_SHAREDARRAY_H
