//===- Select.cuh - cub::DeviceSelect, and a two-way partition -*- CUDA -*-===//

#ifndef CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_SELECT_CUH
#define CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_SELECT_CUH

#include "Sweep.cuh"

#include <cub/agent/agent_select_if.cuh>
#include <cub/device/dispatch/tuning/tuning_select_if.cuh>

namespace {

namespace select = cub::detail::select;

constexpr bool kKeepsAll = kIs<Config::keep, both_parts>;
constexpr bool kCompares = kIs<Config::keep, run_heads>;
constexpr auto kMode =
    kKeepsAll ? cub::SelectImpl::Partition : cub::SelectImpl::Select;

using Item = Config::item;
using Items = Input<Config::input, Item>;
using Part = Storer<Item, GroupStore>;
using Results = If<kKeepsAll, select::partition_distinct_output_t<Part, Part>,
                   Output<Config::output, Item>>;
using Test = If<kCompares, none, function>;
using Compare = If<kCompares, function, none>;

/// Only the very first item has no item before it to be compared with.
struct Context : FromStart {
  // NOLINTNEXTLINE(readability-identifier-naming)
  bool is_first_partition() const { return isFirst; }

  bool isFirst;
};

template <typename Policy>
using AgentFor = select::AgentSelectIf<
    Policy, Items, none *, Results, Operator<Test, bool, role::test>,
    Operator<Compare, bool, role::compare>, int, Context, kMode>;
using Tuning = select::policy_hub<Item, none, int, kKeepsAll, kMode>::MaxPolicy;

template <typename It = Results>
It getResults(const Call &call, const Arrays &arrays, const Portion &portion) {
  if constexpr (kKeepsAll)
    return It{Part({call.store, 0}) + portion.numFirst,
              Part({call.store, 1}) + portion.getNumRejected()};
  else
    return makeIterator<It>(arrays.output, call.store) + portion.numFirst;
}

struct Tiles : Sweeper<Tuning::ActivePolicy::SelectIfPolicyT, AgentFor> {
  static constexpr Shape kShape =
      withRegisters(Sweeper::kShape, sizeof(Item) == 4, 56);

  static void run(const Call &call, const SweepArguments &a) {
    Portion portion(call, a);
    if (getTileBegin() >= portion.size)
      return;
    __shared__ Storage storage;
    States states = getStates(a);
    Context context{{}, portion.begin == 0};
    Agent(storage,
          makeIterator<Items>(a.arrays.input, call.load) + portion.begin,
          /*d_flags_in=*/nullptr, getResults(call, a.arrays, portion),
          makeOperator<Test, bool>(call.test),
          makeOperator<Compare, bool>(call.compare),
          static_cast<int>(portion.size), context)
        .ConsumeRange(countTiles(portion.size), states, portion);
  }
};

using Reset = ResetAndCount<Tiles>;

} // namespace

#endif // CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_SELECT_CUH
