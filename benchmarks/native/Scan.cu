//===- Scan.cu - CUB's scans ----------------------------------------------===//

#include "Wide.h"

#include <cub/device/device_scan.cuh>

#include <cstdint>

namespace {

/// The map from x to scale * x + shift.
struct alignas(8) Affine {
  uint32_t scale;
  uint32_t shift;
};

struct Compose {
  __device__ Affine operator()(Affine earlier, Affine later) const {
    return {later.scale * earlier.scale,
            later.scale * earlier.shift + later.shift};
  }
};

template <typename T>
cudaError_t prefixSum(PeerCall &call) {
  return cub::DeviceScan::InclusiveSum(call.scratch, call.scratchBytes,
                                       call.getData<T>(0), call.getData<T>(1),
                                       call.getLength(0), call.stream);
}

} // namespace

BENCHMARK_EXPORT_AS(prefixSum, F32, float)
BENCHMARK_EXPORT_EACH_WIDTH(prefixSum)

BENCHMARK_EXPORT cudaError_t composeAffine(PeerCall &call) {
  return cub::DeviceScan::InclusiveScan(
      call.scratch, call.scratchBytes, call.getData<Affine>(0),
      call.getData<Affine>(1), Compose(), call.getLength(0), call.stream);
}
