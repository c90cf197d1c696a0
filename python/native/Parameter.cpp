//===- Parameter.cpp - From a Python object to an argument ----------------===//

#include "Parameter.h"

#include "NumPy.h"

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
  nb::object array = numpy::tryMakeArray(object, acceptedDtype);
  if (!array.is_valid()) {
    array = getConversion("pack_scalar")(object, dtype);
    // The next scalar of its dtype need not be converted.
    if (numpy::isScalar(object) &&
        nb::cast<bool>(getConversion("matches")(object.attr("dtype"), dtype)))
      acceptedDtype = object.attr("dtype");
  }
  return numpy::borrow(array);
}

BorrowedArray Parameter::borrow(nb::handle object, Stream stream,
                                uint64_t &word) {
  if (!isArray() && !nb::isinstance<BorrowedArray>(object))
    return borrowScalar(object, word);
  if (std::optional<BorrowedArray> array =
          BorrowedArray::from(object, stream)) {
    checkDtype(array->dtype);
    if (array->producer)
      stream.waitFor(*array->producer, program);
    // Arrays that were read from a file or a socket often are not aligned.
    if (isArray() && array->memory == CcclMemoryHost &&
        !ccclValueTypeIsWritten(type) &&
        reinterpret_cast<uintptr_t>(array->data) %
                ccclElementTypeGetAlignment(element) !=
            0)
      return numpy::borrowCopy(*array);
    return std::move(*array);
  }
  if (ccclValueTypeGetRank(type) == 0 && !ccclValueTypeIsWritten(type))
    return borrowScalar(object, word);
  raiseMismatch(nb::str("an array (NumPy, DLPack or __cuda_array_interface__)"),
                nb::inst_name(object));
}
