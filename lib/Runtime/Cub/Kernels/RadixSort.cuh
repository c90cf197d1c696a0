//===- RadixSort.cuh - cub::DeviceRadixSort --------------------*- CUDA -*-===//

#ifndef CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_RADIXSORT_CUH
#define CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_RADIXSORT_CUH

#include "Call.cuh"

#include <cub/device/dispatch/kernels/radix_sort.cuh>
#include <cub/device/dispatch/tuning/tuning_radix_sort.cuh>

namespace {

namespace radix = cub::detail::radix_sort;

using Key = Config::key;
using Value = Config::value;
using Tuning = cub::detail::radix::policy_hub<Key, Value, u32>::MaxPolicy;
using Policies = Tuning::ActivePolicy;

constexpr auto kOrder = kIs<Config::order, descending>
                            ? cub::SortOrder::Descending
                            : cub::SortOrder::Ascending;
constexpr int kDigitBits = Policies::ONESWEEP_RADIX_BITS;

/// Decomposes a long key, whose words start with the least significant.
struct SplitWords {
  template <typename Long, size_t... I>
  static auto split(Long &key, cuda::std::index_sequence<I...>) {
    return cuda::std::tie(key.words[sizeof...(I) - 1 - I]...);
  }
  template <typename Long>
  auto operator()(Long &key) const {
    return split(key, cuda::std::make_index_sequence<sizeof(Long) / 8>());
  }
};
using Decomposer =
    If<(sizeof(Key) > 8), SplitWords, cub::detail::identity_decomposer_t>;

inline u64 *getBins(Offset *bins) { return global<u64>(bins); }

struct CountDigits {
  static constexpr Shape kShape{
      Policies::HistogramPolicy::BLOCK_THREADS,
      Policies::HistogramPolicy::BLOCK_THREADS *
          Policies::HistogramPolicy::ITEMS_PER_THREAD};

  static void run(const Call &call, const RadixArguments &a) {
    radix::DeviceRadixSortHistogramKernel<Tuning, kOrder>(
        getBins(a.bins), global<Key>(a.arrays.input), u64(call.getCount()),
        a.beginBit, a.endBit, Decomposer());
  }
};

struct SumBins {
  static constexpr Shape kShape{Policies::ExclusiveSumPolicy::BLOCK_THREADS};

  static void run(const Call &, const RadixArguments &a) {
    radix::DeviceRadixSortExclusiveSumKernel<Tuning>(getBins(a.bins));
  }
};

struct Tiles {
  using Policy = Policies::OnesweepPolicy;
  using Agent =
      radix::AgentRadixSortOnesweep<Policy, kIs<Config::order, descending>, Key,
                                    Value, u64, int, Decomposer>;

  static constexpr Shape kShape{
      Policy::BLOCK_THREADS, Policy::BLOCK_THREADS * Policy::ITEMS_PER_THREAD,
      sizeof(Agent::TempStorage), sizeof(int) << kDigitBits, kDigitBits};

  static void run(const Call &call, const RadixArguments &a) {
    Offset size = getLesser(call.getCount(), a.end) - a.begin;
    if (Offset{blockIdx.x} * kShape.tileItems >= size)
      return;
    radix::DeviceRadixSortOnesweepKernel<Tuning, kOrder>(
        global(a.lookback), global(a.ticket), getBins(a.nextBins),
        getBins(a.bins), global<Key>(a.arrays.output),
        global<Key>(a.arrays.input) + a.begin, global<Value>(a.arrays.output2),
        global<Value>(a.arrays.input2) + a.begin, static_cast<int>(size),
        a.beginBit, a.endBit - a.beginBit, Decomposer());
  }
};

} // namespace

#endif // CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_RADIXSORT_CUH
