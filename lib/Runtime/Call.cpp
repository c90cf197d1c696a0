//===- Call.cpp - One run of an entry point -------------------------------===//

#include "Call.h"

#include "Arguments.h"
#include "Errors.h"
#include "Layout.h"
#include "SharedArray.h"

#include <algorithm>
#include <cstring>

using namespace mlir::cccl::runtime;

namespace {
/// The start of a memref descriptor. The sizes follow, and then the strides.
struct Descriptor {
  void *allocated;
  void *aligned;
  int64_t offset;
};
} // namespace

static thread_local Call *currentCall = nullptr;

//===----------------------------------------------------------------------===//
// Allocations
//===----------------------------------------------------------------------===//

static auto startsAt(const void *pointer) {
  return [pointer](const Allocation &allocation) {
    return allocation.range.data == pointer;
  };
}

Result<void *> Call::allocate(Allocation::Kind kind, size_t bytes) {
  if (bytes == 0)
    return nullptr;
  Result<void *> pointer = acquire(kind, bytes);
  RETURN_IF_FAILED(pointer);
  allocations.push_back({kind, {*pointer, bytes}});
  if (kind == Allocation::Workspace && memory)
    RETURN_IF_FAILED(zero({*pointer, kWorkspaceZeroBytes}));
  return pointer;
}

Status Call::free(void *pointer) {
  if (!pointer)
    return {};
  auto found = std::ranges::find_if(allocations, startsAt(pointer));
  if (found == allocations.end())
    return makeError(
        CcclErrorExecution, "@", signature.name,
        " frees memory that it did not allocate, or has already freed");
  Allocation allocation = *found;
  allocations.erase(found);
  return release(allocation);
}

Result<void *> Call::acquire(Allocation::Kind kind, size_t bytes) {
  if (isCallers(kind))
    return memory->acquire(bytes);
  Result<HostBuffer> buffer = allocateHostBuffer(bytes);
  RETURN_IF_FAILED(buffer);
  if (kind == Allocation::Workspace)
    std::memset(buffer->get(), 0, kWorkspaceZeroBytes);
  return buffer->release();
}

Status Call::release(const Allocation &allocation) {
  if (isCallers(allocation.kind))
    memory->release(allocation.range.data, allocation.range.size);
  else
    FreeHostMemory()(allocation.range.data);
  return {};
}

Status Call::copy(void *destination, const void *source, size_t bytes) {
  std::memcpy(destination, source, bytes);
  return {};
}

Status Call::callCub(const char *plan, const int64_t *, void *const *, void *) {
  return makeError(CcclErrorExecution, "the program has no plan for '", plan,
                   "'");
}

//===----------------------------------------------------------------------===//
// Arguments
//===----------------------------------------------------------------------===//

Status Call::checkApartFromScratch(std::span<const CcclArray> arguments) const {
  for (size_t i = 0; memory && i < arguments.size(); ++i)
    if (ByteRange span = getSpan(arguments[i]);
        memory->mayOverwrite(span.data, span.size))
      return makeError(CcclErrorInvalidArgument, describeArgument(signature, i),
                       ": expected an array outside the scratch memory");
  return {};
}

Status Call::copyEndangeredArguments(std::span<CcclArray> arguments) {
  auto isWritten = [&](ByteRange span) {
    for (size_t i = 0; i < arguments.size(); ++i) {
      if (!signature.arguments[i].isWritten)
        continue;
      ByteRange other = getSpan(arguments[i]);
      uintptr_t a = getAddress(span.data), b = getAddress(other.data);
      if (std::max(a, b) < std::min(a + span.size, b + other.size))
        return true;
    }
    return false;
  };
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (!signature.arguments[i].mustKeepValues)
      continue;
    ByteRange span = getSpan(arguments[i]);
    if (!isWritten(span))
      continue;
    Result<void *> spanCopy = allocate(Allocation::Device, span.size);
    RETURN_IF_FAILED(spanCopy);
    RETURN_IF_FAILED(copy(*spanCopy, span.data, span.size));
    arguments[i] = getRelocatedView(arguments[i], *spanCopy);
  }
  return {};
}

void *Call::allocateSlot(const ValueType &type) {
  if (type.isArray)
    return arena.allocate(sizeof(Descriptor) +
                          2 * type.shape.size() * sizeof(int64_t));
  return arena.allocate(
      std::max<size_t>(type.element.size, 1),
      std::max(type.element.alignment, alignof(std::max_align_t)));
}

static void storeArgument(const ValueType &type, const CcclArray &array,
                          void *slot) {
  if (!type.isArray) {
    copyElements(getRowMajorView(array, slot), array);
    return;
  }
  int64_t offset = type.offset.value_or(0);
  void *base = addBytes(array.data, -offset * array.elementSize);
  auto *descriptor = new (slot) Descriptor{base, base, offset};
  auto *sizes = reinterpret_cast<int64_t *>(descriptor + 1);
  int64_t *strides = sizes + array.rank;
  auto elementSize =
      std::max<int64_t>(static_cast<int64_t>(array.elementSize), 1);
  for (size_t dim = 0; dim < array.rank; ++dim) {
    int64_t bytes = isStrideUsed(array, dim) ? getStride(array, dim)
                                             : getRowMajorStride(array, dim);
    sizes[dim] = array.shape[dim];
    strides[dim] = type.strides[dim].value_or(bytes / elementSize);
  }
}

