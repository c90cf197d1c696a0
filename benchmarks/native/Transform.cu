//===- Transform.cu - CUB's transforms ------------------------------------===//

#include "Wide.h"

#include <cub/device/device_transform.cuh>

#include <cstdint>

namespace {

template <typename T>
struct AddTriple {
  __device__ T operator()(T a, T b) const { return static_cast<T>(a + 3 * b); }
};

template <typename T>
cudaError_t addTriple(PeerCall &call) {
  return cub::DeviceTransform::Transform(
      call.scratch, call.scratchBytes,
      cuda::std::make_tuple(call.getData<T>(0), call.getData<T>(1)),
      call.getData<T>(2), call.getLength(0), AddTriple<T>(), call.stream);
}

} // namespace

BENCHMARK_EXPORT_AS(addTriple, F32, float)
BENCHMARK_EXPORT_EACH_WIDTH(addTriple)
