//===- Merging.cuh - What merges and merge sorts share ---------*- CUDA -*-===//

#ifndef CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_MERGING_CUH
#define CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_MERGING_CUH

#include "Call.cuh"

#include <cuda/std/__algorithm_>

namespace {

constexpr Shape kPartitionShape{256};

/// Where this block's tile starts and ends in the first of two sequences.
/// Unsorted input or a bad comparator can put those out of order, and CUB would
/// then go out of bounds.
inline Bounds getSafePartitions(const MergeArguments &a, int tileSize) {
  const Offset *own = global(a.partitions) + blockIdx.x;
  Offset begin = own[0];
  return {begin, begin + cuda::std::clamp<Offset>(own[1] - begin, 0, tileSize)};
}

} // namespace

#endif // CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_MERGING_CUH
