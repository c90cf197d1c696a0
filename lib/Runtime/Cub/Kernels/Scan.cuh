//===- Scan.cuh - cub::DeviceScan ------------------------------*- CUDA -*-===//

#ifndef CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_SCAN_CUH
#define CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_SCAN_CUH

#include "Scanning.cuh"

#include <cub/agent/agent_scan.cuh>
#include <cub/device/dispatch/tuning/tuning_scan.cuh>

namespace {

namespace scan = cub::detail::scan;

using Items = Input<Config::input, Item>;
using Results = Output<Config::output, Item>;
/// CUB's own functors are tuned for accumulators of at least an `int`.
using Total = If<kIs<Combine, plus> && sizeof(Item) < sizeof(u32), u32, Item>;
template <typename Policy>
using AgentFor =
    scan::AgentScan<Policy, Items, Results, Combine, Init, Offset, Total>;
using Tuning = scan::policy_hub<Item, Item, Total, Offset, Combine>::MaxPolicy;

struct Tiles : Sweeper<Tuning::ActivePolicy::ScanPolicyT, AgentFor> {
  static constexpr Shape kShape = withRegisters(
      Sweeper::kShape, sizeof(Item) == (kIs<Combine, plus> ? 8 : 16),
      sizeof(Item) == 8 ? 56 : 48);

  static void run(const Call &call, const SweepArguments &a) {
    __shared__ Storage storage;
    States states = getStates(a);
    Agent(storage, makeIterator<Items>(a.arrays.input, call.load),
          makeIterator<Results>(a.arrays.output, call.store), getCombine(call),
          getInit(call))
        .ConsumeRange(call.getCount(), states, /*start_tile=*/0);
  }
};

struct Reset {
  static constexpr Shape kShape = kResetShape;

  static void run(const Call &, const SweepArguments &a) {
    Tiles::resetStates(a);
  }
};

} // namespace

#endif // CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_SCAN_CUH
