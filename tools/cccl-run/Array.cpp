//===- Array.cpp - A row-major array in host memory -----------------------===//

#include "Array.h"

#include "common/Errors.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

#include <unistd.h>

using namespace llvm;

namespace mlir::cccl::tools {

static std::string describe(ArrayRef<int64_t> shape) {
  auto spell = [](int64_t size) { return size < 0 ? "?" : itostr(size); };
  return "shape [" + join(map_range(shape, spell), ", ") + "]";
}

Error checkShape(const CcclValueType *type, ArrayRef<int64_t> shape) {
  Shape expected(ccclValueTypeGetRank(type));
  for (auto [dim, size] : enumerate(expected))
    size = ccclValueTypeGetDimSize(type, dim);
  if (all_of_zip(expected, shape, [](int64_t wanted, int64_t found) {
        return wanted < 0 || wanted == found;
      }))
    return Error::success();
  return makeMismatch(describe(expected), describe(shape));
}

Expected<size_t> countElements(ArrayRef<int64_t> shape, size_t elementSize) {
  auto span = static_cast<int64_t>(std::max<size_t>(elementSize, 1));
  size_t count = 1;
  for (int64_t size : shape) {
    if (MulOverflow(span, std::max<int64_t>(size, 1), span))
      return makeError("{0} is too large", describe(shape));
    count *= size;
  }
  return count;
}

Expected<Array> Array::createZeroed(ElementType type, ArrayRef<int64_t> shape) {
  Expected<size_t> count = countElements(shape, type.size);
  if (!count)
    return count.takeError();

  // The system may promise more than it has, and kill the process later.
  size_t bytes = std::max<size_t>(*count * type.size, 1);
  size_t installed = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  if (bytes > installed)
    return makeError("{0} needs {1} bytes, but this machine has {2}",
                     describe(shape), bytes, installed);

  // Fresh pages are zero, and aligned for any element.
  std::error_code code;
  sys::MemoryBlock memory = sys::Memory::allocateMappedMemory(
      bytes, /*NearBlock=*/nullptr,
      sys::Memory::MF_READ | sys::Memory::MF_WRITE, code);
  if (code)
    return makeError("{0} needs {1} bytes: {2}", describe(shape), bytes,
                     code.message());
  return Array(std::move(type), shape, *count, memory);
}

} // namespace mlir::cccl::tools
