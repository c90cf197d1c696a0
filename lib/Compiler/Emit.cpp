//===- Emit.cpp - Compiling IR to files, with no GPU ----------------------===//

#include "AheadOfTime.h"
#include "Compilation.h"
#include "Limits.h"

using namespace mlir;
using namespace mlir::cccl;
using namespace mlir::cccl::runtime;

static Error invalid(std::string message) {
  return {CcclErrorInvalidArgument, std::move(message)};
}

static Status checkRequest(const CompileOptions &options, CcclEmitKind kind) {
  if (options.targets.empty())
    return invalid(
        "compiling with no GPU needs an architecture, such as sm_90");
  if (kind == CcclEmitObject || kind == CcclEmitHeader)
    return options.symbol.empty()
               ? invalid("an object and its header need the option 'symbol'")
               : Status();
  if (kind == CcclEmitProgram)
    return llvm::all_of(
               options.targets,
               [](Target target) { return target.device == Device::Cuda; })
               ? Status()
               : invalid("a program that is emitted is for GPUs only, and not "
                         "for 'host'");
  if (options.targets.size() != 1 ||
      options.targets.front().device != Device::Cuda)
    return invalid("PTX, a cubin and LTO-IR are for one GPU architecture; an "
                   "object can hold several, and 'host'");
  if (kind == CcclEmitLtoIr &&
      !(options.ltoIr.empty() && options.cudaSources.empty()))
    return invalid(
        "LTO-IR is the kernels before linking, so it takes no link inputs");
  return {};
}

static Result<std::string> emitKernels(Source source,
                                       const CompileOptions &options,
                                       CcclEmitKind kind, Remarks &remarks) {
  Compilation compilation(options, options.targets.front(), remarks);
  if (failed(compilation.lower(source)))
    return compilation.takeError();
  if (compilation.getKernelLtoIr().empty())
    return Error{CcclErrorCompile,
                 std::string(source.name) +
                     " launches no kernel, so there is nothing to emit"};
  if (kind == CcclEmitLtoIr && compilation.callsCub())
    return invalid("a program that calls CUB is several files of LTO-IR; emit "
                   "a cubin or PTX");
  if (kind == CcclEmitLtoIr)
    return compilation.getKernelLtoIr().str();
  FailureOr<std::string> linked = compilation.link(
      kind == CcclEmitPtx ? LinkOutput::Ptx : LinkOutput::Cubin);
  if (failed(linked))
    return compilation.takeError();
  return std::move(*linked);
}

static Result<std::string> emitHeader(Source source,
                                      const CompileOptions &options) {
  Remarks ignored;
  Compilation compilation(options, options.targets.front(), ignored);
  if (failed(compilation.bufferize(source)))
    return compilation.takeError();
  return spellHeader(options.symbol, compilation.getSignatures());
}

Result<std::string> cccl::emit(Source source, const CompileOptions &given,
                               CcclEmitKind kind) {
  Result<CompileOptions> options = given.withDefaults();
  if (options.failed())
    return options.error();
  for (const Status &status :
       {checkRequest(*options, kind), checkSourceSize(source)})
    if (status.failed())
      return status.error();

  if (kind == CcclEmitProgram)
    return emitProgram(source, *options);

  Remarks remarks;
  Result<std::string> bytes;
  runWithDeepStack([&] {
    if (kind == CcclEmitObject)
      bytes = emitObject(source, *options, remarks);
    else if (kind == CcclEmitHeader)
      bytes = emitHeader(source, *options);
    else
      bytes = emitKernels(source, *options, kind, remarks);
  });
  tellRemarks(remarks, given);
  return bytes;
}