//===----------------------------------------------------------------------===//
// Results
//===----------------------------------------------------------------------===//

Result<std::shared_ptr<void>> Call::makeOwner(const Allocation &allocation) {
  if (isCallers(allocation.kind))
    return memory->makeOwner(allocation.range.data, allocation.range.size);
  return std::shared_ptr<void>(allocation.range.data, FreeHostMemory());
}

std::unique_ptr<OwnedArray> Call::makeArray(Allocation::Kind kind,
                                            const CcclArray &view,
                                            std::shared_ptr<void> owner) {
  return std::make_unique<HostArray>(view, std::move(owner));
}

static Result<std::unique_ptr<OwnedArray>> takeScalar(const ValueType &type,
                                                      const void *slot) {
  Result<HostBuffer> buffer = allocateHostBuffer(type.element.size);
  RETURN_IF_FAILED(buffer);
  std::memcpy(buffer->get(), slot, type.element.size);
  CcclArray view = {.data = buffer->get(), .elementSize = type.element.size};
  return {std::make_unique<HostArray>(view, std::move(*buffer))};
}

Result<std::unique_ptr<OwnedArray>> Call::takeArray(const ValueType &type,
                                                    const void *slot) {
  const auto *descriptor = static_cast<const Descriptor *>(slot);
  const auto *sizes = reinterpret_cast<const int64_t *>(descriptor + 1);
  size_t rank = type.shape.size();
  std::pmr::vector<int64_t> strides(sizes + rank, sizes + 2 * rank, &arena);
  for (int64_t &stride : strides)
    stride = static_cast<int64_t>(stride * type.element.size);
  CcclArray view = {
      addBytes(descriptor->aligned, descriptor->offset * type.element.size),
      type.element.size, rank, sizes, strides.data()};

  // Such a result needs no owner, so it may share memory with another. A dry
  // run could not foresee a copy.
  if (memory && memory->mayOverwrite(descriptor->allocated, 1))
    return makeArray(Allocation::Device, view, /*owner=*/nullptr);

  auto taken =
      std::ranges::find_if(allocations, startsAt(descriptor->allocated));
  if (taken == allocations.end() || taken->kind == Allocation::Workspace) {
    // An argument, a global or an earlier result. Each result owns its memory.
    ByteRange span = getSpan(view);
    Result<void *> spanCopy = allocate(Allocation::Device, span.size);
    RETURN_IF_FAILED(spanCopy);
    if (span.size != 0)
      RETURN_IF_FAILED(copy(*spanCopy, span.data, span.size));
    view = getRelocatedView(view, *spanCopy);
    taken = std::ranges::find_if(allocations, startsAt(*spanCopy));
  }
  if (taken == allocations.end())
    return makeArray(Allocation::Device, view, /*owner=*/nullptr);
  Result<std::shared_ptr<void>> owner = makeOwner(*taken);
  RETURN_IF_FAILED(owner);
  Allocation::Kind kind = taken->kind;
  allocations.erase(taken);
  return makeArray(kind, view, std::move(*owner));
}

//===----------------------------------------------------------------------===//
// Running
//===----------------------------------------------------------------------===//

Call &Call::getCurrent() { return *currentCall; }

void Call::unwind() { std::longjmp(landing, 1); }

Status Call::invoke(PackedFunction entry, void **slots) {
  // An external function may itself call a program.
  Call *const outer = std::exchange(currentCall, this);
  if (setjmp(landing) == 0)
    entry(slots);
  currentCall = outer;
  return failure;
}

Result<Results> Call::execute(PackedFunction entry,
                              std::span<const CcclArray> arguments) {
  std::pmr::vector<CcclArray> prepared(arguments.begin(), arguments.end(),
                                       &arena);
  RETURN_IF_FAILED(checkApartFromScratch(arguments));
  RETURN_IF_FAILED(prepare(prepared));
  RETURN_IF_FAILED(copyEndangeredArguments(prepared));

  std::pmr::vector<void *> slots(&arena);
  slots.reserve(arguments.size() + signature.results.size());
  for (size_t i = 0; i < arguments.size(); ++i) {
    slots.push_back(allocateSlot(signature.arguments[i]));
    storeArgument(signature.arguments[i], prepared[i], slots.back());
  }
  for (const ValueType &type : signature.results)
    slots.push_back(allocateSlot(type));
  RETURN_IF_FAILED(invoke(entry, slots.data()));

  Results results;
  results.reserve(signature.results.size());
  for (const ValueType &type : signature.results) {
    const void *slot = slots[arguments.size() + results.size()];
    auto result = type.isArray ? takeArray(type, slot) : takeScalar(type, slot);
    RETURN_IF_FAILED(result);
    results.push_back(std::move(*result));
  }
  return results;
}

Result<Results> Call::run(PackedFunction entry,
                          std::span<const CcclArray> arguments) {
  Result<Results> results = execute(entry, arguments);
  auto keepFirstError = [&](const Status &status) {
    if (status.failed() && !results.failed())
      results = status.error();
  };
  keepFirstError(finish(!results.failed()));
  for (const Allocation &allocation : allocations)
    keepFirstError(release(allocation));
  allocations.clear();
  return results;
}
