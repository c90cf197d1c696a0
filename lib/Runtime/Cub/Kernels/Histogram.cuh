//===- Histogram.cuh - cub::DeviceHistogram --------------------*- CUDA -*-===//
//
// `convert` gives a sample's bin, or a negative number. Its arithmetic is
// exact, which that of CUB's own binning is not.
//
//===----------------------------------------------------------------------===//

#ifndef CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_HISTOGRAM_CUH
#define CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_HISTOGRAM_CUH

#include "Call.cuh"

#include <cub/agent/agent_histogram.cuh>
#include <cub/device/dispatch/tuning/tuning_histogram.cuh>

namespace {

namespace histogram = cub::detail::histogram;

using Sample = Config::element;
using Counter = Config::counter;
using Samples = Input<Config::input, Sample>;
using Policy = histogram::policy_hub<Sample, Counter, 1, 1, /*IsEven=*/true>::
    MaxPolicy::ActivePolicy::AgentHistogramPolicyT;

// NOLINTBEGIN(readability-identifier-naming)
struct FindBin {
  template <cub::CacheLoadModifier>
  void BinSelect(Sample sample, int &bin, bool isValid) const {
    if (isValid)
      bin = convert.get<int>(sample);
  }

  role::convert convert;
};

/// CUB passes a block's bin as a sample, which must be able to hold it.
struct KeepBin {
  template <cub::CacheLoadModifier>
  void BinSelect(Sample own, int &bin, bool isValid) const {
    if (isValid)
      bin = static_cast<int>(own);
  }
};
// NOLINTEND(readability-identifier-naming)

template <int SharedBins>
struct Count {
  using Agent = histogram::AgentHistogram<Policy, SharedBins, 1, 1, Samples,
                                          Counter, FindBin, KeepBin, Offset>;

  static constexpr Shape kShape{Policy::BLOCK_THREADS, Agent::TILE_PIXELS,
                                sizeof(typename Agent::TempStorage),
                                sizeof(Counter)};

  static void run(const Call &call, const HistogramArguments &a) {
    __shared__ typename Agent::TempStorage storage;
    int numBins = a.numBins, numBlockBins = a.numBlockBins;
    Counter *counts = global<Counter>(a.counts);
    Counter *blockCounts = global<Counter>(a.blockCounts);
    FindBin findBin{call.convert};
    KeepBin keepBin;
    Agent agent(storage, makeIterator<Samples>(a.arrays.input, call.load),
                &numBins, &numBlockBins, &counts, &blockCounts, &keepBin,
                &findBin);
    Offset count = call.getCount();
    agent.InitBinCounters();
    agent.ConsumeTiles(
        count, /*num_rows=*/1, count,
        static_cast<int>(cuda::ceil_div(count, kShape.tileItems)),
        cub::GridQueue<int>(global<int>(a.queue)));
    agent.StoreOutput();
  }
};

using FewBins = Count<kMaxSharedBins>;
using ManyBins = Count<0>;

struct Results {
  static constexpr Shape kShape{256};

  static void run(const Call &call, const HistogramArguments &a) {
    if (Offset bin = getThreadInGrid(); bin < a.numBins)
      call.store(bin, global<Counter>(a.counts)[bin]);
  }
};

} // namespace

#endif // CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_HISTOGRAM_CUH
