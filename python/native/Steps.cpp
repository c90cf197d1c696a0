//===- Steps.cpp - From Python's objects to a compiled call ---------------===//

#include "Steps.h"

#include "BorrowedArray.h"
#include "NumPy.h"

#include <array>
#include <cstdlib>
#include <string>
#include <utility>

using namespace mlir::cccl::python;
using namespace nanobind::literals;

namespace {
/// `_dispatch.Guard`.
enum class Guard : uint8_t { None, Kind, Value, End };

/// A value that a walk has read. An array becomes an object of Python's only if
/// it has to, since that costs more than the step.
struct Slot {
  nb::handle getObject() {
    if (!object.is_valid())
      object = nb::cast(*array);
    return object;
  }

  nb::object object;
  std::optional<BorrowedArray> array = {};
};

/// A `_dispatch.Step`.
struct Step {
  nb::handle getField(Py_ssize_t i) const {
    return PyTuple_GET_ITEM(tuple.ptr(), i);
  }
  nb::handle getReader() const { return getField(0); }
  size_t getNumInputs() const { return PyTuple_GET_SIZE(getField(1).ptr()); }
  size_t getInput(size_t i) const {
    return PyLong_AsSize_t(PyTuple_GET_ITEM(getField(1).ptr(), i));
  }
  Guard getGuard() const {
    return static_cast<Guard>(PyLong_AsLong(getField(2).ptr()));
  }
  nb::handle getBranches() const { return getField(3); }

  nb::object tuple;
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

static nb::handle getIntegerKind(nb::handle integer) {
  static const nb::handle isSigned = intern("int64"),
                          isUnsigned = intern("uint64"),
                          isNeither = intern("integer");
  int64_t asSigned = 0;
  uint64_t asUnsigned = 0;
  if (nb::try_cast(integer, asSigned))
    return isSigned;
  return nb::try_cast(integer, asUnsigned) ? isUnsigned : isNeither;
}

/// Gives the slot's kind, and borrows what it holds if that is an array.
static nb::object describe(Slot &slot, Stream stream) {
  numpy::initialize();
  if (!slot.array && PyLong_CheckExact(slot.object.ptr()))
    return nb::borrow(getIntegerKind(slot.object));
  if (!slot.array &&
      (numpy::isArray(slot.object) || !isNeverArray(slot.object))) {
    slot.array = BorrowedArray::from(slot.object, stream);
    if (slot.array)
      slot.object.reset();
  }
  // A class may hold arrays, which must not be kept alive.
  return slot.array ? slot.array->getKind() : nb::weakref(slot.object.type());
}

static Slot read(const Step &step, std::vector<Slot> &slots) {
  static const nb::handle
      window = nb::getattr(nb::type<BorrowedArray>(), "window").release(),
      element = nb::getattr(nb::type<BorrowedArray>(), "element").release();
  auto input = [&](size_t i) -> Slot & { return slots.at(step.getInput(i)); };
  nb::handle reader = step.getReader();
  size_t numInputs = step.getNumInputs();
  if (reader.is_none())
    return input(0);
  if (reader.is(element) && numInputs == 1 && input(0).array)
    return {{}, input(0).array->takeElement()};
  if (int64_t count = 0; reader.is(window) && numInputs == 2 &&
                         input(0).array &&
                         nb::try_cast(input(1).getObject(), count))
    return {{}, input(0).array->takeWindow(count)};

  std::array<PyObject *, 8> arguments = {};
  for (size_t i = 0; i < numInputs; ++i)
    arguments.at(i) = input(i).getObject().ptr();
  return {stealOrRaise(
      PyObject_Vectorcall(reader.ptr(), arguments.data(), numInputs, nullptr))};
}

/// Null if there is none.
static nb::object findBranch(nb::handle branches, nb::handle key) {
  PyObject *firstKey = nullptr, *found = nullptr;
  Py_ssize_t position = 0;
  if (!PyDict_Next(branches.ptr(), &position, &firstKey, &found) ||
      firstKey != key.ptr()) {
    found = PyDict_GetItemWithError(branches.ptr(), key.ptr());
    if (!found && PyErr_Occurred())
      throw nb::python_error();
  }
  return nb::borrow(found);
}

static nb::object walk(nb::handle tree, const nb::tuple &roots, Stream stream) {
  std::vector<Slot> slots;
  slots.reserve(48);
  for (nb::handle root : roots)
    slots.push_back({nb::borrow(root)});

  Step step{findBranch(tree, Py_None)};
  while (step.tuple.is_valid() && step.getGuard() != Guard::End) {
    slots.push_back(read(step, slots));
    nb::object key = nb::none();
    if (step.getGuard() == Guard::Kind)
      key = describe(slots.back(), stream);
    else if (step.getGuard() == Guard::Value)
      key = nb::borrow(slots.back().getObject());
    step = {findBranch(step.getBranches(), key)};
  }
  if (!step.tuple.is_valid())
    return nb::none();
  nb::list arguments;
  for (size_t i = 0; i < step.getNumInputs(); ++i)
    arguments.append(slots.at(step.getInput(i)).getObject());
  return nb::make_tuple(step.getReader(), arguments);
}

static nb::handle readEnvironment() {
  std::string settings;
  for (const char *name : {"CCCL_MLIR_DEVICE", "CCCL_MLIR_BACKEND"}) {
    const char *value = std::getenv(name);
    settings.append(value ? value : "").push_back(',');
  }
  // While they stay the same, so does the object.
  static nb::handle last;
  if (!last.is_valid() || settings != PyBytes_AS_STRING(last.ptr()))
    std::exchange(last, nb::bytes(settings.c_str()).release()).dec_ref();
  return last;
}

void mlir::cccl::python::bindSteps(nb::module_ &module) {
  module.def("read_environment", readEnvironment);
  module.def(
      "describe",
      [](nb::object value, nb::handle stream) {
        Slot slot{std::move(value)};
        nb::object kind = describe(slot, Stream::fromPython(stream));
        return nb::make_tuple(slot.getObject(), kind);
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
