//===- CudaArrayInterface.cpp - Reading that protocol ---------------------===//

#include "CudaArrayInterface.h"

#include "NumPy.h"

using namespace mlir::cccl;
using namespace mlir::cccl::python;

/// None if there is no such entry.
static nb::object getOptional(const nb::dict &interface, const char *key) {
  PyObject *entry = PyDict_GetItemString(interface.ptr(), key);
  return entry ? nb::borrow(entry) : nb::none();
}

static nb::object getRequired(const nb::dict &interface, const char *key) {
  nb::object entry = getOptional(interface, key);
  if (entry.is_none())
    raiseError(PyExc_TypeError, "__cuda_array_interface__ has no '%s'", key);
  return entry;
}

template <typename Integer>
static Integer toInteger(nb::handle number) {
  Integer value = 0;
  if (!nb::try_cast(stealOrRaise(PyNumber_Index(number.ptr())), value))
    raiseError(PyExc_ValueError,
               "%S in __cuda_array_interface__ is out of range", number.ptr());
  return value;
}

static std::vector<int64_t> toIntegers(nb::handle numbers) {
  std::vector<int64_t> values;
  if (!numbers.is_none())
    for (nb::handle number : numbers)
      values.push_back(toInteger<int64_t>(number));
  return values;
}

std::optional<BorrowedArray>
python::tryCudaArrayInterface(nb::handle object, nb::handle ownDtype) {
  static const nb::handle name = intern("__cuda_array_interface__");
  // A library may explain here why it cannot share the array.
  nb::object found = nb::steal(PyObject_GetAttr(object.ptr(), name.ptr()));
  if (!found.is_valid()) {
    // A `__getattr__` that looks in a dict raises the second.
    if (!PyErr_ExceptionMatches(PyExc_AttributeError) &&
        !PyErr_ExceptionMatches(PyExc_KeyError))
      throw nb::python_error();
    PyErr_Clear();
  }
  if (!found.is_valid() || found.is_none())
    return std::nullopt;

  nb::dict interface =
      nb::isinstance<nb::dict>(found)
          ? nb::borrow<nb::dict>(found)
          : nb::borrow<nb::dict>(
                nb::handle(reinterpret_cast<PyObject *>(&PyDict_Type))(found));
  nb::object data = getRequired(interface, "data"),
             shape = getRequired(interface, "shape"),
             strides = getOptional(interface, "strides");
  getRequired(interface, "typestr");
  if (!getOptional(interface, "mask").is_none())
    raiseError(PyExc_TypeError, "masked arrays are not supported");

  // Numba leaves `descr` out, and nothing in the interface can spell bfloat16.
  BorrowedArray array{
      .data = reinterpret_cast<void *>(toInteger<uintptr_t>(data[0])),
      .shape = toIntegers(shape),
      .strides = toIntegers(strides),
      .memory = CcclMemoryCuda,
      .readOnly = static_cast<bool>(nb::bool_(data[1])),
      .dtype = numpy::isVoid(ownDtype) ? nb::borrow(ownDtype)
                                       : getConversion("read_dtype")(interface),
      .owner = nb::borrow(object)};
  if (!array.strides.empty() && array.strides.size() != array.shape.size())
    raiseError(PyExc_ValueError, "shape %S and strides %S differ in length",
               shape.ptr(), strides.ptr());
  if (nb::object producer = getOptional(interface, "stream");
      !producer.is_none())
    array.producer = Stream::fromPython(producer);
  return array;
}
