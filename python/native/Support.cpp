//===- Support.cpp - What the whole Python module uses --------------------===//

#include "Support.h"

using namespace mlir::cccl;
namespace nb = nanobind;

static nb::object getExceptionClass(CcclErrorKind kind) {
  nb::module_ errors = nb::module_::import_("cccl_mlir._errors");
  switch (kind) {
  case CcclErrorInvalidArgument:
    return nb::borrow(PyExc_ValueError);
  case CcclErrorCompile:
    return errors.attr("CompileError");
  case CcclErrorUnavailable:
    return errors.attr("DeviceUnavailableError");
  case CcclErrorOutOfMemory:
    return nb::borrow(PyExc_MemoryError);
  case CcclErrorExecution:
    return errors.attr("ExecutionError");
  }
  return errors.attr("Error");
}

void python::check(CcclError *error) {
  if (!error)
    return;
  std::unique_ptr<CcclError, decltype(&ccclErrorDestroy)> owner(
      error, ccclErrorDestroy);
  raiseError(getExceptionClass(ccclErrorGetKind(error)), "%s",
             ccclErrorGetMessage(error));
}

nb::tuple python::toTuple(std::span<const int64_t> values) {
  nb::list list;
  for (int64_t value : values)
    list.append(value);
  return nb::tuple(list);
}

nb::object python::toName(const char *bytes) {
  return nb::bytes(bytes).attr("decode")("utf-8", "surrogateescape");
}

nb::bytes python::fromName(const nb::str &name) {
  return nb::bytes(name.attr("encode")("utf-8", "surrogateescape"));
}

nb::bytes python::takeBytes(CcclBytes *bytes) {
  std::unique_ptr<CcclBytes, decltype(&ccclBytesDestroy)> owner(
      bytes, ccclBytesDestroy);
  return nb::bytes(ccclBytesGetData(bytes), ccclBytesGetSize(bytes));
}

std::vector<int64_t> python::getStrides(const CcclArray &view) {
  if (view.strides)
    return {view.strides, view.strides + view.rank};
  std::vector<int64_t> strides(view.rank);
  auto stride = static_cast<int64_t>(view.elementSize);
  for (size_t dim = view.rank; dim-- > 0; stride *= view.shape[dim])
    strides[dim] = stride;
  return strides;
}

nb::object python::getConversion(const char *name) {
  return nb::module_::import_("cccl_mlir._conversion").attr(name);
}
