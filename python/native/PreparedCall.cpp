//===- PreparedCall.cpp - A call that lacks only addresses ----------------===//

#include "PreparedCall.h"

#include <bit>

using namespace mlir::cccl::python;

PreparedCall::PreparedCall(Function function, const nb::args &objects)
    : function(std::move(function)) {
  const CcclFunction *handle = this->function.getHandle();
  if (objects.size() != ccclFunctionGetNumArguments(handle))
    raiseError(PyExc_TypeError, "@%s: expected %zu arguments, got %zu",
               this->function.getName(), ccclFunctionGetNumArguments(handle),
               objects.size());
  for (size_t i = 0; i < objects.size(); ++i) {
    const CcclValueType *type = ccclFunctionGetArgumentType(handle, i);
    Argument &argument = arguments.emplace_back();
    argument.isArray = ccclValueTypeIsArray(type);
    argument.elementSize =
        argument.isArray
            ? ccclElementTypeGetSize(ccclValueTypeGetElementType(type))
            : sizeof(argument.scalar);
    numArrays += argument.isArray;
    if (argument.isArray)
      for (nb::handle size : objects[i])
        argument.shape.push_back(nb::cast<int64_t>(size));
    else
      argument.scalar = nb::cast<int64_t>(objects[i]);
  }
}

std::vector<CcclArray> PreparedCall::getViews(const nb::args &addresses) const {
  if (addresses.size() != numArrays)
    raiseError(PyExc_TypeError, "@%s: expected %zu addresses, got %zu",
               function.getName(), numArrays, addresses.size());
  CcclMemory memory = function.isOnGpu() ? CcclMemoryCuda : CcclMemoryHost;
  std::vector<CcclArray> views;
  views.reserve(arguments.size());
  size_t numTaken = 0;
  for (const Argument &argument : arguments) {
    const void *data =
        argument.isArray
            ? std::bit_cast<void *>(nb::cast<uintptr_t>(addresses[numTaken++]))
            : &argument.scalar;
    views.push_back({.data = const_cast<void *>(data),
                     .elementSize = argument.elementSize,
                     .rank = argument.shape.size(),
                     .shape = argument.shape.data(),
                     .strides = nullptr,
                     .memory = argument.isArray ? memory : CcclMemoryHost,
                     .readOnly = !argument.isArray});
  }
  return views;
}

void PreparedCall::call(uintptr_t stream, uintptr_t scratch, size_t scratchSize,
                        const nb::args &addresses) const {
  std::vector<CcclArray> views = getViews(addresses);
  checkWithoutGil([&] {
    if (scratch == 0)
      return ccclFunctionCall(function.getHandle(), views.data(), views.size(),
                              nullptr, 0, Stream(stream).getPointer());
    return ccclFunctionCallWithScratch(
        function.getHandle(), views.data(), views.size(), nullptr, 0,
        Stream(stream).getPointer(), std::bit_cast<void *>(scratch),
        scratchSize);
  });
}

size_t PreparedCall::getScratchSize(uintptr_t stream,
                                    const nb::args &addresses) const {
  std::vector<CcclArray> views = getViews(addresses);
  size_t size = 0;
  checkWithoutGil([&] {
    return ccclFunctionGetScratchSize(function.getHandle(), views.data(),
                                      views.size(), Stream(stream).getPointer(),
                                      &size);
  });
  return size;
}

void PreparedCall::bind(nb::module_ &module) {
  nb::class_<PreparedCall>(module, "PreparedCall")
      .def(nb::init<Function, const nb::args &>())
      .def("run", &PreparedCall::call)
      .def("scratch_size", &PreparedCall::getScratchSize);
}
