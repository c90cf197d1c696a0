//===- Copy.cu - The device copy that sets the floor ----------------------===//

#include "Peer.h"

BENCHMARK_EXPORT cudaError_t copyBytes(PeerCall &call) {
  if (!call.scratch)
    return cudaSuccess;
  return cudaMemcpyAsync(call.getData<void>(1), call.getData<void>(0),
                         call.getLength(0), cudaMemcpyDeviceToDevice,
                         call.stream);
}
