//===- Arguments.cpp - Checking a call against its signature --------------===//

#include "Arguments.h"

#include "Errors.h"
#include "Layout.h"

#include <algorithm>

using namespace mlir::cccl;
using namespace mlir::cccl::runtime;

/// Such as "(2, 3)".
template <typename GetItem>
static std::string formatTuple(size_t size, GetItem getItem) {
  std::string text = "(";
  for (size_t i = 0; i < size; ++i)
    text += concat(i == 0 ? "" : ", ", getItem(i));
  return text + ")";
}

static std::string formatShape(const CcclArray &array) {
  return formatTuple(array.rank, [&](size_t dim) { return array.shape[dim]; });
}

static std::string formatStrides(const CcclArray &array) {
  return formatTuple(array.rank,
                     [&](size_t dim) { return getStride(array, dim); });
}

template <typename... Parts>
static Error expected(const Parts &...parts) {
  return makeError(CcclErrorInvalidArgument, "expected ", parts...);
}

static Status checkShape(const ValueType &type, const CcclArray &array) {
  if (array.rank != 0 && !array.shape)
    return expected(type.spelling, ", got an array with a null shape");
  auto admits = [](Extent extent, int64_t size) {
    return size >= 0 && extent.value_or(size) == size;
  };
  if (!std::ranges::equal(type.shape, std::span(array.shape, array.rank),
                          admits))
    return expected(type.spelling, ", got an array of rank ", array.rank,
                    " and shape ", formatShape(array));
  if (array.elementSize != type.element.size)
    return expected(type.spelling, ", whose elements have ",
                    countOf(type.element.size, "byte"), ", got elements of ",
                    countOf(array.elementSize, "byte"));
  if (!tryGetSpan(array))
    return expected("an array whose size fits in 63 bits, got shape ",
                    formatShape(array), " and byte strides ",
                    formatStrides(array));
  return {};
}

static Status checkStrides(const ValueType &type, const CcclArray &array) {
  if (type.isRowMajor && !isRowMajor(array))
    return expected("a contiguous row-major array for ", type.spelling,
                    ", got shape ", formatShape(array), " and byte strides ",
                    formatStrides(array));
  auto elementSize = static_cast<int64_t>(array.elementSize);
  for (size_t dim = 0; dim < array.rank; ++dim) {
    if (!isStrideUsed(array, dim))
      continue;
    int64_t stride = getStride(array, dim);
    if (stride % elementSize != 0)
      return expected("byte strides that are multiples of the element size, ",
                      elementSize, ", got ", formatStrides(array));
    if (Extent fixed = type.strides[dim];
        fixed && *fixed != stride / elementSize)
      return expected(type.spelling, ", whose dimension ", dim,
                      " has a stride of ", *fixed * elementSize, " bytes, got ",
                      stride);
  }
  return {};
}

static Status checkMemory(const ValueType &type, const CcclArray &array,
                          bool hasGpu) {
  if (array.memory != CcclMemoryHost) {
    if (!type.isArray)
      return expected("a scalar ", type.spelling,
                      " in host memory, got one in CUDA memory");
    if (!hasGpu)
      return expected("an array in host memory, got one in CUDA memory, which "
                      "only the device 'cuda' can use");
  }
  if (type.isWritten && array.readOnly)
    return expected("a writable array, got a read-only one");
  if (isEmpty(array))
    return {};
  if (!array.data)
    return expected(type.spelling, ", got a null pointer");
  // A scalar is copied, so its address does not matter.
  if (type.isArray && getAddress(array.data) % type.element.alignment != 0)
    return expected("data aligned to ", type.element.alignment,
                    " bytes, got the address ", array.data);
  return {};
}

static Status checkArgument(const ValueType &type, const CcclArray &array,
                            bool hasGpu) {
  RETURN_IF_FAILED(checkShape(type, array));
  RETURN_IF_FAILED(checkStrides(type, array));
  return checkMemory(type, array, hasGpu);
}

Status runtime::checkArguments(const Signature &signature,
                               std::span<const CcclArray> arguments,
                               bool hasGpu) {
  if (arguments.size() != signature.arguments.size())
    return makeError(CcclErrorInvalidArgument, "@", signature.name,
                     ": expected ",
                     countOf(signature.arguments.size(), "argument"), ", got ",
                     arguments.size());
  for (size_t i = 0; i < arguments.size(); ++i)
    if (Status status =
            checkArgument(signature.arguments[i], arguments[i], hasGpu);
        status.failed())
      return makeError(status.error().kind, describeArgument(signature, i),
                       ": ", status.error().message);
  return {};
}

std::string runtime::describeArgument(const Signature &signature,
                                      size_t index) {
  return concat("argument ", index, " of @", signature.name);
}
