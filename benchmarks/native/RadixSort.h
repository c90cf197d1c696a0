//===- RadixSort.h - CUB's radix sorts --------------------------*- C++ -*-===//
//
// Each type takes nvcc many seconds, so several files share the work.
//
//===----------------------------------------------------------------------===//

#ifndef CCCL_MLIR_BENCHMARKS_RADIXSORT_H
#define CCCL_MLIR_BENCHMARKS_RADIXSORT_H

#include "Peer.h"

#include <cub/device/device_radix_sort.cuh>

#include <cstdint>

template <typename Key>
cudaError_t sort(PeerCall &call) {
  return cub::DeviceRadixSort::SortKeys(
      call.scratch, call.scratchBytes, call.getData<Key>(0),
      call.getData<Key>(1), call.getLength(0), /*begin_bit=*/0,
      /*end_bit=*/8 * sizeof(Key), call.stream);
}

template <typename T>
cudaError_t sortPairs(PeerCall &call) {
  return cub::DeviceRadixSort::SortPairs(
      call.scratch, call.scratchBytes, /*d_keys_in=*/call.getData<T>(0),
      /*d_keys_out=*/call.getData<T>(2), /*d_values_in=*/call.getData<T>(1),
      /*d_values_out=*/call.getData<T>(3), call.getLength(0), /*begin_bit=*/0,
      /*end_bit=*/8 * sizeof(T), call.stream);
}

#endif // CCCL_MLIR_BENCHMARKS_RADIXSORT_H
