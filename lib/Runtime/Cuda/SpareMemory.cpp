//===- SpareMemory.cpp - Small results, kept for reuse --------------------===//

#include "Cuda/SpareMemory.h"

#include <algorithm>

using namespace mlir::cccl::runtime;

constexpr size_t kMostBlocks = 8, kMostBlockBytes = 16 << 10;

SpareMemory::~SpareMemory() {
  if (blocks.empty() || !context.isAlive())
    return;
  ignoreInDestructor(context.besideCaptures([&] {
    for (ByteRange block : blocks)
      ignoreInDestructor(context.free(block.data, /*stream=*/nullptr));
    return Status();
  }));
}

void *SpareMemory::take(size_t bytes) {
  std::scoped_lock lock(mutex);
  auto found = std::ranges::find(blocks, bytes, &ByteRange::size);
  if (found == blocks.end())
    return nullptr;
  void *pointer = found->data;
  blocks.erase(found);
  return pointer;
}

void *SpareMemory::keep(ByteRange block) {
  if (block.size > kMostBlockBytes)
    return block.data;
  std::scoped_lock lock(mutex);
  blocks.push_back(block);
  if (blocks.size() <= kMostBlocks)
    return nullptr;
  void *oldest = blocks.front().data;
  blocks.erase(blocks.begin());
  return oldest;
}
