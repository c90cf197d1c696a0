//===- CallerMemory.h - Device memory that a caller supplies ----*- C++ -*-===//

#ifndef CCCL_MLIR_RUNTIME_CALLERMEMORY_H
#define CCCL_MLIR_RUNTIME_CALLERMEMORY_H

#include "cccl-mlir/Runtime/Result.h"

#include <cstdint>
#include <map>
#include <memory>

namespace mlir::cccl::runtime {

/// Serves one call, in the order of its stream.
class CallerMemory {
public:
  virtual ~CallerMemory() = default;

  virtual Result<void *> acquire(size_t bytes) = 0;
  virtual void release(void *pointer, size_t bytes) = 0;
  /// Makes what releases a result's memory after the call has ended.
  virtual std::shared_ptr<void> makeOwner(void *pointer, size_t bytes) = 0;
  /// Whether `acquire` might give out some of these bytes, though they are in
  /// use.
  virtual bool mayOverwrite(const void *pointer, size_t bytes) const {
    return false;
  }
};

class AllocatorMemory final : public CallerMemory {
public:
  AllocatorMemory(const CcclAllocator &allocator, void *stream)
      : allocator(allocator), stream(stream) {}

  Result<void *> acquire(size_t bytes) override;
  void release(void *pointer, size_t bytes) override;
  std::shared_ptr<void> makeOwner(void *pointer, size_t bytes) override;

private:
  CcclAllocator allocator;
  void *stream;
};

/// Cuts one buffer into parts, each in the first gap that holds it.
class ScratchMemory final : public CallerMemory {
public:
  ScratchMemory(void *buffer, size_t size);

  Result<void *> acquire(size_t bytes) override;
  void release(void *pointer, size_t bytes) override;
  std::shared_ptr<void> makeOwner(void *, size_t) override { return {}; }
  bool mayOverwrite(const void *pointer, size_t bytes) const override;

  /// The size of a buffer, of any alignment, that serves the requests so far.
  size_t getSizeNeeded() const;

private:
  uintptr_t begin;
  size_t size;
  /// The size of each part, by its offset from the first aligned address.
  std::map<size_t, size_t> parts;
  size_t peak = 0;
};

} // namespace mlir::cccl::runtime

#endif // CCCL_MLIR_RUNTIME_CALLERMEMORY_H
