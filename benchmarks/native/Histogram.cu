//===- Histogram.cu - CUB's histogram -------------------------------------===//

#include "Peer.h"

#include <cub/device/device_histogram.cuh>

BENCHMARK_EXPORT cudaError_t countInBins(PeerCall &call) {
  return cub::DeviceHistogram::HistogramEven(
      call.scratch, call.scratchBytes, call.getData<float>(0),
      call.getData<int>(1),
      /*num_levels=*/call.getLength(1) + 1, 0.0f, 1.0f, call.getLength(0),
      call.stream);
}
