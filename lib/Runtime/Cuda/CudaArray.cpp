//===- CudaArray.cpp - A result in GPU memory -----------------------------===//

#include "Cuda/CudaArray.h"

using namespace mlir::cccl::runtime;

Result<std::shared_ptr<ReturnedMemory>>
ReturnedMemory::create(const Device &device, void *pointer, CUstream stream) {
  Result<CUevent> ready =
      isLegacyStream(stream) ? nullptr : device.recordEvent(stream);
  RETURN_IF_FAILED(ready);
  return std::make_shared<ReturnedMemory>(device, pointer, *ready);
}

ReturnedMemory::~ReturnedMemory() {
  ignoreInDestructor(device.withContext([&]() -> Status {
    Status ordered = orderLegacyStream();
    if (ready)
      ignoreInDestructor(device.driver.cuEventDestroy(ready));
    // A leak is better than the reuse of memory that a kernel still writes.
    RETURN_IF_FAILED(ordered);
    return device.free(pointer, /*stream=*/nullptr);
  }));
}

Status ReturnedMemory::orderLegacyStream() const {
  if (!ready)
    return {};
  return device.driver.cuStreamWaitEvent(nullptr, ready, CU_EVENT_WAIT_DEFAULT);
}

Status ReturnedMemory::copyToHost(const CcclArray &destination,
                                  const CcclArray &source) const {
  return device.withContext([&]() -> Status {
    RETURN_IF_FAILED(orderLegacyStream());
    return device.copyToHost(destination, source, /*stream=*/nullptr);
  });
}

static CcclArray inCudaMemory(CcclArray array) {
  array.memory = CcclMemoryCuda;
  return array;
}

CudaArray::CudaArray(const CcclArray &view,
                     const std::shared_ptr<ReturnedMemory> &memory)
    : SharedArray(inCudaMemory(view), memory), memory(memory.get()) {}

Status CudaArray::copyToHost(void *destination) const {
  if (!memory)
    return {};
  return memory->copyToHost(getRowMajorView(getView(), destination), getView());
}
