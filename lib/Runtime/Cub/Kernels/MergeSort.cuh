//===- MergeSort.cuh - cub::DeviceMergeSort --------------------*- CUDA -*-===//

#ifndef CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_MERGESORT_CUH
#define CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_MERGESORT_CUH

#include "Merging.cuh"

#include <cub/device/dispatch/kernels/merge_sort.cuh>
#include <cub/device/dispatch/tuning/tuning_merge_sort.cuh>

namespace {

namespace sort = cub::detail::merge_sort;

using Key = Config::key;
using Value = Config::value;
using Less = Comparison;
using Tuning = sort::policy_hub<Key *>::MaxPolicy;
using Agents =
    sort::merge_sort_vsmem_helper_t<Tuning::ActivePolicy::MergeSortPolicy,
                                    Key *, Value *, Key *, Value *, Offset,
                                    Less, Key, Value>;

constexpr int kTileItems = Agents::policy_t::ITEMS_PER_TILE;

/// The agents' own entry points take the last block to be the last tile, which
/// with a count it need not be.
template <typename Agent>
struct Tile {
  static constexpr Shape kShape{Agents::policy_t::BLOCK_THREADS, kTileItems,
                                sizeof(typename Agent::TempStorage)};

  explicit Tile(const Call &call)
      : count(call.getCount()), begin(Offset{blockIdx.x} * kTileItems),
        size(static_cast<int>(getLesser(count - begin, kTileItems))) {}

  Offset count, begin;
  int size;
};

struct Blocks : Tile<Agents::block_sort_agent_t> {
  using Agent = Agents::block_sort_agent_t;

  static void run(const Call &call, const MergeArguments &a) {
    Tile tile(call);
    if (tile.begin >= tile.count)
      return;
    __shared__ Agent::TempStorage storage;
    Agent agent(
        a.isInOutput, storage, Agent::KeysLoadIt(global<Key>(a.arrays.input)),
        Agent::ItemsLoadIt(global<Value>(a.arrays.input2)), tile.count,
        global<Key>(a.arrays.output), global<Value>(a.arrays.output2),
        global<Key>(a.spareKeys), global<Value>(a.spareValues), {call.compare});
    if (tile.size == kTileItems)
      agent.consume_tile</*IS_LAST_TILE=*/false>(tile.begin, kTileItems);
    else
      agent.consume_tile</*IS_LAST_TILE=*/true>(tile.begin, tile.size);
  }
};

/// This kernel and the next start early, and CUB's agents wait for the one
/// before. The count is ready by then, since `Blocks` does not start early.
struct Partitions {
  static constexpr Shape kShape = kPartitionShape;

  static void run(const Call &call, const MergeArguments &a) {
    Offset count = call.getCount();
    sort::DeviceMergeSortPartitionKernel(
        a.isInOutput, global<Key>(a.arrays.output), global<Key>(a.spareKeys),
        count, cuda::ceil_div(count, Offset{kTileItems}) + 1,
        global(a.partitions), Less{call.compare}, a.tilesPerRun, kTileItems);
  }
};

struct Tiles : Tile<Agents::merge_agent_t> {
  using Agent = Agents::merge_agent_t;

  static void run(const Call &call, const MergeArguments &a) {
    Tile tile(call);
    // The agent waits only after it has read the partitions.
    _CCCL_PDL_GRID_DEPENDENCY_SYNC();
    if (tile.begin >= tile.count)
      return;
    auto [begin, end] = getSafePartitions(a, tile.size);
    Offset partitions[] = {begin, end};
    Key *keys = global<Key>(a.arrays.output);
    Value *values = global<Value>(a.arrays.output2);
    Key *spareKeys = global<Key>(a.spareKeys);
    Value *spareValues = global<Value>(a.spareValues);

    __shared__ Agent::TempStorage storage;
    Agent agent(a.isInOutput, storage, Agent::KeysLoadPingIt(keys),
                Agent::ItemsLoadPingIt(values),
                Agent::KeysLoadPongIt(spareKeys),
                Agent::ItemsLoadPongIt(spareValues), tile.count, spareKeys,
                spareValues, keys, values, {call.compare},
                partitions - Offset{blockIdx.x}, a.tilesPerRun);
    if (tile.size == kTileItems)
      agent.consume_tile</*IS_FULL_TILE=*/true>(threadIdx.x, blockIdx.x,
                                                tile.begin, kTileItems);
    else
      agent.consume_tile</*IS_FULL_TILE=*/false>(threadIdx.x, blockIdx.x,
                                                 tile.begin, tile.size);
  }
};

} // namespace

#endif // CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_MERGESORT_CUH
