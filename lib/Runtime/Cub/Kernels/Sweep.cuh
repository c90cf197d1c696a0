//===- Sweep.cuh - Kernels whose tiles look back ---------------*- CUDA -*-===//

#ifndef CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_SWEEP_CUH
#define CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_SWEEP_CUH

#include "Call.cuh"

#include <cub/agent/single_pass_scan_operators.cuh>
#include <cuda/std/__algorithm_>

namespace {

template <typename Tuned, template <typename> class AgentFor>
struct Sweeper : Fitted<Tuned, AgentFor> {
  using Base = Fitted<Tuned, AgentFor>;
  using States = typename Base::Agent::ScanTileStateT;

  static constexpr int getStateBytes() {
    if constexpr (sizeof(States) == sizeof(void *))
      return sizeof(typename States::TxnWord);
    else
      return States::description_bytes_per_tile +
             2 * States::payload_bytes_per_tile;
  }

  static constexpr Shape kShape{Base::kThreads, Base::kTileItems,
                                Base::kShape.sharedBytes, getStateBytes()};

  template <typename Arguments>
  static States getStates(const Arguments &a) {
    States states;
    states.Init(static_cast<int>(a.numTiles), global<char>(a.tileStates),
                ~size_t{0});
    return states;
  }

  template <typename Arguments>
  static void resetStates(const Arguments &a) {
    getStates(a).InitializeStatus(static_cast<int>(a.numTiles));
  }
};

constexpr Shape kResetShape{128};

/// The items that one launch of a selection takes, with 32-bit offsets. CUB's
/// agents call this a streaming context.
struct Portion {
  Portion(const Call &call, const SweepArguments &a)
      : Portion(call.getCount(), a, call.finish) {}
  Portion(Offset count, const SweepArguments &a, Function finish)
      : begin(a.begin), size(getLesser(count, a.end) - a.begin),
        isLast(count <= a.end), before(global(a.countsBefore)),
        after(global(a.countsAfter)), finish(finish) {}

  // NOLINTBEGIN(readability-identifier-naming)
  Offset input_offset() const { return begin; }
  bool is_first_partition() const { return begin == 0; }
  Offset num_previously_selected() const { return getCountBefore(0); }
  Offset num_previously_selected_first() const { return getCountBefore(0); }
  Offset num_previously_selected_second() const { return getCountBefore(1); }
  Offset num_previously_rejected() const {
    return begin - getCountBefore(0) - getCountBefore(1);
  }
  void update_num_selected(none, int first, int second = 0, int = 0) const {
    Offset counts[] = {getCountBefore(0) + first, getCountBefore(1) + second};
    if (isLast)
      return finish(counts[0], counts[1]);
    after[0] = counts[0];
    after[1] = counts[1];
  }
  // NOLINTEND(readability-identifier-naming)

  Offset getCountBefore(int part) const {
    return begin == 0 ? 0 : before[part];
  }

  Offset begin, size;
  bool isLast;
  const Offset *before;
  Offset *after;
  Function finish;
};

struct CountRuns {
  void operator()(Offset, Offset runs) const { finish(runs, Offset{0}); }

  Function finish;
};
using RunCounter = Storer<Offset, CountRuns>;

/// With no items no tile runs, so the kernel before them gives the counts.
template <typename Tiles>
struct ResetAndCount {
  static constexpr Shape kShape = kResetShape;

  static void run(const Call &call, const SweepArguments &a) {
    Tiles::resetStates(a);
    if (getThreadInGrid() == 0 && call.getCount() == 0)
      call.finish(Offset{0}, Offset{0});
  }
};

} // namespace

#endif // CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_SWEEP_CUH
