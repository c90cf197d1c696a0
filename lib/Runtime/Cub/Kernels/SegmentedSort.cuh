//===- SegmentedSort.cuh - cub::DeviceSegmentedSort ------------*- CUDA -*-===//
//
// As in CUB, a partition lists the segments by size for three agents. CUB then
// waits for the counts, but here the blocks loop over their list. A few
// segments are not listed, and all go to the kernel for large ones.
//
//===----------------------------------------------------------------------===//

#ifndef CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_SEGMENTEDSORT_CUH
#define CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_SEGMENTEDSORT_CUH

#include "Sweep.cuh"

#include <cub/agent/agent_segmented_radix_sort.cuh>
#include <cub/agent/agent_sub_warp_merge_sort.cuh>
#include <cub/agent/agent_three_way_partition.cuh>
#include <cub/device/dispatch/tuning/tuning_segmented_sort.cuh>
#include <cub/device/dispatch/tuning/tuning_three_way_partition.cuh>

namespace {

namespace partition = cub::detail::three_way_partition;

using Key = Config::key;
using Value = Config::value;
using Arguments = SegmentedSortArguments;
using Policies =
    cub::detail::segmented_sort::policy_hub<Key,
                                            Value>::MaxPolicy::ActivePolicy;
using WarpPolicies = Policies::SmallAndMediumSegmentedSortPolicyT;
using SmallPolicy = WarpPolicies::SmallPolicyT;
using MediumPolicy = WarpPolicies::MediumPolicyT;

static_assert(Policies::PARTITIONING_THRESHOLD == kMaxUnlistedSegments);

constexpr bool kIsDescending = kIs<Config::order, descending>;

/// The segments of this launch, which are numbered from zero.
struct Segments {
  Segments(const Call &call, const Arguments &a)
      : bounds(call.bounds), first(a.begin),
        count(getLesser(call.getCount(), a.end) - a.begin) {}

  Bounds operator[](u32 i) const { return bounds.get<Bounds>(first + i); }

  role::bounds bounds;
  Offset first, count;
};

//===----------------------------------------------------------------------===//
// Listing the segments
//===----------------------------------------------------------------------===//

struct Number {
  template <typename T>
  T get(Offset index) const {
    return static_cast<T>(index);
  }
};

template <int Limit, bool IsLonger>
struct HasLength {
  bool operator()(u32 i) const {
    auto [begin, end] = segments[i];
    return (end - begin > Limit) == IsLonger;
  }

  Segments segments;
};

struct FromBack {
  void operator()(Offset index, u32 segment) const { last[-index] = segment; }

  u32 *last;
};

template <typename Policy>
using ListAgentFor = partition::AgentThreeWayPartition<
    Policy, Loader<u32, Number>, u32 *, u32 *, Storer<u32, FromBack>,
    HasLength<MediumPolicy::ITEMS_PER_TILE, true>,
    HasLength<SmallPolicy::ITEMS_PER_TILE, false>, int, FromStart>;
using ListTuning = partition::policy_hub<u32, int>::MaxPolicy::ActivePolicy;

struct List : Sweeper<ListTuning::ThreeWayPartitionPolicy, ListAgentFor> {
  static void run(const Call &call, const Arguments &a) {
    Segments segments(call, a);
    if (getTileBegin() >= segments.count)
      return;
    __shared__ Storage storage;
    States states = getStates(a);
    u32 *large = global(a.largeAndMedium);
    FromStart context;
    Agent(storage, Loader<u32, Number>({}), large, global(a.small),
          Storer<u32, FromBack>({large + segments.count - 1}), {segments},
          {segments}, static_cast<int>(segments.count), context)
        .ConsumeRange(countTiles(segments.count), states,
                      [&](int numLarge, int numSmall) {
                        global(a.counts)[0] = numLarge;
                        global(a.counts)[1] = numSmall;
                      });
  }
};

struct Reset {
  static constexpr Shape kShape = kResetShape;

  static void run(const Call &, const Arguments &a) {
    List::resetStates(a);
    if (getThreadInGrid() < 2)
      global(a.counts)[threadIdx.x] = 0;
  }
};

//===----------------------------------------------------------------------===//
// Sorting them
//===----------------------------------------------------------------------===//

/// Keys and their values.
struct Items {
  Items(void *keys, void *values, Offset begin)
      : keys(global<Key>(keys) + begin), values(global<Value>(values) + begin) {
  }

