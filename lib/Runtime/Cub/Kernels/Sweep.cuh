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

/// Tells a selection's agent, which calls this a streaming context, that no
/// items came before. A kernel moves its iterators, or overrides some of this.
// NOLINTBEGIN(readability-identifier-naming)
struct FromStart {
  static constexpr int input_offset() { return 0; }
  static constexpr bool is_first_partition() { return true; }
  static constexpr int num_previously_selected() { return 0; }
  static constexpr int num_previously_selected_first() { return 0; }
  static constexpr int num_previously_selected_second() { return 0; }
  static constexpr int num_previously_rejected() { return 0; }
  template <typename Report>
  static void update_num_selected(Report report, int first, int second = 0,
                                  int = 0) {
    report(first, second);
  }
};
// NOLINTEND(readability-identifier-naming)

/// The items that one launch of a selection takes, with 32-bit offsets.
struct Portion {
  Portion(const Call &call, const SweepArguments &a)
      : begin(a.begin), size(getLesser(call.getCount(), a.end) - a.begin),
        isLast(call.getCount() <= a.end), before(global(a.countsBefore)),
        after(global(a.countsAfter)), finish(call.finish) {}

  // The sizes of the parts so far. To hold them would cost registers.
  Offset getNumFirst() const { return begin == 0 ? 0 : before[0]; }
  Offset getNumSecond() const { return begin == 0 ? 0 : before[1]; }
  Offset getNumRejected() const {
    return begin - getNumFirst() - getNumSecond();
  }

  /// Takes the sizes of this portion's first two parts.
  void operator()(int first, int second) const {
    if (isLast)
      return finish(getNumFirst() + first, getNumSecond() + second);
    after[0] = getNumFirst() + first;
    after[1] = getNumSecond() + second;
  }

  Offset begin, size;
  bool isLast;
  const Offset *before;
  Offset *after;
  role::finish finish;
};

struct CountRuns {
  void operator()(Offset, Offset runs) const { finish(runs, Offset{0}); }

  role::finish finish;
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
