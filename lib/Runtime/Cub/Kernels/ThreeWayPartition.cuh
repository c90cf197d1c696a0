//===- ThreeWayPartition.cuh - cub::DevicePartition ------------*- CUDA -*-===//

#ifndef CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_THREEWAYPARTITION_CUH
#define CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_THREEWAYPARTITION_CUH

#include "Sweep.cuh"

#include <cub/agent/agent_three_way_partition.cuh>
#include <cub/device/dispatch/tuning/tuning_three_way_partition.cuh>

namespace {

namespace partition = cub::detail::three_way_partition;

using Item = Config::item;
using Items = Input<Config::input, Item>;
using Part = Storer<Item, GroupStore>;
template <typename Policy>
using AgentFor = partition::AgentThreeWayPartition<
    Policy, Items, Part, Part, Part, Functor<bool, role::test>,
    Functor<bool, role::test2>, int, FromStart>;
using Tuning = partition::policy_hub<Item, int>::MaxPolicy;

struct Tiles
    : Sweeper<Tuning::ActivePolicy::ThreeWayPartitionPolicy, AgentFor> {
  static void run(const Call &call, const SweepArguments &a) {
    Portion portion(call, a);
    if (getTileBegin() >= portion.size)
      return;
    __shared__ Storage storage;
    States states = getStates(a);
    FromStart context;
    Agent(storage,
          makeIterator<Items>(a.arrays.input, call.load) + portion.begin,
          Part({call.store, 0}) + portion.getNumFirst(),
          Part({call.store, 1}) + portion.getNumSecond(),
          Part({call.store, 2}) + portion.getNumRejected(), {call.test},
          {call.test2}, static_cast<int>(portion.size), context)
        .ConsumeRange(countTiles(portion.size), states, portion);
  }
};

using Reset = ResetAndCount<Tiles>;

} // namespace

#endif // CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_THREEWAYPARTITION_CUH
