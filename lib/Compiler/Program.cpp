//===- Program.cpp - Compiling IR to something that runs ------------------===//

#include "cccl-mlir/Compiler/Program.h"

#include "Compilation.h"
#include "HostJit.h"
#include "cccl-mlir/Conversion/CCCLToLLVM/Symbols.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;
using namespace mlir::cccl;
using namespace mlir::cccl::runtime;

/// The simulator runs the kernels that this architecture would.
constexpr int kSimulatedArch = 90;

using KernelTable = std::map<std::string, PackedFunction, std::less<>>;

static FailureOr<KernelTable> compileSimulatedKernels(ModuleOp module,
                                                      HostJit &jit) {
  KernelTable kernels;
  for (auto kernelModule : module.getOps<gpu::GPUModuleOp>()) {
    if (failed(jit.add(kernelModule)))
      return failure();
    for (auto function : kernelModule.getOps<LLVM::LLVMFuncOp>()) {
      StringRef name = function.getName();
      if (!name.consume_front(getPackedName("")))
        continue;
      FailureOr<PackedFunction> kernel = jit.lookup(function.getLoc(), name);
      if (failed(kernel))
        return failure();
      kernels.emplace(name, *kernel);
    }
  }
  return kernels;
}

static Result<std::unique_ptr<Executable>>
loadKernels(Compilation &compilation, Device device, Gpu gpu, HostJit &jit) {
  if (device == Device::Host)
    return Executable::createForHost();
  if (device == Device::Simulator) {
    FailureOr<KernelTable> kernels =
        compileSimulatedKernels(compilation.getModule(), jit);
    if (failed(kernels))
      return compilation.takeError();
    return Executable::createForSimulator(std::move(*kernels));
  }
  if (compilation.getKernelLtoIr().empty())
    return Executable::createForCuda(gpu, /*cubin=*/{});
  FailureOr<std::string> cubin = compilation.link(gpu.arch, LinkOutput::Cubin);
  if (failed(cubin))
    return compilation.takeError();
  return Executable::createForCuda(gpu, *cubin, compilation.getCubPlans());
}

static LogicalResult addFunctions(Compilation &compilation, HostJit &jit,
                                  Program &program) {
  ModuleOp module = compilation.getModule();
  for (Operation &op : llvm::make_early_inc_range(module.getOps()))
    if (isa<gpu::BinaryOp, gpu::GPUModuleOp>(op))
      op.erase();
  if (failed(jit.add(module)))
    return failure();
  for (const Signature &signature : compilation.getSignatures()) {
    FailureOr<PackedFunction> entry =
        jit.lookup(module.getLoc(), signature.name);
    if (failed(entry))
      return failure();
    program.functions.push_back({signature, *entry, program.executable.get()});
  }
  return success();
}

Result<Program> cccl::compile(Source source, const CompileOptions &given) {
  Result<CompileOptions> options = given.withDefaults();
  if (options.failed())
    return options.error();

  Program program{options->device.value_or(Device::Auto)};
  // A device that is asked for comes before the environment's back end.
  if (options->backend == Backend::Cub &&
      (given.backend || given.device.value_or(Device::Auto) == Device::Auto)) {
    if (program.device == Device::Host || program.device == Device::Simulator)
      return Error{CcclErrorInvalidArgument,
                   std::string("the back end cub runs only on the device cuda, "
                               "and not on ") +
                       getDeviceName(program.device)};
    program.device = Device::Cuda;
  }
  Gpu gpu{/*ordinal=*/-1, kSimulatedArch};
  if (program.device == Device::Auto || program.device == Device::Cuda) {
    Result<Gpu> current = getCurrentGpu();
    if (current.failed() && program.device == Device::Cuda)
      return current.error();
    program.device = current.failed() ? Device::Host : Device::Cuda;
    gpu = current.failed() ? gpu : *current;
  }
  program.gpuOrdinal = gpu.ordinal;

  Compilation compilation(*options);
  if (failed(compilation.lower(source, program.device, gpu.arch)))
    return compilation.takeError();
  FailureOr<std::unique_ptr<HostJit>> jit =
      HostJit::create(UnknownLoc::get(compilation.getModule().getContext()),
                      options->hostLibraries, program.device == Device::Host);
  if (failed(jit))
    return compilation.takeError();

  auto executable = loadKernels(compilation, program.device, gpu, **jit);
  if (executable.failed())
    return executable.error();
  program.executable = std::move(*executable);
  if (failed(addFunctions(compilation, **jit, program)))
    return compilation.takeError();
  program.code = std::move(*jit);
  return program;
}

Result<std::string> cccl::emitKernels(Source source,
                                      const CompileOptions &given,
                                      CcclEmitKind kind) {
  Result<CompileOptions> options = given.withDefaults();
  if (options.failed())
    return options.error();
  if (!given.arch)
    return Error{CcclErrorInvalidArgument,
                 "compiling with no GPU needs an architecture, such as sm_90"};
  if (kind == CcclEmitLtoIr &&
      !(given.ltoIr.empty() && given.cudaSources.empty()))
    return Error{
        CcclErrorInvalidArgument,
        "LTO-IR is the kernels before linking, so it takes no link inputs"};

  Compilation compilation(*options);
  if (failed(compilation.lower(source, Device::Cuda, *given.arch)))
    return compilation.takeError();
  if (compilation.getKernelLtoIr().empty())
    return Error{CcclErrorCompile,
                 std::string(source.name) +
                     " launches no kernel, so there is nothing to emit"};
  if (kind == CcclEmitLtoIr && compilation.callsCub())
    return Error{CcclErrorInvalidArgument,
                 "a program that calls CUB is several files of LTO-IR; emit a "
                 "cubin or PTX"};
  if (kind == CcclEmitLtoIr)
    return compilation.getKernelLtoIr().str();
  FailureOr<std::string> linked = compilation.link(
      *given.arch, kind == CcclEmitPtx ? LinkOutput::Ptx : LinkOutput::Cubin);
  if (failed(linked))
    return compilation.takeError();
  return std::move(*linked);
}
