//===- Module.cpp - Programs, and the module itself -----------------------===//

#include "DeviceArray.h"
#include "Function.h"
#include "NumPy.h"
#include "PreparedCall.h"
#include "Steps.h"

#include <algorithm>
#include <cstdio>
#include <cstring>

using namespace mlir::cccl::python;
using namespace nanobind::literals;

namespace {

class Options {
public:
  static void bind(nb::module_ &module);

  CcclOptions *get() const { return options.get(); }

private:
  std::unique_ptr<CcclOptions, decltype(&ccclOptionsDestroy)> options{
      ccclOptionsCreate(), ccclOptionsDestroy};
};

class Program {
public:
  Program(const char *name, const nb::bytes &source, const Options &options);

  explicit Program(const nb::bytes &serialized);

  static void bind(nb::module_ &module);

private:
  void adopt(CcclProgram *made);
  nb::bytes serialize() const;
  /// A null name finds the only function, or `main`.
  Function &lookUp(const char *name);
  Function &getItem(const nb::str &name);
  nb::tuple getFunctionNames() const;
  nb::tuple getRemarks() const;
  const char *getDevice() const { return ccclProgramGetDevice(program.get()); }
  void synchronize(nb::handle stream) const;

  ProgramHandle program;
  std::vector<Function> functions;
  std::vector<std::string> remarks;
};

} // namespace

void Options::bind(nb::module_ &module) {
  nb::class_<Options>(module, "Options")
      .def(nb::init<>())
      .def("set",
           [](Options &self, const char *name, const char *value) {
             check(ccclOptionsSet(self.options.get(), name, value));
           })
      .def("add_link_file",
           [](Options &self, const nb::bytes &path) {
             check(ccclOptionsAddLinkFile(self.options.get(), path.c_str()));
           })
      .def("add_lto_ir", [](Options &self, const char *name,
                            const nb::bytes &code) {
        ccclOptionsAddLtoIr(self.options.get(), name, code.data(), code.size());
      });
}

Program::Program(const char *name, const nb::bytes &source,
                 const Options &options) {
  const void *data = source.data();
  size_t size = source.size();
  CcclProgram *compiled = nullptr;
  auto collect = [](const char *remark, void *self) {
    static_cast<Program *>(self)->remarks.emplace_back(remark);
  };
  ccclOptionsSetRemarkHandler(options.get(), collect, this);
  checkWithoutGil(
      [&] { return ccclCompile(name, data, size, options.get(), &compiled); });
  adopt(compiled);
}

Program::Program(const nb::bytes &serialized) {
  const void *data = serialized.data();
  size_t size = serialized.size();
  CcclProgram *loaded = nullptr;
  checkWithoutGil([&] { return ccclProgramDeserialize(data, size, &loaded); });
  adopt(loaded);
}

void Program::adopt(CcclProgram *made) {
  program.reset(made, [](CcclProgram *finished) {
    // This waits for the GPU.
    nb::gil_scoped_release release;
    ccclProgramDestroy(finished);
  });
  numpy::initialize();
  for (size_t i = 0, e = ccclProgramGetNumFunctions(made); i < e; ++i)
    functions.emplace_back(program, ccclProgramGetFunction(made, i));
}

static nb::bytes emit(const char *name, const nb::bytes &source,
                      const Options &options, CcclEmitKind kind) {
  const void *data = source.data();
  size_t size = source.size();
  CcclBytes *bytes = nullptr;
  checkWithoutGil(
      [&] { return ccclEmit(name, data, size, options.get(), kind, &bytes); });
  return takeBytes(bytes);
}

nb::bytes Program::serialize() const {
  CcclBytes *bytes = nullptr;
  checkWithoutGil([&] { return ccclProgramSerialize(program.get(), &bytes); });
  return takeBytes(bytes);
}

Function &Program::lookUp(const char *name) {
  const CcclFunction *function = nullptr;
  check(ccclProgramLookupFunction(program.get(), name, &function));
  return *std::ranges::find(functions, function, &Function::getHandle);
}

