//===- Function.cpp - Calling a compiled function -------------------------===//

#include "Function.h"

#include "DeviceArray.h"
#include "NumPy.h"

using namespace mlir::cccl::python;
using namespace nanobind::literals;

Function::Function(ProgramHandle program, const CcclFunction *function)
    : program(std::move(program)), function(function) {
  for (size_t i = 0, e = ccclFunctionGetNumArguments(function); i < e; ++i)
    parameters.emplace_back(this->program.get(),
                            ccclFunctionGetArgumentType(function, i));
  for (size_t i = 0, e = ccclFunctionGetNumResults(function); i < e; ++i)
    resultDtypes.push_back(numpy::makeDtype(
        ccclValueTypeGetElementType(ccclFunctionGetResultType(function, i))));
}

std::vector<Function::Argument>
Function::borrowArguments(const nb::tuple &objects, Stream stream) {
  if (objects.size() != parameters.size())
    raiseError(PyExc_TypeError, "@%s: expected %zu argument%s, got %zu",
               getName(), parameters.size(), parameters.size() == 1 ? "" : "s",
               objects.size());
  std::vector<Argument> arguments(parameters.size());
  for (size_t i = 0; i < parameters.size(); ++i) {
    try {
      arguments[i].array =
          parameters[i].borrow(objects[i], stream, arguments[i].word);
    } catch (nb::python_error &error) {
      if (!error.type().is(PyExc_TypeError) &&
          !error.type().is(PyExc_ValueError))
        throw;
      raiseError(error.type(), "argument %zu of @%s: %S", i, getName(),
                 error.value().ptr());
    }
  }
  return arguments;
}

std::optional<BorrowedArray> Function::borrowScratch(nb::handle object,
                                                     Stream stream) const {
  if (object.is_none())
    return std::nullopt;
  // Results would lie in the scratch memory, and a later call would change
  // them.
  if (!resultDtypes.empty())
    raiseError(PyExc_ValueError,
               "scratch: @%s has results; make them arguments", getName());
  std::optional<BorrowedArray> scratch = BorrowedArray::from(object, stream);
  if (!scratch)
    raiseError(PyExc_TypeError, "scratch: expected an array, found %S",
               nb::inst_name(object).ptr());
  bool onGpu = isOnGpu();
  if (!scratch->isRowMajor() || scratch->readOnly ||
      onGpu != (scratch->memory == CcclMemoryCuda))
    raiseError(PyExc_ValueError,
               "scratch: expected a contiguous, writable array in %s memory",
               onGpu ? "GPU" : "host");
  if (scratch->producer)
    stream.waitFor(*scratch->producer, program.get());
  return scratch;
}

std::vector<CcclArray>
Function::getViews(std::span<const Argument> arguments) const {
  std::vector<CcclArray> views;
  views.reserve(arguments.size());
  for (size_t i = 0; i < arguments.size(); ++i)
    views.push_back(arguments[i].array.getView(parameters[i].getElementSize()));
  return views;
}

size_t Function::getScratchSize(const nb::args &objects,
                                nb::handle streamObject) {
  Stream stream = Stream::fromPython(streamObject);
  std::vector<Argument> arguments = borrowArguments(objects, stream);
  std::vector<CcclArray> views = getViews(arguments);
  size_t size = 0;
  checkWithoutGil([&] {
    return ccclFunctionGetScratchSize(function, views.data(), views.size(),
                                      stream.getPointer(), &size);
  });
  return size;
}

std::vector<ResultHandle>
Function::run(std::span<const Argument> arguments, Stream stream,
              const std::optional<BorrowedArray> &scratch) const {
  std::vector<CcclArray> views = getViews(arguments);
  std::vector<CcclResult *> results(resultDtypes.size());
  size_t scratchSize =
      scratch ? scratch->getSize() * numpy::getItemSize(scratch->dtype) : 0;
  checkWithoutGil([&] {
    if (scratch)
      return ccclFunctionCallWithScratch(
          function, views.data(), views.size(), results.data(), results.size(),
          stream.getPointer(), scratch->data, scratchSize);
    return ccclFunctionCall(function, views.data(), views.size(),
                            results.data(), results.size(),
                            stream.getPointer());
  });
  std::vector<ResultHandle> handles;
  handles.reserve(results.size());
  for (CcclResult *result : results)
    handles.emplace_back(result, ccclResultDestroy);
  return handles;
}

