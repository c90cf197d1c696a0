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

  /// Runs `body` on a slot's segment and the number of its chunk within that,
  /// unless the slot is unused.
  void visit(Val slot, function_ref<void(Val segment, Val chunk)> body) const;

  /// The whole warp calls this, in only one kernel, and learns how many chunks
  /// of the segment are finished. It then sees what their first lanes wrote.
  Val finishChunk(Val firstSlot) const;

  /// The whole block calls these, in only one kernel. It may wait only for
  /// earlier blocks, and then sees what they wrote.
  void finishBlock() const;
  void awaitBlocks(Val count) const;

private:
  enum Counter : uint8_t { Slots, MostChunks, FinishedBlocks, NumCounters };

  GlobalPointer getFinishedBlocks() const;

  Kernel &k;
  Val capacity;
  Value counters;
  GlobalArray entries;
  /// An `i32` at each segment's first slot.
  GlobalArray finishedChunks;
};

} // namespace mlir::cccl

#endif // CCCL_MLIR_LIB_CONVERSION_CCCLTOGPU_CHUNKLIST_H
