//===- SegmentedReduce.cuh - cub::DeviceSegmentedReduce --------*- CUDA -*-===//

#ifndef CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_SEGMENTEDREDUCE_CUH
#define CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_SEGMENTEDREDUCE_CUH

#include "Reduction.cuh"

namespace {

template <typename Index>
struct With {
  using Items = Input<Config::input, Config::element, GroupLoad>;
  using Agent = AgentFor<Items, Index>;

  static constexpr Shape kShape =
      withRegisters(kReduceShape, sizeof(Item) == 4, 32);

  static void run(const Call &call, const SegmentArguments &a) {
    using Unsigned = cuda::std::make_unsigned_t<Index>;
    // The narrow kernel is launched only once.
    Unsigned segment = blockIdx.x + (kIs<Index, int> ? 0 : a.firstSegment);
    if (segment >= static_cast<Unsigned>(call.getCount()))
      return;
    auto [begin, end] = call.bounds.get<Bounds>(Offset(segment));
    auto size = static_cast<Index>(end - begin);
    __shared__ typename Agent::TempStorage storage;
    Item total{};
    if (size != 0) {
      Items items = makeIterator<Items>(a.arrays.input,
                                        GroupLoad{call.load, Offset(segment)});
      total = Agent(storage, items + static_cast<Unsigned>(begin),
                    getCombine(call), getConvert(call))
                  .ConsumeRange(0, size);
    }
    if (threadIdx.x == 0)
      call.store(Offset(segment), size != 0, total);
  }
};

// Short segments are bound by instructions, and 64 bits take more of those.
using Segments = With<int>;
using WideSegments = With<Offset>;

} // namespace

#endif // CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_SEGMENTEDREDUCE_CUH
