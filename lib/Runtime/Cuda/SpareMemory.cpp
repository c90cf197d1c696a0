//===- SpareMemory.cpp - Freed allocations, kept for reuse ----------------===//

#include "Cuda/SpareMemory.h"

#include <algorithm>

using namespace mlir::cccl::runtime;

constexpr size_t kMostSmallBlocks = 16, kMostSmallBytes = 16 << 10;
/// A call that needs still more runs long enough to hide the pool's cost.
constexpr size_t kMostLargeBlocks = 2, kMostLargeBytes = 1 << 20;
/// Nothing tells us when a stream is destroyed, so its blocks stay. The legacy
/// stream does not count.
constexpr size_t kMostStreams = 8;

SpareMemory::~SpareMemory() {
  const std::vector<ByteRange> &kept = blocks[kLegacyStreamId];
  if (kept.empty() || !context.isAlive())
    return;
  ignoreInDestructor(context.besideCaptures([&] {
    for (ByteRange block : kept)
      ignoreInDestructor(context.free(block.data, /*stream=*/nullptr));
    return Status();
  }));
}

void *SpareMemory::take(StreamId stream, size_t bytes) {
  std::scoped_lock lock(mutex);
  auto entry = blocks.find(stream);
  if (entry == blocks.end())
    return nullptr;
  std::vector<ByteRange> &kept = entry->second;
  auto found = std::ranges::find(kept, bytes, &ByteRange::size);
  if (found == kept.end())
    return nullptr;
  void *pointer = found->data;
  kept.erase(found);
  return pointer;
}

void *SpareMemory::keep(StreamId stream, ByteRange block) {
  if (block.size > kMostLargeBytes)
    return block.data;
  std::scoped_lock lock(mutex);
  if (!blocks.contains(stream) && blocks.size() > kMostStreams)
    return block.data;
  std::vector<ByteRange> &kept = blocks[stream];
  kept.push_back(block);
  bool isSmall = block.size <= kMostSmallBytes;
  auto isAlike = [&](ByteRange other) {
    return (other.size <= kMostSmallBytes) == isSmall;
  };
  size_t numAlike = std::ranges::count_if(kept, isAlike);
  if (numAlike <= (isSmall ? kMostSmallBlocks : kMostLargeBlocks))
    return nullptr;
  auto oldest = std::ranges::find_if(kept, isAlike);
  void *pointer = oldest->data;
  kept.erase(oldest);
  return pointer;
}

void SpareMemory::handAllToLegacyStream() {
  std::scoped_lock lock(mutex);
  std::vector<ByteRange> all;
  for (const auto &[stream, kept] : blocks)
    all.insert(all.end(), kept.begin(), kept.end());
  blocks = {{kLegacyStreamId, std::move(all)}};
}
