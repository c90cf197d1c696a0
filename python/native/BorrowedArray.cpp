//===- BorrowedArray.cpp - An argument's memory, and views of it ----------===//

#include "BorrowedArray.h"

#include "CudaArrayInterface.h"
#include "DLPack.h"
#include "DeviceArray.h"
#include "NumPy.h"

#include <nanobind/stl/optional.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

using namespace mlir::cccl::python;
using namespace nanobind::literals;

std::optional<BorrowedArray> BorrowedArray::from(nb::handle object,
                                                 Stream stream) {
  if (numpy::isArray(object))
    return numpy::borrow(object);
  if (nb::isinstance<BorrowedArray>(object))
    return nb::cast<const BorrowedArray &>(object);
  if (nb::isinstance<DeviceArray>(object))
    return nb::cast<DeviceArray &>(object).borrow(stream);

  // DLPack costs less, but has no structs.
  static const nb::handle dtypeName = intern("dtype");
  nb::object dtype = nb::getattr(object, dtypeName, nb::none());
  bool hasStructs = numpy::isVoid(dtype);
  std::optional<BorrowedArray> array;
  if (hasStructs)
    array = tryCudaArrayInterface(object, dtype);
  if (!array)
    array = dlpack::tryImport(object, stream);
  if (!array && !hasStructs)
    array = tryCudaArrayInterface(object, dtype);
  return array;
}

int64_t BorrowedArray::getSize() const {
  return std::reduce(shape.begin(), shape.end(), int64_t{1}, std::multiplies());
}

/// Whether the elements are adjacent when the last or the first index varies
/// fastest.
static bool isDense(const BorrowedArray &array, bool lastIsFastest) {
  int64_t expected = numpy::getItemSize(array.dtype);
  for (size_t i = 0, rank = array.shape.size(); i < rank; ++i) {
    size_t dim = lastIsFastest ? rank - 1 - i : i;
    if (array.shape[dim] != 1 && array.strides[dim] != expected)
      return false;
    expected *= array.shape[dim];
  }
  return true;
}

bool BorrowedArray::isRowMajor() const {
  return strides.empty() || isDense(*this, /*lastIsFastest=*/true) ||
         getSize() == 0;
}

nb::object BorrowedArray::getKind() const {
  static const std::array layouts = {intern("C"), intern("F"),
                                     intern("strided")};
  size_t layout = isRowMajor()                              ? 0
                  : isDense(*this, /*lastIsFastest=*/false) ? 1
                                                            : 2;
  bool onGpu = memory == CcclMemoryCuda;

  // Equal kinds are mostly one object, which a walk finds without hashing it.
  struct Recent {
    nb::handle kind, dtype;
    size_t flags = 0;
  };
  static std::array<Recent, 251> recents;
  size_t flags =
      shape.size() << 4 | layout << 2 | size_t{readOnly} << 1 | size_t{onGpu};
  Recent &recent = recents[(reinterpret_cast<uintptr_t>(dtype.ptr()) + flags) %
                           recents.size()];
  if (!recent.dtype.is(dtype) || recent.flags != flags) {
    nb::handle kind =
        nb::make_tuple(dtype, shape.size(), layouts[layout], readOnly, onGpu)
            .release();
    std::exchange(recent, {kind, dtype, flags}).kind.dec_ref();
  }
  return nb::borrow(recent.kind);
}

static std::vector<int64_t> getStridesOf(const BorrowedArray &array) {
  return getStrides(array.getView(numpy::getItemSize(array.dtype)));
}

static BorrowedArray transpose(BorrowedArray array) {
  array.strides = getStridesOf(array);
  std::ranges::reverse(array.shape);
  std::ranges::reverse(array.strides);
  return array;
}

/// Drops the dimensions, each of size 1, whose bits are set in `mask`.
static BorrowedArray squeeze(BorrowedArray array, uint64_t mask) {
  array.strides = getStridesOf(array);
  for (auto dim = std::ssize(array.shape); dim-- > 0;) {
    if (!(mask >> dim & 1))
      continue;
    if (array.shape[dim] != 1)
      raiseError(PyExc_ValueError, "dimension %zd does not have size 1", dim);
    array.shape.erase(array.shape.begin() + dim);
    array.strides.erase(array.strides.begin() + dim);
  }
  return array;
}

static BorrowedArray takeField(BorrowedArray array, nb::handle name) {
  nb::object field = array.dtype.attr("fields")[name];
  array.strides = getStridesOf(array);
  array.data = static_cast<char *>(array.data) + nb::cast<int64_t>(field[1]);
  array.dtype = field[0];
  return array;
}

/// The distance in bytes from each element to the next, in row-major order.
static int64_t getSpacing(const BorrowedArray &array) {
  if (array.isRowMajor())
    return numpy::getItemSize(array.dtype);
  if (array.shape.size() != 1)
    raiseError(PyExc_ValueError, "an array of rank %zu must be contiguous here",
               array.shape.size());
  return array.strides.front();
}

