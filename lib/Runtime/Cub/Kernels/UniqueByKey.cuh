//===- UniqueByKey.cuh - cub::DeviceSelect::UniqueByKey --------*- CUDA -*-===//

#ifndef CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_UNIQUEBYKEY_CUH
#define CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_UNIQUEBYKEY_CUH

#include "Sweep.cuh"

#include <cub/agent/agent_unique_by_key.cuh>
#include <cub/device/dispatch/tuning/tuning_unique_by_key.cuh>

namespace {

namespace unique = cub::detail::unique_by_key;

using Key = Config::key;
using Value = Config::value;
using Keys = Input<Config::input, Key>;
using Values = Input<Config::input2, Value, role::load2>;
using KeptKeys = Output<Config::output, Key>;
using KeptValues = Output<Config::output2, Value, role::store2>;
using Tuned =
    unique::policy_hub<Key, Value>::MaxPolicy::ActivePolicy::UniqueByKeyPolicyT;

template <typename Index>
struct With {
  template <typename Policy>
  using AgentFor = unique::AgentUniqueByKey<Policy, Keys, Values, KeptKeys,
                                            KeptValues, Comparison, Index>;

  struct Tiles : Sweeper<Tuned, AgentFor> {
    static void run(const Call &call, const SweepArguments &a) {
      Offset count = call.getCount();
      if (Tiles::getTileBegin() >= count)
        return;
      using Agent = typename Tiles::Agent;
      using KeyReader = typename Agent::WrappedKeyInputIteratorT;
      using ValueReader = typename Agent::WrappedValueInputIteratorT;
      __shared__ typename Tiles::Storage storage;
      auto states = Tiles::getStates(a);
      Agent(storage, KeyReader(makeIterator<Keys>(a.arrays.input, call.load)),
            ValueReader(makeIterator<Values>(a.arrays.input2, call.load2)),
            makeIterator<KeptKeys>(a.arrays.output, call.store),
            makeIterator<KeptValues>(a.arrays.output2, call.store2),
            {call.compare}, static_cast<Index>(count))
          .ConsumeRange(Tiles::countTiles(count), states,
                        RunCounter({call.finish}));
    }
  };
};

// The agent scans its offsets, so those of 64 bits cost time.
using Tiles = With<u32>::Tiles;
using Reset = ResetAndCount<Tiles>;
using WideTiles = With<u64>::Tiles;
using WideReset = ResetAndCount<WideTiles>;

} // namespace

#endif // CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_UNIQUEBYKEY_CUH
