//===- SpareMemory.cpp - Small allocations, kept for reuse ----------------===//

#include "Cuda/SpareMemory.h"

#include <algorithm>

using namespace mlir::cccl::runtime;

constexpr size_t kMostBlocks = 16, kMostBlockBytes = 16 << 10;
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
  if (block.size > kMostBlockBytes)
    return block.data;
  std::scoped_lock lock(mutex);
  if (!blocks.contains(stream) && blocks.size() > kMostStreams)
    return block.data;
  std::vector<ByteRange> &kept = blocks[stream];
  kept.push_back(block);
  if (kept.size() <= kMostBlocks)
    return nullptr;
  void *oldest = kept.front().data;
  kept.erase(kept.begin());
  return oldest;
}

void SpareMemory::handAllToLegacyStream() {
  std::scoped_lock lock(mutex);
  std::vector<ByteRange> all;
  for (const auto &[stream, kept] : blocks)
    all.insert(all.end(), kept.begin(), kept.end());
  blocks = {{kLegacyStreamId, std::move(all)}};
}
