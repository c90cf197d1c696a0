//===- HostJit.cpp - Loading an artifact into this process ----------------===//

#include "HostJit.h"

#include "HostTarget.h"
#include "cccl-mlir/Conversion/CCCLToLLVM/Symbols.h"
#include "llvm/ExecutionEngine/Orc/AbsoluteSymbols.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"

#include <dlfcn.h>
#include <link.h>

using namespace mlir;
using namespace mlir::cccl;
namespace orc = llvm::orc;

using llvm::createStringError;
using llvm::Expected;

namespace {
class HostJit {
public:
  Expected<runtime::Code> load(Artifact artifact,
                               std::span<const std::string> libraryPaths);

private:
  llvm::Error create();
  llvm::Error defineSymbols(ArrayRef<HostExtern> externs);
  Expected<void *> findExtern(const HostExtern &function) const;
  Expected<runtime::PackedFunction> lookup(StringRef function);

  std::vector<std::shared_ptr<void>> libraries;
  /// Why the last lookup failed, which is more than its error says.
  std::string linkErrors;
  std::unique_ptr<orc::LLJIT> jit;
};
} // namespace

llvm::Error HostJit::create() {
  initializeNativeTarget();
  if (llvm::Error error = orc::LLJITBuilder()
                              .setPlatformSetUp(orc::setUpInactivePlatform)
                              .create()
                              .moveInto(jit))
    return error;
  jit->getExecutionSession().setErrorReporter([this](llvm::Error error) {
    linkErrors += llvm::toString(std::move(error)) + "; ";
  });
  // The process may have loaded these libraries privately, as Python does.
  for (const char *name : {"libm.so.6", "libgcc_s.so.1"}) {
    auto generator =
        orc::DynamicLibrarySearchGenerator::Load(name, /*GlobalPrefix=*/0);
    if (!generator)
      return generator.takeError();
    jit->getMainJITDylib().addGenerator(std::move(*generator));
  }
  return llvm::Error::success();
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

Expected<void *> HostJit::findExtern(const HostExtern &function) const {
  for (const std::shared_ptr<void> &library : libraries)
    if (void *address = findOwnSymbol(library.get(), function.name))
      return address;
  return createStringError(
      Twine(function.location) +
      (function.location.empty() ? "" : ": error: ") + "no symbol '" +
      function.name +
      "'; code that runs on the CPU needs a shared library, among the link "
      "inputs, that defines it as extern \"C\" (the host_library of Python's "
      "ExternalOperator)");
}

llvm::Error HostJit::defineSymbols(ArrayRef<HostExtern> externs) {
  orc::SymbolMap symbols;
  auto define = [&](StringRef name, void *address) {
    symbols[jit->mangleAndIntern(name)] = {orc::ExecutorAddr::fromPtr(address),
                                           llvm::JITSymbolFlags::Exported};
  };
  for (const HostExtern &function : externs) {
    Expected<void *> address = findExtern(function);
    if (!address)
      return address.takeError();
    define(function.name, *address);
  }
  for (auto table : {runtime::getHostSymbols(), runtime::getSimulatorSymbols()})
    for (const runtime::Symbol &symbol : table)
      define(symbol.name, symbol.address);
  return jit->getMainJITDylib().define(
      orc::absoluteSymbols(std::move(symbols)));
}

Expected<runtime::PackedFunction> HostJit::lookup(StringRef function) {
  Expected<orc::ExecutorAddr> address = jit->lookup(getPackedName(function));
  if (!address)
    return createStringError(Twine(linkErrors) +
                             llvm::toString(address.takeError()));
  return address->toPtr<runtime::PackedFunction>();
}

Expected<runtime::Code>
HostJit::load(Artifact artifact, std::span<const std::string> libraryPaths) {
  for (const std::string &path : libraryPaths) {
    void *library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (!library)
      return createStringError(Twine(dlerror()));
    libraries.emplace_back(library, dlclose);
  }
  if (llvm::Error error = create())
    return error;
  if (llvm::Error error = defineSymbols(artifact.hostExterns))
    return error;
  for (const std::string &object : artifact.objects)
    if (llvm::Error error =
            jit->addObjectFile(llvm::MemoryBuffer::getMemBufferCopy(object)))
      return error;

  runtime::Code code{std::move(artifact.image)};
  for (const runtime::Signature &signature : code.image.signatures)
    if (llvm::Error error =
            lookup(signature.name).moveInto(code.entries.emplace_back()))
      return error;
  for (const std::string &name : artifact.simulatedKernels)
    if (llvm::Error error = lookup(name).moveInto(code.simulatedKernels[name]))
      return error;
  return code;
}

runtime::Result<runtime::Code>
cccl::loadArtifact(Artifact artifact, std::span<const std::string> libraries) {
  auto jit = std::make_shared<HostJit>();
  Expected<runtime::Code> code = jit->load(std::move(artifact), libraries);
  if (!code)
    return runtime::Error{CcclErrorCompile, llvm::toString(code.takeError())};
  code->owner = std::move(jit);
  return std::move(*code);
}
