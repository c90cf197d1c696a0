//===- CudaArray.cpp - A result in GPU memory -----------------------------===//

#include "Cuda/CudaArray.h"

using namespace mlir::cccl::runtime;

ReadyEvent::~ReadyEvent() {
  if (context.isAlive())
    ignoreInDestructor(context.withContext(
        [&] { return context.driver.cuEventDestroy(handle); }));
}

ReturnedMemory::~ReturnedMemory() {
  void *pointer = ready ? block.data : spares->keep(kLegacyStreamId, block);
  if (!pointer || !context.isAlive())
    return;
  ignoreInDestructor(context.besideCaptures([&]() -> Status {
    // A leak is better than the reuse of memory that a kernel still writes.
    RETURN_IF_FAILED(orderLegacyStream());
    return context.free(pointer, /*stream=*/nullptr);
  }));
}

Status ReturnedMemory::orderLegacyStream() const {
  if (!ready)
    return {};
  return context.driver.cuStreamWaitEvent(nullptr, ready->getHandle(),
                                          CU_EVENT_WAIT_DEFAULT);
}

static CcclArray inCudaMemory(CcclArray array) {
  array.memory = CcclMemoryCuda;
  return array;
}

CudaArray::CudaArray(const CcclArray &view, const CudaContext &context,
                     const std::shared_ptr<ReturnedMemory> &memory)
    : SharedArray(inCudaMemory(view), memory), context(context),
      memory(memory.get()) {}

CudaArray::CudaArray(const CcclArray &view, const CudaContext &context,
                     std::shared_ptr<void> owner, CUstream stream)
    : SharedArray(inCudaMemory(view), std::move(owner)), context(context),
      stream(stream) {}

Status CudaArray::copyToHost(void *destination) const {
  CcclArray view = getView();
  if (isEmpty(view))
    return {};
  return context.besideCaptures([&]() -> Status {
    if (memory)
      RETURN_IF_FAILED(memory->orderLegacyStream());
    return context.copyToHost(getRowMajorView(view, destination), view, stream);
  });
}
