//===- Tool.cpp - What cccl-run and cccl-compile share --------------------===//

#include "common/Tool.h"

#include "common/Errors.h"
#include "common/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/WithColor.h"

#include <csignal>

using namespace llvm;

namespace mlir::cccl::tools {

cl::OptionCategory &getToolCategory() {
  static cl::OptionCategory category("Options");
  return category;
}

CompileFlags::CompileFlags()
    : file(cl::Positional, cl::Required, cl::desc("<IR file, or - for stdin>"),
           cl::cat(getToolCategory())),
      function("function", cl::desc("The function to use"),
               cl::value_desc("name"), cl::cat(getToolCategory())),
      backend("backend",
              cl::desc("The back end; by default $CCCL_MLIR_BACKEND, or auto"),
              cl::value_desc("name"), cl::cat(getToolCategory())),
      links("link",
            cl::desc("LTO-IR, CUDA C++ (.cu) or a host library that defines "
                     "external functions; may be repeated"),
            cl::value_desc("file"), cl::cat(getToolCategory())),
      tuning("tuning",
             cl::desc("Tile overrides, such as "
                      "block-threads=64,items-per-thread=4"),
             cl::value_desc("key=value,..."), cl::cat(getToolCategory())),
      checked("checked",
              cl::desc("Report bad offsets, edges and indices, even where "
                       "that waits for the device"),
              cl::cat(getToolCategory())),
      noFuse("no-fuse", cl::desc("Give each op its own kernels"),
             cl::cat(getToolCategory())),
      explain("explain",
              cl::desc("Say what was fused, what was not and why, and list the "
                       "kernels and the waits"),
              cl::cat(getToolCategory())),
      lineInfo("line-info",
               cl::desc("Give the kernels the IR's lines, for a profiler"),
               cl::cat(getToolCategory())) {}

Expected<Owned<CcclOptions>>
CompileFlags::createOptions(const cl::opt<std::string> &toolFlag) const {
  Owned<CcclOptions> options(ccclOptionsCreate());
  auto forward = [&](const cl::Option &flag,
                     const std::string &value) -> Error {
    if (flag.getNumOccurrences() == 0)
      return Error::success();
    return toError(ccclOptionsSet(options.get(), flag.ArgStr.str().c_str(),
                                  value.c_str()));
  };
  for (const cl::opt<std::string> *flag : {&toolFlag, &function, &backend})
    if (Error error = forward(*flag, *flag))
      return error;
  if (Error error = forward(tuning, join(tuning, ",")))
    return error;
  for (const cl::opt<bool> *flag : {&checked, &lineInfo})
    if (Error error = forward(*flag, *flag ? "true" : "false"))
      return error;
  cantFail(toError(
      ccclOptionsSet(options.get(), "fuse", noFuse ? "false" : "true")));
  if (explain)
    ccclOptionsSetRemarkHandler(
        options.get(),
        [](const char *remark, void *) { errs() << remark << '\n'; }, nullptr);
  for (const std::string &path : links)
    if (Error error =
            toError(ccclOptionsAddLinkFile(options.get(), path.c_str())))
      return error;
  return options;
}

/// `llvm::cl` reads more arguments from any "@path" that stands alone, which
/// here is an array. So "--input @x.npy" must reach it as "--input=@x.npy".
static Error parseCommandLine(ArrayRef<char *> argv, StringRef overview) {
  SmallVector<std::string> arguments = {argv.front()};
  for (StringRef argument : argv.drop_front()) {
    StringRef last = arguments.back();
    if (!argument.starts_with("@"))
      arguments.push_back(argument.str());
    else if (last.size() > 1 && last.starts_with("-") && !last.contains('='))
      arguments.back() += ("=" + argument).str();
    else
      return makeError("expected an option before '{0}'", argument);
  }

  SmallVector<const char *> pointers;
  for (const std::string &argument : arguments)
    pointers.push_back(argument.c_str());
  cl::HideUnrelatedOptions(getToolCategory());
  cl::ParseCommandLineOptions(static_cast<int>(pointers.size()),
                              pointers.data(), overview);
  return Error::success();
}

static void report(StringRef tool, StringRef message) {
  if (!Regex("^[^\n]*:[0-9]+:[0-9]+: error: ").match(message))
    WithColor::error(errs(), tool);
  errs() << message.rtrim() << '\n';
}

int runTool(int argc, char **argv, StringRef name, StringRef overview,
            function_ref<Error()> body) {
  InitLLVM init(argc, argv);
  setBugReportMsg("");
  // A file size limit is then a failed write, and not a crash.
  std::signal(SIGXFSZ, SIG_IGN);
  cl::SetVersionPrinter([name](raw_ostream &os) {
    os << name << ' ' << ccclGetVersion() << '\n';
  });

  Error error = parseCommandLine(ArrayRef(argv, argc), overview);
  if (!error)
    error = body();
  if (!error)
    return EXIT_SUCCESS;
  report(name, toString(std::move(error)));
  return EXIT_FAILURE;
}

} // namespace mlir::cccl::tools