  Key *keys;
  Value *values;
};

/// A few lanes sort each segment.
template <typename Policy, bool IsSmall>
struct Teams {
  using Agent =
      cub::detail::sub_warp_merge_sort::AgentSubWarpSort<kIsDescending, Policy,
                                                         Key, Value, int>;

  static constexpr int kTeams =
      WarpPolicies::BLOCK_THREADS / Policy::WARP_THREADS;
  static constexpr Shape kShape =
      withRegisters({WarpPolicies::BLOCK_THREADS, kTeams,
                     kTeams * sizeof(typename Agent::TempStorage)},
                    sizeof(Key) == 4 && kIs<Value, none>, 32);

  static void sort(typename Agent::TempStorage &storage, const Arguments &a,
                   Bounds segment) {
    Items from(a.arrays.input, a.arrays.input2, segment.begin);
    Items to(a.arrays.output, a.arrays.output2, segment.begin);
    Agent(storage).ProcessSegment(static_cast<int>(segment.end - segment.begin),
                                  from.keys, to.keys, from.values, to.values);
  }

  static void run(const Call &call, const Arguments &a) {
    Segments segments(call, a);
    const Offset *counts = global(a.counts);
    Offset size = IsSmall ? counts[1] : segments.count - counts[0] - counts[1];
    if (size <= 0)
      return;
    const u32 *list = IsSmall
                          ? global(a.small)
                          : global(a.largeAndMedium) + segments.count - size;

    __shared__ typename Agent::TempStorage storage[kTeams];
    u32 team = threadIdx.x / Policy::WARP_THREADS;
    for (u32 first = blockIdx.x * kTeams; first < static_cast<u32>(size);
         first += gridDim.x * kTeams) {
      if (first + team < static_cast<u32>(size))
        sort(storage[team], a, segments[list[first + team]]);
      // Teams that drifted apart would go on one at a time.
      __syncwarp();
    }
  }
};

using Small = Teams<SmallPolicy, /*IsSmall=*/true>;
using Medium = Teams<MediumPolicy, /*IsSmall=*/false>;

/// A block sorts each segment by digits.
struct Large {
  using Policy = Policies::LargeSegmentPolicy;
  using Agent =
      cub::detail::radix_sort::AgentSegmentedRadixSort<kIsDescending, Policy,
                                                       Key, Value, Offset>;

  union Storage {
    Agent::TempStorage block;
    Medium::Agent::TempStorage team;
  };

  static constexpr int kKeyBits = 8 * sizeof(Key);
  static constexpr int kDigitBits = Policy::RADIX_BITS;
  static constexpr Shape kShape{Policy::BLOCK_THREADS, /*tileItems=*/1,
                                sizeof(Storage), /*tileBytes=*/0, kDigitBits};

  static void sort(Agent::TempStorage &storage, const Arguments &a,
                   Bounds segment) {
    Offset size = segment.end - segment.begin;
    Agent agent(size, storage);
    Items from(a.arrays.input, a.arrays.input2, segment.begin);
    Items to(a.arrays.output, a.arrays.output2, segment.begin);
    if (size < Policy::BLOCK_THREADS * Policy::ITEMS_PER_THREAD)
      return agent.ProcessSinglePass(0, kKeyBits, from.keys, from.values,
                                     to.keys, to.values);
    Items next(a.spareKeys, a.spareValues, segment.begin);
    if (cuda::ceil_div(kKeyBits, kDigitBits) % 2 == 0)
      cuda::std::swap(to, next);
#pragma unroll 1
    for (int bit = 0; bit < kKeyBits; bit += kDigitBits) {
      agent.ProcessIterative(bit, min(kDigitBits, kKeyBits - bit), from.keys,
                             from.values, to.keys, to.values);
      __syncthreads();
      from = to;
      cuda::std::swap(to, next);
    }
  }

  static void run(const Call &call, const Arguments &a) {
    __shared__ Storage storage;
    Segments segments(call, a);
    auto size = static_cast<u32>(a.counts ? *global(a.counts)
                                          : max(segments.count, Offset{0}));
    for (u32 i = blockIdx.x; i < size; i += gridDim.x) {
      Bounds segment = segments[a.counts ? global(a.largeAndMedium)[i] : i];
      if (segment.end - segment.begin > MediumPolicy::ITEMS_PER_TILE)
        sort(storage.block, a, segment);
      else if (threadIdx.x < MediumPolicy::WARP_THREADS)
        Medium::sort(storage.team, a, segment);
      __syncthreads();
    }
  }
};

} // namespace

#endif // CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_SEGMENTEDSORT_CUH
