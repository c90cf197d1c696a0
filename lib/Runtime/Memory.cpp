//===- Memory.cpp - Host memory and ranges of addresses -------------------===//

#include "Memory.h"

#include "Errors.h"

#include <algorithm>

using namespace mlir::cccl;
using namespace mlir::cccl::runtime;

Result<HostBuffer> runtime::allocateHostBuffer(size_t bytes) {
  void *pointer = nullptr;
  if (posix_memalign(&pointer, kAllocationAlignment,
                     std::max<size_t>(bytes, 1)) != 0)
    return makeError(CcclErrorOutOfMemory, "out of memory: cannot allocate ",
                     bytes, " bytes on the host");
  return HostBuffer(pointer);
}
