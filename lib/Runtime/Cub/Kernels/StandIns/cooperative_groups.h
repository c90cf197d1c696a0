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

template <typename T>
void memcpy_async(thread_block, T *destination, const T *source, int bytes) {
  for (int i = threadIdx.x; i < bytes / int{sizeof(T)}; i += blockDim.x)
    destination[i] = source[i];
}

inline void wait(thread_block) { __syncthreads(); }

} // namespace cooperative_groups

#endif // CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_STANDINS_COOPERATIVE_GROUPS_H
