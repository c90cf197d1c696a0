//===- cooperative_groups.h - For CUB's transform ---------------*- C++ -*-===//
//
// It copies the tiles at the ends of an array with these.
//
//===----------------------------------------------------------------------===//

#ifndef CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_STANDINS_COOPERATIVE_GROUPS_H
#define CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_STANDINS_COOPERATIVE_GROUPS_H

namespace cooperative_groups {

struct thread_block {};

inline thread_block this_thread_block() { return {}; }

/// The last blocks of a grid run this, so their loads must overlap.
template <typename T>
void memcpy_async(thread_block, T *destination, const T *source, int bytes) {
  constexpr int kBatch = sizeof(T) <= 4 ? 4 : 2;
  int count = bytes / int{sizeof(T)}, stride = blockDim.x;
#pragma unroll 1
  for (int first = threadIdx.x; first < count; first += kBatch * stride) {
    T batch[kBatch];
    for (int i = 0; i < kBatch; ++i)
      batch[i] = source[min(first + i * stride, count - 1)];
    for (int i = 0; i < kBatch; ++i)
      if (first + i * stride < count)
        destination[first + i * stride] = batch[i];
  }
}

inline void wait(thread_block) { __syncthreads(); }

} // namespace cooperative_groups

#endif // CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_STANDINS_COOPERATIVE_GROUPS_H
