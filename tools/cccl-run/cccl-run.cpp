//===- cccl-run.cpp - Run a function on arrays and files ------------------===//

#include "Literal.h"
#include "Npy.h"
#include "Outputs.h"
#include "common/Errors.h"
#include "common/Files.h"
#include "common/Tool.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <cstdio>

using namespace llvm;
using namespace mlir::cccl::tools;

namespace {
struct Flags : CompileFlags {
  cl::opt<std::string> device{
      "device", cl::desc("Where to run; by default $CCCL_MLIR_DEVICE, or auto"),
      cl::value_desc("auto|cuda|host|sim"), cl::cat(getToolCategory())};
  cl::list<std::string> inputs{
      "input",
      cl::desc("The next argument: @x.npy, 4xf32=1,2,3,4, 2x2xi32=[1 2][3 4],\n"
               "4xf32=1 (all ones), 4xf32 (all zeros), f32=2.5 or 2.5"),
      cl::value_desc("value"), cl::cat(getToolCategory())};
  cl::list<std::string> outputs{
      "output",
      cl::desc("Where the next output goes: @y.npy, - to print it, or nothing\n"
               "to skip it. The outputs are the results, and then each\n"
               "argument that the function writes. Those left are printed"),
      cl::value_desc("place"), cl::cat(getToolCategory())};
  cl::opt<size_t> printLimit{
      "print-limit", cl::init(1024),
      cl::desc("Print only the ends of an array with more elements than this;\n"
               "by default 1024, and 0 for no limit"),
      cl::value_desc("count"), cl::cat(getToolCategory())};
};

/// A function of a compiled program.
struct Callee {
  Owned<CcclProgram> program;
  const CcclFunction *function = nullptr;
  std::string name;
  SmallVector<const CcclValueType *> argumentTypes;
};
} // namespace

static Expected<Callee> compile(const Flags &flags) {
  auto options = flags.createOptions(flags.device);
  if (!options)
    return options.takeError();
  auto source = readFile(flags.file);
  if (!source)
    return source.takeError();
  CcclProgram *program = nullptr;
  if (Error error = toError(
          ccclCompile((*source)->getBufferIdentifier().str().c_str(),
                      (*source)->getBufferStart(), (*source)->getBufferSize(),
                      options->get(), &program)))
    return error;

  Callee callee{Owned<CcclProgram>(program)};
  if (Error error = toError(ccclProgramLookupFunction(
          program, flags.function.empty() ? nullptr : flags.function.c_str(),
          &callee.function)))
    return error;
  callee.name = std::string("@") + ccclFunctionGetName(callee.function);
  for (size_t i : seq(ccclFunctionGetNumArguments(callee.function)))
    callee.argumentTypes.push_back(
        ccclFunctionGetArgumentType(callee.function, i));
  return callee;
}

static Error checkCounts(const Callee &callee, const Flags &flags) {
  ArrayRef<const CcclValueType *> types = callee.argumentTypes;
  if (flags.inputs.size() != types.size())
    return makeError("{0}({1}) takes {2}, but found {3} --input", callee.name,
                     join(map_range(types, ccclValueTypeGetSpelling), ", "),
                     countOf(types.size(), "argument"), flags.inputs.size());
  size_t numResults = ccclFunctionGetNumResults(callee.function);
  size_t numWritten = count_if(types, ccclValueTypeIsWritten);
  if (flags.outputs.size() > numResults + numWritten)
    return makeError("{0} has {1} and {2}, but found {3} --output", callee.name,
                     countOf(numResults, "result"),
                     countOf(numWritten, "written argument"),
                     flags.outputs.size());
  return Error::success();
}

static Expected<Value> readInput(StringRef flag, const CcclValueType *type) {
  if (!flag.consume_front("@")) {
    Expected<Array> array = parseLiteral(flag, type);
    if (!array)
      return array.takeError();
    return Value{std::move(*array)};
  }
  auto file = readFile(flag);
  if (!file)
    return file.takeError();
  Expected<Value> value = readNpy((*file)->getBuffer(), type);
  if (!value)
    return addContext("'" + flag + "'", value.takeError());
  return value;
}

static Expected<std::vector<Value>> readInputs(const Callee &callee,
                                               ArrayRef<std::string> flags) {
  std::vector<Value> arguments;
  for (auto [index, flag, type] : enumerate(flags, callee.argumentTypes)) {
    Expected<Value> argument = readInput(flag, type);
    if (!argument)
      return addContext(
          formatv("input {0} ({1})", index + 1, ccclValueTypeGetSpelling(type)),
          argument.takeError());
    arguments.push_back(std::move(*argument));
  }
  return arguments;
}

static Expected<Array> copyToHost(const CcclResult *result,
                                  const CcclValueType *type) {
  CcclArray view = ccclResultGetArray(result);
  Expected<Array> array =
      Array::createZeroed(ElementType::get(ccclValueTypeGetElementType(type)),
                          ArrayRef(view.shape, view.rank));
  if (array)
    if (Error error = toError(ccclResultCopyToHost(result, array->getData())))
      return error;
  return array;
}

/// Gives the results, and then the arguments that the function writes.
static Expected<std::vector<Value>> call(const Callee &callee,
                                         std::vector<Value> arguments) {
  SmallVector<CcclArray> views = map_to_vector(
      arguments, [](const Value &value) { return value.array.getView(); });
  SmallVector<CcclResult *> handles(ccclFunctionGetNumResults(callee.function));
  if (Error error = toError(
          ccclFunctionCall(callee.function, views.data(), views.size(),
                           handles.data(), handles.size(), /*stream=*/nullptr)))
    return error;
  std::vector<Owned<CcclResult>> results(handles.begin(), handles.end());
  if (Error error = toError(
          ccclProgramSynchronize(callee.program.get(), /*stream=*/nullptr)))
    return error;
  // What the function printed comes before its outputs.
  std::fflush(stdout);

  std::vector<Value> outputs;
  for (auto [index, result] : enumerate(results)) {
    Expected<Array> array = copyToHost(
        result.get(), ccclFunctionGetResultType(callee.function, index));
    if (!array)
      return array.takeError();
    outputs.push_back({std::move(*array)});
  }
  for (auto [argument, type] : zip_equal(arguments, callee.argumentTypes))
    if (ccclValueTypeIsWritten(type))
      outputs.push_back(std::move(argument));
  return outputs;
}

static Error run(const Flags &flags) {
  Expected<Callee> callee = compile(flags);
  if (!callee)
    return callee.takeError();
  if (Error error = checkCounts(*callee, flags))
    return error;
  auto arguments = readInputs(*callee, flags.inputs);
  if (!arguments)
    return arguments.takeError();
  size_t printLimit = flags.printLimit;
  auto outputs =
      Outputs::open(flags.outputs, printLimit ? printLimit : SIZE_MAX);
  if (!outputs)
    return outputs.takeError();

  errs() << "cccl-run: running " << callee->name << " on "
         << ccclProgramGetDevice(callee->program.get()) << '\n';
  auto values = call(*callee, std::move(*arguments));
  if (!values)
    return values.takeError();
  return outputs->write(*values);
}

int main(int argc, char **argv) {
  Flags flags;
  return runTool(argc, argv, "cccl-run",
                 "Compiles a function of cccl IR, and calls it.\n",
                 [&] { return run(flags); });
}
