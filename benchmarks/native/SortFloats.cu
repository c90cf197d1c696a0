//===- SortFloats.cu - CUB's radix sorts of floats ------------------------===//

#include "RadixSort.h"

BENCHMARK_EXPORT_AS(sort, F32, float)
BENCHMARK_EXPORT_AS(sort, F64, double)

/// Sorts all the items into the start of the scratch, and copies the first few.
BENCHMARK_EXPORT cudaError_t largest(PeerCall &call) {
  auto descend = [&](float *sorted, void *scratch, size_t &scratchBytes) {
    return cub::DeviceRadixSort::SortKeysDescending(
        scratch, scratchBytes, call.getData<float>(0), sorted,
        call.getLength(0), /*begin_bit=*/0, /*end_bit=*/32, call.stream);
  };
  size_t sortedBytes = call.getLength(0) * sizeof(float);
  if (!call.scratch) {
    cudaError_t error = descend(nullptr, nullptr, call.scratchBytes);
    call.scratchBytes += sortedBytes;
    return error;
  }
  auto *sorted = static_cast<float *>(call.scratch);
  size_t remainingBytes = call.scratchBytes - sortedBytes;
  if (cudaError_t error =
          descend(sorted, sorted + call.getLength(0), remainingBytes))
    return error;
  return cudaMemcpyAsync(call.getData<float>(1), sorted,
                         call.getLength(1) * sizeof(float),
                         cudaMemcpyDeviceToDevice, call.stream);
}
