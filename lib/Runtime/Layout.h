//===- Layout.h - Where the elements of an array lie ------------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_RUNTIME_LAYOUT_H
#define CCCL_MLIR_LIB_RUNTIME_LAYOUT_H

#include "Memory.h"
#include "cccl-mlir-c/Runtime.h"

#include <optional>

namespace mlir::cccl::runtime {

bool isEmpty(const CcclArray &array);

/// In bytes, whatever the array's own strides are.
int64_t getRowMajorStride(const CcclArray &array, size_t dim);

/// In bytes.
int64_t getStride(const CcclArray &array, size_t dim);

/// Whether the stride of `dim` is ever used to reach an element.
bool isStrideUsed(const CcclArray &array, size_t dim);

bool isRowMajor(const CcclArray &array);

/// The smallest range that holds every element, or nothing if that or the
/// array's size overflows.
std::optional<ByteRange> tryGetSpan(const CcclArray &array);

/// The span of an array that is known to have one.
ByteRange getSpan(const CcclArray &array);

/// The row-major array at `data` that has the shape of `array`.
CcclArray getRowMajorView(CcclArray array, void *data);

/// `array` as it lies in a copy of its span that starts at `spanCopy`.
CcclArray getRelocatedView(CcclArray array, void *spanCopy);

/// Copies between host arrays of one shape, and touches no byte in their gaps.
void copyElements(const CcclArray &destination, const CcclArray &source);

} // namespace mlir::cccl::runtime

#endif // CCCL_MLIR_LIB_RUNTIME_LAYOUT_H
