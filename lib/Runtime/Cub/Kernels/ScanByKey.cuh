//===- ScanByKey.cuh - cub::DeviceScan, by key -----------------*- CUDA -*-===//

#ifndef CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_SCANBYKEY_CUH
#define CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_SCANBYKEY_CUH

#include "Scanning.cuh"

#include <cub/agent/agent_scan_by_key.cuh>
#include <cub/device/dispatch/tuning/tuning_scan_by_key.cuh>

namespace {

namespace by_key = cub::detail::scan_by_key;

using Key = Config::key;
using Keys = Input<Config::input, Key>;
using Items = Input<Config::input2, Item, role::load2>;
using Results = Output<Config::output, Item>;
template <typename Policy>
using AgentFor =
    by_key::AgentScanByKey<Policy, Keys, Items, Results, Comparison, Combine,
                           Init, Offset, Item>;
using Tuning = by_key::policy_hub<Keys, Item, Item, Combine>::MaxPolicy;

struct Tiles : Sweeper<Tuning::ActivePolicy::ScanByKeyPolicyT, AgentFor> {
  static void run(const Call &call, const SweepArguments &a) {
    __shared__ Storage storage;
    States states = getStates(a);
    Agent(storage, makeIterator<Keys>(a.arrays.input, call.load),
          global<Key>(a.edgeKeys),
          makeIterator<Items>(a.arrays.input2, call.load2),
          makeIterator<Results>(a.arrays.output, call.store), {call.compare},
          getCombine(call), getInit(call))
        .ConsumeRange(call.getCount(), states, /*start_tile=*/0);
  }
};

/// Also saves the key before each tile, which a scan in place would overwrite.
struct Reset {
  static constexpr Shape kShape{kResetShape.threads, /*tileItems=*/0,
                                /*sharedBytes=*/0, sizeof(Key)};

  static void run(const Call &call, const SweepArguments &a) {
    Tiles::resetStates(a);
    Offset tile = getThreadInGrid(), begin = tile * Tiles::kTileItems;
    if (tile > 0 && begin < call.getCount())
      global<Key>(a.edgeKeys)[tile] =
          makeIterator<Keys>(a.arrays.input, call.load)[begin - 1];
  }
};

} // namespace

#endif // CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_SCANBYKEY_CUH
