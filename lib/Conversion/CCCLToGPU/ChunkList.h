//===- ChunkList.h - The pieces of long segments ----------------*- C++ -*-===//
//
// The host does not know how long the segments are. One kernel finds the long
// ones and lists their chunks here, and later kernels spread those evenly over
// the device.
//
//===----------------------------------------------------------------------===//

#ifndef CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_CHUNKLIST_H
#define CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_CHUNKLIST_H

#include "Memory.h"
#include "cccl-mlir/Dialect/CCCL/Utils/Groups.h"

namespace mlir::cccl {

class ChunkList {
public:
  /// Allocates an empty list, on the host.
  ChunkList(Kernel &k, Val capacity);

  Val getCapacity() const { return capacity; }

  /// The whole warp calls this. Each lane whose segment `isLong` gives it
  /// `numChunks` consecutive slots, and learns whether there was room.
  Val append(Val isLong, Val segment, Val numChunks) const;

  // Later kernels call these.

  Val size() const;
  /// The most chunks that one segment has.
  Val getMostChunks() const;

  /// Whether `slot`, which may be past the end, has a segment's first chunk.
  Val startsSegment(Val slot) const;
  /// Runs `body` on a slot's segment and the number of its chunk within that,
  /// unless the slot is unused.
  void visit(Val slot, function_ref<void(Val segment, Val chunk)> body) const;

private:
  enum Counter : uint8_t { Slots, MostChunks, NumCounters };

  Kernel &k;
  Val capacity;
  Value counters;
  GlobalArray entries;
};

} // namespace mlir::cccl

#endif // CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_CHUNKLIST_H