/// A 0-d view of the same memory, `bytes` further on.
static BorrowedArray getShifted(const BorrowedArray &array, int64_t bytes) {
  return {.data = static_cast<char *>(array.data) + bytes,
          .memory = array.memory,
          .readOnly = array.readOnly,
          .dtype = array.dtype,
          .owner = array.owner,
          .producer = array.producer,
          .isResult = array.isResult};
}

[[noreturn]] static void raiseTooShort(int64_t size) {
  raiseError(PyExc_IndexError, "the array has %lld elements",
             static_cast<long long>(size));
}

BorrowedArray BorrowedArray::takeWindow(std::optional<int64_t> count,
                                        int64_t start, bool backwards) const {
  int64_t spacing = getSpacing(*this), size = getSize();
  if (backwards ? start < -1 || start >= size : start < 0 || start > size)
    raiseTooShort(size);
  int64_t available = backwards ? start + 1 : size - start;
  int64_t length = count.value_or(available);
  if (length < 0 || length > available)
    raiseTooShort(size);
  BorrowedArray window = getShifted(*this, length == 0 ? 0 : start * spacing);
  window.shape = {length};
  if (int64_t stride = backwards ? -spacing : spacing;
      stride != numpy::getItemSize(dtype))
    window.strides = {stride};
  return window;
}

BorrowedArray BorrowedArray::takeElement(int64_t index) const {
  if (index < 0 || index >= getSize())
    raiseTooShort(getSize());
  return getShifted(*this, index * getSpacing(*this));
}

/// A contiguous array from the lowest element to the highest, then the first
/// element's position in that, and each dimension's size and stride.
static nb::tuple takeHull(BorrowedArray array) {
  int64_t itemSize = numpy::getItemSize(array.dtype), lowest = 0, highest = 0;
  std::vector<int64_t> strides = getStridesOf(array);
  nb::list dimensions;
  for (size_t dim = 0; dim < strides.size(); ++dim) {
    int64_t reach = strides[dim] * std::max<int64_t>(array.shape[dim] - 1, 0);
    if (reach != 0 && strides[dim] % itemSize != 0)
      raiseError(PyExc_ValueError,
                 "the strides are not multiples of the element's size");
    (reach < 0 ? lowest : highest) += reach / itemSize;
    dimensions.append(
        nb::make_tuple(array.shape[dim], strides[dim] / itemSize));
  }
  array.data = static_cast<char *>(array.data) + lowest * itemSize;
  array.shape = {array.getSize() == 0 ? 0 : highest - lowest + 1};
  array.strides = {};
  return nb::make_tuple(std::move(array), -lowest, dimensions);
}

/// The addresses of the first byte, and of the one past the last.
static std::pair<uintptr_t, uintptr_t>
getByteRange(const BorrowedArray &array) {
  auto begin = reinterpret_cast<uintptr_t>(array.data);
  uintptr_t end = begin + numpy::getItemSize(array.dtype);
  std::vector<int64_t> strides = getStridesOf(array);
  for (size_t dim = 0; dim < strides.size(); ++dim)
    (strides[dim] < 0 ? begin : end) += strides[dim] * (array.shape[dim] - 1);
  return {begin, end};
}

/// Whether they may share memory.
static bool overlaps(const BorrowedArray &a, const BorrowedArray &b) {
  if (a.memory != b.memory || a.getSize() == 0 || b.getSize() == 0)
    return false;
  auto [aBegin, aEnd] = getByteRange(a);
  auto [bBegin, bEnd] = getByteRange(b);
  return aBegin < bEnd && bBegin < aEnd;
}

/// Whether writing an element of `output` may change another of `input`.
static bool endangers(const BorrowedArray &output, const BorrowedArray &input) {
  return overlaps(output, input) &&
         (output.data != input.data || output.shape != input.shape ||
          getStridesOf(output) != getStridesOf(input) ||
          numpy::getItemSize(output.dtype) != numpy::getItemSize(input.dtype));
}

void BorrowedArray::bind(nb::module_ &module) {
  nb::class_<BorrowedArray>(module, "Array")
      .def_prop_ro("size", &BorrowedArray::getSize)
      .def_prop_ro(
          "shape",
          [](const BorrowedArray &self) { return toTuple(self.shape); })
      .def("transpose", transpose)
      .def("squeeze", squeeze)
      .def("overlaps", overlaps)
      .def("endangers", endangers)
      .def("field", takeField)
      .def("hull", takeHull)
      .def("window", &BorrowedArray::takeWindow, "count"_a.none(),
           "start"_a = 0, "backwards"_a = false)
      .def("element", &BorrowedArray::takeElement, "index"_a = 0);
}
