//===- MemoryMap.h - The memory that a kernel may touch ---------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_RUNTIME_SIMULATOR_MEMORYMAP_H
#define CCCL_MLIR_LIB_RUNTIME_SIMULATOR_MEMORYMAP_H

#include "Memory.h"

#include <span>
#include <string>
#include <vector>

namespace mlir::cccl::runtime {

/// Fills memory with bytes that are NaN as any float, and -1 as any integer.
void poison(ByteRange range);

struct Region {
  enum Kind { Argument, Allocation, Workspace, Global, SharedArray };

  ByteRange range;
  Kind kind;
  /// Of an argument or a shared array.
  int64_t index = 0;
  bool isWritable = true;
};

struct Access {
  const void *pointer;
  size_t bytes;
  bool isWrite;
};

/// Regions may overlap, as arguments do. One of them must admit all the bytes.
inline bool admits(std::span<const Region> regions, Access access) {
  for (const Region &region : regions)
    if (region.range.contains(access.pointer, access.bytes) &&
        (region.isWritable || !access.isWrite))
      return true;
  return false;
}

/// Such as "read of 4 bytes".
std::string describe(Access access);

/// Says why no region admits `access`, in terms of the nearest.
std::string explainRefusal(std::span<const Region> regions, Access access);

} // namespace mlir::cccl::runtime

#endif // CCCL_MLIR_LIB_RUNTIME_SIMULATOR_MEMORYMAP_H
