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

constexpr auto kOrder = kIs<Config::order, descending>
                            ? cub::SortOrder::Descending
                            : cub::SortOrder::Ascending;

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

template <typename Index>
struct With {
  using Tuning =
      typename cub::detail::radix::policy_hub<Key, Value, Index>::MaxPolicy;
  using Policies = typename Tuning::ActivePolicy;

  static constexpr int kDigitBits = Policies::ONESWEEP_RADIX_BITS;

  struct CountDigits {
    static constexpr Shape kShape{
        Policies::HistogramPolicy::BLOCK_THREADS,
        Policies::HistogramPolicy::BLOCK_THREADS *
            Policies::HistogramPolicy::ITEMS_PER_THREAD};

    static void run(const Call &call, const RadixArguments &a) {
      radix::DeviceRadixSortHistogramKernel<Tuning, kOrder>(
          global<Index>(a.bins), global<Key>(a.arrays.input),
          Index(call.getCount()), a.beginBit, a.endBit, Decomposer());
    }
  };

  struct SumBins {
    static constexpr Shape kShape{Policies::ExclusiveSumPolicy::BLOCK_THREADS};

    static void run(const Call &, const RadixArguments &a) {
      radix::DeviceRadixSortExclusiveSumKernel<Tuning>(global<Index>(a.bins));
    }
  };

  struct Tiles {
    using Policy = typename Policies::OnesweepPolicy;
    using Agent =
        radix::AgentRadixSortOnesweep<Policy, kIs<Config::order, descending>,
                                      Key, Value, Index, int, Decomposer>;

    static constexpr Shape kShape{
        Policy::BLOCK_THREADS, Policy::BLOCK_THREADS * Policy::ITEMS_PER_THREAD,
        sizeof(typename Agent::TempStorage), sizeof(int) << kDigitBits,
        kDigitBits};

    static void run(const Call &call, const RadixArguments &a) {
      Offset size = getLesser(call.getCount(), a.end) - a.begin;
      if (Offset{blockIdx.x} * kShape.tileItems >= size)
        return;
      radix::DeviceRadixSortOnesweepKernel<Tuning, kOrder>(
          global(a.lookback), global(a.ticket), global<Index>(a.nextBins),
          global<Index>(a.bins), global<Key>(a.arrays.output),
          global<Key>(a.arrays.input), global<Value>(a.arrays.output2),
          global<Value>(a.arrays.input2), static_cast<int>(size), a.beginBit,
          a.endBit - a.beginBit, Decomposer());
    }
  };
};

// Offsets of 64 bits cost registers, so each kernel comes in two widths.
using CountDigits = With<u32>::CountDigits;
using SumBins = With<u32>::SumBins;
using Tiles = With<u32>::Tiles;
using WideCountDigits = With<u64>::CountDigits;
using WideSumBins = With<u64>::SumBins;
using WideTiles = With<u64>::Tiles;

} // namespace

#endif // CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_RADIXSORT_CUH
