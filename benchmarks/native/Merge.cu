//===- Merge.cu - CUB's merge sort and merge ------------------------------===//

#include "Peer.h"

#include <cub/device/device_merge.cuh>
#include <cub/device/device_merge_sort.cuh>

#include <cstdint>

namespace {

template <typename T>
struct MaskedLess {
  T mask;

  __device__ bool operator()(T a, T b) const { return (a ^ mask) < (b ^ mask); }
};

template <typename T>
cudaError_t sortMasked(PeerCall &call) {
  return cub::DeviceMergeSort::StableSortKeysCopy(
      call.scratch, call.scratchBytes, call.getData<T>(0), call.getData<T>(2),
      call.getLength(0), MaskedLess<T>{*call.getData<T>(1)}, call.stream);
}

} // namespace

BENCHMARK_EXPORT_AS(sortMasked, U8, uint8_t)
BENCHMARK_EXPORT_AS(sortMasked, U16, uint16_t)
BENCHMARK_EXPORT_AS(sortMasked, U32, uint32_t)
BENCHMARK_EXPORT_AS(sortMasked, U64, uint64_t)

BENCHMARK_EXPORT cudaError_t mergeKeys(PeerCall &call) {
  return cub::DeviceMerge::MergeKeys(
      call.scratch, call.scratchBytes, call.getData<uint32_t>(0),
      call.getLength(0), call.getData<uint32_t>(1), call.getLength(1),
      call.getData<uint32_t>(2), cuda::std::less<>(), call.stream);
}
