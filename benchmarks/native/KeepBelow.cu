//===- KeepBelow.cu - CUB's selection by a run-time bound -----------------===//

#include "Wide.h"

#include <cub/device/device_select.cuh>

#include <type_traits>

namespace {

template <typename Bound>
struct IsBelow {
  Bound bound;

  __device__ bool operator()(Bound item) const { return item < bound; }
  __device__ bool operator()(Wide item) const { return item.high < bound; }
};

template <typename T>
cudaError_t keepBelow(PeerCall &call) {
  using Bound = std::conditional_t<std::is_same_v<T, Wide>, uint64_t, T>;
  return cub::DeviceSelect::If(
      call.scratch, call.scratchBytes, call.getData<T>(0), call.getData<T>(2),
      call.getData<int>(3), call.getLength(0),
      IsBelow<Bound>{*call.getData<Bound>(1)}, call.stream);
}

} // namespace

BENCHMARK_EXPORT_EACH_WIDTH(keepBelow)
