//===- NumPy.cpp - Arrays and scalars of NumPy ----------------------------===//

#include "NumPy.h"

#define NPY_NO_DEPRECATED_API NPY_2_0_API_VERSION
#define NPY_TARGET_VERSION NPY_2_0_API_VERSION
#include <numpy/arrayobject.h>

using namespace mlir::cccl::python;

static PyArrayObject *asArray(nb::handle array) {
  return reinterpret_cast<PyArrayObject *>(array.ptr());
}

static PyArray_Descr *asDescr(nb::handle dtype) {
  return reinterpret_cast<PyArray_Descr *>(dtype.ptr());
}

void numpy::initialize() {
  if (PyArray_ImportNumPyAPI() < 0)
    throw nb::python_error();
}

static nb::object makeStructDtype(const CcclElementType *element) {
  nb::list names, formats, offsets;
  for (size_t i = 0, e = ccclElementTypeGetNumFields(element); i < e; ++i) {
    const char *name = ccclElementTypeGetFieldName(element, i);
    names.append(*name ? toName(name) : nb::str("f{}").format(i));
    formats.append(numpy::makeDtype(ccclElementTypeGetFieldType(element, i)));
    offsets.append(ccclElementTypeGetFieldOffset(element, i));
  }
  nb::dict layout;
  layout["names"] = names;
  layout["formats"] = formats;
  layout["offsets"] = offsets;
  layout["itemsize"] = ccclElementTypeGetSize(element);
  return nb::module_::import_("numpy").attr("dtype")(layout);
}

nb::object numpy::makeDtype(const CcclElementType *element) {
  nb::object dtype = nb::module_::import_("numpy").attr("dtype");
  auto withSize = [&](const char *kind) {
    return dtype(nb::str("{}{}").format(kind, ccclElementTypeGetSize(element)));
  };
  switch (ccclElementTypeGetKind(element)) {
  case CcclElementBool:
    return withSize("b");
  case CcclElementInteger:
    return withSize("i");
  case CcclElementFloat:
    return withSize("f");
  case CcclElementBFloat16:
    return dtype(nb::module_::import_("ml_dtypes").attr("bfloat16"));
  case CcclElementComplex:
    return withSize("c");
  case CcclElementStruct:
    return makeStructDtype(element);
  case CcclElementOpaque:
    break;
  }
  return withSize("V");
}

bool numpy::isArray(nb::handle object) { return PyArray_Check(object.ptr()); }

bool numpy::isScalar(nb::handle object) {
  return PyArray_IsScalar(object.ptr(), Generic);
}

bool numpy::isVoid(nb::handle object) {
  return PyArray_DescrCheck(object.ptr()) && asDescr(object)->kind == 'V';
}

int64_t numpy::getItemSize(nb::handle dtype) {
  return PyDataType_ELSIZE(asDescr(dtype));
}

BorrowedArray numpy::borrow(nb::handle array) {
  if (!PyArray_CheckExact(array.ptr()) &&
      nb::isinstance(array,
                     nb::module_::import_("numpy.ma").attr("MaskedArray")))
    raiseError(PyExc_TypeError, "masked arrays are not supported");
  PyArrayObject *source = asArray(array);
  const npy_intp *shape = PyArray_DIMS(source);
  const npy_intp *strides = PyArray_STRIDES(source);
  int rank = PyArray_NDIM(source);
  return {.data = PyArray_DATA(source),
          .shape = {shape, shape + rank},
          .strides = {strides, strides + rank},
          .readOnly = !PyArray_ISWRITEABLE(source),
          .dtype =
              nb::borrow(reinterpret_cast<PyObject *>(PyArray_DESCR(source))),
          .owner = nb::borrow(array)};
}

nb::object numpy::tryMakeArray(nb::handle scalar, nb::handle dtype) {
  PyArray_Descr *descr = asDescr(dtype);
  if (Py_TYPE(scalar.ptr()) != descr->typeobj)
    return {};
  nb::object array = stealOrRaise(PyArray_FromScalar(scalar.ptr(), nullptr));
  bool isOther =
      descr->type_num == NPY_VOID && PyArray_DESCR(asArray(array)) != descr;
  return isOther ? nb::object() : array;
}

/// Null `data` allocates a row-major array.
static nb::object makeArray(nb::handle dtype, const CcclArray &view) {
  int flags = view.data && !view.readOnly ? NPY_ARRAY_WRITEABLE : 0;
  return stealOrRaise(PyArray_NewFromDescr(
      &PyArray_Type, asDescr(dtype.inc_ref()), static_cast<int>(view.rank),
      view.shape, view.strides, view.data, flags, nullptr));
}

BorrowedArray numpy::borrowCopy(const BorrowedArray &array) {
  CcclArray view = array.getView(getItemSize(array.dtype));
  return numpy::borrow(makeArray(array.dtype, view).attr("copy")());
}

static nb::object copy(const CcclResult *result, nb::handle dtype) {
  CcclArray view = ccclResultGetArray(result);
  nb::object array = makeArray(dtype, {.rank = view.rank, .shape = view.shape});
  void *destination = PyArray_DATA(asArray(array));
  checkWithoutGil([&] { return ccclResultCopyToHost(result, destination); });
  return array;
}

nb::object numpy::toArray(const ResultHandle &result, nb::handle dtype) {
  CcclArray view = ccclResultGetArray(result.get());
  if (view.memory != CcclMemoryHost || !view.data)
    return copy(result.get(), dtype);

  nb::object array = makeArray(dtype, view);
  nb::capsule owner(new ResultHandle(result), [](void *handle) noexcept {
    delete static_cast<ResultHandle *>(handle);
  });
  if (PyArray_SetBaseObject(asArray(array), owner.release().ptr()) < 0)
    throw nb::python_error();
  return array;
}

nb::object numpy::toScalar(const ResultHandle &result, nb::handle dtype) {
  return stealOrRaise(
      PyArray_Return(asArray(copy(result.get(), dtype).release())));
}
