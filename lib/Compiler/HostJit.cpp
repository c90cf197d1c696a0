//===- HostJit.cpp - Running lowered code in this process -----------------===//

#include "HostJit.h"

#include "cccl-mlir/Conversion/CCCLToLLVM/Symbols.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/ExecutionEngine/OptUtils.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/ExecutionEngine/Orc/AbsoluteSymbols.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"

#include <dlfcn.h>
#include <link.h>

using namespace mlir;
using namespace mlir::cccl;
namespace orc = llvm::orc;

/// A conversion to `bf16` that LLVM calls and only newer libgccs have. The
/// result travels in the low bits of a float register.
template <typename Float>
static float truncateToBFloat16(Float value) {
  APFloat result(value);
  bool isInexact = false;
  result.convert(APFloat::BFloat(), APFloat::rmNearestTiesToEven, &isInexact);
  return std::bit_cast<float>(
      static_cast<uint32_t>(result.bitcastToAPInt().getZExtValue()));
}

static LogicalResult report(Location loc, llvm::Error error) {
  if (error)
    return emitError(loc, llvm::toString(std::move(error)));
  return success();
}

static LogicalResult
defineSymbols(Location loc, orc::LLJIT &jit,
              ArrayRef<std::pair<StringRef, void *>> symbols) {
  orc::SymbolMap map;
  for (auto [name, address] : symbols)
    map[jit.mangleAndIntern(name)] = {orc::ExecutorAddr::fromPtr(address),
                                      llvm::JITSymbolFlags::Exported};
  return report(
      loc, jit.getMainJITDylib().define(orc::absoluteSymbols(std::move(map))));
}

/// `dlsym` alone would also find libc's `abs`, whose signature is another.
static void *findOwnSymbol(void *library, const std::string &name) {
  void *address = dlsym(library, name.c_str());
  Dl_info info;
  link_map *owner = nullptr, *self = nullptr;
  bool isKnown =
      address &&
      dladdr1(address, &info, reinterpret_cast<void **>(&owner),
              RTLD_DL_LINKMAP) != 0 &&
      dlinfo(library, RTLD_DI_LINKMAP, static_cast<void *>(&self)) == 0;
  return isKnown && owner == self ? address : nullptr;
}

HostJit::HostJit() = default;
HostJit::~HostJit() = default;

FailureOr<std::unique_ptr<HostJit>>
HostJit::create(Location loc, ArrayRef<std::string> libraries, bool optimize) {
  [[maybe_unused]] static bool isInitialized =
      llvm::InitializeNativeTarget() ||
      llvm::InitializeNativeTargetAsmPrinter();

  std::unique_ptr<HostJit> self(new HostJit);
  for (const std::string &path : libraries) {
    void *library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (!library)
      return emitError(loc, dlerror());
    self->libraries.emplace_back(library, dlclose);
  }

  auto host = orc::JITTargetMachineBuilder::detectHost();
  if (!host)
    return report(loc, host.takeError());
  host->setCodeGenOptLevel(optimize ? llvm::CodeGenOptLevel::Default
                                    : llvm::CodeGenOptLevel::None);
  auto jit = orc::LLJITBuilder()
                 .setJITTargetMachineBuilder(*host)
                 .setPlatformSetUp(orc::setUpInactivePlatform)
                 .create();
  if (!jit)
    return report(loc, jit.takeError());
  self->jit = std::move(*jit);
  self->jit->getExecutionSession().setErrorReporter(
      [errors = &self->linkErrors](llvm::Error error) {
        *errors += llvm::toString(std::move(error)) + "; ";
      });
  if (optimize) {
    auto machine = host->createTargetMachine();
    if (!machine)
      return report(loc, machine.takeError());
    self->optimizingFor = std::move(*machine);
  }

  // The process may have loaded these libraries privately, as Python does.
  for (const char *name : {"libm.so.6", "libgcc_s.so.1"}) {
    auto generator =
        orc::DynamicLibrarySearchGenerator::Load(name, /*GlobalPrefix=*/0);
    if (!generator)
      return report(loc, generator.takeError());
    self->jit->getMainJITDylib().addGenerator(std::move(*generator));
  }
  SmallVector<std::pair<StringRef, void *>> symbols = {
      {"__truncsfbf2", reinterpret_cast<void *>(truncateToBFloat16<float>)},
      {"__truncdfbf2", reinterpret_cast<void *>(truncateToBFloat16<double>)}};
  for (const runtime::Symbol &symbol : runtime::getAbiSymbols())
    symbols.emplace_back(symbol.name, symbol.address);
  if (failed(defineSymbols(loc, *self->jit, symbols)))
    return failure();
  return self;
}

LogicalResult HostJit::resolveExterns(Operation *module) {
  for (auto function : module->getRegion(0).getOps<LLVM::LLVMFuncOp>()) {
    std::string name = function.getName().str();
    if (!function->hasAttr(kExternAttrName) || !resolved.insert(name).second)
      continue;
    void *address = nullptr;
    for (const std::shared_ptr<void> &library : libraries)
      address = address ? address : findOwnSymbol(library.get(), name);
    if (!address)
      return emitError(function.getLoc())
             << "no symbol '" << name << "'; code that runs on the CPU needs a "
             << "shared library, among the link inputs, that defines it as "
                "extern \"C\"";
    if (failed(defineSymbols(function.getLoc(), *jit, {{name, address}})))
      return failure();
  }
  return success();
}

LogicalResult HostJit::add(Operation *module) {
  if (failed(resolveExterns(module)))
    return failure();
  Location loc = module->getLoc();
  module->setAttr(
      LLVM::LLVMDialect::getDataLayoutAttrName(),
      StringAttr::get(loc.getContext(),
                      jit->getDataLayout().getStringRepresentation()));
  auto context = std::make_unique<llvm::LLVMContext>();
  std::unique_ptr<llvm::Module> translated =
      translateModuleToLLVMIR(module, *context);
  if (!translated)
    return failure();
  translated->setTargetTriple(jit->getTargetTriple());

  if (optimizingFor &&
      failed(report(loc, makeOptimizingTransformer(
                             /*optLevel=*/2, /*sizeLevel=*/0,
                             optimizingFor.get())(translated.get()))))
    return failure();
  return report(loc,
                jit->addIRModule({std::move(translated), std::move(context)}));
}

FailureOr<runtime::PackedFunction> HostJit::lookup(Location loc,
                                                   StringRef function) {
  llvm::Expected<orc::ExecutorAddr> address =
      jit->lookup(getPackedName(function));
  if (!address)
    return emitError(loc, linkErrors + llvm::toString(address.takeError()));
  return address->toPtr<runtime::PackedFunction>();
}
