//===- EmbeddedProgram.cpp - Programs compiled ahead of time --------------===//

#include "Errors.h"
#include "cccl-mlir/Runtime/Encoding.h"
#include "cccl-mlir/Runtime/Program.h"

#include <algorithm>
#include <atomic>
#include <dlfcn.h>

using namespace mlir::cccl::runtime;

namespace {
/// An image, of which only the start has been decoded.
struct Candidate {
  const EmbeddedImage *image;
  Device device = Device::Auto;
  int arch = 0;
};

class EmbeddedProgram final : public Program {
public:
  EmbeddedProgram(Device device, std::vector<Candidate> candidates)
      : Program(device), candidates(std::move(candidates)) {}

  using Program::load;
  bool isEmbedded() const override { return true; }

private:
  Result<Code> getCode(int arch) const override;

  std::vector<Candidate> candidates;
};
} // namespace

static std::string describe(Device device, int arch) {
  return device == Device::Cuda ? concat("sm_", arch) : getDeviceName(device);
}

static Error explainAbsence(std::span<const Candidate> candidates,
                            std::string_view wanted) {
  std::string present;
  for (const Candidate &candidate : candidates)
    present += concat(present.empty() ? "" : ",",
                      describe(candidate.device, candidate.arch));
  return makeError(CcclErrorUnavailable, "the program has no code for ", wanted,
                   "; it was compiled with --arch=", present);
}

Result<Code> EmbeddedProgram::getCode(int arch) const {
  // A cubin also runs on the later GPUs of its major version.
  const Candidate *best = nullptr;
  for (const Candidate &candidate : candidates)
    if (candidate.device == getDevice() && candidate.arch / 10 == arch / 10 &&
        candidate.arch <= arch && (!best || candidate.arch > best->arch))
      best = &candidate;
  if (!best)
    return explainAbsence(candidates, describe(getDevice(), arch));

  Code code;
  if (!decode({best->image->encoded, best->image->size}, code.image))
    return makeError(CcclErrorInvalidArgument, "the program is damaged");
  code.entries.assign(best->image->entries,
                      best->image->entries + code.image.signatures.size());
  return code;
}

static void rebindExtern(const EmbeddedImport &import) {
  std::atomic_ref address(*import.address);
  Dl_info self, bound;
  if (!dladdr(import.name, &self) || !dladdr(address.load(), &bound) ||
      self.dli_fbase == bound.dli_fbase)
    return;
  // This fails for an executable, whose own dependencies come first anyway.
  void *library = dlopen(self.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
  if (!library)
    return;
  if (void *own = dlsym(library, import.name + kExternPrefix.size()))
    address.store(own);
  dlclose(library);
}

static Status bind(const EmbeddedImport &import) {
  if (std::string_view(import.name).starts_with(kExternPrefix)) {
    rebindExtern(import);
    return {};
  }
  std::span<const Symbol> symbols = getHostSymbols();
  auto symbol =
      std::ranges::find(symbols, std::string_view(import.name), &Symbol::name);
  if (symbol == symbols.end())
    return makeError(CcclErrorInvalidArgument, "the program calls '",
                     import.name, "', which only a later runtime has");
  void *earlier = nullptr;
  if (std::atomic_ref(*import.address)
          .compare_exchange_strong(earlier, symbol->address) ||
      earlier == symbol->address)
    return {};
  return makeError(CcclErrorInvalidArgument,
                   "another copy of the runtime in this process has loaded the "
                   "program; load it through one library only");
}

Result<std::unique_ptr<Program>>
Program::loadEmbedded(const CcclEmbeddedProgram &embedded,
                      std::optional<Device> given) {
  if (embedded.version != kEmbeddedVersion)
    return makeError(CcclErrorInvalidArgument, "the program has format ",
                     embedded.version, ", but this runtime reads format ",
                     kEmbeddedVersion, "; use the runtime of the release that ",
                     "compiled it, or a later one");
  for (const EmbeddedImport &import :
       std::span(embedded.imports, embedded.numImports))
    RETURN_IF_FAILED(bind(import));

  std::vector<Candidate> candidates;
  for (const EmbeddedImage &image :
       std::span(embedded.images, embedded.numImages)) {
    Candidate &candidate = candidates.emplace_back(Candidate{&image});
    Decoder({image.encoded, image.size})(candidate.device, candidate.arch);
  }
  auto has = [&](Device device) {
    return std::ranges::count(candidates, device, &Candidate::device) != 0;
  };

  Result<Device> device = given ? *given : getDefaultDevice();
  RETURN_IF_FAILED(device);
  if (*device == Device::Auto)
    device = has(Device::Host) && (!has(Device::Cuda) || getGpu().failed())
                 ? Device::Host
                 : Device::Cuda;
  if (!has(*device))
    return explainAbsence(candidates, getDeviceName(*device));
  auto program =
      std::make_unique<EmbeddedProgram>(*device, std::move(candidates));
  RETURN_IF_FAILED(program->load());
  return {std::move(program)};
}
