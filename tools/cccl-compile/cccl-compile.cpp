//===- cccl-compile.cpp - Compile kernels, without a GPU ------------------===//

#include "common/Errors.h"
#include "common/Files.h"
#include "common/Tool.h"

using namespace llvm;
using namespace mlir::cccl::tools;

namespace {
struct Flags : CompileFlags {
  cl::opt<std::string> arch{
      "arch", cl::Required, cl::desc("The GPU architecture, such as sm_90"),
      cl::value_desc("sm_NN"), cl::cat(getToolCategory())};
  cl::opt<CcclEmitKind> emit{
      "emit", cl::Required, cl::desc("What to write"),
      cl::values(
          clEnumValN(CcclEmitPtx, "ptx", "The linked kernels, as text"),
          clEnumValN(CcclEmitCubin, "cubin", "The linked kernels, as ELF"),
          clEnumValN(CcclEmitLtoIr, "ltoir", "The kernels before linking")),
      cl::cat(getToolCategory())};
  cl::opt<std::string> output{
      "o", cl::init("-"), cl::desc("The output file; by default stdout"),
      cl::value_desc("file"), cl::cat(getToolCategory())};
};
} // namespace

static Expected<std::unique_ptr<OutputFile>> createOutput(const Flags &flags) {
  auto output = OutputFile::create(
      flags.output, flags.emit == CcclEmitPtx ? OutputFile::Content::Text
                                              : OutputFile::Content::Binary);
  auto isReplaced = [&](StringRef path) { return (*output)->replaces(path); };
  if (output && (isReplaced(flags.file) || any_of(flags.links, isReplaced)))
    return makeError("the output '{0}' is also an input",
                     flags.output.getValue());
  return output;
}

static Error compile(const Flags &flags) {
  auto options = flags.createOptions(flags.arch);
  if (!options)
    return options.takeError();
  auto source = readFile(flags.file);
  if (!source)
    return source.takeError();
  auto output = createOutput(flags);
  if (!output)
    return output.takeError();

  CcclBytes *emitted = nullptr;
  if (Error error = toError(
          ccclEmit((*source)->getBufferIdentifier().str().c_str(),
                   (*source)->getBufferStart(), (*source)->getBufferSize(),
                   options->get(), flags.emit, &emitted)))
    return error;
  Owned<CcclBytes> bytes(emitted);
  (*output)->getStream().write(
      static_cast<const char *>(ccclBytesGetData(bytes.get())),
      ccclBytesGetSize(bytes.get()));
  return (*output)->commit();
}

int main(int argc, char **argv) {
  Flags flags;
  return runTool(argc, argv, "cccl-compile",
                 "Compiles the kernels of cccl IR. Needs no GPU.\n",
                 [&] { return compile(flags); });
}
