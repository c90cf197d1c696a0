//===- RadixSort.cu - CUB's radix sorts -----------------------------------===//

#include "Peer.h"

#include <cub/device/device_radix_sort.cuh>

#include <cstdint>

template <typename Key>
static cudaError_t sortKeys(PeerCall &call) {
  return cub::DeviceRadixSort::SortKeys(
      call.scratch, call.scratchBytes, call.getData<Key>(0),
      call.getData<Key>(1), call.getLength(0), /*begin_bit=*/0,
      /*end_bit=*/8 * sizeof(Key), call.stream);
}

BENCHMARK_EXPORT cudaError_t sortU32(PeerCall &call) {
  return sortKeys<uint32_t>(call);
}

BENCHMARK_EXPORT cudaError_t sortU64(PeerCall &call) {
  return sortKeys<uint64_t>(call);
}

BENCHMARK_EXPORT cudaError_t sortF32(PeerCall &call) {
  return sortKeys<float>(call);
}

BENCHMARK_EXPORT cudaError_t sortPairs(PeerCall &call) {
  return cub::DeviceRadixSort::SortPairs(
      call.scratch, call.scratchBytes, /*d_keys_in=*/call.getData<uint32_t>(0),
      /*d_keys_out=*/call.getData<uint32_t>(2),
      /*d_values_in=*/call.getData<uint32_t>(1),
      /*d_values_out=*/call.getData<uint32_t>(3), call.getLength(0),
      /*begin_bit=*/0, /*end_bit=*/32, call.stream);
}

/// Sorts all the items into the start of the scratch, and copies the first few.
BENCHMARK_EXPORT cudaError_t largest(PeerCall &call) {
  auto sort = [&](float *sorted, void *scratch, size_t &scratchBytes) {
    return cub::DeviceRadixSort::SortKeysDescending(
        scratch, scratchBytes, call.getData<float>(0), sorted,
        call.getLength(0), /*begin_bit=*/0, /*end_bit=*/32, call.stream);
  };
  size_t sortedBytes = call.getLength(0) * sizeof(float);
  if (!call.scratch) {
    cudaError_t error = sort(nullptr, nullptr, call.scratchBytes);
    call.scratchBytes += sortedBytes;
    return error;
  }
  auto *sorted = static_cast<float *>(call.scratch);
  size_t remainingBytes = call.scratchBytes - sortedBytes;
  if (cudaError_t error =
          sort(sorted, sorted + call.getLength(0), remainingBytes))
    return error;
  return cudaMemcpyAsync(call.getData<float>(1), sorted,
                         call.getLength(1) * sizeof(float),
                         cudaMemcpyDeviceToDevice, call.stream);
}
