//===- MemoryMap.cpp - The memory that a kernel may touch -----------------===//

#include "Simulator/MemoryMap.h"

#include "Errors.h"

#include <algorithm>
#include <cstring>

using namespace mlir::cccl;
using namespace mlir::cccl::runtime;

void runtime::poison(ByteRange range) {
  std::memset(range.data, 0xff, range.size);
}

static std::string getName(const Region &region) {
  switch (region.kind) {
  case Region::Argument:
    return concat("argument ", region.index);
  case Region::Allocation:
    return "an allocation";
  case Region::Workspace:
    return "a workspace";
  case Region::Global:
    return "a global";
  case Region::SharedArray:
    return concat("shared array ", region.index);
  }
  __builtin_unreachable();
}

std::string runtime::describe(Access access) {
  return concat(access.isWrite ? "write" : "read", " of ",
                countOf(access.bytes, "byte"));
}

std::string runtime::explainRefusal(std::span<const Region> regions,
                                    Access access) {
  for (const Region &region : regions)
    if (region.range.contains(access.pointer, access.bytes))
      return concat(describe(access), " to ", getName(region),
                    ", which is read-only");

  uintptr_t address = getAddress(access.pointer);
  auto getDistance = [&](const Region &region) -> uintptr_t {
    if (address < region.range.begin())
      return region.range.begin() - address;
    return address - std::min(address, region.range.end());
  };
  // Any further, and the nearest region is unlikely to be the one meant.
  constexpr uintptr_t kMaxDistance = uintptr_t{64} * 1024;
  auto nearest = std::ranges::min_element(regions, {}, getDistance);
  if (nearest == regions.end() || getDistance(*nearest) > kMaxDistance)
    return concat(describe(access), " is out of bounds: the address ",
                  access.pointer,
                  " is in no argument or live device allocation");
  return concat(describe(access), " is out of bounds: it is at offset ",
                static_cast<intptr_t>(address - nearest->range.begin()), " of ",
                getName(*nearest), ", which has ",
                countOf(nearest->range.size, "byte"));
}
