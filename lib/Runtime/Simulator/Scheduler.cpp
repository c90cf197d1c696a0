//===- Scheduler.cpp - Which simulated thread runs next -------------------===//

#include "Simulator/Scheduler.h"

#include <utility>

using namespace mlir::cccl::runtime;

void ThreadSet::erase(ThreadPlace place) {
  lanes[place.slot][place.warp] &= ~(Mask{1} << place.lane);
  if (lanes[place.slot][place.warp] != 0)
    return;
  warps[place.slot] &= ~(Mask{1} << place.warp);
  if (warps[place.slot] == 0)
    slots &= ~(Mask{1} << place.slot);
}

void ThreadSet::moveTo(ThreadSet &other) {
  for (; slots != 0; slots &= slots - 1) {
    unsigned slot = std::countr_zero(slots);
    for (Mask &rest = warps[slot]; rest != 0; rest &= rest - 1) {
      unsigned warp = std::countr_zero(rest);
      other.insert(slot, warp, std::exchange(lanes[slot][warp], 0));
    }
  }
}

/// One of the bits that are set, all about equally likely.
static unsigned pickBit(Mask mask, uint8_t entropy) {
  for (int skip = entropy * std::popcount(mask) >> 8; skip != 0; --skip)
    mask &= mask - 1;
  return std::countr_zero(mask);
}

/// Cheaper than pickBit, and as fair while most bits are set.
static unsigned pickLane(Mask mask, uint8_t entropy) {
  return (entropy + std::countr_zero(std::rotr(mask, entropy))) % kWarpSize;
}

ThreadPlace Scheduler::takeNext() {
  auto entropy = std::bit_cast<std::array<uint8_t, 8>>(uint64_t{random()});
  if (!isSticky || ready.lanes[last.slot][last.warp] == 0) {
    bool staysInBlock =
        isSticky && ready.warps[last.slot] != 0 && entropy[0] % 4 != 0;
    if (!staysInBlock)
      last.slot = pickBit(ready.slots, entropy[1]);
    last.warp = pickBit(ready.warps[last.slot], entropy[2]);
    isSticky = true;
  }
  last.lane = pickLane(ready.lanes[last.slot][last.warp], entropy[3]);
  ready.erase(last);
  return last;
}

void Scheduler::mayForgetPlace() {
  if (random() % 16 == 0)
    forgetPlace();
}
