//===- Layout.cpp - Where the elements of an array lie --------------------===//

#include "Layout.h"

#include <algorithm>
#include <cstring>

using namespace mlir::cccl;
using namespace mlir::cccl::runtime;

bool runtime::isEmpty(const CcclArray &array) {
  return array.elementSize == 0 ||
         std::count(array.shape, array.shape + array.rank, 0) != 0;
}

int64_t runtime::getRowMajorStride(const CcclArray &array, size_t dim) {
  // Unsigned, because the other sizes of an empty array may overflow.
  uint64_t stride = array.elementSize;
  for (size_t inner = dim + 1; inner < array.rank; ++inner)
    stride *= array.shape[inner];
  return static_cast<int64_t>(stride);
}

int64_t runtime::getStride(const CcclArray &array, size_t dim) {
  return array.strides ? array.strides[dim] : getRowMajorStride(array, dim);
}

bool runtime::isStrideUsed(const CcclArray &array, size_t dim) {
  return array.shape[dim] > 1 && !isEmpty(array);
}

bool runtime::isRowMajor(const CcclArray &array) {
  for (size_t dim = 0; dim < array.rank; ++dim)
    if (isStrideUsed(array, dim) &&
        getStride(array, dim) != getRowMajorStride(array, dim))
      return false;
  return true;
}

std::optional<ByteRange> runtime::tryGetSpan(const CcclArray &array) {
  if (isEmpty(array))
    return ByteRange{array.data, 0};
  auto denseBytes = static_cast<int64_t>(array.elementSize);
  int64_t low = 0, high = denseBytes;
  for (size_t dim = 0; dim < array.rank; ++dim) {
    int64_t reach;
    if (__builtin_mul_overflow(denseBytes, array.shape[dim], &denseBytes) ||
        __builtin_mul_overflow(getStride(array, dim), array.shape[dim] - 1,
                               &reach))
      return std::nullopt;
    int64_t &bound = reach < 0 ? low : high;
    if (__builtin_add_overflow(bound, reach, &bound))
      return std::nullopt;
  }
  int64_t size;
  if (__builtin_sub_overflow(high, low, &size))
    return std::nullopt;
  return ByteRange{addBytes(array.data, low), static_cast<size_t>(size)};
}

ByteRange runtime::getSpan(const CcclArray &array) {
  return tryGetSpan(array).value_or(ByteRange());
}

CcclArray runtime::getRowMajorView(CcclArray array, void *data) {
  array.data = data;
  array.strides = nullptr;
  return array;
}

CcclArray runtime::getRelocatedView(CcclArray array, void *spanCopy) {
  array.data =
      addBytes(spanCopy, getAddress(array.data) - getSpan(array).begin());
  return array;
}

static CcclArray getRow(CcclArray array, int64_t index) {
  array.data = addBytes(array.data, index * getStride(array, 0));
  --array.rank;
  ++array.shape;
  if (array.strides)
    ++array.strides;
  return array;
}

void runtime::copyElements(const CcclArray &destination,
                           const CcclArray &source) {
  if (isEmpty(source))
    return;
  if (isRowMajor(destination) && isRowMajor(source)) {
    std::memcpy(destination.data, source.data, getSpan(source).size);
    return;
  }
  if (source.rank > 1) {
    for (int64_t i = 0; i < source.shape[0]; ++i)
      copyElements(getRow(destination, i), getRow(source, i));
    return;
  }
  int64_t to = getStride(destination, 0), from = getStride(source, 0);
  for (int64_t i = 0; i < source.shape[0]; ++i)
    std::memcpy(addBytes(destination.data, i * to),
                addBytes(source.data, i * from), source.elementSize);
}
