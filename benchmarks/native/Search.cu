//===- Search.cu - Thrust's vectorised search -----------------------------===//

#include "Peer.h"

#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>
#include <thrust/system_error.h>

#include <cstdint>

BENCHMARK_EXPORT cudaError_t lowerBounds(PeerCall &call) {
  if (!call.scratch)
    return cudaSuccess;
  const uint32_t *needles = call.getData<uint32_t>(0);
  const uint32_t *table = call.getData<uint32_t>(1);
  try {
    thrust::lower_bound(thrust::cuda::par_nosync.on(call.stream), table,
                        table + call.getLength(1), needles,
                        needles + call.getLength(0), call.getData<uint32_t>(2));
  } catch (const thrust::system_error &error) {
    return static_cast<cudaError_t>(error.code().value());
  }
  return cudaSuccess;
}
