//===- Staging.cpp - Host arrays in a call on the GPU ---------------------===//

#include "Cuda/Staging.h"

#include "Layout.h"

#include <algorithm>

using namespace mlir::cccl::runtime;

bool Staging::isNeeded(const ValueType &type, const CcclArray &array) {
  return type.isArray && array.memory == CcclMemoryHost && !isEmpty(array);
}

/// Copies arrays that overlap, and together cover `span`, to one buffer.
Status Staging::copyGroup(Call &call, ByteRange span, std::span<Staged> group) {
  size_t padding = span.begin() % kAllocationAlignment;
  Result<void *> buffer =
      call.allocate(Allocation::Device, padding + span.size);
  RETURN_IF_FAILED(buffer);
  void *spanCopy = addBytes(*buffer, padding);
  for (Staged &array : group) {
    array.copy.data =
        addBytes(spanCopy, getAddress(array.original.data) - span.begin());
    array.copy.memory = CcclMemoryCuda;
  }
  return call.copy(spanCopy, span.data, span.size);
}

Status Staging::copyIn(Call &call, const Signature &signature,
                       std::span<CcclArray> arguments) {
  for (size_t i = 0; i < arguments.size(); ++i)
    if (const ValueType &type = signature.arguments[i];
        isNeeded(type, arguments[i]))
      arrays.push_back({arguments[i], arguments[i], i, type.isWritten});
  std::ranges::sort(arrays, {}, [](const Staged &array) {
    return getSpan(array.original).begin();
  });

  for (auto first = arrays.begin(), last = first; first != arrays.end();
       first = last) {
    ByteRange span = getSpan(first->original);
    for (; last != arrays.end(); ++last) {
      ByteRange next = getSpan(last->original);
      if (next.begin() >= span.end())
        break;
      span.size = std::max(span.size, next.end() - span.begin());
    }
    RETURN_IF_FAILED(copyGroup(call, span, {first, last}));
  }
  for (const Staged &array : arrays)
    arguments[array.argument] = array.copy;
  return {};
}

Status Staging::finish(bool succeeded) {
  if (arrays.empty())
    return {};
  RETURN_IF_FAILED(context.driver.cuStreamSynchronize(stream));
  for (const Staged &array : arrays)
    if (succeeded && array.isWritten)
      RETURN_IF_FAILED(context.copyToHost(array.original, array.copy, stream));
  return {};
}
