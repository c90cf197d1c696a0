//===- Scheduler.h - Which simulated thread runs next -----------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_RUNTIME_SIMULATOR_SCHEDULER_H
#define CCCL_MLIR_LIB_RUNTIME_SIMULATOR_SCHEDULER_H

#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <random>

namespace mlir::cccl::runtime {

constexpr unsigned kWarpSize = 32;
constexpr unsigned kMaxWarpsInBlock = 32;
constexpr unsigned kMaxBlocksInFlight = 32;

/// A bit for each lane of a warp, warp of a block, or block in flight.
using Mask = uint32_t;

/// A thread's place among those in flight. A slot holds one block at a time.
struct ThreadPlace {
  unsigned slot;
  unsigned warp;
  unsigned lane;
};

class ThreadSet {
public:
  bool empty() const { return slots == 0; }

  void insert(unsigned slot, unsigned warp, Mask newLanes) {
    lanes[slot][warp] |= newLanes;
    warps[slot] |= Mask{1} << warp;
    slots |= Mask{1} << slot;
  }

  void erase(ThreadPlace place);

  /// Moves every thread to `other`.
  void moveTo(ThreadSet &other);

private:
  friend class Scheduler;

  /// Each level has a bit for each mask of the next that is not zero.
  Mask slots = 0;
  std::array<Mask, kMaxBlocksInFlight> warps = {};
  std::array<std::array<Mask, kMaxWarpsInBlock>, kMaxBlocksInFlight> lanes = {};
};

/// Chooses at random, but tends to stay with one warp and one block. They then
/// run far ahead of the others, which is what exposes a missing wait.
class Scheduler {
public:
  explicit Scheduler(std::mt19937_64 &random) : random(random) {}

  /// Removes and returns a ready thread, of which there must be one.
  ThreadPlace takeNext();

  /// Makes the next choice among all blocks.
  void forgetPlace() { isSticky = false; }

  /// Does so now and then.
  void mayForgetPlace();

  ThreadSet ready;

private:
  std::mt19937_64 &random;
  ThreadPlace last = {};
  bool isSticky = false;
};

} // namespace mlir::cccl::runtime

#endif // CCCL_MLIR_LIB_RUNTIME_SIMULATOR_SCHEDULER_H
