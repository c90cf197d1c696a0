//===- Fiber.h - Stacks, and switching between them -------------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_RUNTIME_SIMULATOR_FIBER_H
#define CCCL_MLIR_LIB_RUNTIME_SIMULATOR_FIBER_H

#include "Memory.h"

#include <deque>
#include <vector>

namespace mlir::cccl::runtime {

/// A flow of control that can be left and resumed, or abandoned. By default it
/// stands for the thread's own stack.
class Fiber {
public:
  Fiber() = default;
  explicit Fiber(ByteRange stack) : stack(stack) {}

  /// The next switch to this fiber calls `function`, which must not return.
  void restart(void (*function)());

  /// Leaves this fiber, which is the one running, until another switches back.
  void switchTo(Fiber &next);

  ByteRange getStack() const { return stack; }

private:
  ByteRange stack;
  void *context = nullptr;
  void (*function)() = nullptr;
};

/// Keeps stacks from one launch to the next, and never unmaps them.
class FiberPool {
public:
  /// Makes at least `count` fibers available, including all that are in use.
  Status reset(size_t count);

  /// The fiber released last, whose stack is likeliest to be in the cache.
  Fiber &acquire();
  void release(Fiber &fiber) { available.push_back(&fiber); }

private:
  std::deque<Fiber> fibers;
  std::vector<Fiber *> available;
};

} // namespace mlir::cccl::runtime

#endif // CCCL_MLIR_LIB_RUNTIME_SIMULATOR_FIBER_H
