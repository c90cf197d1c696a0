//===- Parameter.cpp - From a Python object to an argument ----------------===//

#include "Parameter.h"

#include "DLPack.h"
#include "DeviceArray.h"
#include "NumPy.h"

#include <nanobind/stl/vector.h>

#include <bit>
#include <cmath>
#include <limits>

using namespace mlir::cccl::python;

Parameter::Parameter(const CcclProgram *program, const CcclValueType *type)
    : program(program), type(type), element(ccclValueTypeGetElementType(type)),
      dtype(numpy::makeDtype(element)), acceptedDtype(dtype) {}

[[noreturn]] static void raiseMismatch(nb::handle expected, nb::handle found) {
  raiseError(PyExc_TypeError, "expected %S, found %S", expected.ptr(),
             found.ptr());
}

void Parameter::checkDtype(nb::handle found) {
  if (found.is(acceptedDtype))
    return;
  if (!nb::cast<bool>(getConversion("matches")(found, dtype)))
    raiseMismatch(dtype, found);
  acceptedDtype = nb::borrow(found);
}

std::optional<BorrowedArray> Parameter::tryDLPack(nb::handle object,
                                                  Stream stream) {
  std::optional<dlpack::Import> import =
      dlpack::tryImport(object, stream, program);
  if (!import)
    return std::nullopt;
  if (!dlpack::matches(import->type, element))
    raiseMismatch(dtype, nb::str(dlpack::getName(import->type).c_str()));
  return std::move(import->array);
}

std::optional<BorrowedArray> Parameter::tryCudaArrayInterface(nb::handle object,
                                                              Stream stream) {
  nb::object fields = getConversion("read_cuda_array_interface")(object);
  if (fields.is_none())
    return std::nullopt;
  checkDtype(fields.attr("dtype"));
  if (nb::object producer = fields.attr("stream"); !producer.is_none())
    stream.waitFor(Stream::fromPython(producer), program);
  auto address = nb::cast<uintptr_t>(fields.attr("address"));
  return BorrowedArray{
      .data = reinterpret_cast<void *>(address),
      .shape = nb::cast<std::vector<int64_t>>(fields.attr("shape")),
      .strides = nb::cast<std::vector<int64_t>>(fields.attr("strides")),
      .memory = CcclMemoryCuda,
      .readOnly = nb::cast<bool>(fields.attr("read_only"))};
}

std::optional<BorrowedArray> Parameter::tryBorrowArray(nb::handle object,
                                                       Stream stream) {
  if (numpy::isArray(object)) {
    checkDtype(numpy::getDtype(object));
    return numpy::borrow(object);
  }
  if (nb::isinstance<DeviceArray>(object)) {
    auto &array = nb::cast<DeviceArray &>(object);
    checkDtype(array.getDtype());
    return array.borrow(stream);
  }
  // DLPack costs less, but has no structs.
  if (dlpack::getDataType(element)) {
    std::optional<BorrowedArray> array = tryDLPack(object, stream);
    return array ? std::move(array) : tryCudaArrayInterface(object, stream);
  }
  std::optional<BorrowedArray> array = tryCudaArrayInterface(object, stream);
  return array ? std::move(array) : tryDLPack(object, stream);
}

static std::optional<uint64_t> tryPackInteger(nb::handle number, size_t size) {
  int64_t value = 0;
  if (!PyLong_CheckExact(number.ptr()) || !nb::try_cast(number, value))
    return std::nullopt;
  int64_t signBits = value >> (8 * size - 1);
  if (signBits != 0 && signBits != -1)
    return std::nullopt;
  return value;
}

static std::optional<uint64_t> tryPackFloat(nb::handle number, size_t size) {
  double value = 0;
  if (!(PyFloat_CheckExact(number.ptr()) || PyLong_CheckExact(number.ptr())) ||
      !nb::try_cast(number, value))
    return std::nullopt;
  if (size == sizeof(double))
    return std::bit_cast<uint64_t>(value);
  if (size == sizeof(float) &&
      std::abs(value) <= std::numeric_limits<float>::max())
    return std::bit_cast<uint32_t>(static_cast<float>(value));
  return std::nullopt;
}

/// The bits of a Python number that plainly fits the element.
static std::optional<uint64_t> tryPackNumber(nb::handle number,
                                             const CcclElementType *element) {
  static_assert(std::endian::native == std::endian::little);
  CcclElementKind kind = ccclElementTypeGetKind(element);
  if (kind == CcclElementInteger)
    return tryPackInteger(number, ccclElementTypeGetSize(element));
  if (kind == CcclElementFloat)
    return tryPackFloat(number, ccclElementTypeGetSize(element));
  if (kind == CcclElementBool && PyBool_Check(number.ptr()))
    return number.is(Py_True);
  return std::nullopt;
}

BorrowedArray Parameter::borrowScalar(nb::handle object, uint64_t &word) {
  if (std::optional<uint64_t> bits = tryPackNumber(object, element)) {
    word = *bits;
    return {.data = &word, .readOnly = true};
  }
  nb::object array = numpy::tryMakeArray(object, dtype);
  if (!array.is_valid())
    array = getConversion("pack_scalar")(object, dtype);
  return numpy::borrow(array);
}

BorrowedArray Parameter::borrow(nb::handle object, Stream stream,
                                uint64_t &word) {
  if (!isArray())
    return borrowScalar(object, word);
  if (std::optional<BorrowedArray> array = tryBorrowArray(object, stream))
    return std::move(*array);
  if (ccclValueTypeGetRank(type) == 0 && !ccclValueTypeIsWritten(type))
    return borrowScalar(object, word);
  raiseMismatch(nb::str("an array (NumPy, DLPack or __cuda_array_interface__)"),
                nb::inst_name(object));
}
