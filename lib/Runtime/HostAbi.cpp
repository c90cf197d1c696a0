//===- HostAbi.cpp - What generated host code calls -----------------------===//

#include "cccl-mlir/Runtime/HostAbi.h"

#include "Call.h"
#include "Errors.h"
#include "cccl-mlir/Runtime/SimulatorAbi.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdarg>
#include <cstdio>
#include <limits>

using namespace mlir::cccl;
using namespace mlir::cccl::runtime;

/// Applies `action` to the current call, and unwinds if it fails. By then its
/// Result is destroyed, so that no destructor is skipped.
template <typename Action>
static auto applyOrUnwind(Action action) {
  Call &call = Call::getCurrent();
  {
    auto result = action(call);
    if (!result.failed()) [[likely]]
      return *result;
    call.setError(result.error());
  }
  call.unwind();
}

static Result<size_t> getByteSize(int64_t count, int64_t elementSize = 1) {
  if (count < 0 || elementSize < 0)
    return makeError(CcclErrorExecution,
                     "expected a size that is not negative, got ",
                     std::min(count, elementSize));
  int64_t bytes;
  if (__builtin_mul_overflow(count, elementSize, &bytes))
    return makeError(CcclErrorOutOfMemory, "out of memory: the size of ", count,
                     " elements of ", elementSize, " bytes overflows");
  return static_cast<size_t>(bytes);
}

static void *allocate(Allocation::Kind kind, int64_t count,
                      int64_t elementSize) {
  return applyOrUnwind([&](Call &call) -> Result<void *> {
    Result<size_t> size = getByteSize(count, elementSize);
    RETURN_IF_FAILED(size);
    return call.allocate(kind, kind == Allocation::Workspace
                                   ? std::max(*size, kWorkspaceZeroBytes)
                                   : *size);
  });
}

void *ccclRtAllocateHost(int64_t count, int64_t elementSize) {
  return allocate(Allocation::Host, count, elementSize);
}

void *ccclRtAllocateDevice(int64_t count, int64_t elementSize) {
  return allocate(Allocation::Device, count, elementSize);
}

void *ccclRtGetWorkspace(int64_t bytes) {
  return allocate(Allocation::Workspace, bytes, 1);
}

void ccclRtFree(void *pointer) {
  applyOrUnwind([&](Call &call) { return call.free(pointer); });
}

/// Applies `action` to the current call and a size, unless that is zero.
template <typename Action>
static auto applyToBytes(int64_t bytes, Action action) {
  return applyOrUnwind([&](Call &call) -> decltype(action(call, 0)) {
    Result<size_t> size = getByteSize(bytes);
    RETURN_IF_FAILED(size);
    if (*size == 0)
      return {};
    return action(call, *size);
  });
}

void *ccclRtGetDeviceGlobal(const void *initializer, int64_t bytes) {
  return applyToBytes(bytes, [&](Call &call, size_t size) {
    return call.getGlobal(initializer, size);
  });
}

void ccclRtZero(void *pointer, int64_t bytes) {
  applyToBytes(bytes, [&](Call &call, size_t size) {
    return call.zero({pointer, size});
  });
}

void ccclRtCopyToHost(void *destination, const void *source, int64_t bytes,
                      int32_t allocatesLater) {
  applyToBytes(bytes, [&](Call &call, size_t size) {
    return call.copyToHost(destination, source, size, allocatesLater != 0);
  });
}

void ccclRtLaunch(const char *kernel, int64_t blocks, int64_t threads,
                  uint32_t sharedBytes, void **parameters) {
  constexpr int64_t kMaxBlocks = std::numeric_limits<int32_t>::max();
  constexpr int64_t kMaxThreads = 1024;
  if (blocks == 0)
    return;
  applyOrUnwind([&](Call &call) -> Status {
    if (blocks < 0 || blocks > kMaxBlocks || threads < 1 ||
        threads > kMaxThreads)
      return makeError(CcclErrorExecution, "cannot launch kernel '", kernel,
                       "': expected up to ", kMaxBlocks, " blocks of 1 to ",
                       kMaxThreads, " threads, got ", blocks, " of ", threads);
    return call.launch(kernel, blocks, threads, sharedBytes, parameters);
  });
}

void ccclRtCallCub(const char *plan, const int64_t *sizes,
                   void *const *addresses, void *state) {
  applyOrUnwind(
      [&](Call &call) { return call.callCub(plan, sizes, addresses, state); });
}

// NOLINTNEXTLINE(modernize-avoid-variadic-functions)
void ccclRtPrintf(const char *format, ...) {
  if (Call::getCurrent().isSilent())
    return;
  va_list arguments;
  va_start(arguments, format);
  std::vprintf(format, arguments);
  va_end(arguments);
}

float ccclRtFloatToBFloat16(float value) {
  constexpr uint32_t kQuiet = 0x40;
  auto bits = std::bit_cast<uint32_t>(value);
  return std::bit_cast<float>(std::isnan(value)
                                  ? bits >> 16 | kQuiet
                                  : (bits + 0x7fff + (bits >> 16 & 1)) >> 16);
}

float ccclRtDoubleToBFloat16(double value) {
  // Rounding to odd first keeps the second rounding right.
  auto nearest = static_cast<float>(value);
  auto bits = std::bit_cast<uint32_t>(nearest);
  if (!std::isnan(value) && nearest != value)
    bits = (bits - (std::fabs(nearest) > std::fabs(value))) | 1;
  return ccclRtFloatToBFloat16(std::bit_cast<float>(bits));
}

static std::string substitute(std::string_view message,
                              std::span<const int64_t> values) {
  std::string text;
  for (int64_t value : values) {
    size_t hole = message.find("{}");
    if (hole == std::string_view::npos)
      break;
    text += concat(message.substr(0, hole), value);
    message.remove_prefix(hole + 2);
  }
  return text.append(message);
}

void ccclRtFail(const char *location, const char *message,
                const int64_t *values, int64_t numValues) {
  Call &call = Call::getCurrent();
  call.setError(makeLocatedError(
      location, substitute(message, std::span(values, numValues))));
  call.unwind();
}

#define SYMBOL(name)                                                           \
  Symbol { #name, reinterpret_cast<void *>(&(name)) }

std::span<const Symbol> runtime::getHostSymbols() {
  static const std::array symbols = {
      SYMBOL(ccclRtAllocateHost),     SYMBOL(ccclRtAllocateDevice),
      SYMBOL(ccclRtGetWorkspace),     SYMBOL(ccclRtFree),
      SYMBOL(ccclRtGetDeviceGlobal),  SYMBOL(ccclRtZero),
      SYMBOL(ccclRtCopyToHost),       SYMBOL(ccclRtLaunch),
      SYMBOL(ccclRtCallCub),          SYMBOL(ccclRtFail),
      SYMBOL(ccclRtPrintf),           SYMBOL(ccclRtFloatToBFloat16),
      SYMBOL(ccclRtDoubleToBFloat16),
  };
  return symbols;
}

std::span<const Symbol> runtime::getSimulatorSymbols() {
  static const std::array symbols = {
      SYMBOL(ccclSimThreadId),     SYMBOL(ccclSimBlockId),
      SYMBOL(ccclSimBlockDim),     SYMBOL(ccclSimGridDim),
      SYMBOL(ccclSimSharedMemory), SYMBOL(ccclSimBarrier),
      SYMBOL(ccclSimShuffle),      SYMBOL(ccclSimBallot),
      SYMBOL(ccclSimMatch),        SYMBOL(ccclSimCheckAccess),
      SYMBOL(ccclSimFail),
  };
  return symbols;
}
