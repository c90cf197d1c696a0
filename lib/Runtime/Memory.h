//===- Memory.h - Host memory and ranges of addresses -----------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_RUNTIME_MEMORY_H
#define CCCL_MLIR_LIB_RUNTIME_MEMORY_H

#include "cccl-mlir/Runtime/Result.h"

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>

namespace mlir::cccl::runtime {

constexpr size_t kAllocationAlignment = 256;

/// The shared memory that a kernel can have without asking the driver.
constexpr int kDefaultSharedBytes = 48 * 1024;

/// The bytes at the start of a workspace that are zero between launches.
constexpr size_t kWorkspaceZeroBytes = 16;

/// An atomic on one or two bytes swaps the whole word around them, so device
/// memory comes in words.
inline size_t getWholeWords(size_t bytes) { return (bytes + 3) / 4 * 4; }

inline uintptr_t getAddress(const void *pointer) {
  return reinterpret_cast<uintptr_t>(pointer);
}

/// Wraps around, since a descriptor may point outside its allocation.
inline void *addBytes(const void *pointer, uintptr_t bytes) {
  return reinterpret_cast<void *>(getAddress(pointer) + bytes);
}

/// Bytes in host or device memory.
struct ByteRange {
  void *data = nullptr;
  size_t size = 0;

  uintptr_t begin() const { return getAddress(data); }
  uintptr_t end() const { return begin() + size; }

  bool contains(const void *pointer, size_t bytes) const {
    uintptr_t offset = getAddress(pointer) - begin();
    return offset <= size && bytes <= size - offset;
  }
};

struct FreeHostMemory {
  void operator()(void *pointer) const { std::free(pointer); }
};
using HostBuffer = std::unique_ptr<void, FreeHostMemory>;

/// Uninitialized, and aligned to kAllocationAlignment.
Result<HostBuffer> allocateHostBuffer(size_t bytes);

} // namespace mlir::cccl::runtime

#endif // CCCL_MLIR_LIB_RUNTIME_MEMORY_H
