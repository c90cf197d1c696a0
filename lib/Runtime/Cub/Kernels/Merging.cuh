//===- Merging.cuh - What merges and merge sorts share ---------*- CUDA -*-===//

#ifndef CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_MERGING_CUH
#define CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_MERGING_CUH

#include "Call.cuh"

namespace {

constexpr Shape kPartitionShape{256};

/// Where this block's agent should read its two partitions. Unsorted input or a
/// bad comparator can put them out of order, and CUB would then go out of
/// bounds.
inline Offset *getSafePartitions(const MergeArguments &a, int tileItems) {
  Offset *partitions = global(a.partitions);
  Offset tile = blockIdx.x, begin = partitions[tile];
  Offset size = partitions[tile + 1] - begin;
  if (size >= 0 && size <= tileItems)
    return partitions;
  // The agent adds the tile's number again, so each tile has two of its own.
  partitions = global(a.sparePartitions) + tile;
  if (threadIdx.x == 0) {
    partitions[tile] = begin;
    partitions[tile + 1] = begin + (size < 0 ? 0 : tileItems);
  }
  __syncthreads();
  return partitions;
}

} // namespace

#endif // CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_MERGING_CUH
