//===- SegmentedSort.cu - CUB's sort of segments --------------------------===//

#include "Peer.h"

#include <cub/device/device_segmented_sort.cuh>

#include <cstdint>

BENCHMARK_EXPORT cudaError_t sortSegments(PeerCall &call) {
  const int *offsets = call.getData<int>(1);
  return cub::DeviceSegmentedSort::StableSortKeys(
      call.scratch, call.scratchBytes, call.getData<uint32_t>(0),
      call.getData<uint32_t>(2), call.getLength(0),
      /*num_segments=*/call.getLength(1) - 1, offsets, offsets + 1,
      call.stream);
}
