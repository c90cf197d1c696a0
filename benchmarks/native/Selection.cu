//===- Selection.cu - CUB's selection, partition and differences ----------===//

#include "Peer.h"

#include <cub/device/device_adjacent_difference.cuh>
#include <cub/device/device_partition.cuh>
#include <cub/device/device_select.cuh>

#include <cstdint>

namespace {

template <uint32_t Bound>
struct IsBelow {
  __device__ bool operator()(uint32_t item) const { return item < Bound; }
};

/// Two separate counts, as the array that CUB writes them to.
struct TwoCounts {
  int *first;
  int *second;

  __device__ int &operator[](int part) const {
    return part == 0 ? *first : *second;
  }
};

} // namespace

BENCHMARK_EXPORT cudaError_t keepLowerHalf(PeerCall &call) {
  return cub::DeviceSelect::If(
      call.scratch, call.scratchBytes, call.getData<uint32_t>(0),
      call.getData<uint32_t>(1), call.getData<int>(2), call.getLength(0),
      IsBelow<0x80000000>(), call.stream);
}

BENCHMARK_EXPORT cudaError_t splitInThirds(PeerCall &call) {
  return cub::DevicePartition::If(
      call.scratch, call.scratchBytes, call.getData<uint32_t>(0),
      call.getData<uint32_t>(1), call.getData<uint32_t>(2),
      call.getData<uint32_t>(3),
      TwoCounts{call.getData<int>(4), call.getData<int>(5)}, call.getLength(0),
      IsBelow<0x55555555>(), IsBelow<0xAAAAAAAA>(), call.stream);
}

BENCHMARK_EXPORT cudaError_t differences(PeerCall &call) {
  return cub::DeviceAdjacentDifference::SubtractLeftCopy(
      call.scratch, call.scratchBytes, call.getData<uint32_t>(0),
      call.getData<uint32_t>(1), call.getLength(0), cuda::std::minus<>(),
      call.stream);
}
