//===- Merge.cu - CUB's merge sort and merge ------------------------------===//

#include "Peer.h"

#include <cub/device/device_merge.cuh>
#include <cub/device/device_merge_sort.cuh>

#include <cstdint>

namespace {

struct MaskedLess {
  uint32_t mask;

  __device__ bool operator()(uint32_t a, uint32_t b) const {
    return (a ^ mask) < (b ^ mask);
  }
};

} // namespace

BENCHMARK_EXPORT cudaError_t sortMasked(PeerCall &call) {
  return cub::DeviceMergeSort::StableSortKeysCopy(
      call.scratch, call.scratchBytes, call.getData<uint32_t>(0),
      call.getData<uint32_t>(2), call.getLength(0),
      MaskedLess{*call.getData<uint32_t>(1)}, call.stream);
}

BENCHMARK_EXPORT cudaError_t mergeKeys(PeerCall &call) {
  return cub::DeviceMerge::MergeKeys(
      call.scratch, call.scratchBytes, call.getData<uint32_t>(0),
      call.getLength(0), call.getData<uint32_t>(1), call.getLength(1),
      call.getData<uint32_t>(2), cuda::std::less<>(), call.stream);
}
