//===- SegmentedScan.cuh - CUB's scan agent, in a block each ---*- CUDA -*-===//

#ifndef CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_SEGMENTEDSCAN_CUH
#define CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_SEGMENTEDSCAN_CUH

#include "Scanning.cuh"

#include <cub/agent/agent_scan.cuh>
#include <cub/device/dispatch/tuning/tuning_scan.cuh>

namespace {

namespace scan = cub::detail::scan;

using Items = Input<Config::input, Item, GroupLoad>;
using Results = Output<Config::output, Item, GroupStore>;
template <typename Policy>
using AgentFor =
    scan::AgentScan<Policy, Items, Results, Combine, Init, Offset, Item>;
using Tuning = scan::policy_hub<Item, Item, Item, Offset, Combine>;

struct Segments : Fitted<Tuning::DefaultPolicy::ScanPolicyT, AgentFor> {
  static void run(const Call &call, const SegmentArguments &a) {
    Offset segment = a.firstSegment + blockIdx.x;
    if (segment >= call.getCount())
      return;
    auto [begin, end] = call.bounds.get<Bounds>(segment);
    if (begin == end)
      return;

    __shared__ Storage storage;
    Agent agent(
        storage,
        makeIterator<Items>(a.arrays.input, GroupLoad{call.load, segment}),
        makeIterator<Results>(a.arrays.output, GroupStore{call.store, segment}),
        getCombine(call), getInit(call));
    Agent::RunningPrefixCallbackOp prefix(getCombine(call));
    auto getSize = [end = end](Offset tile) {
      return static_cast<int>(getLesser(end - tile, kTileItems));
    };
    agent.ConsumeTile</*IS_FIRST_TILE=*/true, /*IS_LAST_TILE=*/true>(
        begin, prefix, getSize(begin));
    for (Offset tile = begin + kTileItems; tile < end; tile += kTileItems) {
      __syncthreads();
      agent.ConsumeTile</*IS_FIRST_TILE=*/false, /*IS_LAST_TILE=*/true>(
          tile, prefix, getSize(tile));
    }
  }
};

} // namespace

#endif // CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_SEGMENTEDSCAN_CUH