Function &Program::getItem(const nb::str &name) {
  nb::bytes bytes = fromName(name);
  if (std::strlen(bytes.c_str()) != bytes.size())
    raiseError(PyExc_KeyError, "no function is named %R", name.ptr());
  try {
    return lookUp(bytes.c_str());
  } catch (nb::python_error &error) {
    raiseError(PyExc_KeyError, "%S", error.value().ptr());
  }
}

nb::tuple Program::getFunctionNames() const {
  nb::list names;
  for (const Function &function : functions)
    names.append(toName(function.getName()));
  return nb::tuple(names);
}

nb::tuple Program::getRemarks() const {
  nb::list lines;
  // A location in bytecode may name a file in any encoding.
  for (const std::string &remark : remarks)
    lines.append(nb::bytes(remark.data(), remark.size())
                     .attr("decode")("utf-8", "replace"));
  return nb::tuple(lines);
}

void Program::synchronize(nb::handle stream) const {
  void *pointer = Stream::fromPython(stream).getPointer();
  checkWithoutGil(
      [&] { return ccclProgramSynchronize(program.get(), pointer); });
  // What the kernels printed is now in C's buffer, which is not Python's.
  std::fflush(stdout);
}

void Program::bind(nb::module_ &module) {
  nb::class_<Program>(module, "Program",
                      "Compiled IR, which `cccl_mlir.compile` makes.")
      .def(nb::init<const char *, const nb::bytes &, const Options &>())
      .def(nb::init<const nb::bytes &>())
      .def("serialize", &Program::serialize,
           "Bytes that `cccl_mlir.deserialize` loads, in any process.")
      .def_prop_ro(
          "reused",
          [](const Program &self) {
            return ccclProgramIsReused(self.program.get());
          },
          "Whether the code came from the cache or from serialized bytes.")
      .def_prop_ro("device", &Program::getDevice, "'cuda', 'host' or 'sim'.")
      .def_prop_ro("_arch",
                   [](const Program &self) {
                     return ccclProgramGetGpuArch(self.program.get());
                   })
      .def("__reduce__",
           [](const Program &self) {
             return nb::make_tuple(
                 nb::module_::import_("cccl_mlir").attr("deserialize"),
                 nb::make_tuple(self.serialize()));
           })
      .def_prop_ro("function_names", &Program::getFunctionNames)
      .def_prop_ro(
          "remarks", &Program::getRemarks,
          "What was fused and what was not, the kernels and the waits.")
      .def("__getitem__", &Program::getItem, nb::rv_policy::reference_internal)
      .def(
          "__call__",
          [](Program &self, const nb::args &args, nb::handle stream,
             nb::handle scratch) {
            return self.lookUp(nullptr).call(args, stream, scratch);
          },
          "args"_a, "stream"_a = nb::none(), "scratch"_a = nb::none(),
          "Calls the only function, or `main`.")
      .def("synchronize", &Program::synchronize, "stream"_a = nb::none(),
           "Waits for the work on a stream, and raises its faults.")
      .def("__repr__", [](const Program &self) {
        return nb::str("<cccl_mlir.Program {} on {}>")
            .format(self.getFunctionNames(), self.getDevice());
      });
}

NB_MODULE(_native, module) {
  // Compiled programs stay in caches until the process ends.
  nb::set_leak_warnings(false);
  module.attr("version") = ccclGetVersion();
  nb::enum_<CcclEmitKind>(module, "EmitKind")
      .value("PTX", CcclEmitPtx)
      .value("CUBIN", CcclEmitCubin)
      .value("PROGRAM", CcclEmitProgram);
  BorrowedArray::bind(module);
  DeviceArray::bind(module);
  Function::bind(module);
  Options::bind(module);
  PreparedCall::bind(module);
  Program::bind(module);
  bindSteps(module);
  module.def("emit", emit);
}
