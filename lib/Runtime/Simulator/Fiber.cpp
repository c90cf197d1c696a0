//===- Fiber.cpp - Stacks, and switching between them ---------------------===//
//
// This uses the layer beneath boost::context::fiber. That class ends a fiber by
// throwing through its frames, which generated code does not allow, and the
// stack allocators in Debian's static archive cannot go in a shared library.
//
//===----------------------------------------------------------------------===//

#include "Simulator/Fiber.h"

#include "Errors.h"

#include <boost/context/detail/fcontext.hpp>
#include <cerrno>
#include <sys/mman.h>
#include <system_error>

#ifdef CCCL_MLIR_SANITIZE
#include <sanitizer/asan_interface.h>
#endif

using namespace mlir::cccl::runtime;
namespace fcontext = boost::context::detail;

/// Twice a GPU thread's limit. Only the pages that are touched take memory.
constexpr size_t kStackBytes = size_t{1024} * 1024;
constexpr size_t kGuardBytes = size_t{256} * 1024;

namespace {
/// What a fiber hands to the next.
struct Switch {
  void **savedContext;
  ByteRange *savedStack;
  void (*function)();
};
} // namespace

// ASan must know which stack is in use, or it blames a new frame for what an
// abandoned one left there.
#ifdef CCCL_MLIR_SANITIZE
static void announceFreshStack(ByteRange stack) {
  __asan_unpoison_memory_region(stack.data, stack.size);
}

static void announceDeparture(ByteRange nextStack) {
  __sanitizer_start_switch_fiber(nullptr, nextStack.data, nextStack.size);
}

static void announceArrival(ByteRange &previousStack) {
  __sanitizer_finish_switch_fiber(
      nullptr, const_cast<const void **>(&previousStack.data),
      &previousStack.size);
}
#else
static void announceFreshStack(ByteRange) {}
static void announceDeparture(ByteRange) {}
static void announceArrival(ByteRange &) {}
#endif

static const Switch &completeSwitch(fcontext::transfer_t transfer) {
  const auto &handover = *static_cast<Switch *>(transfer.data);
  announceArrival(*handover.savedStack);
  *handover.savedContext = transfer.fctx;
  return handover;
}

void Fiber::restart(void (*function)()) {
  this->function = function;
  announceFreshStack(stack);
  context =
      fcontext::make_fcontext(addBytes(stack.data, stack.size), stack.size,
                              [](fcontext::transfer_t transfer) {
                                completeSwitch(transfer).function();
                              });
}

void Fiber::switchTo(Fiber &next) {
  Switch handover = {&context, &stack, next.function};
  announceDeparture(next.stack);
  completeSwitch(fcontext::jump_fcontext(next.context, &handover));
}

static Result<ByteRange> mapStack(size_t index) {
  auto outOfMemory = [] {
    return makeError(
        CcclErrorOutOfMemory,
        "out of memory: cannot map a stack for a simulated thread: ",
        std::generic_category().message(errno));
  };
  void *guard =
      mmap(nullptr, kGuardBytes + kStackBytes, PROT_NONE,
           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (guard == MAP_FAILED)
    return outOfMemory();
  void *stack = addBytes(guard, kGuardBytes);
  if (mprotect(stack, kStackBytes, PROT_READ | PROT_WRITE) != 0) {
    Error error = outOfMemory();
    munmap(guard, kGuardBytes + kStackBytes);
    return error;
  }
  // Stagger the tops, or they would all compete for the same few cache sets.
  constexpr size_t kStaggerBytes = 320, kNumStaggers = 64;
  return ByteRange{stack, kStackBytes - index % kNumStaggers * kStaggerBytes};
}

Status FiberPool::reset(size_t count) {
  // Unless a launch was abandoned, all are available already.
  if (available.size() != fibers.size()) {
    available.clear();
    for (Fiber &fiber : fibers)
      release(fiber);
  }
  while (fibers.size() < count) {
    Result<ByteRange> stack = mapStack(fibers.size());
    RETURN_IF_FAILED(stack);
    release(fibers.emplace_back(*stack));
  }
  return {};
}

Fiber &FiberPool::acquire() {
  Fiber &fiber = *available.back();
  available.pop_back();
  return fiber;
}
