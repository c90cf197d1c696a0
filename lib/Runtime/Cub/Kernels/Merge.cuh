//===- Merge.cuh - cub::DeviceMerge ----------------------------*- CUDA -*-===//

#ifndef CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_MERGE_CUH
#define CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_MERGE_CUH

#include "Merging.cuh"

#include <cub/agent/agent_merge.cuh>
#include <cub/device/dispatch/tuning/tuning_merge.cuh>

namespace {

namespace merge = cub::detail::merge;

using Item = Config::item;
using First = Input<Config::input, Item>;
using Second = Input<Config::input2, Item, role::load2>;
using Results = Output<Config::output, Item>;
template <typename Policy>
using AgentFor = merge::agent_t<Policy, First, none *, Second, none *, Results,
                                none *, int, Comparison>;
using Tuning = merge::policy_hub<Item, none>::max_policy;

struct Counts {
  Offset first, second;
};

struct Tiles : Fitted<Tuning::ActivePolicy::merge_policy, AgentFor> {
  static void run(const Call &call, const MergeArguments &a) {
    auto [first, second] = call.count.get<Counts>();
    Offset remaining = first + second - getTileBegin();
    if (remaining <= 0)
      return;
    auto size = static_cast<int>(getLesser(remaining, kTileItems));
    auto [begin, end] = getSafePartitions(a, size);

    // The agent sees this tile alone, so that its offsets need only 32 bits.
    int partitions[] = {0, static_cast<int>(end - begin)};
    __shared__ Storage storage;
    Agent agent{
        storage.Alias(),
        Agent::keys_load_it1(makeIterator<First>(a.arrays.input, call.load) +
                             begin),
        Agent::items_load_it1(static_cast<none *>(nullptr)),
        partitions[1],
        Agent::keys_load_it2(makeIterator<Second>(a.arrays.input2, call.load2) +
                             (getTileBegin() - begin)),
        Agent::items_load_it2(static_cast<none *>(nullptr)),
        size - partitions[1],
        makeIterator<Results>(a.arrays.output, call.store) + getTileBegin(),
        nullptr,
        {call.compare},
        partitions};
    if (size == kTileItems)
      agent.consume_tile</*IsFullTile=*/true>(0, 0, kTileItems);
    else
      agent.consume_tile</*IsFullTile=*/false>(0, 0, size);
  }
};

struct Partitions {
  static constexpr Shape kShape = kPartitionShape;

  static void run(const Call &call, const MergeArguments &a) {
    auto [first, second] = call.count.get<Counts>();
    Offset tile = getThreadInGrid();
    if (tile <= Tiles::countTiles(first + second))
      global(a.partitions)[tile] = cub::MergePath(
          makeIterator<First>(a.arrays.input, call.load),
          makeIterator<Second>(a.arrays.input2, call.load2), first, second,
          getLesser(tile * Tiles::kTileItems, first + second),
          Comparison{call.compare});
  }
};

} // namespace

#endif // CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_MERGE_CUH
