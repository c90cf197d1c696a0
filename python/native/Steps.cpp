//===- Steps.cpp - From Python's objects to a compiled call ---------------===//

#include "Steps.h"

#include "BorrowedArray.h"
#include "NumPy.h"

#include <array>
#include <cstdlib>
#include <string>

using namespace mlir::cccl::python;
using namespace nanobind::literals;

namespace {
/// `_dispatch.Guard`.
enum class Guard : uint8_t { None, Kind, Value, End };

struct Described {
  nb::object value, kind;
};
} // namespace

/// It spares the usual objects the search for an array protocol, which would
/// also succeed on an array's class.
static bool isNeverArray(nb::handle value) {
  PyObject *object = value.ptr();
  return PyFunction_Check(object) || PyFloat_CheckExact(object) ||
         PyTuple_Check(object) || PyDict_Check(object) ||
         PyModule_Check(object) || PyType_Check(object) ||
         PyCFunction_Check(object) || PyMethod_Check(object) ||
         PyLong_Check(object) || value.is_none() || numpy::isScalar(value);
}

static Described describe(nb::object value, Stream stream) {
  if (PyLong_CheckExact(value.ptr())) {
    static const nb::handle isSigned = intern("int64"),
                            isUnsigned = intern("uint64"),
                            isNeither = intern("integer");
    int64_t asSigned = 0;
    uint64_t asUnsigned = 0;
    nb::handle kind = nb::try_cast(value, asSigned)     ? isSigned
                      : nb::try_cast(value, asUnsigned) ? isUnsigned
                                                        : isNeither;
    return {std::move(value), nb::borrow(kind)};
  }
  if (!isNeverArray(value)) {
    if (std::optional<BorrowedArray> array =
            BorrowedArray::from(value, stream)) {
      nb::object kind = array->getKind();
      return {nb::cast(std::move(*array)), std::move(kind)};
    }
  }
  // A class may hold arrays, which must not be kept alive.
  nb::object kind = nb::weakref(value.type());
  return {std::move(value), std::move(kind)};
}

static nb::object read(nb::handle reader, const nb::tuple &inputs,
                       const std::vector<nb::object> &slots) {
  std::array<PyObject *, 4> arguments = {};
  for (size_t i = 0; i < inputs.size(); ++i)
    arguments.at(i) = slots.at(nb::cast<size_t>(inputs[i])).ptr();
  if (reader.is_none())
    return nb::borrow(arguments.front());
  return stealOrRaise(PyObject_Vectorcall(reader.ptr(), arguments.data(),
                                          inputs.size(), nullptr));
}

static nb::object walk(nb::handle tree, const nb::tuple &roots, Stream stream) {
  std::vector<nb::object> slots;
  slots.reserve(64);
  for (nb::handle root : roots)
    slots.push_back(nb::borrow(root));

  nb::object branches = nb::borrow(tree), key = nb::none();
  while (PyObject *found = PyDict_GetItemWithError(branches.ptr(), key.ptr())) {
    auto step = nb::cast<nb::tuple>(nb::handle(found));
    auto inputs = nb::cast<nb::tuple>(step[1]);
    auto guard = static_cast<Guard>(nb::cast<int>(step[2]));
    if (guard == Guard::End) {
      nb::list arguments;
      for (nb::handle input : inputs)
        arguments.append(slots.at(nb::cast<size_t>(input)));
      return nb::make_tuple(step[0], arguments);
    }
    nb::object value = read(step[0], inputs, slots);
    key = guard == Guard::Value ? value : nb::none();
    if (guard == Guard::Kind) {
      Described described = describe(std::move(value), stream);
      value = std::move(described.value);
      key = std::move(described.kind);
    }
    slots.push_back(std::move(value));
    branches = step[3];
  }
  if (PyErr_Occurred())
    throw nb::python_error();
  return nb::none();
}

static nb::bytes readEnvironment() {
  std::string settings;
  for (const char *name : {"CCCL_MLIR_DEVICE", "CCCL_MLIR_BACKEND"}) {
    const char *value = std::getenv(name);
    settings.append(value ? value : "").push_back(',');
  }
  return nb::bytes(settings.data(), settings.size());
}

void mlir::cccl::python::bindSteps(nb::module_ &module) {
  module.def("read_environment", readEnvironment);
  module.def(
      "describe",
      [](nb::object value, nb::handle stream) {
        Described described =
            describe(std::move(value), Stream::fromPython(stream));
        return nb::make_tuple(described.value, described.kind);
      },
      "value"_a.none(), "stream"_a.none());
  module.def(
      "walk",
      [](const nb::dict &tree, const nb::tuple &roots,
         nb::handle stream) -> nb::object {
        try {
          return walk(tree, roots, Stream::fromPython(stream));
        } catch (nb::python_error &error) {
          // Tracing meets the same failure, and can say more about it.
          if (!error.matches(PyExc_Exception))
            throw;
          return nb::none();
        }
      },
      "tree"_a, "roots"_a, "stream"_a.none());
}
