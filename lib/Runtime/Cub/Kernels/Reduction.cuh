//===- Reduction.cuh - What the two reductions share -----------*- CUDA -*-===//

#ifndef CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_REDUCTION_CUH
#define CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_REDUCTION_CUH

#include "Call.cuh"

#include <cub/device/dispatch/kernels/reduce.cuh>
#include <cub/device/dispatch/tuning/tuning_reduce.cuh>

namespace {

namespace reduce = cub::detail::reduce;

using Item = Config::item;
using Combine = Operator<Config::combine, Item>;
using Convert = Operator<
    If<kIs<Config::convert, function>, function, cuda::std::__identity>, Item,
    role::convert>;
using Tuning = reduce::policy_hub<Item, u32, Combine>::MaxPolicy;
using Policy = Tuning::ActivePolicy::ReducePolicy;

template <typename Items, typename Index = int>
using AgentFor =
    reduce::AgentReduce<Policy, Items, Item *, Index, Combine, Item, Convert>;

constexpr Shape kReduceShape{
    Policy::BLOCK_THREADS, Policy::BLOCK_THREADS * Policy::ITEMS_PER_THREAD,
    sizeof(AgentFor<Item *>::TempStorage), sizeof(Item)};

inline Combine getCombine(const Call &call) {
  return makeOperator<Config::combine, Item>(call.combine);
}

template <typename Result = Convert>
Result getConvert(const Call &call) {
  if constexpr (kIs<Config::convert, function>)
    return Result{call.convert};
  else
    return {};
}

} // namespace

#endif // CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_REDUCTION_CUH
