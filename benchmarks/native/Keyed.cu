//===- Keyed.cu - CUB's algorithms over runs of equal keys ----------------===//

#include "Peer.h"

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

#include <cstdint>

static cudaError_t prefixSumByKey(PeerCall &call, int keys, int values,
                                  int output) {
  return cub::DeviceScan::InclusiveSumByKey(
      call.scratch, call.scratchBytes, call.getData<uint32_t>(keys),
      call.getData<float>(values), call.getData<float>(output),
      call.getLength(values), cuda::std::equal_to<>(), call.stream);
}

template <typename Key>
static cudaError_t firstOfRuns(PeerCall &call) {
  return cub::DeviceSelect::UniqueByKey(
      call.scratch, call.scratchBytes, call.getData<Key>(0),
      call.getData<uint32_t>(1), call.getData<Key>(2),
      call.getData<uint32_t>(3), call.getData<int>(4), call.getLength(0),
      call.stream);
}

template <typename Key>
static cudaError_t sumRuns(PeerCall &call) {
  return cub::DeviceReduce::ReduceByKey(
      call.scratch, call.scratchBytes, /*d_keys_in=*/call.getData<Key>(0),
      /*d_unique_out=*/call.getData<Key>(2),
      /*d_values_in=*/call.getData<float>(1),
      /*d_aggregates_out=*/call.getData<float>(3), call.getData<int>(4),
      cuda::std::plus<>(), call.getLength(0), call.stream);
}

BENCHMARK_EXPORT_AS(firstOfRuns, U8, uint8_t)
BENCHMARK_EXPORT_AS(firstOfRuns, U16, uint16_t)
BENCHMARK_EXPORT_AS(firstOfRuns, U32, uint32_t)
BENCHMARK_EXPORT_AS(firstOfRuns, U64, uint64_t)
BENCHMARK_EXPORT_AS(sumRuns, U8, uint8_t)
BENCHMARK_EXPORT_AS(sumRuns, U16, uint16_t)
BENCHMARK_EXPORT_AS(sumRuns, U32, uint32_t)
BENCHMARK_EXPORT_AS(sumRuns, U64, uint64_t)

BENCHMARK_EXPORT cudaError_t encodeRuns(PeerCall &call) {
  return cub::DeviceRunLengthEncode::Encode(
      call.scratch, call.scratchBytes, call.getData<uint32_t>(0),
      call.getData<uint32_t>(1), call.getData<int>(2), call.getData<int>(3),
      call.getLength(0), call.stream);
}

BENCHMARK_EXPORT cudaError_t prefixSumRuns(PeerCall &call) {
  return prefixSumByKey(call, /*keys=*/0, /*values=*/1, /*output=*/2);
}

BENCHMARK_EXPORT cudaError_t prefixSumSegments(PeerCall &call) {
  return prefixSumByKey(call, /*keys=*/3, /*values=*/0, /*output=*/2);
}
