//===- cccl-compile.cpp - Compile to files, without a GPU -----------------===//

#include "SharedLibrary.h"
#include "common/Errors.h"
#include "common/Files.h"
#include "common/Tool.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace mlir::cccl::tools;

namespace {
enum class Output : uint8_t { Ptx, Cubin, LtoIr, Object, Shared };

struct Flags : CompileFlags {
  cl::opt<std::string> arch{
      "arch", cl::Required,
      cl::desc("The GPU architecture, such as sm_90. An object or a shared\n"
               "library takes a list, such as host,sm_80,sm_90"),
      cl::value_desc("sm_NN"), cl::cat(getToolCategory())};
  cl::opt<Output> emit{
      "emit", cl::Required, cl::desc("What to write"),
      cl::values(
          clEnumValN(Output::Ptx, "ptx", "The linked kernels, as text"),
          clEnumValN(Output::Cubin, "cubin", "The linked kernels, as ELF"),
          clEnumValN(Output::LtoIr, "ltoir", "The kernels before linking"),
          clEnumValN(Output::Object, "object",
                     "Host code with the cubins inside, and a C header"),
          clEnumValN(Output::Shared, "shared",
                     "The same, linked by $CC as a shared library")),
      cl::cat(getToolCategory())};
  cl::opt<std::string> output{
      "o", cl::init("-"), cl::desc("The output file; by default stdout"),
      cl::value_desc("file"), cl::cat(getToolCategory())};
  cl::opt<std::string> header{
      "header", cl::desc("The C header; by default the output, ending in .h"),
      cl::value_desc("file"), cl::cat(getToolCategory())};
  cl::opt<std::string> symbol{
      "symbol",
      cl::desc("What the names in the header start with; by default the\n"
               "header's own name"),
      cl::value_desc("identifier"), cl::cat(getToolCategory())};

  bool emitsHostCode() const {
    return emit == Output::Object || emit == Output::Shared;
  }
};
} // namespace

static Expected<std::unique_ptr<OutputFile>>
createOutput(const Flags &flags, StringRef path, OutputFile::Content content) {
  auto output = OutputFile::create(path, content);
  auto isReplaced = [&](StringRef input) { return (*output)->replaces(input); };
  if (output && (isReplaced(flags.file) || any_of(flags.links, isReplaced)))
    return makeError("the output '{0}' is also an input", path);
  return output;
}

static Expected<std::string> emit(const MemoryBuffer &source,
                                  const CcclOptions *options,
                                  CcclEmitKind kind) {
  CcclBytes *emitted = nullptr;
  if (Error error = toError(ccclEmit(
          source.getBufferIdentifier().str().c_str(), source.getBufferStart(),
          source.getBufferSize(), options, kind, &emitted)))
    return error;
  Owned<CcclBytes> bytes(emitted);
  return std::string(static_cast<const char *>(ccclBytesGetData(bytes.get())),
                     ccclBytesGetSize(bytes.get()));
}

static Error emitKernels(const Flags &flags, const MemoryBuffer &source,
                         const CcclOptions *options, OutputFile &output) {
  if (!flags.header.empty() || !flags.symbol.empty())
    return makeError("--header and --symbol need --emit=object or shared");
  Expected<std::string> bytes =
      emit(source, options,
           flags.emit == Output::Ptx     ? CcclEmitPtx
           : flags.emit == Output::Cubin ? CcclEmitCubin
                                         : CcclEmitLtoIr);
  if (!bytes)
    return bytes.takeError();
  output.getStream() << *bytes;
  return output.commit();
}

static Expected<std::string> getHeaderPath(const Flags &flags) {
  SmallString<128> path(flags.header);
  if (path.empty() && flags.output == "-")
    return makeError("--emit=object and shared need -o, or --header");
  if (path.empty()) {
    path = flags.output;
    sys::path::replace_extension(path, "h");
  }
  return std::string(path);
}

static std::string getSymbol(const Flags &flags, StringRef header) {
  if (flags.symbol.getNumOccurrences() != 0)
    return flags.symbol;
  std::string symbol =
      sys::path::stem(header == "-" ? flags.output : header).str();
  std::ranges::replace_if(symbol, [](char c) { return !isAlnum(c); }, '_');
  return symbol.empty() || !isAlpha(symbol.front()) ? "cccl_" + symbol : symbol;
}

static Error emitHostCode(const Flags &flags, const MemoryBuffer &source,
                          CcclOptions *options, OutputFile &output) {
  Expected<std::string> headerPath = getHeaderPath(flags);
  if (!headerPath)
    return headerPath.takeError();
  if (*headerPath == flags.output || output.replaces(*headerPath))
    return makeError("the output '{0}' is also the header", *headerPath);
  auto header = createOutput(flags, *headerPath, OutputFile::Content::Text);
  if (!header)
    return header.takeError();
  if (Error error = toError(ccclOptionsSet(
          options, "symbol", getSymbol(flags, *headerPath).c_str())))
    return error;

  Expected<std::string> code = emit(source, options, CcclEmitObject);
  if (code && flags.emit == Output::Shared)
    code = linkSharedLibrary(*code, flags.links);
  if (!code)
    return code.takeError();
  Expected<std::string> declarations = emit(source, options, CcclEmitHeader);
  if (!declarations)
    return declarations.takeError();

  output.getStream() << *code;
  (*header)->getStream() << *declarations;
  if (Error error = joinErrors(output.flush(), (*header)->flush()))
    return error;
  return joinErrors(output.commit(), (*header)->commit());
}

static Error compile(const Flags &flags) {
  auto options = flags.createOptions(flags.arch);
  if (!options)
    return options.takeError();
  auto source = readFile(flags.file);
  if (!source)
    return source.takeError();
  auto output =
      createOutput(flags, flags.output,
                   flags.emit == Output::Ptx ? OutputFile::Content::Text
                                             : OutputFile::Content::Binary);
  if (!output)
    return output.takeError();
  return flags.emitsHostCode()
             ? emitHostCode(flags, **source, options->get(), **output)
             : emitKernels(flags, **source, options->get(), **output);
}

int main(int argc, char **argv) {
  Flags flags;
  return runTool(argc, argv, "cccl-compile",
                 "Compiles cccl IR ahead of time. Needs no GPU.\n",
                 [&] { return compile(flags); });
}
