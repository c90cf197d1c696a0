//===- Compile.cpp - Compiling IR to something that runs ------------------===//

#include "cccl-mlir/Compiler/Compile.h"

#include "AheadOfTime.h"
#include "Compilation.h"
#include "Fingerprint.h"
#include "HostJit.h"
#include "Limits.h"
#include "Recipe.h"
#include "cccl-mlir/Runtime/DiskCache.h"
#include "cccl-mlir/Runtime/Encoding.h"
#include "cccl-mlir/Runtime/ProfilerRange.h"
#include "mlir/Bytecode/BytecodeWriter.h"

#include <mutex>

using namespace mlir;
using namespace mlir::cccl;
using namespace mlir::cccl::runtime;

namespace {
class JitProgram final : public CompiledProgram {
public:
  static Result<std::unique_ptr<CompiledProgram>> create(StoredProgram stored);
  /// Compiles, but loads nothing.
  static Result<std::string> serializeFor(Recipe recipe,
                                          ArrayRef<Target> targets);

  std::string serialize() const override;
  bool isReused() const override { return wasReused; }

private:
  JitProgram(Device device, StoredProgram stored)
      : CompiledProgram(device), stored(std::move(stored)) {}

  Result<Code> getCode(int arch) const override;
  Result<Artifact> getArtifact(Target target) const;
  Result<Artifact> compileOrFind(Target target,
                                 const std::string &fingerprint) const;

  mutable std::mutex mutex;
  mutable StoredProgram stored;
  mutable int numCompilations = 0;
  bool wasReused = false;
};
} // namespace

Result<std::unique_ptr<CompiledProgram>>
JitProgram::create(StoredProgram stored) {
  ProfilerRange range("compile");
  Device device = stored.recipe.options.device.value_or(Device::Host);
  std::unique_ptr<JitProgram> program(
      new JitProgram(device, std::move(stored)));
  if (Status status = program->load(); status.failed())
    return status.error();
  program->wasReused = program->numCompilations == 0;
  // What the handler refers to need not outlive this call.
  program->stored.recipe.options.onRemark = nullptr;
  return {std::move(program)};
}

Result<std::string> JitProgram::serializeFor(Recipe recipe,
                                             ArrayRef<Target> targets) {
  JitProgram program(Device::Cuda, {std::move(recipe)});
  for (Target target : targets) {
    Result<Artifact> artifact = program.getArtifact(target);
    if (artifact.failed())
      return artifact.error();
    tellRemarks(artifact->remarks, program.stored.recipe.options);
  }
  return program.serialize();
}

Result<std::string> cccl::emitProgram(Source source, CompileOptions options) {
  auto targets = std::exchange(options.targets, {});
  options.device = Device::Cuda;
  return JitProgram::serializeFor({std::string(source.name),
                                   std::string(source.content),
                                   std::move(options)},
                                  targets);
}

std::string JitProgram::serialize() const {
  std::lock_guard lock(mutex);
  return stored.serialize();
}

Result<Artifact>
JitProgram::compileOrFind(Target target, const std::string &fingerprint) const {
  const Recipe &recipe = stored.recipe;
  Result<DiskCache> cache =
      recipe.options.cache ? DiskCache::getDefault() : DiskCache({});
  if (cache.failed())
    return cache.error();
  Result<std::string> toolkit =
      target.device == Device::Cuda ? getToolkitFingerprint() : std::string();
  if (toolkit.failed())
    return toolkit.error();
  std::string key = encode(fingerprint, *toolkit, getHash(recipe.encode()));
  if (std::optional<std::string> cached = cache->find(key))
    if (Artifact artifact; decode(*cached, artifact))
      return artifact;

  ++numCompilations;
  Result<Artifact> artifact;
  Remarks remarks;
  runWithDeepStack([&] {
    Compilation compilation(recipe.options, target, remarks);
    FailureOr<Artifact> built = compilation.buildArtifact(recipe.getSource());
    if (failed(built)) {
      artifact = compilation.takeError();
      return;
    }
    if (!compilation.readsOtherFiles())
      cache->insert(key, encode(*built));
    artifact = std::move(*built);
  });
  if (artifact.failed())
    tellRemarks(remarks, recipe.options);
  return artifact;
}

Result<Artifact> JitProgram::getArtifact(Target target) const {
  std::lock_guard lock(mutex);
  std::string fingerprint = getFingerprint(target);
  for (const auto &[name, bytes] : stored.artifacts)
    if (Artifact artifact; name == fingerprint && decode(bytes, artifact))
      return artifact;
  Result<Artifact> artifact = compileOrFind(target, fingerprint);
  if (!artifact.failed())
    stored.artifacts.push_back({fingerprint, encode(*artifact)});
  return artifact;
}

Result<Code> JitProgram::getCode(int arch) const {
  Result<Artifact> artifact = getArtifact({getDevice(), arch});
  if (artifact.failed())
    return artifact.error();
  const CompileOptions &options = stored.recipe.options;
  tellRemarks(artifact->remarks, options);
  return loadArtifact(std::move(*artifact), options.hostLibraries);
}

Result<std::unique_ptr<CompiledProgram>>
CompiledProgram::deserialize(std::string_view bytes) {
  Result<StoredProgram> stored = StoredProgram::deserialize(bytes);
  if (stored.failed())
    return stored.error();
  return JitProgram::create(std::move(*stored));
}

/// `options` is `given` with the environment's defaults.
static Result<Device> chooseDevice(const CompileOptions &given,
                                   const CompileOptions &options) {
  Device device = options.device.value_or(Device::Auto);
  // A device that is asked for comes before the environment's back end.
  if (options.backend == Backend::Cub &&
      (given.backend || given.device.value_or(Device::Auto) == Device::Auto)) {
    if (device == Device::Host || device == Device::Simulator)
      return Error{CcclErrorInvalidArgument,
                   std::string("the back end cub runs only on the device cuda, "
                               "and not on ") +
                       getDeviceName(device)};
    return Device::Cuda;
  }
  if (device == Device::Auto)
    return getGpu().failed() ? Device::Host : Device::Cuda;
  return device;
}

Result<std::unique_ptr<CompiledProgram>>
cccl::compile(Source source, const CompileOptions &given) {
  if (Status status = checkSourceSize(source); status.failed())
    return status.error();
  Result<CompileOptions> options = given.withDefaults();
  if (options.failed())
    return options.error();
  Result<Device> device = chooseDevice(given, *options);
  if (device.failed())
    return device.error();
  options->device = *device;
  return JitProgram::create(
      {{std::string(source.name), std::string(source.content),
        std::move(*options)}});
}

Result<std::unique_ptr<CompiledProgram>>
cccl::compile(ModuleOp module, const CompileOptions &options) {
  std::string bytecode;
  llvm::raw_string_ostream os(bytecode);
  if (failed(writeBytecodeToFile(module, os)))
    return Error{CcclErrorCompile, "the module cannot be written as bytecode"};
  return compile({"<module>", bytecode}, options);
}
