//===- ReduceByKey.cuh - Also cub::DeviceRunLengthEncode -------*- CUDA -*-===//

#ifndef CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_REDUCEBYKEY_CUH
#define CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_REDUCEBYKEY_CUH

#include "Sweep.cuh"

#include <cub/agent/agent_reduce_by_key.cuh>
#include <cub/device/dispatch/tuning/tuning_reduce_by_key.cuh>
#include <cub/device/dispatch/tuning/tuning_run_length_encode.cuh>

namespace {

using Key = Config::key;
using Item = Config::item;
using Combine = Operator<Config::combine, Item>;

// The agent writes a run's key and at once its total. `store` needs both.

struct HoldKey {
  void operator()(Offset, const Key &key) const { *held = key; }

  Key *held;
};

struct StoreRun {
  void operator()(Offset run, const Item &total) const {
    store(run, *held, total);
  }

  role::store store;
  const Key *held;
};

/// As in CUB's own entry points, for which its tunings were chosen.
using Index = If<kIs<Config::tuning, lengths>, int, u32>;
using Keys = Input<Config::input, Key>;
using Items = Input<Config::input2, Item, role::load2>;
template <typename Policy>
using AgentFor = cub::detail::reduce::AgentReduceByKey<
    Policy, Keys, Storer<Key, HoldKey>, Items, Storer<Item, StoreRun>,
    RunCounter, Comparison, Combine, Index, Item>;
using Tuning =
    If<kIs<Config::tuning, lengths>,
       cub::detail::rle::encode::policy_hub<Item, Key>,
       cub::detail::reduce_by_key::policy_hub<Combine, Item, Key>>::MaxPolicy;

struct Tiles : Sweeper<Tuning::ActivePolicy::ReduceByKeyPolicyT, AgentFor> {
  static constexpr Shape kShape =
      withRegisters(Sweeper::kShape,
                    (sizeof(Key) == 1 || sizeof(Key) == 4) && sizeof(Item) == 4,
                    kIs<Config::tuning, totals> && sizeof(Key) == 4 ? 80 : 64);

  static void run(const Call &call, const SweepArguments &a) {
    Offset count = call.getCount();
    if (getTileBegin() >= count)
      return;
    __shared__ Storage storage;
    States states = getStates(a);
    Key held;
    Agent(storage, makeIterator<Keys>(a.arrays.input, call.load),
          Storer<Key, HoldKey>({&held}),
          makeIterator<Items>(a.arrays.input2, call.load2),
          Storer<Item, StoreRun>({call.store, &held}),
          RunCounter({call.finish}), {call.compare},
          makeOperator<Config::combine, Item>(call.combine))
        .ConsumeRange(static_cast<Index>(count), states,
                      /*start_tile=*/0);
  }
};

using Reset = ResetAndCount<Tiles>;

} // namespace

#endif // CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_REDUCEBYKEY_CUH
