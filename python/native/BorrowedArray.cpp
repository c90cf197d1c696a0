//===- BorrowedArray.cpp - An argument's memory, and views of it ----------===//

#include "BorrowedArray.h"

#include "DLPack.h"
#include "DeviceArray.h"
#include "NumPy.h"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <numeric>

using namespace mlir::cccl::python;
using namespace nanobind::literals;

static std::optional<BorrowedArray> tryCudaArrayInterface(nb::handle object) {
  static const nb::handle name = intern("__cuda_array_interface__");
  nb::object interface = nb::getattr(object, name, nb::none());
  if (interface.is_none())
    return std::nullopt;
  nb::object fields =
      getConversion("read_cuda_array_interface")(object, interface);
  auto address = nb::cast<uintptr_t>(fields.attr("address"));
  BorrowedArray array{
      .data = reinterpret_cast<void *>(address),
      .shape = nb::cast<std::vector<int64_t>>(fields.attr("shape")),
      .strides = nb::cast<std::vector<int64_t>>(fields.attr("strides")),
      .memory = CcclMemoryCuda,
      .readOnly = nb::cast<bool>(fields.attr("read_only")),
      .dtype = fields.attr("dtype"),
      .owner = nb::borrow(object)};
  if (nb::object producer = fields.attr("stream"); !producer.is_none())
    array.producer = Stream::fromPython(producer);
  return array;
}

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
  bool hasStructs = numpy::isVoid(nb::getattr(object, dtypeName, nb::none()));
  std::optional<BorrowedArray> array;
  if (hasStructs)
    array = tryCudaArrayInterface(object);
  if (!array)
    array = dlpack::tryImport(object, stream);
  if (!array && !hasStructs)
    array = tryCudaArrayInterface(object);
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

nb::tuple BorrowedArray::getKind() const {
  static const nb::handle rows = intern("C"), columns = intern("F"),
                          neither = intern("strided");
  nb::handle layout = isRowMajor()                              ? rows
                      : isDense(*this, /*lastIsFastest=*/false) ? columns
                                                                : neither;
  return nb::make_tuple(dtype, shape.size(), layout, readOnly,
                        memory == CcclMemoryCuda);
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

static BorrowedArray takeField(BorrowedArray array, nb::handle name) {
  nb::object field = array.dtype.attr("fields")[name];
  array.strides = getStridesOf(array);
  array.data = static_cast<char *>(array.data) + nb::cast<int64_t>(field[1]);
  array.dtype = field[0];
  return array;
}

static BorrowedArray takeWindow(BorrowedArray array,
                                std::optional<int64_t> count, int64_t start,
                                bool backwards) {
  bool isRowMajor = array.isRowMajor();
  if (!isRowMajor && array.shape.size() != 1)
    raiseError(PyExc_ValueError, "an array of rank %zu must be contiguous here",
               array.shape.size());
  int64_t size = array.getSize();
  int64_t skipped = backwards ? size - 1 - start : start;
  int64_t length = count.value_or(size - skipped);
  if (skipped < 0 || length < 0 || length > size - skipped)
    raiseError(PyExc_IndexError, "the array has %lld elements",
               static_cast<long long>(size));

  int64_t stride =
      isRowMajor ? numpy::getItemSize(array.dtype) : array.strides.front();
  if (length != 0)
    array.data = static_cast<char *>(array.data) + start * stride;
  array.shape = {length};
  array.strides = {backwards ? -stride : stride};
  return array;
}

static BorrowedArray takeElement(BorrowedArray array, int64_t index) {
  array = takeWindow(std::move(array), 1, index, /*backwards=*/false);
  array.shape = array.strides = {};
  return array;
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

void BorrowedArray::bind(nb::module_ &module) {
  nb::class_<BorrowedArray>(module, "Array")
      .def_prop_ro("size", &BorrowedArray::getSize)
      .def("transpose", transpose)
      .def("field", takeField)
      .def("hull", takeHull)
      .def("window", takeWindow, "count"_a.none(), "start"_a = 0,
           "backwards"_a = false)
      .def("element", takeElement, "index"_a = 0);
}
