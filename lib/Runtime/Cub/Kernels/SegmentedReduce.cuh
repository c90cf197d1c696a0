//===- SegmentedReduce.cuh - cub::DeviceSegmentedReduce --------*- CUDA -*-===//

#ifndef CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_SEGMENTEDREDUCE_CUH
#define CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_SEGMENTEDREDUCE_CUH

#include "Reduction.cuh"

namespace {

struct Segments {
  using Items = Input<Config::input, Config::element, GroupFunction>;
  using Agent = AgentFor<Items>;

  static constexpr Shape kShape = kReduceShape;

  static void run(const Call &call, const SegmentArguments &a) {
    Offset segment = a.firstSegment + blockIdx.x;
    if (segment >= call.getCount())
      return;
    auto [begin, end] = call.bounds.get<Bounds>(segment);
    __shared__ Agent::TempStorage storage;
    Item total{};
    if (begin != end)
      total = Agent(storage,
                    makeIterator<Items>(a.arrays.input,
                                        GroupFunction{call.load, segment}),
                    getCombine(call), getConvert(call))
                  .ConsumeRange(begin, end);
    if (threadIdx.x == 0)
      call.store(segment, total);
  }
};

} // namespace

#endif // CCCL_MLIR_LIB_RUNTIME_CUB_KERNELS_SEGMENTEDREDUCE_CUH
