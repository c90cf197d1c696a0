//===- DeviceArray.cpp - A result in GPU memory ---------------------------===//

#include "DeviceArray.h"

#include "DLPack.h"
#include "NumPy.h"

using namespace mlir::cccl::python;
using namespace nanobind::literals;

nb::tuple DeviceArray::getShape() const {
  CcclArray view = getView();
  return toTuple({view.shape, view.rank});
}

nb::tuple DeviceArray::getByteStrides() const {
  return toTuple(getStrides(getView()));
}

void DeviceArray::makeReadyOn(Stream stream) const {
  if (stream != lastStream || stream.isPerThread())
    stream.waitFor(Stream(), program.get());
}

BorrowedArray DeviceArray::borrow(Stream stream) {
  makeReadyOn(stream);
  lastStream = stream;
  CcclArray view = getView();
  return {.data = view.data,
          .shape = {view.shape, view.shape + view.rank},
          .strides = getStrides(view),
          .memory = CcclMemoryCuda,
          .readOnly = view.readOnly,
          .dtype = dtype,
          .owner = nb::find(*this),
          .isResult = true};
}

DeviceArray DeviceArray::viewAs(const nb::object &other) const {
  if (!nb::cast<bool>(getConversion("matches")(other, dtype)))
    raiseError(PyExc_TypeError, "expected %S, found %S", dtype.ptr(),
               other.ptr());
  DeviceArray view = *this;
  view.dtype = other;
  return view;
}

nb::object DeviceArray::copyToHost() const {
  // The copy itself waits only for the call that made the array.
  checkWithoutGil(
      [&] { return ccclProgramSynchronize(program.get(), nullptr); });
  return numpy::toArray(result, dtype);
}

nb::object DeviceArray::toNumPy(nb::handle newDtype, nb::handle copy) const {
  if (!copy.is(Py_True))
    raiseError(PyExc_TypeError,
               "a DeviceArray is in GPU memory, and is not copied "
               "implicitly; call its copy_to_host()");
  nb::object array = copyToHost();
  if (newDtype.is_none())
    return array;
  return array.attr("astype")(newDtype, "copy"_a = false);
}

nb::tuple DeviceArray::getDLPackDevice() const {
  return nb::make_tuple(nb::device::cuda::value, getGpuOrdinal());
}

nb::object DeviceArray::toDLPack(nb::handle stream, nb::handle maxVersion,
                                 nb::handle device, nb::handle copy) const {
  std::optional<dlpack::DataType> type = dlpack::getDataType(element);
  if (!type)
    raiseError(PyExc_BufferError,
               "DLPack has no struct or opaque elements; use "
               "__cuda_array_interface__ or copy_to_host()");
  if (device.equal(nb::make_tuple(nb::device::cpu::value, 0)) &&
      !copy.is(Py_False))
    return dlpack::exportCopy(copyToHost(), maxVersion);
  if (copy.is(Py_True) ||
      (!device.is_none() && !device.equal(getDLPackDevice())))
    raiseError(PyExc_BufferError,
               "a DeviceArray can be shared on its own GPU, or "
               "copied to the host");

  if (dtype.attr("kind").equal(nb::str("u")))
    type->code = static_cast<uint8_t>(nb::dlpack::dtype_code::UInt);

  // A consumer passes -1 to do its own waiting.
  if (!stream.equal(nb::int_(-1)))
    makeReadyOn(Stream::fromPython(stream));
  bool versioned = !maxVersion.is_none() && nb::cast<int>(maxVersion[0]) >= 1;
  return dlpack::exportResult(result, *type, getGpuOrdinal(), versioned);
}

nb::object DeviceArray::describeBlock() const {
  CcclArray view = getView();
  std::vector<int64_t> strides = getStrides(view);
  auto bytes = static_cast<int64_t>(view.elementSize);
  for (size_t dim = view.rank; dim-- > 0; bytes *= view.shape[dim])
    if (strides[dim] != bytes)
      return nb::none();
  if (bytes == 0 || !dlpack::getDataType(element))
    return nb::none();
  return nb::make_tuple(reinterpret_cast<uintptr_t>(view.data), bytes,
                        getGpuOrdinal(), getShape(), dtype);
}

nb::dict DeviceArray::getCudaArrayInterface() const {
  CcclArray view = getView();
  return nb::cast<nb::dict>(getConversion("write_cuda_array_interface")(
      reinterpret_cast<uintptr_t>(view.data), view.readOnly, getShape(),
      getByteStrides(), dtype, Stream().getNumber()));
}

void DeviceArray::bind(nb::module_ &module) {
  nb::class_<DeviceArray>(module, "DeviceArray",
                          "A result in GPU memory, which other libraries take "
                          "without a copy.")
      .def_prop_ro("shape", &DeviceArray::getShape)
      .def_prop_ro("strides", &DeviceArray::getByteStrides, "In bytes.")
      .def_prop_ro("dtype", &DeviceArray::getDtype)
      .def(
          "copy_to_host",
          [](const DeviceArray &self, nb::handle out) {
            nb::object copy = self.copyToHost();
            if (out.is_none())
              return copy;
            if (!out.attr("shape").equal(self.getShape()))
              raiseError(PyExc_ValueError, "ary: expected the shape %S",
                         self.getShape().ptr());
            nb::module_::import_("numpy").attr("copyto")(out, copy,
                                                         "casting"_a = "no");
            return nb::borrow(out);
          },
          "ary"_a = nb::none(),
          "Waits for the array, and copies it to `ary` or to a new NumPy "
          "array.")
      .def("_as_block", &DeviceArray::describeBlock)
      .def("_view", &DeviceArray::viewAs)
      .def("__array__", &DeviceArray::toNumPy, "dtype"_a = nb::none(),
           "copy"_a = nb::none())
      .def("__dlpack__", &DeviceArray::toDLPack, nb::kw_only(),
           "stream"_a = nb::none(), "max_version"_a = nb::none(),
           "dl_device"_a = nb::none(), "copy"_a = nb::none())
      .def("__dlpack_device__", &DeviceArray::getDLPackDevice)
      .def_prop_ro("__cuda_array_interface__",
                   &DeviceArray::getCudaArrayInterface)
      .def("__repr__", [](const DeviceArray &self) {
        return nb::str("DeviceArray(shape={}, dtype={})")
            .format(self.getShape(), self.dtype);
      });
}
