//===- ForEach.cuh - cub::DeviceFor ----------------------------*- CUDA -*-===//

#ifndef CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_FOREACH_CUH
#define CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_FOREACH_CUH

#include "Call.cuh"

#include <cub/device/dispatch/kernels/for_each.cuh>
#include <cub/device/dispatch/tuning/tuning_for.cuh>

namespace {

struct Visit {
  using Tuning = cub::detail::for_each::policy_hub_t::MaxPolicy;
  using Policy = Tuning::ActivePolicy::for_policy_t;

  static constexpr Shape kShape{
      Policy::block_threads, Policy::block_threads * Policy::items_per_thread};

  static void run(const Call &call, const TransformArguments &) {
    Offset count = call.getCount();
    if (Offset{blockIdx.x} * kShape.tileItems < count)
      cub::detail::for_each::static_kernel<Tuning>(count, call.store);
  }
};

} // namespace

#endif // CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_FOREACH_CUH