bool Function::keepsResultsOnGpu(std::span<const Argument> arguments) const {
  if (!isOnGpu())
    return false;
  bool hasHostArray = false;
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (arguments[i].array.memory == CcclMemoryCuda)
      return true;
    hasHostArray |= parameters[i].isArray();
  }
  return !hasHostArray;
}

nb::object Function::wrapResult(size_t index, ResultHandle result, bool onGpu,
                                Stream stream) const {
  const CcclValueType *type = ccclFunctionGetResultType(function, index);
  const nb::object &dtype = resultDtypes[index];
  if (!ccclValueTypeIsArray(type))
    return numpy::toScalar(result, dtype);
  if (!onGpu)
    return numpy::toArray(result, dtype);
  return nb::cast(DeviceArray(program, std::move(result),
                              ccclValueTypeGetElementType(type), dtype,
                              stream));
}

void Function::giveBack(std::span<const Argument> arguments,
                        const std::optional<BorrowedArray> &scratch,
                        Stream stream, bool madeDeviceArray) const {
  bool hasDeviceArray = madeDeviceArray;
  auto visit = [&](const BorrowedArray &array) {
    if (array.producer)
      array.producer->waitFor(stream, program.get());
    hasDeviceArray |= array.isResult;
  };
  for (const Argument &argument : arguments)
    visit(argument.array);
  if (scratch)
    visit(*scratch);
  if (hasDeviceArray)
    Stream().waitFor(stream, program.get());
}

nb::list Function::callForList(const nb::tuple &objects, Stream stream,
                               nb::handle scratchObject) {
  std::vector<Argument> arguments = borrowArguments(objects, stream);
  std::optional<BorrowedArray> scratch = borrowScratch(scratchObject, stream);
  std::vector<ResultHandle> results;
  try {
    results = run(arguments, stream, scratch);
  } catch (nb::python_error &) {
    // The kernels from before the failure may still be running.
    giveBack(arguments, scratch, stream, /*madeDeviceArray=*/false);
    throw;
  }

  bool onGpu = keepsResultsOnGpu(arguments), madeDeviceArray = false;
  nb::list values;
  for (size_t i = 0; i < results.size(); ++i) {
    values.append(wrapResult(i, std::move(results[i]), onGpu, stream));
    madeDeviceArray |= nb::isinstance<DeviceArray>(values[i]);
  }
  giveBack(arguments, scratch, stream, madeDeviceArray);
  return values;
}

nb::object Function::call(const nb::args &objects, nb::handle streamObject,
                          nb::handle scratchObject) {
  nb::list values =
      callForList(objects, Stream::fromPython(streamObject), scratchObject);
  if (values.empty())
    return nb::none();
  if (values.size() == 1)
    return values[0];
  return nb::tuple(values);
}

void Function::bind(nb::module_ &module) {
  nb::class_<Function>(module, "Function", "An entry point of a Program.")
      .def_prop_ro("name",
                   [](const Function &self) { return toName(self.getName()); })
      .def("__call__", &Function::call, "args"_a, "stream"_a = nb::none(),
           "scratch"_a = nb::none())
      // Stars and keywords would take a tenth of a small call's time.
      .def(
          "_call_with",
          [](Function &self, const nb::list &objects, nb::handle stream) {
            return self.callForList(nb::tuple(objects),
                                    Stream::fromPython(stream), nb::none());
          },
          "args"_a, "stream"_a.none())
      .def("scratch_size", &Function::getScratchSize, "args"_a,
           "stream"_a = nb::none(),
           "The bytes that `scratch` needs for a call with these arguments.")
      .def("__reduce__",
           [](const Function &self) {
             CcclBytes *bytes = nullptr;
             checkWithoutGil([&] {
               return ccclProgramSerialize(self.program.get(), &bytes);
             });
             return nb::make_tuple(
                 nb::module_::import_("cccl_mlir._compile")
                     .attr("load_function"),
                 nb::make_tuple(takeBytes(bytes), toName(self.getName())));
           })
      .def("__repr__", [](const Function &self) {
        return nb::str("<cccl_mlir.Function {!r} on {}>")
            .format(toName(self.getName()),
                    ccclProgramGetDevice(self.program.get()));
      });
}
