//===- SimulatorExecutable.cpp - Programs on the simulator ----------------===//

#include "Arguments.h"
#include "DryRun.h"
#include "HostExecutable.h"
#include "Layout.h"
#include "Simulator/Grid.h"

#include <algorithm>
#include <charconv>
#include <cstring>

using namespace mlir::cccl::runtime;

namespace {
class SimulatorExecutable final : public HostExecutable {
public:
  explicit SimulatorExecutable(SimulatedKernels kernels)
      : kernels(std::move(kernels)) {}

  Result<Results> call(const Signature &signature, PackedFunction entry,
                       std::span<const CcclArray> arguments, void *stream,
                       CallerMemory *memory) const override;
  Result<size_t>
  getScratchSize(const Signature &signature, PackedFunction entry,
                 std::span<const CcclArray> arguments) const override;

  const SimulatedKernels kernels;
};

/// Device memory is host memory, but only what a GPU could reach is valid.
class SimulatorCall final : public HostCall {
public:
  SimulatorCall(const SimulatorExecutable &executable,
                const Signature &signature, CallerMemory *memory, uint64_t seed)
      : HostCall(executable, signature, memory), kernels(executable.kernels),
        random(seed) {}

  Result<void *> getGlobal(const void *initializer, size_t bytes) override;
  Status zero(ByteRange range) override;
  Status copyToHost(void *destination, const void *source, size_t bytes,
                    bool allocatesLater) override;
  Status launch(const char *kernel, unsigned blocks, unsigned threads,
                unsigned sharedBytes, void **parameters) override;

private:
  Status prepare(std::span<CcclArray> arguments) override;
  Result<void *> acquire(Allocation::Kind kind, size_t bytes) override;
  Status release(const Allocation &allocation) override;

  Status checkHostAccess(Access access) const;

  const SimulatedKernels &kernels;
  std::mt19937_64 random;
  std::vector<Region> regions;
};
} // namespace

static void poisonWorkspace(ByteRange range) {
  poison({addBytes(range.data, kWorkspaceZeroBytes),
          range.size - kWorkspaceZeroBytes});
}

Status SimulatorCall::prepare(std::span<CcclArray> arguments) {
  for (size_t i = 0; i < arguments.size(); ++i)
    if (const ValueType &type = getSignature().arguments[i]; type.isArray)
      regions.push_back({getSpan(arguments[i]), Region::Argument,
                         static_cast<int64_t>(i), type.isWritten});
  return {};
}

Result<void *> SimulatorCall::acquire(Allocation::Kind kind, size_t bytes) {
  Result<void *> pointer = HostCall::acquire(kind, bytes);
  RETURN_IF_FAILED(pointer);
  ByteRange range = {*pointer, bytes};
  if (kind == Allocation::Device) {
    poison(range);
    regions.push_back({range, Region::Allocation});
  } else if (kind == Allocation::Workspace) {
    poisonWorkspace(range);
    regions.push_back({range, Region::Workspace});
  }
  return pointer;
}

Status SimulatorCall::release(const Allocation &allocation) {
  std::erase_if(regions, [&](const Region &region) {
    return region.range.data == allocation.range.data;
  });
  return HostCall::release(allocation);
}

Result<void *> SimulatorCall::getGlobal(const void *initializer, size_t bytes) {
  Result<void *> global = HostCall::getGlobal(initializer, bytes);
  RETURN_IF_FAILED(global);
  if (!admits(regions, {*global, bytes, /*isWrite=*/true}))
    regions.push_back({{*global, bytes}, Region::Global});
  return global;
}

Status SimulatorCall::checkHostAccess(Access access) const {
  if (admits(regions, access))
    return {};
  return makeError(CcclErrorExecution, explainRefusal(regions, access),
                   " (host code of @", getSignature().name, ")");
}

Status SimulatorCall::zero(ByteRange range) {
  RETURN_IF_FAILED(checkHostAccess({range.data, range.size, /*isWrite=*/true}));
  return HostCall::zero(range);
}

Status SimulatorCall::copyToHost(void *destination, const void *source,
                                 size_t bytes, bool allocatesLater) {
  RETURN_IF_FAILED(checkHostAccess({source, bytes, /*isWrite=*/false}));
  return HostCall::copyToHost(destination, source, bytes, allocatesLater);
}

Status SimulatorCall::launch(const char *kernel, unsigned blocks,
                             unsigned threads, unsigned sharedBytes,
                             void **parameters) {
  auto found = kernels.find(kernel);
  if (found == kernels.end())
    return makeError(CcclErrorExecution, "cannot launch kernel '", kernel,
                     "': the program has no such kernel");
  RETURN_IF_FAILED(simulate(
      {kernel, found->second, parameters, blocks, threads, regions}, random));

  for (const Region &region : regions) {
    if (region.kind != Region::Workspace)
      continue;
    constexpr std::array<char, kWorkspaceZeroBytes> kZeros = {};
    if (std::memcmp(region.range.data, kZeros.data(), kZeros.size()) != 0)
      return makeError(CcclErrorExecution, "kernel '", kernel,
                       "' did not leave the first ", kWorkspaceZeroBytes,
                       " bytes of its workspace zero");
    // On a GPU, another host thread's launch on the stream may use it next.
    poisonWorkspace(region.range);
  }
  return {};
}

static Result<uint64_t> getSeed() {
  const char *variable = std::getenv("CCCL_MLIR_SIM_SEED");
  std::string_view text = variable && *variable ? variable : "0";
  uint64_t seed = 0;
  auto [end, error] = std::from_chars(text.begin(), text.end(), seed);
  if (error != std::errc() || end != text.end())
    return makeError(
        CcclErrorInvalidArgument,
        "CCCL_MLIR_SIM_SEED: expected an unsigned 64-bit integer, got '", text,
        "'");
  return seed;
}

Result<Results> SimulatorExecutable::call(const Signature &signature,
                                          PackedFunction entry,
                                          std::span<const CcclArray> arguments,
                                          void *stream,
                                          CallerMemory *memory) const {
  RETURN_IF_FAILED(checkArguments(signature, arguments, /*hasGpu=*/false));
  Result<uint64_t> seed = getSeed();
  RETURN_IF_FAILED(seed);
  return SimulatorCall(*this, signature, memory, *seed).run(entry, arguments);
}

Result<size_t> SimulatorExecutable::getScratchSize(
    const Signature &signature, PackedFunction entry,
    std::span<const CcclArray> arguments) const {
  RETURN_IF_FAILED(checkArguments(signature, arguments, /*hasGpu=*/false));
  return DryRun(signature).measure(entry, arguments);
}

std::unique_ptr<Executable>
Executable::createForSimulator(SimulatedKernels kernels) {
  return std::make_unique<SimulatorExecutable>(std::move(kernels));
}
