//===- CallerMemory.cpp - Device memory that a caller supplies ------------===//

#include "cccl-mlir/Runtime/CallerMemory.h"

#include "Errors.h"
#include "Memory.h"

#include <algorithm>

using namespace mlir::cccl::runtime;

Result<void *> AllocatorMemory::acquire(size_t bytes) {
  void *pointer =
      allocator.allocate(allocator.userData, getWholeWords(bytes), stream);
  if (!pointer)
    return makeError(CcclErrorOutOfMemory,
                     "out of memory: the caller's allocator has no ",
                     countOf(getWholeWords(bytes), "byte"));
  if (getAddress(pointer) % kAllocationAlignment == 0)
    return pointer;
  Error misaligned = makeError(
      CcclErrorInvalidArgument, "expected memory aligned to ",
      kAllocationAlignment, " bytes, but the allocator gave ", pointer);
  release(pointer, bytes);
  return misaligned;
}

void AllocatorMemory::release(void *pointer, size_t bytes) {
  allocator.deallocate(allocator.userData, pointer, getWholeWords(bytes),
                       stream);
}

std::shared_ptr<void> AllocatorMemory::makeOwner(void *pointer, size_t bytes) {
  return {pointer, [self = *this, bytes](void *result) mutable {
            self.release(result, bytes);
          }};
}

static size_t alignUp(size_t bytes) {
  return (bytes + kAllocationAlignment - 1) & -kAllocationAlignment;
}

ScratchMemory::ScratchMemory(void *buffer, size_t size)
    : begin(getAddress(buffer)), size(size) {}

Result<void *> ScratchMemory::acquire(size_t bytes) {
  size_t offset = 0, partSize = alignUp(bytes);
  for (auto [start, taken] : parts) {
    if (start - offset >= partSize)
      break;
    offset = start + taken;
  }
  size_t padding = alignUp(begin) - begin;
  if (padding + offset > size || partSize > size - padding - offset)
    return makeError(CcclErrorOutOfMemory,
                     "out of memory: the scratch memory has ",
                     countOf(size, "byte"), ", but the call needs at least ",
                     padding + offset + partSize);
  parts[offset] = partSize;
  peak = std::max(peak, offset + partSize);
  return addBytes(nullptr, alignUp(begin) + offset);
}

void ScratchMemory::release(void *pointer, size_t bytes) {
  parts.erase(getAddress(pointer) - alignUp(begin));
}

bool ScratchMemory::mayOverwrite(const void *pointer, size_t bytes) const {
  uintptr_t address = getAddress(pointer);
  return std::max(begin, address) < std::min(begin + size, address + bytes);
}

size_t ScratchMemory::getSizeNeeded() const {
  return peak == 0 ? 0 : peak + kAllocationAlignment - 1;
}
