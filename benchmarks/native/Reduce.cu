//===- Reduce.cu - CUB's reductions ---------------------------------------===//

#include "Wide.h"

#include <cub/device/device_reduce.cuh>

#include <cstdint>

template <typename Item, typename Sum = Item>
static cudaError_t sum(PeerCall &call) {
  return cub::DeviceReduce::Sum(call.scratch, call.scratchBytes,
                                call.getData<Item>(0), call.getData<Sum>(1),
                                call.getLength(0), call.stream);
}

BENCHMARK_EXPORT_AS(sum, F32, float)
BENCHMARK_EXPORT_EACH_WIDTH(sum)

BENCHMARK_EXPORT cudaError_t sumBytes(PeerCall &call) {
  return sum<uint8_t, uint64_t>(call);
}
