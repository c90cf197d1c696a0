//===- Call.h - One run of an entry point -----------------------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_RUNTIME_CALL_H
#define CCCL_MLIR_LIB_RUNTIME_CALL_H

#include "Memory.h"
#include "cccl-mlir/Runtime/Executable.h"

#include <array>
#include <csetjmp>
#include <memory_resource>
#include <vector>

namespace mlir::cccl::runtime {

struct Allocation {
  enum Kind { Host, Device, Workspace };

  Kind kind;
  ByteRange range;
};

/// Passes arguments to generated code, tracks what that allocates, and turns
/// what it returns into results. A subclass supplies the device.
class Call {
public:
  Call(const Call &) = delete;
  Call &operator=(const Call &) = delete;
  virtual ~Call() = default;

  /// Runs `entry` on arguments that have been checked.
  Result<Results> run(PackedFunction entry,
                      std::span<const CcclArray> arguments);

  /// The call whose generated code is running on this thread.
  static Call &getCurrent();

  /// Records why the call is about to unwind.
  void setError(Error error) { failure = std::move(error); }

  /// Leaves generated code. It runs no destructor of the frames between.
  [[noreturn]] void unwind();

  // What HostAbi.h describes. No bytes take no memory, and their pointer is
  // null.
  Result<void *> allocate(Allocation::Kind kind, size_t bytes);
  Status free(void *pointer);
  virtual Result<void *> getGlobal(const void *initializer, size_t bytes) = 0;
  virtual Status zero(ByteRange range) = 0;
  virtual Status copyToHost(void *destination, const void *source, size_t bytes,
                            bool allocatesLater) = 0;
  virtual Status launch(const char *kernel, unsigned blocks, unsigned threads,
                        unsigned sharedBytes, void **parameters) = 0;
  virtual Status callCub(const char *plan, const int64_t *sizes,
                         void *const *addresses, void *state);

  /// Lets a kernel start before the one before it has ended, if the device can.
  /// The kernel must wait for that one with `griddepcontrol.wait`.
  virtual Status launchEarly(const char *kernel, unsigned blocks,
                             unsigned threads, unsigned sharedBytes,
                             void **parameters) {
    return launch(kernel, blocks, threads, sharedBytes, parameters);
  }

  /// Whether what host code prints is dropped.
  virtual bool isSilent() const { return false; }

  /// Copies to the device's memory, from there or from the host's.
  virtual Status copy(void *destination, const void *source, size_t bytes);

protected:
  /// Device memory comes from `memory`, unless that is null.
  Call(const Signature &signature, CallerMemory *memory)
      : signature(signature), memory(memory) {}

  /// May point arguments at copies of their arrays.
  virtual Status prepare(std::span<CcclArray> arguments) { return {}; }

  /// Follows `prepare` and generated code, whether or not they succeeded.
  virtual Status finish(bool succeeded) = 0;

  virtual Result<void *> acquire(Allocation::Kind kind, size_t bytes);
  virtual Status release(const Allocation &allocation);

  /// Makes what releases a result's allocation after the call has ended.
  virtual Result<std::shared_ptr<void>> makeOwner(const Allocation &allocation);

  /// Makes a result from a view of what `makeOwner` was given.
  virtual std::unique_ptr<OwnedArray> makeArray(Allocation::Kind kind,
                                                const CcclArray &view,
                                                std::shared_ptr<void> owner);

  const Signature &getSignature() const { return signature; }
  bool hasCallerMemory() const { return memory; }

private:
  bool isCallers(Allocation::Kind kind) const {
    return memory && kind != Allocation::Host;
  }
  Status checkApartFromScratch(std::span<const CcclArray> arguments) const;
  Status copyEndangeredArguments(std::span<CcclArray> arguments);
  void *allocateSlot(const ValueType &type);
  Status invoke(PackedFunction entry, void **slots);
  Result<Results> execute(PackedFunction entry,
                          std::span<const CcclArray> arguments);
  Result<std::unique_ptr<OwnedArray>> takeArray(const ValueType &type,
                                                const void *slot);

  const Signature &signature;
  CallerMemory *memory;

  /// Keeps an ordinary call off the heap.
  std::array<std::byte, 2048> arenaBytes;
  std::pmr::monotonic_buffer_resource arena{arenaBytes.data(),
                                            arenaBytes.size()};
  std::pmr::vector<Allocation> allocations{&arena};

  std::jmp_buf landing;
  Status failure;
};

} // namespace mlir::cccl::runtime

#endif // CCCL_MLIR_LIB_RUNTIME_CALL_H
