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
using Flag = If<kIs<Config::flags, function>, bool, none>;
using Flags = If<kIs<Flag, none>, none *, Loader<bool, role::load2>>;
using Test = If<kCompares || kIs<Flag, bool>, none, function>;
using Compare = If<kCompares, function, none>;

// NOLINTBEGIN(readability-identifier-naming)
struct Context : FromStart {
  /// Only the very first item has no item before it to be compared with.
  bool is_first_partition() const { return portion.begin == 0; }
  Offset num_previously_selected() const { return portion.getNumFirst(); }
  Offset num_previously_rejected() const { return portion.getNumRejected(); }

  Portion portion;
};
// NOLINTEND(readability-identifier-naming)

template <typename Policy>
using AgentFor = select::AgentSelectIf<
    Policy, Items, Flags, Results, Operator<Test, bool, role::test>,
    Operator<Compare, bool, role::compare>, int, Context, kMode>;
using Tuning = select::policy_hub<Item, Flag, int, kKeepsAll, kMode>::MaxPolicy;

template <typename It = Results>
It getResults(const Call &call, const Arrays &arrays) {
  if constexpr (kKeepsAll)
    return It{Part({call.store, 0}), Part({call.store, 1})};
  else
    return makeIterator<It>(arrays.output, call.store);
}

template <typename It = Flags>
It getFlags(const Call &call, const Portion &portion) {
  if constexpr (kIs<Flag, none>)
    return nullptr;
  else
    return It(call.load2) + portion.begin;
}

struct Tiles : Sweeper<Tuning::ActivePolicy::SelectIfPolicyT, AgentFor> {
  static constexpr Shape kShape =
      withRegisters(Sweeper::kShape, sizeof(Item) <= 4 && kIs<Flag, none>,
                    sizeof(Item) == 4 ? 56 : 64);

  static void run(const Call &call, const SweepArguments &a) {
    Portion portion(call, a);
    if (getTileBegin() >= portion.size)
      return;
    __shared__ Storage storage;
    States states = getStates(a);
    Context context{{}, portion};
    Agent(storage,
          makeIterator<Items>(a.arrays.input, call.load) + portion.begin,
          getFlags(call, portion), getResults(call, a.arrays),
          makeOperator<Test, bool>(call.test),
          makeOperator<Compare, bool>(call.compare),
          static_cast<int>(portion.size), context)
        .ConsumeRange(countTiles(static_cast<int>(portion.size)), states,
                      portion);
  }
};

using Reset = ResetAndCount<Tiles>;

} // namespace

#endif // CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_SELECT_CUH
