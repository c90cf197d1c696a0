//===- Reduce.cu - CUB's reductions ---------------------------------------===//

#include "Peer.h"

#include <cub/device/device_reduce.cuh>

#include <cstdint>

template <typename Item, typename Sum = Item>
static cudaError_t sum(PeerCall &call) {
  return cub::DeviceReduce::Sum(call.scratch, call.scratchBytes,
                                call.getData<Item>(0), call.getData<Sum>(1),
                                call.getLength(0), call.stream);
}

BENCHMARK_EXPORT cudaError_t sumF32(PeerCall &call) { return sum<float>(call); }

BENCHMARK_EXPORT cudaError_t sumU32(PeerCall &call) {
  return sum<uint32_t>(call);
}

BENCHMARK_EXPORT cudaError_t sumU8(PeerCall &call) {
  return sum<uint8_t, uint64_t>(call);
}
