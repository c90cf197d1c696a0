//===- DryRun.cpp - A call that only counts its scratch memory ------------===//

#include "DryRun.h"

#include "Errors.h"

using namespace mlir::cccl::runtime;

/// No real address is this high, so nothing seems to overlap an argument.
constexpr uintptr_t kFakeSpace = uintptr_t{1} << 61;

DryRun::DryRun(const Signature &signature)
    : Call(signature, &scratch),
      scratch(addBytes(nullptr, kFakeSpace), kFakeSpace),
      globalMemory(addBytes(nullptr, 2 * kFakeSpace), kFakeSpace) {}

Result<size_t> DryRun::measure(PackedFunction entry,
                               std::span<const CcclArray> arguments) {
  Result<Results> results = run(entry, arguments);
  if (results.failed() && !isComplete)
    return results.error();
  return scratch.getSizeNeeded();
}

Result<void *> DryRun::getGlobal(const void *initializer, size_t bytes) {
  void *&global = globals[initializer];
  if (!global) {
    Result<void *> fresh = globalMemory.acquire(bytes);
    RETURN_IF_FAILED(fresh);
    global = *fresh;
  }
  return global;
}

Status DryRun::copyToHost(void *, const void *, size_t, bool allocatesLater) {
  isComplete = !allocatesLater;
  return makeError(CcclErrorInvalidArgument, "@", getSignature().name,
                   " may allocate after it has waited for a value from the "
                   "device, so its scratch size is not known beforehand; give "
                   "it an allocator");
}
